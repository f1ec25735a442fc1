"""Tree gravity from start to finish. The result depends on the positions and masses alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gravwell.engine.numerics.arrays import Bools, Floats
from gravwell.systems.gravity.direct import direct_field
from gravwell.systems.gravity.morton import BODIES_FOR_A_THREAD, COUNT
from gravwell.systems.gravity.octree import Octree, build_octree, stacked_body
from gravwell.systems.gravity.precision import Precision, by_accuracy, by_angle, first_aim
from gravwell.systems.gravity.scratch import Scratch
from gravwell.systems.gravity.threads import in_parallel, thread_count
from gravwell.systems.gravity.tolerance import ASSUMED, LEAST, RISK, compare, deliver, guess_scales, spread_upwards
from gravwell.systems.gravity.walk import walk_cells

Walk = Callable[[Octree, Floats, Precision, Floats, Scratch], None]
"""Given each cell's acceleration scale, fills rows of psi and acceleration wherever that scale is finite."""

HEAVY_SHARE = 0.02  # of the total mass; heavier bodies stay out of the tree, and are summed exactly
HEAVY_RATIO = 16  # to the mean mass, which they must also exceed
ACCEPTABLE_RISK = 0.005  # the share of bodies that may be expected to miss the accuracy
SAMPLED_GROUPS = 32
SAMPLE_LIMIT = 0.7  # of the accuracy; the rest is a margin for the luck of the sample
SAMPLE_AIM = 0.5
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2  # its multiples fall in step with no lattice
MOST_PASSES = 8


@dataclass(frozen=True)
class TreeSolver:
    softening: float
    accuracy: float
    theta: float | None
    scratch: Scratch
    walk: Walk

    def solve(self, position: Floats, mass: Floats, G: float) -> tuple[Floats, Floats]:
        """Accelerations and potentials, which last until the scratch is used again. There must be some mass."""
        result = self.scratch.array("acceleration", position.shape), self.scratch.array("potential", mass.shape)
        acceleration, potential = result
        if not math.isfinite(position.sum()):
            acceleration[:] = potential[:] = np.nan
            return result
        heavy_rows = np.flatnonzero(mass > mass.sum() * max(HEAVY_SHARE, HEAVY_RATIO / len(mass)))
        light = mass
        if len(heavy_rows):
            light = mass.copy()
            light[heavy_rows] = 0
        unit_mass = float(light.sum() or mass.sum())
        tree = build_octree(position, light, 1 / unit_mass, self.scratch)
        if not self.softening and (row := stacked_body(tree)) >= 0:  # found now, before it costs N^2
            acceleration[:] = potential[:] = 0
            acceleration[row], potential[row] = np.nan, -np.inf
            return result
        heavy = np.vstack([position[heavy_rows].T, mass[heavy_rows] / unit_mass]).copy(order="C")
        self._walk_until_accurate(tree, heavy, G * unit_mass, result)
        if len(heavy_rows):
            exact = direct_field(position, G * mass, heavy_rows, self.softening)
            acceleration[heavy_rows], potential[heavy_rows] = exact[:3].T, exact[3]
        return result

    def _walk_until_accurate(self, tree: Octree, heavy: Floats, gm: float, result: tuple[Floats, Floats]) -> None:
        count = len(tree.keys)
        scales = guess_scales(tree, heavy, self.softening, self.scratch)
        field = self.scratch.array("field", (4, count))
        aim = first_aim(self.accuracy, count)
        wanted = np.ones(len(tree.groups), bool)
        for _ in range(MOST_PASSES):
            precision = by_accuracy(aim, self.softening) if self.theta is None else by_angle(self.theta, self.softening)
            self.walk(tree, self._cell_scales(tree, scales, wanted), precision, field, self.scratch)
            parts = thread_count(count, BODIES_FOR_A_THREAD)
            in_parallel(deliver, parts, tree, field, heavy, self.softening, gm, scales, *result)
            if self.theta is not None:
                return
            if scales[RISK].sum() > ACCEPTABLE_RISK * count:
                wanted = scales[RISK] > ACCEPTABLE_RISK * tree.links[COUNT, tree.groups]
                scales[ASSUMED, wanted] = scales[LEAST, wanted]
                continue
            error = self._sampled_error(tree, scales, field, aim, result[0], gm)
            if not error > SAMPLE_LIMIT * self.accuracy:
                return
            aim *= (SAMPLE_AIM * self.accuracy / error) ** 1.2
            wanted[:] = True

    def _sampled_error(
        self, tree: Octree, scales: Floats, field: Floats, aim: float, acceleration: Floats, gm: float
    ) -> float:
        """The 99th percentile of the errors in a few groups, against a much stricter walk."""
        groups = len(tree.groups)
        sample = np.zeros(groups, bool)
        sample[(np.arange(max(SAMPLED_GROUPS, groups // 100)) * GOLDEN_RATIO % 1 * groups).astype(np.int64)] = True
        strict = self.scratch.array("strict field", field.shape)
        walk_cells(
            tree, self._cell_scales(tree, scales, sample), by_accuracy(aim / 5, self.softening), strict, self.scratch
        )
        errors = np.empty(tree.links[COUNT, tree.groups[sample]].sum())
        compare(tree, np.flatnonzero(sample), field, strict, acceleration, gm, scales, errors)
        rank = len(errors) * 99 // 100
        return float(np.partition(errors, rank)[rank])

    def _cell_scales(self, tree: Octree, scales: Floats, wanted: Bools) -> Floats:
        by_cell = self.scratch.array("scales", (tree.cell_count,))
        spread_upwards(tree, np.where(wanted, scales[ASSUMED], np.inf), by_cell)
        return by_cell
