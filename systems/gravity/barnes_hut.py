"""Barnes-Hut gravity (1986) from start to finish. The result depends on the positions and masses alone.

`octree.py` builds the tree, `walk.py` sums its far cells as expansions, and `near.py` adds the rest.
A sample of the groups goes first, and is compared with a much stricter walk. Its error decides how
strict the thresholds are for the rest.
"""

import math
from dataclasses import dataclass

import numpy as np

from gravwell.engine.numerics.arrays import Bools, Floats
from gravwell.engine.numerics.bulk import are_finite
from gravwell.systems.gravity.delivery import Results
from gravwell.systems.gravity.direct import direct_field
from gravwell.systems.gravity.division import COUNT, START
from gravwell.systems.gravity.octree import Octree, build_octree, stacked_body
from gravwell.systems.gravity.precision import Precision, by_accuracy, by_angle, first_aim, for_checking
from gravwell.systems.gravity.scratch import Scratch
from gravwell.systems.gravity.sorting import ROW_BITS
from gravwell.systems.gravity.tolerance import ASSUMED, FLOOR, LEAST, RISK, guess_scales, spread_upwards
from gravwell.systems.gravity.walk import make_walkers, walk_cells

HEAVY_SHARE = 0.02  # of the total mass; heavier bodies stay out of the tree, and are summed exactly
HEAVY_RATIO = 16  # to the mean mass, which they must also exceed
ACCEPTABLE_RISK = 0.005  # the share of bodies that may be expected to miss the accuracy
SAMPLED_GROUPS = 32  # or a hundredth of them, if that is more
SAMPLE_AIM = 0.6  # of the accuracy; the rest is a margin for the luck of the sample
SAMPLE_LIMIT = 0.9  # above this, the sample is done again
SHARED_MARGIN = 2.5  # on an error that a whole group shares: a few dozen such say little about the worst 1%
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2  # its multiples fall in step with no lattice
MOST_TRIES = 6


@dataclass(frozen=True)
class BarnesHut:
    softening: float
    accuracy: float
    theta: float | None
    scratch: Scratch

    def solve(self, position: Floats, mass: Floats, G: float, potential: Floats | None = None) -> Floats:
        """The accelerations, which last until the scratch is used again. There must be some mass.

        It also fills `potential`, if that is given.
        """
        acceleration = self.scratch.array("acceleration", position.shape)
        potential = np.empty(0) if potential is None else potential
        if not are_finite(position):
            acceleration[:] = potential[:] = np.nan
            return acceleration
        light, light_mass = mass, float(mass.sum())
        heavy_rows = np.flatnonzero(mass > light_mass * max(HEAVY_SHARE, HEAVY_RATIO / len(mass)))
        if len(heavy_rows):
            light = mass.copy()
            light[heavy_rows] = 0
            light_mass = float(light.sum()) or light_mass
        tree = build_octree(position, light, 1 / light_mass, self.scratch)
        if not self.softening and (row := stacked_body(tree)) >= 0:  # found now, before it costs N^2
            acceleration[:], potential[:] = 0, -np.inf
            acceleration[row] = np.nan
            return acceleration
        heavy = np.vstack([position[heavy_rows].T, mass[heavy_rows] / light_mass, heavy_rows]).copy(order="C")
        scales = guess_scales(tree, heavy, self.softening, self.scratch)
        _Solution(self, tree, Results(heavy, G * light_mass, scales, acceleration, potential)).complete()
        if len(heavy_rows):
            exact = direct_field(position, G * mass, heavy_rows, self.softening)
            acceleration[heavy_rows] = exact[:3].T
            if len(potential):
                potential[heavy_rows] = exact[3]
        return acceleration


class _Solution:
    """One evaluation under way."""

    def __init__(self, solver: BarnesHut, tree: Octree, results: Results) -> None:
        self.solver, self.tree, self.results, self.scales = solver, tree, results, results.scales
        self.sizes = tree.links[COUNT, tree.groups]
        self.walkers = make_walkers(tree, solver.scratch)
        self.distrusts_guesses = False

    def complete(self) -> None:
        solver, groups = self.solver, len(self.sizes)
        if solver.theta is not None:
            self._walk(np.ones(groups, bool), by_angle(solver.theta, solver.softening))
            return
        sample = np.zeros(groups, bool)
        sample[(np.arange(max(SAMPLED_GROUPS, groups // 100)) * GOLDEN_RATIO % 1 * groups).astype(np.int64)] = True
        aim = first_aim(solver.accuracy, len(self.tree.keys))
        for _ in range(MOST_TRIES):
            self._walk_until_scales_hold(sample, aim)
            error = self._error(sample, aim) / solver.accuracy
            if error > SAMPLE_AIM:
                aim *= max(SAMPLE_AIM / error, 0.1)
            if not error > SAMPLE_LIMIT:
                break
        if not sample.all():
            self._walk_until_scales_hold(~sample, aim)

    def _walk_until_scales_hold(self, groups: Bools, aim: float) -> None:
        """Redo the groups whose accelerations turn out much smaller than was assumed, if that puts many at risk.

        Once the sample has been redone the rest are too, or it would not speak for them.
        """
        precision, scales = by_accuracy(aim, self.solver.softening), self.scales
        self._walk(groups, precision)
        for redone in range(MOST_TRIES):
            is_risky = scales[RISK, groups].sum() > ACCEPTABLE_RISK * self.sizes[groups].sum()
            misled = groups & (scales[RISK] > ACCEPTABLE_RISK * self.sizes) & (scales[LEAST] < scales[ASSUMED])
            if not (misled.any() and (is_risky or (self.distrusts_guesses and not redone))):
                return
            self.distrusts_guesses = True
            scales[ASSUMED, misled] = scales[LEAST, misled]
            self._walk(misled, precision)

    def _walk(self, groups: Bools, precision: Precision) -> None:
        if len(self.results.potential):
            precision = precision._replace(thorough=True)
        walk_cells(self.tree, self._cell_scales(groups), precision, self.walkers, self.results)

    def _error(self, groups: Bools, aim: float) -> float:
        """The 99th percentile of the errors, estimated from some groups."""
        tree, sizes, acceleration = self.tree, self.sizes[groups], self.results.acceleration
        firsts = sizes.cumsum() - sizes
        bodies = np.repeat(tree.links[START, tree.groups[groups]] - firsts, sizes) + np.arange(sizes.sum())
        rows = tree.keys[bodies] & ((1 << ROW_BITS) - 1)
        found = acceleration.take(rows, axis=0)
        checking = self.results._replace(scales=self.scales.copy(), potential=np.empty(0))
        walk_cells(tree, self._cell_scales(groups), for_checking(aim, self.solver.softening), self.walkers, checking)
        strict, acceleration[rows] = acceleration.take(rows, axis=0), found
        with np.errstate(all="ignore"):  # a result that is not finite is explained later
            pairs = np.array([found - strict, found]) / self.results.gm
            difference, size = np.sqrt(np.einsum("kij,kij->ki", pairs, pairs))
            errors = difference / np.maximum(size, np.repeat(self.scales[FLOOR, groups].clip(1e-300), sizes))
        rank = len(errors) * 99 // 100
        shared = 0.0 if groups.all() else np.minimum.reduceat(errors, firsts).max()
        return float(max(np.partition(errors, rank)[rank], SHARED_MARGIN * shared))

    def _cell_scales(self, groups: Bools) -> Floats:
        least, by_cell = self.solver.scratch.array("scales", (2, len(self.tree.boxes)))
        spread_upwards(self.tree, self.scales[ASSUMED], groups, least, by_cell)
        return np.asarray(by_cell)
