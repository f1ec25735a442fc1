"""Carrying a scene's groups from one date to another, under their own gravity."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from gravwell.components import Bulge, Component, Spin
from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.dates import format_epoch
from gravwell.engine.astro.units import unit_size
from gravwell.engine.errors import SceneError, SimulationError
from gravwell.engine.io.catalog.propagation import integrate
from gravwell.engine.io.formats.ephemeris import SAME_DATE, SUN
from gravwell.engine.io.scene.groups import Directory, Group, Part, barycentre, joined, split
from gravwell.engine.io.scene.minor_bodies import carry_minor_bodies, minor_rows
from gravwell.engine.io.scene.spec import MpcSpec, TableSpec
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.world.registry import BUILT_IN
from gravwell.engine.world.world import World

_MOST_PAIR_YEARS = 5e6  # a few minutes of integration


def propagate(
    groups: Sequence[Group], directory: Directory, start: float, end: float, world: World, where: str
) -> None:
    """Advance the groups' states between Julian dates under their own gravity, with bulges and relativity if on."""
    groups = [group for group in groups if len(group)]
    if not groups or abs(end - start) <= SAME_DATE:
        return
    centres = {group: primaries_of_catalogue(group, directory) for group in groups}
    days = {group: np.full(len(group), start - end) for group in groups}
    primaries = {part.group for centre in centres.values() for part in centre}
    minor = [g for g in groups if g not in primaries and minor_rows(g, days[g], centres[g]).all()]
    heavy = [group for group in groups if group not in minor]
    for group in minor:
        group.state = group.state - barycentre(centres[group])[:, None]
    rows = np.cumsum([0, *map(len, heavy)]).tolist()
    shapes = {row: _shape(group) for row, group in zip(rows, heavy, strict=False)}
    state = _integrate(joined(heavy, "mass"), joined(heavy, "state"), shapes, start, end, world, where)
    for group, moved in split(heavy, state).items():
        group.origin += barycentre([Part(group)], {group: moved - group.state})
        group.state = moved
    for group in minor:
        trace = partial(trace_paths, end, world, group.entry.where)
        carry_minor_bodies(
            group, np.arange(len(group)), days[group], centres[group], list(map(Part, heavy)), world, trace
        )
        group.origin[:] = barycentre(centres[group])
    for group in groups:
        group.days_carried += end - start


def primaries_of_catalogue(group: Group, directory: Directory) -> list[Part]:
    """What the rows of a table or of the MPC's file go round. Empty for other groups."""
    if isinstance(group.spec, TableSpec):
        return [directory.find(name, group.at("around")) for name in group.spec.around]
    sun = directory.find_any_case(SUN) if isinstance(group.spec, MpcSpec) else None
    return [sun] if sun else []


def trace_paths(
    epoch: float, world: World, where: str, mass: Floats, state: Floats, days: float, on_path: Callable[[Spline], None]
) -> None:
    _integrate(mass, state, {}, epoch, epoch + days, world, where, on_path)


class Propagator:
    """A copy of some of the scene's bodies that travels in time."""

    def __init__(self, rows: dict[Group, np.ndarray], date: float, world: World, where: str) -> None:
        self.date, self.world, self.where = date, world, where
        self.mass, self.state = np.zeros(0), np.zeros((2, 0, 3))
        self.places: dict[Group, np.ndarray] = {}  # each body's row in the trip, or -1
        self.shapes: dict[int, list[Component]] = {}
        for group, chosen in rows.items():
            self.add(group, chosen, group.state[:, chosen])

    def add(self, group: Group, rows: np.ndarray, state: Floats) -> None:
        self.places.setdefault(group, np.full(len(group), -1))[rows] = len(self.mass) + np.arange(len(rows))
        self.shapes |= {len(self.mass): _shape(group)} if len(rows) else {}
        self.mass = np.concatenate([self.mass, group.mass[rows]])
        self.state = np.concatenate([self.state, state], axis=1)

    def go_to(self, date: float) -> None:
        if len(self.mass) and abs(date - self.date) > SAME_DATE:
            self.state = _integrate(self.mass, self.state, self.shapes, self.date, date, self.world, self.where)
        self.date = date

    def holds(self, parts: Sequence[Part]) -> bool:
        return all(group in self.places and (self.places[group][rows] >= 0).all() for group, rows in parts)

    def held(self, parts: Sequence[Part]) -> list[Part]:
        return [part for part in parts if self.holds([part])]

    def state_of(self, group: Group, rows: np.ndarray | slice) -> Floats:
        return self.state[:, self.places[group][rows]]

    def views(self, body: Part) -> tuple[Floats, Floats]:
        row = self.places[body.group][body.rows].item()
        return self.mass[row : row + 1], self.state[:, row : row + 1]

    def barycentre(self, parts: Sequence[Part]) -> Floats:
        if not parts:
            return np.zeros((2, 3))
        rows = np.concatenate([self.places[group][rows] for group, rows in parts])
        if mass := self.mass[rows].sum():  # the trip's own masses: a planet may have given up a moon's
            return np.asarray((self.state[:, rows] * (self.mass[rows, None] / mass)).sum(axis=1))
        return barycentre(parts, {part.group: self.state_of(part.group, slice(None)) for part in parts})


def _shape(group: Group) -> list[Component]:
    """What makes a single body pull otherwise than a point."""
    parts: list[Component] = [part.clone() for part in group.components if isinstance(part, Bulge | Spin)]
    for bulge in (part for part in parts if isinstance(part, Bulge) and len(group) == 1):
        bulge.radius = bulge.radius or float(group.radius[0]) or None
        return parts
    return []


def _integrate(
    mass: Floats,
    state: Floats,
    shapes: Mapping[int, list[Component]],
    start: float,
    end: float,
    scene: World,
    where: str,
    on_path: Callable[[Spline], None] | None = None,
) -> Floats:
    trip = f"from {format_epoch(start)} to {format_epoch(end)}"
    pair_years = len(mass) * max(int(np.count_nonzero(mass)), 1) * abs(end - start) / 365.25
    if pair_years > _MOST_PAIR_YEARS:
        raise SceneError(
            f"{where}: carrying {len(mass):,} bodies {trip} would take too long: "
            "set `epoch` to the file's date, or `select` fewer"
        )
    if pair_years > _MOST_PAIR_YEARS / 50:
        scene.note(f"{where}: carrying {len(mass):,} bodies {trip}, which takes a while")
    span = (end - start) * unit_size("day", TIME, scene.units)
    has_bulges = all(system.enabled for system in scene.systems if type(system) is BUILT_IN.systems["bulge"])
    forces = [force.clone() for force in scene.schedule.forces if type(force) is BUILT_IN.systems["relativity"]]
    try:
        return integrate(mass, state, shapes if has_bulges else {}, forces, span, scene.units, on_path)
    except SimulationError as error:
        raise SceneError(f"{where}: the bodies cannot be carried {trip}: {error}") from None
