"""Turns the energy that motion loses into Heat. Cooling has a closed form, so no tick has anything to do."""

import math
from dataclasses import dataclass
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from gravwell.components import Spin
from gravwell.components.heat import HOTTEST, Heat
from gravwell.components.render import KINDS
from gravwell.engine.astro.rotation import orientation
from gravwell.engine.ecs.component_table import ComponentTable
from gravwell.engine.ecs.system import RARELY, System, on
from gravwell.engine.errors import SceneError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.events import Breakup, Collision
from gravwell.engine.physics.heat import BOILING, Dissipation, Melt, Rocks
from gravwell.engine.physics.paths.path import Spline

_IS_SOLID = np.array([kind in ("planet", "particle") for kind in KINDS])
_DULL = 800.0  # kelvin: a spot that no longer glows
_GREAT = 0.25  # of the spot's energy: an impact with this much starts a new spot
_BLAST_HEAT = 0.25  # an explosion's heat, over the energy of the motion that it gives
_TO_DEBRIS = 0.5  # of an impact's heat, if the debris can hold it


class _Gain(NamedTuple):
    energy: float
    shock: float
    """The energy in each unit of the mass that it heats."""
    time: float
    position: tuple[float, float, float] | None

    def plus(self, other: "_Gain | None") -> "_Gain":
        """It is as hot as the greater, and takes the time and place of the first that has a place."""
        if other is None:
            return self
        greater, lesser = (self, other) if self.energy >= other.energy else (other, self)
        placed = greater if greater.position else lesser if lesser.position else self
        return _Gain(self.energy + other.energy, greater.shock, placed.time, placed.position)


@dataclass(frozen=True)
class _EndOfBatch:
    """Joins the queue behind a stretch's collisions, so that they are dealt with as arrays."""


class HeatingSystem(System):
    """Warms what is left of a collision or a break-up with the energy that was lost. It then glows, and cools.

    Every body but a star or a black hole is taken to be rock. Heat changes no motion.
    """

    affects_motion = False

    _events: list[Collision | Breakup] | None = None
    _before: tuple[ComponentTable, Floats, Floats] | None = None

    def due_in(self, world: World) -> int:
        return RARELY

    @on(Spline)
    def remember(self, world: World, path: Spline) -> None:
        """By the time of its Collision, a body that has merged is gone. This also starts new Heat cooling."""
        self._before = self._events = None
        if table := world._entities.tables.get(Heat):
            table.column("time")[table.column("time") == math.inf] = path.times[0]
            rows = world.columns.entity.searchsorted(table.entity).clip(max=len(world) - 1)
            self._before = ComponentTable.of(Heat, table), world.columns.mass[rows], world.columns.radius[rows]

    @on(Collision)
    @on(Breakup)
    def collect(self, world: World, event: Collision | Breakup) -> None:
        if event.outcome == "bounce" and not event.energy_lost > 0:
            return
        if self._events is None:
            self._events = []
            world.emit(_EndOfBatch())
        self._events.append(event)

    @on(Dissipation)
    def warm_evenly(self, world: World, event: Dissipation) -> None:
        ids = np.ravel(event.ids).astype(np.int64)
        energy = np.asarray(event.energy, float)
        if energy.shape not in ((), ids.shape) or not (np.isfinite(energy) & (energy >= 0)).all():
            raise SceneError("a Dissipation needs one finite energy that is not negative, or one for each id")
        ids, places = np.unique(ids, return_inverse=True)
        _warm(world, ids, np.bincount(places, np.broadcast_to(energy, places.shape), len(ids)).astype(float))

    @on(_EndOfBatch)
    def share_out(self, world: World, _: _EndOfBatch) -> None:
        batch, self._events = self._events or [], None
        if bounces := [event for event in batch if event.outcome == "bounce"]:
            halves = np.repeat([event.energy_lost / 2 for event in bounces], 2)
            self.warm_evenly(world, Dissipation([event.ids for event in bounces], halves))
        events = [event for event in batch if event.outcome != "bounce"]
        last = {body: event for event in events for body in event.ids}
        gains: dict[int, _Gain] = {}
        for event in events:
            gain, bodies = _gain_of(event), [event.id] if isinstance(event, Breakup) else list(event.ids)
            for gone in [body for body in bodies if last[body] is event and body not in world]:
                gain = gain.plus(gains.pop(gone, None)).plus(self._left_by(world, gone, event.time))
                bodies.remove(gone)
            if event.debris:
                gain = _give_to_debris(world, gains, gain, bodies, np.array(event.debris))
            for body in bodies:
                gains[body] = gain._replace(energy=gain.energy / len(bodies)).plus(gains.get(body))
        if ids := sorted(gains):
            _warm(world, np.array(ids), np.array([gains[body].energy for body in ids]), [gains[body] for body in ids])

    def _left_by(self, world: World, body: int, time: float) -> _Gain | None:
        if self._before is None or body not in self._before[0]:
            return None
        table, mass, radius = self._before
        places = table.entity.searchsorted([body])
        return _held(Rocks(mass[places], radius[places], world.G, world.units), table, places, time)


def _gain_of(event: Collision | Breakup) -> _Gain:
    """The impactor and as much again of its target share the heat."""
    lost = max(event.energy_lost, 0.0)
    if isinstance(event, Collision):
        return _Gain(lost, event.speed**2 / 4, event.time, event.position)
    if event.cause == "explosion":
        return _Gain(lost + _BLAST_HEAT * event.energy, math.inf, event.time, None)
    return _Gain(lost, 0.0, event.time, None)


