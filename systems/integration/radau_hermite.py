"""Radau for a few massive bodies, and Hermite for the many massless ones, which follow along their path.

The massive bodies take the very steps that they would take alone.
"""

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.rule import RuleGroup
from gravwell.engine.physics.paths.path import Path, Spline
from gravwell.engine.physics.paths.watching import watched_rows
from gravwell.systems.integration.compiled_forces import ForceTable
from gravwell.systems.integration.hermite.blocks import Halt
from gravwell.systems.integration.hermite.method import Hermite, Stretch
from gravwell.systems.integration.method import Knots, contact_at_once
from gravwell.systems.integration.radau.collocation import Nodes, Substep, evaluate_knot, integrate
from gravwell.systems.integration.radau.method import Radau
from gravwell.systems.integration.radau.stretch import SideSteps
from gravwell.systems.integration.radau.stretch import Stretch as RadauStretch

FOLLOWER_TICKS_IN_A_CALL = 50_000_000
WATCHED_TICKS_IN_A_CALL = 200_000


class RadauHermite(Hermite):
    """For gravity and packable forces: any other may couple the two."""

    _radau: Radau | None = None

    def packed_rows(self, world: World) -> Ints | None:
        return np.flatnonzero(world.columns.mass)

    def follow(self, world: World, forces: ForceTable, groups: list[RuleGroup], stops: Floats) -> Spline:
        massive = np.flatnonzero(world.columns.mass)
        if self._radau is None:
            self._radau = Radau.model_construct(memory=self.memory)
        watched = max(len(watched_rows(world)), 1)
        stops = stops[: 1 + min(FOLLOWER_TICKS_IN_A_CALL // len(world), WATCHED_TICKS_IN_A_CALL // watched)]
        leading = self._radau.stretch(world, forces, massive)
        led = leading.run(stops)
        if len(led.times) == 1:  # a contact at this very moment
            self.memory.stalls, self.memory.arrays = leading.stalls, {}
            return contact_at_once(world)
        leader = Knots(*(values.copy() for values in leading.substeps()))
        stretch = Stretch(world, self.take_up(world, forces, groups, leader), groups, self.memory)
        end = stretch.go(float(led.times[-1]), may_pause=False)
        if stretch.halt in (Halt.ROUGH, Halt.ENDLESS):
            return self.follow(world, forces, groups, stretch.stops_before_failure(stops))
        if end == led.times[-1] and (led.ends_in_contact or not led.adaptive):
            stretch.has_met, stretch.stalls = True, leading.stalls
        path = self.commit(stretch, stretch.path(end))
        path.source = source = _Both(
            stretch.replay, SideSteps(leading.forces, leader, Nodes.blank(len(massive))), massive
        )
        if end != world.time:
            ends = led.at(end) if end == led.times[-1] else source.leader.at(end)
            path.positions[-1, massive], path.velocities[-1, massive] = ends
        if end == led.times[-1]:
            path.accelerations[-1, massive] = led.accelerations[-1]
        if not stretch.has_met:
            self.memory.arrays |= leading.remembered()
        if world.schedule.other_forces and end != world.time:
            path.external = led.external if end == led.times[-1] else _external_at(end, leading, led)
        return path


def _external_at(time: float, leading: RadauStretch, led: Spline) -> Floats:
    """Part of the way along the leader's path, which is integrated again to find it."""
    way, nodes, external = leading.world.direction, leading.nodes, leading.world.external.copy()
    bodies = len(leading.forces.mass)
    knots = Knots.blank(2, bodies)
    for knot in np.flatnonzero(way * led.times < way * time).tolist():
        last, new = Substep.blank(bodies), Substep.blank(bodies)
        knots.times[0] = led.times[knot]
        knots.positions[0], knots.velocities[0] = led.positions[knot], led.velocities[knot]
        evaluate_knot(leading.forces, knots, 0, nodes, last.external_rate)
        integrate(leading.forces, knots, 0, way * min(way * time, way * led.times.item(knot + 1)), last, new, nodes)
        external += new.external
    return external


class _Both(Path):
    is_lasting = True

    def __init__(self, followers: Path, leader: Path, massive: Ints) -> None:
        super().__init__(followers.times)
        self.followers, self.leader, self.massive = followers, leader, massive

    def at(self, time: float) -> tuple[Floats, Floats]:
        position, velocity = self.followers.at(time)
        position[self.massive], velocity[self.massive] = self.leader.at(time)
        return position, velocity
