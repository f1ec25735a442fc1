"""The light of hot bodies."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import Heat, Temperature
from gravwell.engine.ecs.component_table import ComponentTable
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.heat import BOILING, Rocks
from gravwell.systems.render.colors import PARTICLE, PLANET, scattered

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.world.snapshot import Snapshot

_CHARRING = 350.0  # kelvin, as in incandescence.glsl
_SPREADING, _CRUSTING = 4.0, 14.0  # in dynamical times
_FEWEST_TICKS = 8  # in place of a dynamical time that is too short to be watched
_ALL_OVER = 4.0  # a chord to the spot's edge, which is then nowhere
_EMBER = 0.25, 0.025, 0.008  # a dot that is charred
_CRUSTED, _MOLTEN = 0.58, 0.85  # a whole face shines as if it had this share of the melt's temperature


@dataclass(frozen=True)
class Incandescence:
    """Of those among some bodies that are hot enough to show it."""

    places: Ints
    """Among the rows that were asked about."""
    spot: Floats
    heat: Floats
    """Both (N, 4), as `hot_ground` takes them. The spot is along the body's own axes."""

    @classmethod
    def of(cls, frame: Frame, rows: Ints) -> Incandescence | None:
        snapshot = frame.snapshot
        parts = [part for part in (_from_heat(snapshot), _from_temperature(snapshot)) if part]
        if not parts or not len(rows) or frame.visuals.color_by != "body":
            return None
        hot, spot, heat = (np.concatenate(columns) for columns in zip(*parts, strict=True))
        shown = np.flatnonzero(np.maximum(heat[:, 0], heat[:, 2]) > _CHARRING)
        _, places, own = np.intersect1d(rows, hot[shown], return_indices=True)
        return cls(places, spot[shown[own]], heat[shown[own]]) if len(places) else None

    @cached_property
    def light(self) -> Floats:
        """(N, 3), linear: the mean over the surface."""
        kelvin, molten, other_kelvin, other_cover = self.heat.T
        spot = self._cover * incandescent(kelvin * (_CRUSTED + (_MOLTEN - _CRUSTED) * molten))
        return np.asarray(np.maximum(spot, other_cover[:, None] * incandescent(_CRUSTED * other_kelvin)))

    @cached_property
    def dot_light(self) -> Floats:
        """Brighter where it is dim, since even a cold dot is drawn bright enough to be found."""
        scorch = np.clip(self.heat[:, ::2] / _CHARRING - 1, 0, 1) * np.hstack([self._cover, self.heat[:, 3:]])
        embers = scorch.max(axis=1, keepdims=True) * _EMBER
        return np.asarray(np.maximum(self.light * (1 + 0.7 / (0.03 + self.light[:, :1])), embers))

    @property
    def _cover(self) -> Floats:
        return np.minimum(self.spot[:, 3:] ** 2 / 4, 1)

    def tinted(self, colors: Floats) -> Floats:
        """The linear colours of dots, which give way to the hue of their glow as it grows."""
        light = self.light
        return np.asarray((0.02 * colors + light) / (0.02 + light[:, :1]) * (1 + np.minimum(light[:, :1], 1)))


def incandescent(kelvin: Floats) -> Floats:
    """As in incandescence.glsl. The true brightness would rise a million-fold from red heat to white."""
    kelvin = np.clip(kelvin, 650.0, 6000.0)[:, None]
    hue = np.exp(-np.array([0.0, 4600.0, 12_000.0]) * (1 / kelvin - 1 / 6500))
    return np.asarray(((kelvin - 650) / 1500) ** 2.2 * hue)


def _from_heat(snapshot: Snapshot) -> tuple[Ints, Floats, Floats] | None:
    if not (found := _solid_holders(snapshot, Heat)):
        return None
    rows, heat = found
    rocks = Rocks(snapshot.masses[rows], snapshot.radii[rows], snapshot.G, snapshot.units)
    even, spot = rocks.melts(heat, snapshot.time)
    pace = np.maximum(rocks.dynamical_time, _FEWEST_TICKS * snapshot.dt)
    age, reach = np.maximum(snapshot.time - heat.struck, 0) / pace, np.maximum(rocks.reach(spot), 1e-6)
    length = np.linalg.norm(heat.spot, axis=1, keepdims=True)
    edge = np.where(length[:, 0] > 0, reach * (1 - 0.9 * np.exp(-age / _SPREADING)), np.minimum(2 * reach, _ALL_OVER))
    kelvin = _compressed(spot.kelvin) * (snapshot.time >= heat.struck)
    molten = np.exp(-age / _CRUSTING) * np.where(length[:, 0] > 0, 1, 0.9 - 0.5 * scattered(snapshot.ids[rows]))
    return (
        rows,
        np.column_stack([heat.spot / np.where(length > 0, length, 1), edge]),
        np.column_stack([kelvin, molten, _compressed(even.kelvin), rocks.cover(even)]),
    )


def _compressed(kelvin: Floats) -> Floats:
    """Above the boiling point all would be one white glare."""
    return np.minimum(kelvin, BOILING) * (1 + 0.1 * np.log(np.maximum(kelvin / BOILING, 1)))


def _from_temperature(snapshot: Snapshot) -> tuple[Ints, Floats, Floats] | None:
    """It is that of the surface itself, so it has no crust."""
    if not (found := _solid_holders(snapshot, Temperature)):
        return None
    rows, kelvin = found[0], found[1].kelvin
    if not len(rows := rows[glows := kelvin > 2 * _CHARRING]):
        return None
    heat = np.column_stack([kelvin[glows], np.tile((1.0, 0.0, 0.0), (len(rows), 1))])
    return rows, np.tile((0, 0, 0, _ALL_OVER), (len(rows), 1)), heat


def _solid_holders(snapshot: Snapshot, kind: type) -> tuple[Ints, SimpleNamespace] | None:
    """Their rows, and the component's fields as arrays."""
    if not (held := snapshot.components.get(kind)):
        return None
    table = held if isinstance(held, ComponentTable) else ComponentTable.of(kind, held)
    rows = snapshot.ids.searchsorted(table.entity)
    kinds = snapshot.kinds[rows]
    if not (solid := (kinds == PLANET) | (kinds == PARTICLE)).any():
        return None
    return rows[solid], SimpleNamespace(**{name: table.column(name)[solid] for name in table.fields})
