"""A body's own lines fade out close to its globe, which they would seem to skewer."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import Rings
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.systems.render.colors import PLANET, STAR

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.sprites import Sprites

_DOT, _GLOBE = 10.0, 40.0  # pixels in radius


def clearings(frame: Frame, sprites: Sprites, rows: Ints) -> Floats | None:
    """For the lines of each of these bodies, as `Lines` takes them. None if all are mere dots."""
    globes = np.flatnonzero((sprites.pixels > _DOT) & np.isin(sprites.kinds, (PLANET, STAR)))
    globes = globes[np.isin(sprites.rows[globes], rows)]
    if not len(globes):
        return None
    snapshot, table = frame.snapshot, np.zeros((len(rows), 6))
    table[:, 2:5] = 1, 0, 1
    for index in globes.tolist():
        row, radius = sprites.rows[index], sprites.radii[index]
        rings = snapshot.having(Rings).get(int(snapshot.ids[row]))
        inner = max(radius, rings.outer * frame.body_scale / frame.camera.distance if rings else 0)
        strength = min((sprites.pixels[index] - _DOT) / (_GLOBE - _DOT), 1)
        table[rows == row] = *sprites.centers[index], inner + 0.3 * radius, inner + 5 * radius, strength
    return table
