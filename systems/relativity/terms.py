"""What one source adds to the acceleration of eight bodies.

Velocities are in units of c, and accelerations and potentials in units of c^2. A size is GM/c^2, and a depth is a size
over a distance.
"""

from gravwell.engine.numerics.jit import inline_kernel
from gravwell.engine.numerics.lanes import smaller
from gravwell.engine.numerics.simd import Lanes, bits, splat_eight, where
from gravwell.engine.numerics.vectors import Triple, add_scaled, dot, minus, scaled, square

# Depths for a pair's total mass.
WEAK_FIELD = 1 / 20
STRONG_FIELD = 1 / 10
DEEPEST = 0.9  # a geodesic would never pass a depth of 1 in the time of a distant clock

Party = tuple[Triple, Lanes, Lanes]
"""Velocity, size, and the depth of the potential that it is in."""


@inline_kernel
def correction(
    n: Triple, over: Lanes, body: Party, source: Party, pull: Triple, precession: bool, radiation: bool
) -> Triple:
    """`n` points from the source, `over` is 1 / r or 0 for no pair, and `pull` is the source's own acceleration."""
    (v_i, size_i, depth_i), (v_j, size_j, depth_j) = body, source
    v, u = minus(v_i, v_j), (size_i + size_j) * over
    # The correction is (G m_j / r) ((along_n n + along_v v) / r + along_a pull + (n . pull) n / 2).
    along_n = along_v = weak = splat_eight(0.0)
    if precession:  # Einstein, Infeld & Hoffmann (1938), as in JPL's ephemerides
        receding = dot(n, v_j)
        speeds = square(v_i) + 2.0 * square(v_j) - 4.0 * dot(v_i, v_j) - 1.5 * receding * receding
        along_n, along_v, weak = 4.0 * depth_i + depth_j - speeds, 4.0 * dot(n, v_i) - 3.0 * receding, weak + 1.0
        if bits(u > WEAK_FIELD):
            share = smooth_step((u - WEAK_FIELD) / (STRONG_FIELD - WEAK_FIELD))
            geodesic_n, geodesic_v = _schwarzschild(smaller(u, splat_eight(DEEPEST)), n, v)
            along_n, along_v = along_n + share * (geodesic_n - along_n), along_v + share * (geodesic_v - along_v)
            weak = 1.0 - share
    if radiation:
        reaction_n, reaction_v = _radiation_reaction(size_i * size_j * over / (size_i + size_j), u, n, v)
        along_n, along_v = along_n + reaction_n, along_v + reaction_v
    along_n = along_n * over + 0.5 * weak * dot(n, pull)
    return scaled(size_j * over, add_scaled(add_scaled(scaled(along_n, n), along_v * over, v), 3.5 * weak, pull))


@inline_kernel
def _schwarzschild(u: Lanes, n: Triple, v: Triple) -> tuple[Lanes, Lanes]:
    """A geodesic about the pair's total mass (Kidder, Will & Wiseman 1993), less Newton's term.

    The 1PN terms alone repel inside 4 GM/c^2, so bodies would bounce off a black hole instead of falling in.
    """
    stretch, far = (2.0 - u) / (1.0 - u * u) * dot(n, v), 1.0 + u
    return 1.0 - (1.0 - u) / (far * far * far) - square(v) + stretch * u * dot(n, v), 2.0 * stretch


@inline_kernel
def _radiation_reaction(reduced: Lanes, u: Lanes, n: Triple, v: Triple) -> tuple[Lanes, Lanes]:
    """The relative acceleration of Damour & Deruelle (1981), shared out so that the pair keeps its momentum.

    `reduced` is the depth for the reduced mass. It carries off energy at the rate of Peters (1964).
    """
    v2 = square(v)
    return 1.6 * reduced * (3.0 * v2 + 17 / 3 * u) * dot(n, v), -1.6 * reduced * (v2 + 3.0 * u)


@inline_kernel
def smooth_step(s: Lanes) -> Lanes:
    """From 0 at s = 0 to 1 at s = 1, and level outside."""
    s = where(s > 0.0, where(s < 1.0, s, 1.0), 0.0)
    return s * s * s * (10.0 - 15.0 * s + 6.0 * s * s)
