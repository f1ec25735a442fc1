"""What contact systems share: the search along the world's path, and putting its outcome into the world."""

from dataclasses import dataclass

import numpy as np

from gravwell.engine.contacts.leg import latest_leg, leg_of, present_instant
from gravwell.engine.contacts.pileup import Pileup, Rules
from gravwell.engine.contacts.search import Search
from gravwell.engine.ecs.calls import dispatch
from gravwell.engine.ecs.events import Contact
from gravwell.engine.ecs.path import Path
from gravwell.engine.ecs.world import World
from gravwell.engine.numerics.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class PotentialChange:
    """Sent just before contacts edit a world. Without it, the monitor would sum over all bodies for each one."""

    estimate: float
    """Exact between the bodies that met, and of first order in how far the contacts moved them."""


def first_time(world: World, path: Path, radius: Floats, sticky: bool, not_before: float | None = None) -> float | None:
    """When the first contact on a trial path is. Each substep's end is looked at, even if it is too early."""
    for piece in range(len(path.times) - 1):
        leg = leg_of(path, piece, world.dt)
        start = 0.0 if not_before is None else min(max((not_before - leg.times[0]) / leg.span, 0.0), 1.0)
        if touches := Search(leg, radius, sticky).everywhere(start):
            return leg.time_at(min(touches)[0])
    return None


def may_hold_contacts(path: Path) -> bool:
    return path.ends_in_contact or not path.adaptive


def play_contacts(world: World, radius: Floats, rules: Rules) -> Pileup | None:
    """Work out what the contacts on the world's path come to, if there are any."""
    instant = world.path.adaptive or len(world.path.times) == 1
    search = Search(present_instant(world) if instant else latest_leg(world), radius, rules.sticky)
    if not (touches := search.everywhere()):
        return None
    pileup = Pileup(search, world.columns.mass, rules)
    pileup.play(touches)
    return pileup


def apply_contacts(world: World, pileup: Pileup, event: type[Contact], merged: str) -> list[int]:
    """Change masses and motion, remove merged bodies and emit events. Returns the surviving rows that took part."""
    columns, leg = world.columns, pileup.leg
    pairs = np.array(sorted({tuple(sorted(meeting.rows)) for meeting in pileup.meetings}))
    rows = np.unique(pairs)
    heirs = np.array([pileup.survivor(row) for row in rows.tolist()])
    end = int(leg.last)
    acceleration, potential_change = _forces_after(world, rows, rows.searchsorted(pairs), heirs, leg.positions[end])
    if end:
        dispatch(world, PotentialChange(potential_change))
    _announce(world, pileup, event, merged)

    columns.begin_edit()
    kept, lost = rows[heirs == rows], rows[heirs != rows]
    weights = np.where(pileup.mass[heirs] > 0, columns.mass[rows], heirs == rows)
    columns.acceleration[kept] = 0
    weights /= np.where(pileup.mass[heirs] > 0, pileup.mass[heirs], 1)
    np.add.at(columns.acceleration, heirs, weights[:, None] * acceleration)
    columns.position[kept], columns.velocity[kept] = leg.positions[end, kept], leg.velocities[end, kept]
    columns.mass[kept] = pileup.mass[kept]
    world.commands.remove(columns.entity[lost])
    return list(kept.tolist())


def _announce(world: World, pileup: Pileup, event: type[Contact], merged: str) -> None:
    for meeting in pileup.meetings:
        if not meeting.resting:
            first, second = (world[world.columns.entity.item(row)] for row in meeting.rows)
            time, outcome = pileup.leg.time_at(meeting.s), merged if meeting.merged else "bounce"
            ids, names = (first.id, second.id), (first.label, second.label)
            world.emit(event(time, ids, names, meeting.place, meeting.speed, float(meeting.energy_lost), outcome))


def _forces_after(world: World, rows: Ints, pairs: Ints, heirs: Ints, positions: Floats) -> tuple[Floats, float]:
    """The accelerations of these rows at their heirs' new positions, and the change in potential energy.

    Only the gravity between bodies that met is worked out again; every other pull is taken to be the same.
    """
    columns, gravity = world.columns, world.schedule.gravity
    if gravity is None:
        return columns.acceleration[rows], 0.0
    mass, (a, b) = columns.mass[rows], pairs.T

    def mutual(position: Floats, apart: Bools) -> tuple[Floats, float]:
        offset = position[b] - position[a]
        squared = (offset**2).sum(axis=1) + gravity.softening**2
        inverse = np.where(apart & (squared > 0), squared, np.inf) ** -0.5
        field, pull = (world.G * inverse**3)[:, None] * offset, np.zeros((len(rows), 3))
        np.add.at(pull, a, mass[b, None] * field)
        np.add.at(pull, b, -mass[a, None] * field)
        return pull, -world.G * float((mass[a] * inverse) @ mass[b])

    before, after = columns.position[rows], positions[heirs]
    (pull_before, energy_before), (pull_after, energy_after) = (
        mutual(before, a != b),
        mutual(after, heirs[a] != heirs[b]),
    )
    outside = columns.acceleration[rows] - pull_before
    work = float(mass @ (outside * (after - before)).sum(axis=1))
    return outside + pull_after, energy_after - energy_before - work
