"""Two-body motion with softening and a known perturbation, in short steps."""

import math

from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import Triple, add_scaled, plus, scaled, square


@lean_kernel
def central_pull(r: Triple, mu: float, softening: float) -> Triple:
    squared = square(r) + softening**2
    return scaled(-mu / (squared * math.sqrt(squared)) if mu else 0.0, r)


@lean_kernel
def nystrom_step(
    r: Triple, v: Triple, mu: float, softening: float, powers: tuple[Triple, Triple, Triple], t: float, h: float
) -> tuple[Triple, Triple]:
    """From t to t + h, by Nyström's method of order 4. The perturbation is a parabola in t, with these coefficients."""

    def pull(t: float, at: Triple) -> Triple:
        return add_scaled(plus(central_pull(at, mu, softening), powers[0]), t, add_scaled(powers[1], t, powers[2]))

    first = pull(t, r)
    middle = pull(t + h / 2, add_scaled(r, h / 2, add_scaled(v, h / 4, first)))
    last = pull(t + h, add_scaled(r, h, add_scaled(v, h / 2, middle)))
    r = add_scaled(r, h, add_scaled(v, h / 6, add_scaled(first, 2.0, middle)))
    return r, add_scaled(v, h / 6, plus(add_scaled(first, 4.0, middle), last))
