"""Ends a path where a body meets a wall. Integrators know nothing of walls, and start afresh from there."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.engine.physics.contacts.enclosure import Enclosure, reflect, reflect_throughout, rows_near
from gravwell.engine.physics.contacts.lookahead import present_instant
from gravwell.engine.physics.contacts.rule import rule_groups, widest_reach
from gravwell.engine.physics.contacts.search import may_meet
from gravwell.engine.physics.contacts.wall import Escaped, Wall, arrivals, enclosures, escaped
from gravwell.engine.physics.paths.path import PROBE, Spline
from gravwell.engine.physics.paths.segment import Segment

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_FINE = 1e-9  # of a wall's size: how truly a path is followed near it
_SHORTEST = 1e-6  # of a tick
_FEW = 3  # crossings on one path each get a stop, whether they need it or not
_STEADY = 1e-5  # of a body's speed: the most that the change in its acceleration may add, if it is to need no stop
_STALL, _MOST_STALLS = 1e-4, 8  # of a tick, and in a row
_RESTING_SHARE = 1 / 16  # of a piece


class Crossings(NamedTuple):
    """Of one wall. Rows are the path's."""

    wall: Enclosure
    rows: Ints
    times: Floats
    faces: Ints
    is_passed: Bools
    """Whether the path goes on beyond each: no other body feels it, and its own acceleration stays the same."""
    escapes: list[Escaped]

    def up_to(self, time: float, direction: int) -> "Crossings":
        kept = direction * self.times <= direction * time
        escapes = [one for one in self.escapes if direction * one.time <= direction * time]
        return Crossings(self.wall, self.rows[kept], self.times[kept], self.faces[kept], self.is_passed[kept], escapes)


def up_to_first_wall(world: "World", walls: list[Wall], path: Spline, is_true: bool) -> tuple[Spline, list[Crossings]]:
    """The path or its head, and the crossings on that. Unless it `is_true`, its last piece is a fixed step.

    The resolver meets the walls on such a step, but for the path's `unresolved` rows.
    """
    pieces, way = len(path.times) - 1, world.direction
    if not walls or not pieces or not (is_true or pieces > 1 or len(path.unresolved)):
        return path, []
    searched = path if is_true or pieces == 1 else path.head(pieces - 1)
    rows = np.arange(len(world)) if is_true or pieces > 1 else path.unresolved
    found = [_find(world, wall, searched, rows) for wall in enclosures(world, walls)]
    if path.adaptive and len(walls) == 1 and len(found[0].rows) > _FEW:
        found[0] = found[0]._replace(is_passed=_needs_no_stop(world, path, found[0]))
    stops = [(way * one.times[~one.is_passed]).min(initial=np.inf) for one in found]
    if min(stops) == np.inf:
        return path, [one for one in found if len(one.rows)]
    time, wall = float(way * min(stops)), walls[int(np.argmin(stops))]
    is_stall = wall.last_stop is not None and abs(time - wall.last_stop) < _STALL * world.dt
    wall.stalls, wall.last_stop = wall.stalls + 1 if is_stall else 0, time
    if wall.stalls > _MOST_STALLS and path.adaptive and not any(one.is_passed.any() for one in found):
        # Bodies that are pressed against a wall meet it again at once. Time must pass, so go on as a fixed step would.
        piece = min(int(np.count_nonzero(way * path.times[1:] <= way * time)), pieces - 1)
        wall.last_stop = way * max(way * time, way * path.segment(piece).time_at(_RESTING_SHARE))
        cut = path.up_to(wall.last_stop)
        cut.adaptive = False
        return cut, []
    return path.up_to(time), [one for one in (one.up_to(time, way) for one in found) if len(one.rows)]


