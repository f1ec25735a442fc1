"""One kick, drift and kick, for a crowd that has groups."""

import math

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.rule import RuleGroup, widest_reach
from gravwell.engine.physics.paths.path import Path, Spline
from gravwell.systems.integration import diagnosis
from gravwell.systems.integration.bridge.drift import Contact, Start, drift
from gravwell.systems.integration.bridge.inside import Inside
from gravwell.systems.integration.bridge.kicks import bound_clumps, outer_field, remove_tides, tides
from gravwell.systems.integration.bridge.links import Crowd
from gravwell.systems.integration.bridge.plan import Plan
from gravwell.systems.integration.hermite.blocks import Halt
from gravwell.systems.integration.hermite.dense_output import TURN_BETWEEN_KNOTS
from gravwell.systems.integration.hermite.run import Run
from gravwell.systems.integration.hermite.scheme import ETA_FOR_CROWDS, ETA_FOR_ORBITS
from gravwell.systems.integration.hermite.tables import NO_TIDE, Laws
from gravwell.systems.integration.method import first_contact_among

MOST_KNOTS = 256


class Step(Path):
    """The motion between the kicks. As a path, it spreads the first kick over the step."""

    is_lasting = True

    def __init__(self, world: World, plan: Plan, rules: list[RuleGroup]) -> None:
        super().__init__([world.time, plan.end])
        span = plan.end - world.time
        columns, groups, softening = world.columns, plan.groups, world.schedule.softening
        self.groups, self.gm, self.softening, self.dominant = groups, world.G * columns.mass, softening, plan.dominant
        self.position, self.velocity, rows = columns.position.copy(), columns.velocity.copy(), groups.rows
        clumps = (rows[:0], rows[:0])
        if not len(plan.dominant):
            clumps = bound_clumps(groups, plan.crowd, self.position, self.velocity)
        self.tides = tides(groups, clumps, plan.crowd, plan.ahead, softening)
        self.kick = self.kick_at(0.0, plan.field, plan.crowd, plan.others)
        self.inside = Inside(world, groups, plan.others, span)
        self.inside.leave_out_at_start(self.kick)
        reach, eta = widest_reach(rules), ETA_FOR_ORBITS if len(plan.dominant) else ETA_FOR_CROWDS
        if reach is not None:  # the other members' contacts are found on the path, as the crowd's are
            reach = np.where(np.isin(rows, plan.linked), reach[rows], 0.0)
        laws = Laws(
            gm=self.gm[rows],
            reach=np.empty(0) if reach is None else reach,
            softening=float(softening),
            tide=NO_TIDE,
            eta=(eta[0], eta[0]),
            longest_step=1.0,
            longest_first_step=1.0,
            is_mutual=bool(len(plan.dominant)),
            allows_pairs=not (softening or len(plan.dominant)),
        )
        terms = self.tides.shape[1] * np.bincount(clumps[0], minlength=len(self.tides))
        self.start = Start(groups, self.position, self.velocity, self.tides, terms, laws, float(world.time), span)
        self.open(span / 2)

    def kick_at(self, elapsed: float, field: Floats, crowd: Crowd, others: Floats | None) -> Floats:
        kick = outer_field(field, crowd, self.groups, self.gm, self.softening, self.dominant)
        powers = (elapsed / (self.times[1] - self.times[0])) ** np.arange(self.tides.shape[1])
        remove_tides(kick, self.groups, np.einsum("gpij,p->gij", self.tides, powers), crowd, self.gm)
        return kick if others is None else kick + others

    def open(self, duration: float) -> None:
        """Give the first kick, for so long."""
        groups, self.opening = self.groups, duration
        self.drift_velocity = self.velocity + duration * self.kick
        self.centres = [groups.mean(values, self.gm)[groups.owners] for values in (self.position, self.drift_velocity)]
        position, velocity = self.position[groups.rows], self.drift_velocity[groups.rows]
        self.start = self.start._replace(position=position - self.centres[0], velocity=velocity - self.centres[1])

    def drift(self, world: World, time: float, rules: list[RuleGroup]) -> tuple[Floats, Contact | None]:
        """(3, N, 3), with the acceleration that is not kicked. If a contact of these rules comes first, only that."""
        rows, elapsed = self.groups.rows, time - self.times[0]

        def search(members: Ints, path: Spline) -> float | None:
            return first_contact_among(world, rules, rows[members], path)

        def fail(run: Run, halt: Halt) -> Exception:
            position, velocity, _ = self._whole(run.time - self.times[0], run.states(run.time))
            span, member = run.quickest()
            return diagnosis.explain(world, run.time, position, velocity, span, rows.item(member), halt == Halt.ENDLESS)

        everything = np.arange(len(self.groups.sources)), np.array([time]), np.arange(len(rows))
        members, contact = drift(self.start, self.inside.by_group, *everything, search if rules else None, fail)
        return self._whole(elapsed, members[0]), contact

    def at(self, time: float) -> tuple[Floats, Floats]:
        everything = np.arange(len(self.groups.sources)), np.array([time]), np.arange(len(self.groups.rows))
        elapsed = time - self.times[0]
        position, velocity, _ = self._whole(elapsed, drift(self.start, self.inside.by_group, *everything)[0][0])
        return self._spread(elapsed, position, velocity, self.kick)

    def detail(self, path: Spline, rows: Ints, linked: Ints) -> Spline | None:
        """For the bodies in these rows, if any of them is linked."""
        members = np.flatnonzero(np.isin(self.groups.rows, np.intersect1d(rows, linked)))
        if not len(members):
            return None
        turns, span = self._turns(members, path), path.times[-1] - path.times[0]
        is_followed = turns <= MOST_KNOTS * TURN_BETWEEN_KNOTS
        pieces = math.ceil(max(turns[is_followed].max(initial=0) / TURN_BETWEEN_KNOTS, 1))
        times = np.linspace(path.times[0], path.times[-1], 1 + pieces)
        detail = Spline(path.times, path.positions[:, rows], path.velocities[:, rows]).resampled(times)
        own = self.groups.rows[members]
        places, (position, velocity) = rows.searchsorted(own), (centre[members] for centre in self.centres)
        if len(times) > 2:
            owners = np.unique(self.groups.owners[members])
            states = drift(self.start, self.inside.by_group, owners, times[1:-1], members)[0]
            elapsed = (times[1:-1] - times[0])[:, None, None]
            moved = states[:, 0] + position + elapsed * velocity, states[:, 1] + velocity
            detail.positions[1:-1, places], detail.velocities[1:-1, places] = self._spread(
                elapsed, *moved, self.kick[own]
            )
        # A curve through a far quicker orbit would swing wide of it.
        detail.velocities[:, places[~is_followed]] = np.diff(path.positions[:, own[~is_followed]], axis=0) / span
        return detail

    def _turns(self, members: Ints, path: Spline) -> Floats:
        """Roughly how far each turns in the step, by its nearest source at either end."""
        groups, turns = self.groups, np.zeros(len(members))
        for place, (row, group) in enumerate(zip(groups.rows[members], groups.owners[members], strict=True)):
            sources = groups.rows[groups.starts[group] : groups.starts[group] + groups.sources[group]]
            sources = sources[sources != row]
            apart2 = np.square(path.positions[:, sources] - path.positions[:, [row]]).sum(axis=2) + self.softening**2
            turns[place] = ((self.gm[sources] + self.gm[row]) / apart2**1.5).max(initial=0)
        return np.asarray(np.sqrt(turns) * abs(path.times[-1] - path.times[0]))

    def _whole(self, elapsed: float, members: Floats) -> Floats:
        states, rows = np.zeros((3, *self.position.shape)), self.groups.rows
        states[0], states[1] = self.position + elapsed * self.drift_velocity, self.drift_velocity
        states[0, rows] = self.centres[0] + elapsed * self.centres[1] + members[0]
        states[1, rows], states[2, rows] = self.centres[1] + members[1], members[2]
        return states

    def _spread(
        self, elapsed: Floats | float, position: Floats, velocity: Floats, kick: Floats
    ) -> tuple[Floats, Floats]:
        return position + elapsed * (elapsed / 2 - self.opening) * kick, velocity + (elapsed - self.opening) * kick
