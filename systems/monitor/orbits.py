"""Estimates how far a fixed step has carried bodies from their places, in the orbits that are hardest for it."""

import math
from contextlib import suppress

import numpy as np

from gravwell.components import Name
from gravwell.components.base.fields import state
from gravwell.components.base.model import Model
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.rule import widest_reaches
from gravwell.engine.physics.force import only_looking
from gravwell.engine.physics.pairs import primaries
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.world.health import OrbitError
from gravwell.systems.monitor import local_error

WATCHED = 16  # orbits
SURVEY_EVERY = 128  # ticks
CROWD_FROM = 50  # bodies. With softening, those without a name then only stand for a smooth mass.
_LOYALTY = 4  # times as hard an orbit must be to displace one that is watched, whose account would be lost

ROUND_NO_BODY = "the paths of bodies that orbit no single body"
TOO_QUICK = "orbits that last only a few ticks"


class Orbits(Model):
    ids: Ints = state(np.empty((0, 2), np.int64))
    """Of each primary and its satellite."""
    accounts: Floats = state(np.empty((0, local_error.ROWS, 3)))
    next_survey: int = state(0)
    """A count of ticks."""
    is_stale: bool = state(True)
    """Whether the perturbations in the accounts no longer hold."""

    def follow(self, world: World, path: Spline) -> list[str]:
        """Add a step to the accounts, and say what could not be judged."""
        unchecked = self._choose(world, path) if world.ticks >= self.next_survey else []
        if not len(self.ids):
            return unchecked
        rows, softening = path.entities.searchsorted(self.ids), world.schedule.softening
        mass = world.columns.mass.take(rows)
        mu = world.G * (mass[:, 0] + mass[:, 1])
        if self.is_stale:
            local_error.note_pulls(self.accounts, rows, path.positions[0], _pulls(world, path, 0, rows), mu, softening)
            self.is_stale = False
        dt, pulls = path.times[-1] - path.times[0], _pulls(world, path, -1, rows)
        is_judged = local_error.add_step(self.accounts, rows, dt, path.positions, path.velocities, pulls, mu, softening)
        return unchecked if is_judged else [*unchecked, TOO_QUICK]

    def note_edit(self, entities: Ints, is_slight: bool) -> None:
        """Contacts are slight: they leave the masses about where they were."""
        self.is_stale |= not is_slight
        remain = (entities.searchsorted(self.ids, "right") > entities.searchsorted(self.ids)).all(axis=1)
        self.ids, self.accounts = self.ids[remain], self.accounts[remain]

    def errors(self, world: World) -> tuple[OrbitError, ...]:
        """The worst first. Each is averaged round its orbit, where an error e in the shape misplaces by 1.6 e a."""
        errors = []
        for pair, account in zip(self.ids.tolist(), self.accounts.tolist(), strict=True):
            (phase, _, axis), shape = account[local_error.PHASE], math.hypot(*account[local_error.SHAPE])
            share = min(math.hypot(2 * math.sin(min(abs(phase), math.pi) / 2), 1.6 * shape), 2.0)
            with suppress(LookupError):  # removed since the last tick
                primary, body = (world[entity].label for entity in pair)
                errors.append(OrbitError(body, primary, share * axis, share))
        return tuple(sorted(errors, key=lambda error: -error.share))

    def _choose(self, world: World, path: Spline) -> list[str]:
        """Choose the orbits to watch."""
        self.next_survey = world.ticks + SURVEY_EVERY
        mass, softening, old = world.columns.mass, world.schedule.softening, self.ids.tolist()
        matter = world.members(Name).rows if softening and len(mass) > CROWD_FROM else np.arange(len(mass))
        if not len(matter):
            self.ids, self.accounts = self.ids[:0], self.accounts[:0]
            return []
        position, velocity, acceleration = path.positions[-1], path.velocities[-1], _pulls(world, path, -1)
        primary, mu = primaries(position, mass), world.G * mass * (world.schedule.gravity is not None)
        difficulty = local_error.difficulties(
            position, velocity, acceleration, mu, softening, primary, widest_reaches(world)
        )
        is_covered = difficulty > 0
        satellites = matter[is_covered[matter]]
        is_covered[primary[satellites]] = True
        difficulty[path.entities.searchsorted(self.ids[:, 1])] *= _LOYALTY
        if len(satellites) > WATCHED:
            satellites = np.sort(satellites[np.argpartition(-difficulty[satellites], WATCHED)[:WATCHED]])
        ids = path.entities[np.column_stack([primary[satellites], satellites])]
        accounts = np.zeros((len(ids), local_error.ROWS, 3))
        for place, pair in enumerate(ids.tolist()):
            if pair in old:
                accounts[place] = self.accounts[old.index(pair)]
            else:
                self.is_stale = True
        self.ids, self.accounts = ids, accounts
        return [ROUND_NO_BODY] if acceleration[matter[~is_covered[matter]]].any() else []


def _pulls(world: World, path: Spline, knot: int, rows: Ints | None = None) -> Floats:
    """The accelerations of some bodies, or of all, at one end of a path."""
    if knot and path.final_acceleration is not None:
        return path.final_acceleration if rows is None else path.final_acceleration.take(rows, axis=0)
    with only_looking(world):
        return world.acceleration_at(path.times.item(knot), path.positions[knot], path.velocities[knot], rows)
