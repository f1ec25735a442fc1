"""Which stars light each sprite."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.gfx.reference import unit
from gravwell.systems.render.colors import NEUTRON_STAR, PLANET, STAR
from gravwell.systems.render.sprites import UNDERFOOT

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.numerics.arrays import Floats, Ints
    from gravwell.systems.render.sprites import Sprites

_STUDIO_LIGHT = np.array([-0.55, 0.45, -0.7])  # in view space, for scenes without stars
_MOST_LAMPS = 16
_NIGHT_SIDE = 0.6


class Lights:
    """`key` and `fill` point to each sprite's two brightest stars. Their lengths add up to 1, as an eye would adapt."""

    def __init__(self, frame: Frame, sprites: Sprites) -> None:
        masses = frame.snapshot.masses[sprites.rows]
        lamps = np.flatnonzero((sprites.kinds == STAR) | (sprites.kinds == NEUTRON_STAR))
        lamps = lamps[np.argsort(-masses[lamps], kind="stable")[:_MOST_LAMPS]]
        self.solids: Ints = sprites.rows[(sprites.kinds == PLANET) | (sprites.kinds == UNDERFOOT)]
        """The rows of the bodies that cast shadows."""
        self.night_side = 0.0 if frame.camera.site else _NIGHT_SIDE
        """How bright a dot's unlit side is drawn. From the ground it is dark, as the Moon is in an eclipse."""
        self.key: Floats = np.broadcast_to(_STUDIO_LIGHT, sprites.centers.shape)
        self.fill: Floats = np.zeros(sprites.centers.shape)
        self._stars: Ints | None = None
        if not len(lamps):
            return
        offsets = sprites.centers[lamps] - sprites.centers[:, None]
        luminosity = masses[lamps] / masses[lamps[0]] if masses[lamps[0]] else 1.0
        flux = (luminosity + 1e-9) / np.maximum(np.square(offsets).sum(axis=2), 1e-100)
        brightest = np.argsort(-flux, axis=1)[:, :2]
        flux = np.take_along_axis(flux, brightest, axis=1)
        directions = unit(np.take_along_axis(offsets, brightest[..., None], axis=1))
        lights = directions * (flux / flux.sum(axis=1, keepdims=True))[..., None]
        self.key, self._stars = lights[:, 0], sprites.rows[lamps[brightest[:, 0]]]
        if len(lamps) > 1:
            self.fill = lights[:, 1]

    def star_of(self, index: int) -> int | None:
        """The row of a sprite's brightest star."""
        return None if self._stars is None else int(self._stars[index])
