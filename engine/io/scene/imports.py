"""Bringing imported bodies to the scene's centre and epoch. What cannot be converted is refused, never mixed."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gravwell.engine.astro.dates import format_epoch
from gravwell.engine.io.formats.ephemeris import BARYCENTRE, SAME_DATE, SUN, Ephemeris
from gravwell.engine.io.scene.groups import Directory, Group, Part, barycentre
from gravwell.engine.io.scene.minor_bodies import carry_minor_bodies, minor_rows
from gravwell.engine.io.scene.planetary_systems import PlanetarySystem, find_systems
from gravwell.engine.io.scene.propagation import Propagator, primaries_of_catalogue, trace_paths
from gravwell.engine.io.scene.spec import TableSpec
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.world import World


def propagate_imports(
    imports: Sequence[Group], placed: Sequence[Group], directory: Directory, epoch: float, world: World
) -> None:
    """Give each import its state at `epoch`, among the `placed` groups, which stay as they are."""
    importer = _Importer(imports, placed, directory, epoch, world)
    while importer.unplaced:
        waiting = len(importer.unplaced)
        for side in (0, -1, 1):
            importer.sweep(side)
        importer.carry_minor_bodies()
        if len(importer.unplaced) == waiting:
            group = next(iter(importer.unplaced))
            raise group.entry.error(f"{_file(group).path} is measured from a body that is measured from it")
    for system in importer.systems:
        for group in imports:
            system.check(group, epoch)


class _Importer:
    def __init__(
        self, imports: Sequence[Group], placed: Sequence[Group], directory: Directory, epoch: float, world: World
    ) -> None:
        self.placed, self.epoch, self.world = list(placed), epoch, world
        self.systems = find_systems(imports, placed, directory, world)
        self.homes = {moon.group: system for system in self.systems for moon in system.moons if len(moon.group) == 1}
        self.centres = {group: self._centre(group, directory) for group in imports}
        self.needs = {group: self._needs(group) for group in imports}
        self.unplaced = {group: np.ones(len(group), bool) for group in imports}
        self.minor = {group: minor_rows(group, self._days(group), self.centres[group]) for group in imports}
        for part in (part for parts in self.needs.values() for part in parts if part.group in self.minor):
            self.minor[part.group][part.rows] = False  # another file is measured from it
        self.newcomers = self._added_after_centres(directory)
        self._check_origin(directory)
        for group in imports:
            self._check_propagation(group, directory)

    def sweep(self, side: int) -> None:
        """Take the scene to the furthest date on one side of the epoch and back, picking up imports."""
        due = {group: rows & (self._sides(group) == side) & ~self.minor[group] for group, rows in self.unplaced.items()}
        dates = {date for group, rows in due.items() for date in _file(group).dates[rows].tolist()}
        if not dates:
            return
        needed = {part.group for parts in self.needs.values() for part in parts}
        pulling = (group for group in self.placed if group not in self.newcomers)
        rows = {group: np.flatnonzero((group.mass > 0) | (group in needed)) for group in pulling}
        hosts = _hosts_of_idle_moons(list(rows), needed)
        rows = {group: chosen for group, chosen in rows.items() if group not in hosts}
        trip = Propagator(rows, self.epoch, self.world, next(g for g, rows in due.items() if rows.any()).entry.where)
        for moon, host in hosts.items():
            mass, state = trip.views(Part(host, slice(0, 1)))
            mass += moon.mass
            state += (moon.state - state) * moon.mass / mass
        arrived: list[tuple[Group, np.ndarray]] = []
        for date in sorted(dates, key=lambda date: -side * date):
            trip.go_to(date)
            today = {group: rows & (_file(group).dates == date) for group, rows in due.items()}
            while ready := [g for g, rows in today.items() if rows.any() and trip.holds(self.needs[g])]:
                for group in ready:
                    arrived.append((group, np.flatnonzero(today.pop(group))))
                    self._pick_up(*arrived[-1], trip)
        trip.go_to(self.epoch)
        for group, chosen in arrived:
            self._set_down(group, chosen, trip)

    def carry_minor_bodies(self) -> None:
        """Those whose centre and heavier companions are in place."""
        for group, is_left in list(self.unplaced.items()):
            centre, rows = self.centres[group], np.flatnonzero(is_left)
            if not (self.minor[group][rows].all() and all(part.group in self.placed for part in centre)):
                continue
            pulling = [Part(other) for other in self.placed if other not in self.newcomers]
            pulling += [Part(group, slice(row, row + 1)) for row in np.flatnonzero(~is_left & (group.mass > 0))]
            days = _file(group).dates[rows] - self.epoch
            trace = partial(trace_paths, self.epoch, self.world, group.entry.where)
            carry_minor_bodies(group, rows, days, centre, pulling, self.world, trace)
            self._finish(group, centre)

    def _pick_up(self, group: Group, rows: np.ndarray, trip: Propagator) -> None:
        centre = trip.held(self.centres[group])
        system = self.homes.get(group)
        present = trip.held(system.members) if system else []
        trip.add(group, rows, group.state[:, rows] + trip.barycentre(centre)[:, None])
        if system and system.host in present:
            system.join(Part(group, slice(0, 1)), present, trip.views, as_read=True)

    def _set_down(self, group: Group, rows: np.ndarray, trip: Propagator) -> None:
        """Heavy imports have disturbed the trip's copy of their centre, which the scene's must not feel."""
        centre, system = self.centres[group], self.homes.get(group)
        if system and system.is_whole and not system.centre(_file(group).centre):
            centre = system.members
        there = trip.barycentre(trip.held(centre))
        here = barycentre([part for part in centre if self._is_placed(part)])
        state = trip.state_of(group, rows)
        for own in (other for other in self.systems if other.is_whole and other.host.group is group):
            state = trip.barycentre(trip.held(own.members))[:, None]  # its moons are taken out again below
        group.state[:, rows] = state + (here - there)[:, None]
        if system and self._is_placed(system.host):
            present = [part for part in system.members if self._is_placed(part)]
            system.join(Part(group, slice(0, 1)), present, _views, as_read=False)
            if system.is_whole and group.mass.any():
                self.world.note(
                    f"{_file(group).path}: took {group.names[0]} out of {system.planet.name}, which stood for its "
                    "whole system. Their barycentre stays where it was"
                )
        self.unplaced[group][rows] = False
        if not self.unplaced[group].any():
            self._finish(group, centre)

    def _is_placed(self, part: Part) -> bool:
        return part.group not in self.unplaced or not self.unplaced[part.group][part.rows].any()

    def _centre(self, group: Group, directory: Directory) -> list[Part]:
        """The bodies whose barycentre its file is measured from. Empty if the scene lacks them."""
        if isinstance(group.spec, TableSpec):
            return primaries_of_catalogue(group, directory)
        name = _file(group).centre
        body, system = directory.find_any_case(name), self._system_around(name)
        if not system or (body and body not in system.members):
            return [body] if body else []
        return system.centre(name)

    def _needs(self, group: Group) -> list[Part]:
        """What must be in place before it: moons can join in any order, but each may move the others."""
        centre, home = self.centres[group], self.homes.get(group)
        system = self._system_around(_file(group).centre)
        if system and system is not home and group is not system.host.group:
            return system.members if any(map(system.shifts, centre)) else centre
        if home and len(centre) > 1:
            return [home.host]
        return [*centre, home.host] if home and home.is_whole else centre

    def _system_around(self, centre: str) -> PlanetarySystem | None:
        return next((system for system in self.systems if system.centre(centre)), None)

    def _added_after_centres(self, directory: Directory) -> set[Group]:
        """What a scene adds to the one that holds the centres may be invented, and so did not pull on the imports."""
        centres = (directory.find_any_case(SUN), *(part for parts in self.needs.values() for part in parts))
        files = {part.group.entry.source for part in centres if part}
        last = max((n for n, group in enumerate(self.placed) if group.entry.source in files), default=len(self.placed))
        return {group for group in self.placed[last + 1 :] if not group.ephemeris}

    def _finish(self, group: Group, centre: Sequence[Part]) -> None:
        file = _file(group)
        if self._sides(group).any():
            what = group.names[0] if len(group) == 1 else f"{len(group):,} bodies"
            dates = " ... ".join(dict.fromkeys(map(format_epoch, (file.dates.min(), file.dates.max()))))
            self.world.note(
                f"{file.path}: carried {what} from {dates} to the scene's epoch, {format_epoch(self.epoch)}, "
                "under the gravity of the scene's bodies"
            )
        del self.unplaced[group]
        self.placed.append(group)
        for part in centre[:1]:
            part.group.followers.append(group)

    def _days(self, group: Group) -> Floats:
        days = _file(group).dates - self.epoch
        return np.asarray(days * (np.abs(days) > SAME_DATE))

    def _sides(self, group: Group) -> Floats:
        return np.asarray(np.sign(self._days(group)))

    def _check_origin(self, directory: Directory) -> None:
        """Files whose centre is no body of the scene are measured from its origin, so they must agree."""
        loose = [group for group, centre in self.centres.items() if not centre]
        if not loose:
            return
        first = _file(loose[0])
        for group in loose:
            if (other := _file(group)).centre != first.centre:
                raise group.entry.error(
                    f"{other.path} is measured from {other.centre}, but {first.path} from {first.centre}: "
                    "use one centre for both, or add the missing body to the scene"
                )
        sun = directory.find_any_case(SUN)
        if not sun and first.centre in (SUN, BARYCENTRE) and not any(group.mass.any() for group in self.placed):
            self.world.warn(f"{loose[0].entry.where}: this scene has no Sun to orbit: add `extends: solar_system`")
        if first.centre != BARYCENTRE and any(group.mass.any() for group in self.placed):
            raise loose[0].entry.error(
                f"{first.path} is measured from {first.centre}, and the scene has no body of that name: add one"
            )
        if first.centre == BARYCENTRE and sun and sun.group in self.placed and not barycentre([sun]).any():
            raise loose[0].entry.error(
                f"{first.path} is measured from the {BARYCENTRE}, but the scene from the Sun at "
                f"{sun.group.entry.where}: ask Horizons for the centre @sun, or use `extends: solar_system`"
            )

    def _check_propagation(self, group: Group, directory: Directory) -> None:
        file = _file(group)
        if not self._sides(group).any():
            return
        dates = f"{file.path} is dated {format_epoch(file.dates[self._sides(group) != 0][0])}"
        same_day = (_file(other).path for other in self.centres if other is not group and not self._sides(other).all())
        dates += f", but {next(same_day, 'the scene')} {format_epoch(self.epoch)}"
        sun = directory.find_any_case(SUN)
        if not (self.centres[group] or (file.centre == BARYCENTRE and sun)):
            missing = SUN if file.centre == BARYCENTRE else file.centre
            raise group.entry.error(f"{dates}, and without {missing} in the scene it cannot be carried: add it")
        twin = directory.find_any_case(file.names[0])
        if twin and twin.group is not group:
            raise group.entry.error(
                f"{dates}, and it cannot be carried beside the {file.names[0]} at {twin.group.entry.where}: keep one"
            )


def _hosts_of_idle_moons(groups: Sequence[Group], needed: set[Group]) -> dict[Group, Group]:
    """The catalogue's quick moons would set the step of a trip, so they travel inside a planet that no file needs."""
    real = [(group, group.real) for group in groups if group.real and group.real.in_true_place]
    planets = {entry.body: group for group, entry in real if entry.body.system_gm and group.mass.any()}
    hosts = {group: planets[entry.body.parent] for group, entry in real if entry.body.parent in planets}
    busy = {hosts.get(group, group) for group in needed}
    return {moon: host for moon, host in hosts.items() if host not in busy}


def _views(body: Part) -> tuple[Floats, Floats]:
    return body.group.mass[body.rows], body.group.state[:, body.rows]


def _file(group: Group) -> Ephemeris:
    assert group.ephemeris
    return group.ephemeris