def _give_to_debris(world: World, gains: dict[int, _Gain], gain: _Gain, parents: list[int], debris: Ints) -> _Gain:
    """Returns what is left for the parents. Debris also carries off its share of the heat that they had."""
    columns, debris = world.columns, debris[np.isin(debris, world.columns.entity)]
    rocks = _rocks(world, columns.entity.searchsorted(debris))
    if not (mass := float(rocks.mass.sum())):
        return gain
    parents = [body for body in parents if body in world]
    by_mass = mass / (mass + sum(world[body].mass for body in parents))
    room = float(np.nansum(rocks.mass * np.minimum(gain.shock, BOILING * rocks.specific_heat)))
    given = gain._replace(energy=max(by_mass * gain.energy, min(_TO_DEBRIS * gain.energy, room)), position=None)
    left, table = gain._replace(energy=gain.energy - given.energy), world._entities.tables.get(Heat)
    for body in (body for body in parents if table and body in table):
        assert table
        places, parent = table.entity.searchsorted([body]), world[body]
        whole = parent.mass / (1 - by_mass)
        before = Rocks(np.array([whole]), np.array([parent.radius / math.cbrt(1 - by_mass)]), world.G, world.units)
        if held := _held(before, table, places, gain.time):
            given = given.plus(held._replace(energy=by_mass * held.energy))
        for name in ("mass", "spot_mass"):
            table.column(name)[places] = (1 - by_mass) * np.minimum(table.column(name)[places], whole)
    for body, share in zip(debris.tolist(), (rocks.mass / mass).tolist(), strict=True):
        gains[body] = given._replace(energy=share * given.energy).plus(gains.get(body))
    return left


def _held(rocks: Rocks, table: ComponentTable, places: Ints, time: float) -> _Gain | None:
    """One body's heat."""
    even, spot = rocks.melts(_fields(table, places), time)
    melt, specific_heat = even.mixed(spot, rocks.mass), rocks.specific_heat
    energy = (melt.content * specific_heat).item()
    return _Gain(energy, (melt.kelvin * specific_heat).item(), time, None) if energy > 0 else None


def _warm(world: World, ids: Ints, energy: Floats, impacts: list[_Gain] | None = None) -> None:
    """For rising ids. Without impacts, the heat goes all through them."""
    columns = world.columns
    if not len(columns):
        return
    rows = columns.entity.searchsorted(ids).clip(max=len(columns) - 1)
    content = energy / _rocks(world, rows).specific_heat
    if not len(kept := np.flatnonzero((columns.entity[rows] == ids) & _IS_SOLID[columns.kind[rows]] & (content > 0))):
        return
    ids, rows, content = ids[kept], rows[kept], content[kept]
    table, rocks = world._entities.table(Heat), _rocks(world, rows)
    if len(new := np.setdiff1d(ids, table.entity, assume_unique=True)):
        world._entities.attach_to_new(new, Heat(mass=0))
    places = table.entity.searchsorted(ids)
    heat = _fields(table, places)
    impacts = impacts and [impacts[place] for place in kept.tolist()]
    time = np.array([impact.time for impact in impacts]) if impacts else np.full(len(ids), world.time)
    even, spot = rocks.melts(heat, time)
    if impacts:
        kelvin = np.minimum(np.array([impact.shock for impact in impacts]) / rocks.specific_heat, BOILING)
        is_debris = np.array([impact.position is None for impact in impacts])
        kelvin *= 1 - 0.45 * is_debris * (ids * 0.618034 % 1)  # a shock is uneven
        fresh = Melt.holding(content, kelvin, rocks.mass)
        is_great = (content >= _GREAT * spot.content) | ((spot.kelvin < _DULL) & (fresh.kelvin > _DULL))
        even = even.mixed(spot, rocks.mass).where(is_great, even)
        spot = fresh.where(is_great, spot.mixed(fresh, rocks.mass))
        heat.struck[is_great] = time[is_great]
        for place in np.flatnonzero(is_great).tolist():
            heat.spot[place] = _direction(world, rows.item(place), impacts[place])
    else:
        even = even.mixed(Melt(rocks.mass, content / rocks.mass), rocks.mass)
    heat.time, heat.mass, heat.spot_mass = time, even.mass, spot.mass
    heat.kelvin, heat.spot_kelvin = np.minimum(even.kelvin, HOTTEST), np.minimum(spot.kelvin, HOTTEST)
    for name, values in vars(heat).items():
        table.column(name)[places] = values


def _direction(world: World, row: int, impact: _Gain) -> Floats:
    """Of the impact from the body's centre, along its own axes. A fixed step has carried it on since."""
    if impact.position is None:
        return np.zeros(3)
    columns, spins = world.columns, world._entities.tables.get(Spin)
    offset = impact.position - columns.position[row] + (world.time - impact.time) * columns.velocity[row]
    if spin := spins and spins.get(columns.entity.item(row)):
        offset = offset @ orientation(spin, impact.time)
    return np.asarray(offset / (math.hypot(*offset) or 1))


def _rocks(world: World, rows: Ints) -> Rocks:
    return Rocks(world.columns.mass[rows], world.columns.radius[rows], world.G, world.units)


def _fields(table: ComponentTable, places: Ints) -> SimpleNamespace:
    return SimpleNamespace(**{name: table.column(name)[places] for name in table.fields})
