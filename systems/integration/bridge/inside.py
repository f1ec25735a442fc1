"""Forces such as a bulge's, which kicks would miss on a quick orbit, act all through the drift of a group instead."""

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.systems.integration.bridge.groups import Groups
from gravwell.systems.integration.compiled_forces import force_table, is_packable
from gravwell.systems.integration.hermite.other_forces import Others

MOST_GROUPS = 8  # each costs calls from Python
WEAKEST_KICK = 1e-9  # of a member's speed within its group


class Inside:
    """`others` is the acceleration by all forces but gravity, where the caller has it."""

    def __init__(self, world: World, groups: Groups, others: Floats | None, span: float) -> None:
        self.forces = list(filter(is_packable, world.schedule.other_forces))
        self.by_group: dict[int, Others] = {}
        self._groups, self._mass = groups, world.columns.mass.copy()
        if not self.forces:
            return
        velocity = world.columns.velocity
        self.first = self._within_groups(world, world.time, world.columns.position, velocity, others)
        kicks, speeds = np.abs(span * self.first).max(axis=1), np.abs(self._relative(velocity)).max(axis=1)
        shares = np.maximum.reduceat(kicks / np.where(speeds > 0, speeds, np.inf), groups.starts[:-1])
        chosen = np.argsort(-shares, kind="stable")[: min(MOST_GROUPS, np.count_nonzero(shares > WEAKEST_KICK))]
        for group in chosen.tolist():
            sources = groups.starts[group] + np.arange(groups.sources[group])
            with force_table(world, groups.rows[sources], self.forces) as table:
                self.by_group[group] = Others.packing(table, sources, len(groups.rows))
        self._is_inside = np.isin(groups.owners, chosen)

    def leave_out_at_start(self, kick: Floats) -> None:
        if self.by_group:
            kick[self._groups.rows[self._is_inside]] -= self.first[self._is_inside]

    def leave_out(self, kick: Floats, world: World, time: float, x: Floats, v: Floats, others: Floats | None) -> None:
        if self.by_group:
            within = self._within_groups(world, time, x, v, others)
            kick[self._groups.rows[self._is_inside]] -= within[self._is_inside]

    def _within_groups(self, world: World, time: float, x: Floats, v: Floats, others: Floats | None) -> Floats:
        """For each member. What moves a group as a whole comes from outside it, and stays a kick."""
        if others is None or len(self.forces) < len(world.schedule.other_forces):
            others = world.acceleration_at(time, x, v, using=self.forces)
        return self._relative(others)

    def _relative(self, values: Floats) -> Floats:
        groups = self._groups
        return np.asarray(values[groups.rows] - groups.mean(values, self._mass)[groups.owners])
