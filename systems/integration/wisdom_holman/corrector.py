"""The symplectic corrector of order 9 (Wisdom, Holman & Touma 1996), between the map's coordinates and real ones.

To first order in the masses, the map sums the perturbation where the real motion integrates it. Euler and Maclaurin's
formula gives the difference: half a kick, and a series in the odd derivatives, for which kicks at nearby times stand.
"""

import itertools
import math

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inner_kernel
from gravwell.systems.integration.wisdom_holman.drift import kick_and_drift
from gravwell.systems.integration.wisdom_holman.interaction import interact, kernel_shift
from gravwell.systems.integration.wisdom_holman.other_forces import Forces, add_other_forces
from gravwell.systems.integration.wisdom_holman.table import Plan

# Kicks of these lengths at these times, and their opposites at the opposite times, all in steps.
# They solve 2 sum(length time^(2k - 1)) = -B(2k) / 2k for k = 1 to 4, where B are Bernoulli's numbers.
# Wider times would reach into a coming encounter. Closer ones need long kicks, whose squares then matter.
_TIMES = np.arange(1, 5) / 3
_LENGTHS = np.array([-14683 / 44800, 6733 / 44800, -5141 / 134400, 379 / 89600])
_STAGES = np.column_stack([[0, *-_TIMES[::-1], *_TIMES], [1 / 2, *-_LENGTHS[::-1], *_LENGTHS]])
STAGES = len(_STAGES)
# Each of those kicks feels the ones before it. The half kick's shift takes that out again.
_SHIFT = -2 * math.fsum(b * c * (t - s) for (s, b), (t, c) in itertools.combinations(_STAGES[1:], 2))


@inner_kernel
def correct(table: Floats, plan: Plan, blocks: Ints, forces: Forces, time: float, external: Floats, way: int) -> None:
    """With a `way` of 1, from the map's coordinates just before the kick at this time to real ones. With -1, back."""
    if way < 0:
        kick_and_drift(table, blocks, 0.0, _STAGES[-1, 0] * plan.dt)
    for count in range(STAGES):
        stage = count if way > 0 else STAGES - 1 - count
        offset, kick = _STAGES[stage, 0] * plan.dt, way * _STAGES[stage, 1] * plan.dt
        interact(table, plan, blocks, 0.0 if stage else kernel_shift(plan) + _SHIFT)
        if forces.has_others and (forces.is_smooth or stage == 0):  # a force that jumps has no derivatives
            add_other_forces(table, plan, blocks, forces, time + offset, kick, external)
        following = _STAGES[stage + way, 0] if count + 1 < STAGES else 0.0
        kick_and_drift(table, blocks, kick, following * plan.dt - offset)
