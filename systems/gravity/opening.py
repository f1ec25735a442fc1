"""The opening criterion: whether a cell may stand for its bodies. Each error estimates the first term left out."""

from gravwell.engine.numerics.jit import inline_kernel
from gravwell.engine.numerics.simd import Lanes, bits, where
from gravwell.systems.gravity.division import LEAF_SIZE
from gravwell.systems.gravity.precision import Precision

USUAL_LEAF = 0.75 * LEAF_SIZE


@inline_kernel
def usable_multipoles(
    mass: Lanes, members: Lanes, spread: Lanes, radius: Lanes, inverse: Lanes, scale: float, precision: Precision
) -> tuple[int, int]:
    """The bits of the cells that may act as a monopole, and as a quadrupole, at a distance of 1 / `inverse`."""
    angle = radius * inverse
    monopole_error = mass * (inverse * inverse) * spread * (angle * angle)
    saving = where(members < LEAF_SIZE, members, LEAF_SIZE)  # a small leaf costs little more body by body
    as_quadrupole = bits(angle < precision.source_angle)
    as_quadrupole &= bits(monopole_error * angle < saving * (scale * precision.quadrupole_error / USUAL_LEAF))
    return as_quadrupole & bits(monopole_error < scale * precision.monopole_error), as_quadrupole
