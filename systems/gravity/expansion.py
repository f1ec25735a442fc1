"""Taylor expansions of the softened field about a cell's centre (Dehnen 2002, J. Comput. Phys. 179, 27).

The field is psi = sum of m / sqrt(r^2 + softening^2), and the acceleration is its gradient. An expansion is
the derivatives of psi, one for each multi-index n = (nx, ny, nz) up to ORDER. The formulas are ordinary
Python; `unrolled` reduces each to straight-line code.
"""

import functools
import math
from collections.abc import Sequence
from typing import Any

from gravwell.engine.numerics.simd_unroll import tuple_of_zeros, tuple_reader, unrolled

Index = tuple[int, ...]
Numbers = Sequence[Any]

ORDER = 5
INDICES = [(x, y, n - x - y) for n in range(ORDER + 1) for x in range(n, -1, -1) for y in range(n - x, -1, -1)]
TERMS = len(INDICES)
SECOND_ORDER = INDICES[4:10]  # xx, xy, xz, yy, yz, zz


def _sum(n: Index, k: Index) -> Index:
    return tuple(a + b for a, b in zip(n, k, strict=True))


def _lowered(n: Index, axis: int) -> Index:
    return tuple(order - (other == axis) for other, order in enumerate(n))


def _lowest_axis(n: Index) -> int:
    return min((axis for axis in range(3) if n[axis]), key=n.__getitem__)


def with_source(expansion: Numbers, source: Numbers) -> Numbers:
    """Add a cell, given as its offset to the centre, 1 / distance, mass and six second moments."""
    *offset, inverse, mass = source[:5]
    # Working with the direction, not the offset, keeps high powers of the distance out of float32.
    direction = [component * inverse for component in offset]

    @functools.cache
    def derivative(n: Index, k: int = 0) -> Any:
        """The nth derivative of (1/r d/dr)^k 1/r, at r = 1."""
        if not any(n):
            return math.prod(range(-1, -2 * k, -2))
        axis = _lowest_axis(n)
        lower = _lowered(n, axis)
        term = direction[axis] * derivative(lower, k + 1)
        return term + lower[axis] * derivative(_lowered(lower, axis), k + 1) if lower[axis] else term

    strength = [mass * inverse]
    for _ in range(ORDER):
        strength.append(strength[-1] * inverse)
    inverse2 = inverse * inverse
    moments = {
        k: moment * (inverse2 * 0.5 if 2 in k else inverse2) for k, moment in zip(SECOND_ORDER, source[5:], strict=True)
    }

    def term(n: Index) -> Any:
        quadrupole = (moments[k] * derivative(_sum(n, k)) for k in SECOND_ORDER if sum(n) + 2 <= ORDER)
        return strength[sum(n)] * sum(quadrupole, derivative(n))

    return [coefficient + term(n) for coefficient, n in zip(expansion, INDICES, strict=True)]


def moved(expansion: Numbers, offset: Numbers, terms: int = TERMS) -> Numbers:
    """The first `terms` derivatives at an offset from the centre."""
    coefficient: dict[Index, Any] = dict(zip(INDICES, expansion, strict=True))

    @functools.cache
    def power(k: Index) -> Any:
        """offset^k / k!"""
        axis = _lowest_axis(k)
        factor, lower = offset[axis] * (1 / k[axis]), _lowered(k, axis)
        return power(lower) * factor if any(lower) else factor

    return [
        sum((coefficient[_sum(n, k)] * power(k) for k in INDICES[1:] if _sum(n, k) in coefficient), coefficient[n])
        for n in INDICES[:terms]
    ]


def moved_and_rescaled(expansion: Numbers, change: Numbers) -> Numbers:
    """Move the centre, then multiply the unit of length: `change` is the offset and that ratio."""
    *offset, ratio = change
    scale = [ratio]
    for _ in range(ORDER):
        scale.append(scale[-1] * ratio)
    return [value * scale[sum(n)] for value, n in zip(moved(expansion, offset), INDICES, strict=True)]


def value_and_gradient(expansion: Numbers, offset: Numbers) -> Numbers:
    return moved(expansion, offset, terms=4)


add_source = unrolled(with_source, TERMS)
inherit = unrolled(moved_and_rescaled, TERMS)
psi_and_gradient = unrolled(value_and_gradient, 4)
read_expansion = tuple_reader(TERMS)
empty_expansion = tuple_of_zeros(TERMS)
