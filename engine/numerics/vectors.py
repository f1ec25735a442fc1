"""Vectors in space as tuples, which kernels keep in registers. The arithmetic serves SIMD lanes as well as numbers."""

import math

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import inline_kernel

Triple = tuple[float, float, float]


@inline_kernel
def vector_at(vectors: Floats, row: int) -> Triple:
    return vectors[row, 0], vectors[row, 1], vectors[row, 2]


@inline_kernel
def put_vector(vectors: Floats, row: int, u: Triple) -> None:
    vectors[row, 0], vectors[row, 1], vectors[row, 2] = u


@inline_kernel
def add_to_row(vectors: Floats, row: int, factor: float, u: Triple) -> None:
    put_vector(vectors, row, add_scaled(vector_at(vectors, row), factor, u))


@inline_kernel
def offset(vectors: Floats, a: int, b: int) -> Triple:
    """From row a to row b."""
    return minus(vector_at(vectors, b), vector_at(vectors, a))


@inline_kernel
def plus(u: Triple, w: Triple) -> Triple:
    return u[0] + w[0], u[1] + w[1], u[2] + w[2]


@inline_kernel
def minus(u: Triple, w: Triple) -> Triple:
    return u[0] - w[0], u[1] - w[1], u[2] - w[2]


@inline_kernel
def scaled(factor: float, u: Triple) -> Triple:
    return factor * u[0], factor * u[1], factor * u[2]


@inline_kernel
def add_scaled(u: Triple, factor: float, w: Triple) -> Triple:
    return u[0] + factor * w[0], u[1] + factor * w[1], u[2] + factor * w[2]


@inline_kernel
def compensated_sum(start: Triple, gain: Triple) -> tuple[Triple, Triple]:
    """The sum, and what rounding drops from it (Kahan 1965)."""
    total = plus(start, gain)
    return total, minus(gain, minus(total, start))


@inline_kernel
def dot(u: Triple, w: Triple) -> float:
    return u[0] * w[0] + u[1] * w[1] + u[2] * w[2]


@inline_kernel
def cross(u: Triple, w: Triple) -> Triple:
    return u[1] * w[2] - u[2] * w[1], u[2] * w[0] - u[0] * w[2], u[0] * w[1] - u[1] * w[0]


@inline_kernel
def square(u: Triple) -> float:
    return u[0] * u[0] + u[1] * u[1] + u[2] * u[2]


@inline_kernel
def norm(u: Triple) -> float:
    """Not for lanes."""
    return math.sqrt(square(u))
