"""Turn `accuracy` or `theta` into the thresholds that the walks apply."""

import math
from typing import NamedTuple


class Precision(NamedTuple):
    """An `_error` is the most that one source may cause, relative to the acceleration's scale."""

    softening: float
    source_angle: float  # the largest radius / distance of a cell that is used whole
    sink_angle: float  # the same for the sink, if the source is to join its expansion
    monopole_error: float
    quadrupole_error: float
    expansion_error: float
    rounding_error: float  # for all sources together
    refine: bool  # whether point masses need more than the processor's rough 1 / sqrt
    KX: float = 0.6
    KO: float = 0.6

def by_accuracy(accuracy: float, softening: float) -> Precision:
    """Fitted, with a margin, to the errors measured on the arrangements in tests/arrangements.py."""
    step = accuracy / 1e-2
    return Precision(
        softening,
        source_angle=min(1.0, step**0.04),
        sink_angle=min(0.75, 0.75 * step**0.16),
        monopole_error=4e-3 * step**1.55,
        quadrupole_error=9e-3 * step,
        expansion_error=2e-3 * step**1.15,
        rounding_error=0.3 * accuracy,
        refine=accuracy < 4e-3,
    )


def by_angle(theta: float, softening: float) -> Precision:
    """A cell's size is the side of the cube that its radius would enclose."""
    angle = min(1.0, theta * math.sqrt(3) / 2)
    return Precision(softening, angle, angle / 2, math.inf, math.inf, math.inf, 1e-4, True)


def first_aim(accuracy: float, bodies: int) -> float:
    """Among few bodies, each source is a larger share of the pull."""
    return accuracy * min(1.0, (bodies / 100_000) ** 0.3)
