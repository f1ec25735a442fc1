"""Filling a world from the entries of `bodies`."""

import itertools
from collections.abc import Sequence

import numpy as np

from gravwell.components import BlackHole
from gravwell.engine.astro.dates import format_epoch
from gravwell.engine.errors import SceneError
from gravwell.engine.io.formats.document import Node
from gravwell.engine.io.scene.entries import Entry
from gravwell.engine.io.scene.entry_groups import make_group
from gravwell.engine.io.scene.groups import Directory, Group, joined
from gravwell.engine.io.scene.imports import propagate_imports
from gravwell.engine.io.scene.placement import Placement
from gravwell.engine.io.scene.propagation import propagate
from gravwell.engine.io.scene.real_places import RealPlaces, default_epoch, note_estimates
from gravwell.engine.io.scene.rounding import check_groups, check_pairs, check_speeds, new_origin, size_of
from gravwell.engine.limits import check_body_count
from gravwell.engine.numerics.arrays import Ints
from gravwell.engine.world.black_holes import HOLE, complete_holes
from gravwell.engine.world.needed_systems import add_needed_systems
from gravwell.engine.world.world import World


@np.errstate(all="ignore")  # what overflows is refused when it is spawned
def populate(
    world: World, entries: Sequence[Entry], epochs: Sequence[float | None], references: Sequence[Node], recenter: bool
) -> None:
    """Each entry is written for its epoch. Those of an extended scene are carried if the epoch has changed.

    `references` are the names that systems and components refer to.
    """
    count = 0
    for entry in entries:
        count = _counted(count + entry.known_count, entry.node)
    directory = Directory()
    groups: list[Group] = []
    epoch = None
    stages = [
        (key, list(run)) for key, run in itertools.groupby(zip(entries, epochs, strict=True), lambda pair: pair[1])
    ]
    if not stages or stages[-1][0] != world.info.epoch:
        stages.append((world.info.epoch, []))
    while len(stages) > 1 and all(entry.real and not entry.spec.orbit for entry, _ in stages[0][1]):
        stages[:2] = [(stages[1][0], stages[0][1] + stages[1][1])]  # the catalogue knows where they are by then
    for number, (next_epoch, run) in enumerate(stages, 1):
        if epoch is not None and next_epoch is not None:
            _change_epoch(groups, directory, epoch, next_epoch, world)
        stage = _Stage([entry for entry, _ in run], groups, directory, next_epoch, count, world)
        epoch, count = stage.epoch, stage.count
        groups += stage.sizes
        for node in references if number == len(stages) else ():
            directory.find_body(node)
        _arrange(stage, groups, directory, world, is_last=number == len(stages), recenter=recenter)
    world.info.epoch = epoch
    note_estimates(groups, world)
    check_pairs(world, groups, new_origin(groups, recenter))


class _Stage:
    """The groups of the entries that are written for one epoch. Without one, the first dated body gives it."""

    def __init__(
        self,
        entries: Sequence[Entry],
        old: Sequence[Group],
        directory: Directory,
        epoch: float | None,
        count: int,
        world: World,
    ) -> None:
        self.directory, self.epoch, self.count, self.world = directory, epoch, count, world
        self._made: dict[Entry, tuple[Group, float]] = {}
        # A moon that came with its planet gives way to one that is typed or imported. A table of orbits needs its
        # primary's mass. Either may be listed anywhere.
        tables = [entry for entry in entries if getattr(entry.spec, "around", ())]
        implied = [entry for entry in entries if entry.real and entry.real.is_implied]
        later = {*tables, *implied}
        for entry in (entry for entry in entries if entry not in later):
            self._make(entry)
        imported = {group.ephemeris.names[0] for group in self._groups() if group.ephemeris and len(group) == 1}
        for entry in implied:
            if entry.real and not (entry.real.name in imported or directory.get(entry.real.name)):
                self._make(entry)
        date = default_epoch(self._groups()) if self.epoch is None else self.epoch
        self.real = RealPlaces(self._groups(), old, directory, date, world)
        for entry in tables:
            self._make(entry)
        if self.epoch is None:
            self.epoch = date
        elif self.epoch != date:
            self.real.go_to(self.epoch)
        self.sizes = dict(self._made[entry] for entry in entries if entry in self._made)

    def _groups(self) -> list[Group]:
        return [group for group, _ in self._made.values()]

    def _make(self, entry: Entry) -> None:
        group = make_group(entry, self.world, self.epoch, self.directory)
        self._made[entry] = group, size_of(group)
        group.move(np.array([entry.spec.position, entry.spec.velocity]))
        self.count = _counted(self.count + len(group) - entry.known_count, entry.node)
        self.directory.add(group)
        if self.epoch is None and (ephemeris := group.ephemeris):
            self.epoch = ephemeris.epoch or float(ephemeris.dates[0])


