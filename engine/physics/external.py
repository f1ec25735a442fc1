"""What forces other than gravity add to the totals that gravity conserves. `world.external` is their sum so far."""

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import inline_kernel, lean_kernel
from gravwell.engine.numerics.vectors import Triple, cross, dot, plus, scaled, vector_at

TOTALS = 10
"""Energy (1), momentum P (3), angular momentum (3) and sum(m x) - t P (3)."""


def external_rate(time: float, position: Floats, velocity: Floats, mass: Floats, others: Floats | None) -> Floats:
    """`others` is the acceleration that is not gravity's, if there is any."""
    rates = np.zeros(TOTALS)
    if others is not None:
        measure_rates(time, position, velocity, mass, others, rates)
    return rates


@lean_kernel
def measure_rates(
    time: float, position: Floats, velocity: Floats, mass: Floats, acceleration: Floats, rates: Floats
) -> None:
    """Fill `rates` with how fast these accelerations change each total."""
    power = 0.0
    force = torque = 0.0, 0.0, 0.0
    for i in range(len(mass)):
        own = scaled(mass[i], vector_at(acceleration, i))
        power += dot(own, vector_at(velocity, i))
        force, torque = plus(force, own), plus(torque, cross(vector_at(position, i), own))
    put_totals(rates, power, force, torque, scaled(-time, force))


@inline_kernel
def put_totals(totals: Floats, energy: float, momentum: Triple, angular_momentum: Triple, moment: Triple) -> None:
    totals[0] = energy
    totals[1], totals[2], totals[3] = momentum
    totals[4], totals[5], totals[6] = angular_momentum
    totals[7], totals[8], totals[9] = moment