def meet(world: "World", crossings: list[Crossings]) -> list[Escaped]:
    """Reflect the bodies. Those that have escaped are returned, for the caller to remove."""
    path, columns = world.path, world.columns
    columns.begin_edit()
    columns.contacts = None
    for wall, rows, _, faces, is_passed, _ in (one for one in crossings if not one.wall.removes):
        is_left = np.isin(path.entities[rows], columns.entity)
        now = columns.entity.searchsorted(path.entities[rows])
        if len(path.times) > 1 and len(passed := rows[is_left & is_passed]):
            segment, own = _whole(path, world.dt).take(passed), now[is_left & is_passed]
            before = segment.positions[1].copy(), segment.velocities[1].copy()
            reflect_throughout(segment, wall, np.arange(len(own)), columns.radius[own])
            columns.position[own] += segment.positions[1] - before[0]
            columns.velocity[own] += segment.velocities[1] - before[1]
        own = now[is_left & ~is_passed]
        segment = present_instant(world, own)
        for place, face in enumerate(faces[is_left & ~is_passed].tolist()):
            reflect(segment, wall, place, columns.radius[own[place]], face, 0.0)
        columns.position[own], columns.velocity[own] = segment.positions[0], segment.velocities[0]
    escapes = {one.body: one for some in crossings for one in some.escapes if one.body in world}
    return list(escapes.values())


def _find(world: "World", wall: Enclosure, path: Spline, rows: Ints) -> Crossings:
    radius, entity = world.columns.radius, world.columns.entity
    rows = rows_near(
        Segment(path.times, path.positions, path.velocities, path.accelerations, 1.0, 1.0), wall, rows, radius
    )
    parts: list[tuple[Ints, Floats, Ints]] = [(rows[:0], np.empty(0), rows[:0])]
    escapes = []
    fine = _finely(world, wall, path, rows) if len(rows) else path
    for piece in range(len(fine.times) - 1):
        if not len(rows):
            break
        segment = fine.segment(piece, world.dt)
        met, places, faces = arrivals(segment, wall, rows, radius)
        if len(met):
            parts.append((met, np.array([segment.time_at(s) for s in places.tolist()]), faces))
            rows = np.setdiff1d(rows, met, assume_unique=True)
        if wall.removes:
            pairs = zip(met.tolist(), places.tolist(), strict=True)
            escapes += [escaped(segment, row, entity.item(row), s) for row, s in pairs]
    met, times, faces = (np.concatenate(values) for values in zip(*parts, strict=True))
    return Crossings(wall, met, times, faces, np.zeros(len(met), bool), escapes)


def _finely(world: "World", wall: Enclosure, path: Spline, rows: Ints) -> Spline:
    """True for these rows near the wall. A path may have only its ends, with many substeps between."""
    has_substeps = len(path.times) > 2 and len(path.accelerations)
    if has_substeps or path.source is None or path.is_one_step or not world.schedule.forces:
        return path

    def is_rough(segment: Segment, error: Floats) -> bool:
        rounding = 1e-14 * np.abs(segment.positions[0, rows]).max(axis=1)
        is_off = _length(error[rows]) > _FINE * wall.size + rounding
        is_long = abs(segment.span) > _SHORTEST * world.dt
        return is_long and len(rows_near(segment, wall, rows[is_off], world.columns.radius)) > 0

    if len(path.times) == 2 and len(path.accelerations):
        segment = path.segment(0)
        if not is_rough(segment, path.at(segment.time_at(PROBE))[0] - segment.states(PROBE)[0]):
            return path
    return path.sample(path.times, is_rough)


def _needs_no_stop(world: "World", path: Spline, found: Crossings) -> Bools:
    """So that a gas of thousands does not stop the integrator at each reflection."""
    rows, schedule, span = found.rows, world.schedule, abs(path.times[-1] - path.times[0])
    is_unfelt = (world.columns.mass[rows] == 0) | (not (schedule.other_forces or (schedule.gravity and world.G)))
    if found.wall.removes:
        return np.asarray(is_unfelt)
    if not len(path.accelerations) or any(force.uses_velocity for force in schedule.forces):
        return found.is_passed
    speed = _length(path.velocities[:, rows]).max(axis=0)
    is_passed = is_unfelt & (span * _length(np.ptp(path.accelerations[:, rows], axis=0)) <= _STEADY * speed)
    if (reach := widest_reach(rule_groups(world))) is not None:
        is_passed &= ~may_meet(_whole(path, world.dt), reach, rows, float(2 * span * speed.max()))
    return np.asarray(is_passed)


def _whole(path: Spline, tick: float) -> Segment:
    ends = (values[[0, -1]] for values in (path.times, path.positions, path.velocities, path.accelerations))
    return Spline(*ends).segment(0, tick)


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))