def _arrange(
    stage: _Stage, groups: list[Group], directory: Directory, world: World, is_last: bool, recenter: bool
) -> None:
    new, sizes, epoch = list(stage.sizes), stage.sizes, stage.epoch
    placement = Placement(new, directory, world.G)
    stage.real.finish(placement.relative)
    placement.place()
    if imports := [group for group in new if group.ephemeris and len(group)]:
        assert epoch is not None
        waiting = placement.waiting_for_imports()
        propagate_imports(imports, [group for group in groups if group not in waiting], directory, epoch, world)
        placement = Placement(new, directory, world.G)  # a planet may have given up its moons' mass
        placement.place()
    check_groups(world, sizes, placement.relative, new_origin(groups, recenter and is_last))
    if is_last or placement.needs_forces:
        filled = world if is_last else world.copy()
        _spawn(groups, filled)
        if placement.needs_forces and len(filled):
            placement.set_circular_speeds(filled, groups)
    check_speeds(world, placement.relative)


def _change_epoch(groups: list[Group], directory: Directory, start: float, end: float, world: World) -> None:
    if start == end or not groups:
        return
    where, trip = groups[0].entry.where, f"from {format_epoch(start)} to the scene's epoch, {format_epoch(end)}"
    if world.units is None:
        raise SceneError(f"{where}: without `units`, these bodies cannot be carried {trip}")
    propagate(groups, directory, start, end, world, where)
    world.note(f"{groups[0].entry.source}: carried its bodies {trip}, under their own gravity")


def _spawn(groups: list[Group], world: World) -> None:
    if not groups:
        return
    position, velocity = state = joined(groups, "state")
    radius, kind = joined(groups, "radius"), joined(groups, "kind")
    if not (np.isfinite(state).all() and np.isfinite(radius).all()):
        group = next(g for g in groups if not (np.isfinite(g.state).all() and np.isfinite(g.radius).all()))
        raise group.entry.error("these numbers are too large or too small to work with: choose other units")
    named = any(group.names for group in groups)
    entities = world.spawn_many(
        name=[name for group in groups for name in group.names or [None] * len(group)] if named else None,
        mass=joined(groups, "mass"),
        position=position,
        velocity=velocity,
        radius=radius,
        kind=np.where(kind == HOLE, 0, kind),  # a hole gets its kind with its component
        color=joined(groups, "color"),
    )
    start = 0
    with world.active():
        for group in groups:
            _add_components(group, entities[start : start + len(group)], world)
            start += len(group)
        complete_holes(world)
        add_needed_systems(world)


def _add_components(group: Group, entities: Ints, world: World) -> None:
    if group.own_name and len(entities):
        world.info.groups[group.own_name] = entities.item(0), entities.item(-1)
    given = next((component for component in group.components if isinstance(component, BlackHole)), None)
    hole = given or BlackHole()
    for row in range(len(group)) if given else np.flatnonzero(group.kind == HOLE):
        try:
            _ = hole.horizon or hole.default_horizon(group.mass[row], group.radius[row], world.G, world.c)
        except SceneError as error:
            raise group.at("black_hole").error(str(error)) from None
        world._entities.attach_to_new(entities[row : row + 1], hole.clone())
    for component in group.components:
        if component is not given:
            world._entities.attach_to_new(entities, component)


def _counted(count: int, node: Node) -> int:
    try:
        return check_body_count(count)
    except SceneError as error:
        raise node.error(str(error)) from None
