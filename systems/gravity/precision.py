"""Turn `accuracy` or `theta` into the thresholds that the walks apply."""

import functools
import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.numerics.simd import ROUGH_ERROR

POTENTIAL_ACCURACY = 3e-3  # a force error at which the potential energy is good to about 1e-4
VECTOR_SHARE = 0.35  # all of a vector's bodies bear about the estimated error, but only the nearest of a group's
NO_LIMIT = 1e300  # finite, since 0 times infinity is not 0

# Thresholds that give a 99th-percentile error of about 0.6 of the aim in a Plummer sphere of 100,000 bodies,
# for the least work. They are only a start: the solver measures its error and aims again.
_FITTED = np.log(
    [
        # aim, source angle, sink angle, and the errors of a monopole, a quadrupole and an expansion
        [1e-8, 0.1, 0.05, 1e-15, 1e-12, 1e-12],
        [1e-4, 0.85, 0.48, 3e-7, 8e-6, 3.5e-6],
        [1e-3, 0.92, 0.7, 4.5e-5, 3e-4, 1.1e-4],
        [1e-2, 0.92, 0.85, 2.3e-3, 3.8e-3, 2.9e-3],
        [1e-1, 0.95, 0.85, 3e-2, 4e-2, 2.5e-2],
    ]
)


class Law(NamedTuple):
    """What is asked of a solver."""

    G: float
    softening: float
    uses_tree: bool
    accuracy: float
    theta: float | None

    def for_potentials(self) -> "Law":
        accuracy = min(self.accuracy, POTENTIAL_ACCURACY) if self.theta is None else POTENTIAL_ACCURACY
        return self._replace(accuracy=accuracy, theta=None)


class Precision(NamedTuple):
    """An error is the most that one source may cause, relative to the scale of the acceleration."""

    softening: float
    source_angle: float  # the largest radius / distance of a cell that is used whole
    sink_angle: float  # the same for the sink, if the source is to join its expansion
    monopole_error: float
    quadrupole_error: float
    expansion_error: float
    vector_share: float  # of the first two errors, where a leaf is judged again for a few of a group's bodies
    rounding_error: float  # for all sources together
    thorough: bool  # whether to refine the processor's rough 1 / sqrt; psi is complete only then


def first_aim(accuracy: float, bodies: int) -> float:
    """Stricter among few bodies, where each source is a larger share of the pull."""
    return accuracy * min(1.0, math.pow(bodies / 100_000, 0.25))


@functools.lru_cache(maxsize=16)
def by_accuracy(aim: float, softening: float) -> Precision:
    aims, *columns = _FITTED.T
    source, sink, monopole, quadrupole, expansion = (
        math.exp(np.interp(math.log(aim), aims, column)) for column in columns
    )
    return Precision(
        softening, source, sink, monopole, quadrupole, expansion, VECTOR_SHARE, 0.3 * aim, aim < 2 * ROUGH_ERROR
    )


def for_checking(aim: float, softening: float) -> Precision:
    """It must not share the errors that the estimates miss: those at the ends of a line, or of the rough 1 / sqrt."""
    strict = by_accuracy(aim / 4, softening)._replace(thorough=True)
    return strict._replace(source_angle=0.7 * strict.source_angle, sink_angle=0.8 * strict.sink_angle)


def by_angle(theta: float, softening: float) -> Precision:
    """A cell's size is the side of the cube that its radius would enclose."""
    angle = min(1.0, theta * math.sqrt(3) / 2)
    return Precision(softening, angle, angle / 2, NO_LIMIT, NO_LIMIT, NO_LIMIT, 0.0, 1e-4, True)
