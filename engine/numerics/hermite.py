"""The polynomial that joins two states of a body: quintic if accelerations are known, else cubic."""

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import kernel

Coefficients = tuple[float, float, float, float, float, float]


@kernel
def piece_coefficients(
    times: Floats,
    positions: Floats,
    velocities: Floats,
    accelerations: Floats,
    piece: int,
    row: int,
    axis: int,
) -> Coefficients:
    """c, such that one coordinate is c0 + c1 s + ... + c5 s^5 as s goes from 0 to 1 along a piece of a path."""
    span = times[piece + 1] - times[piece]
    start = positions[piece, row, axis]
    slope = span * velocities[piece, row, axis]
    shift = positions[piece + 1, row, axis] - start - slope
    turn = span * velocities[piece + 1, row, axis] - slope
    if len(accelerations) == 0:
        return start, slope, 3 * shift - turn, turn - 2 * shift, 0.0, 0.0
    curve = span * span * accelerations[piece, row, axis]
    bend = span * span * accelerations[piece + 1, row, axis] - curve
    shift -= curve / 2
    turn -= curve
    return (
        start,
        slope,
        curve / 2,
        10 * shift - 4 * turn + bend / 2,
        -15 * shift + 7 * turn - bend,
        6 * shift - 3 * turn + bend / 2,
    )


@kernel
def value_at(c: Coefficients, s: float) -> float:
    return c[0] + s * (c[1] + s * (c[2] + s * (c[3] + s * (c[4] + s * c[5]))))


@kernel
def slope_at(c: Coefficients, s: float) -> float:
    """The derivative with respect to s. Divide by the piece's span for a velocity."""
    return c[1] + s * (2 * c[2] + s * (3 * c[3] + s * (4 * c[4] + s * 5 * c[5])))


@kernel
def second_derivative_at(c: Coefficients, s: float) -> float:
    return 2 * c[2] + s * (6 * c[3] + s * (12 * c[4] + s * 20 * c[5]))


@kernel
def states_at(
    times: Floats,
    positions: Floats,
    velocities: Floats,
    accelerations: Floats,
    piece: int,
    time: float,
    position: Floats,
    velocity: Floats,
) -> None:
    span = times[piece + 1] - times[piece]
    s = (time - times[piece]) / span
    for row in range(len(position)):
        for axis in range(3):
            c = piece_coefficients(times, positions, velocities, accelerations, piece, row, axis)
            position[row, axis] = value_at(c, s)
            velocity[row, axis] = slope_at(c, s) / span


@kernel
def resample(
    times: Floats, positions: Floats, velocities: Floats, accelerations: Floats, wanted: Floats, states: Floats
) -> None:
    """Fill `states`, (3, len(wanted), N, 3), with the position, velocity and acceleration at times in order."""
    piece, way = 0, times[-1] - times[0]
    for place, time in enumerate(wanted):
        while piece + 2 < len(times) and way * (time - times[piece + 1]) >= 0:
            piece += 1
        span = times[piece + 1] - times[piece]
        s = (time - times[piece]) / span
        for row in range(positions.shape[1]):
            for axis in range(3):
                c = piece_coefficients(times, positions, velocities, accelerations, piece, row, axis)
                states[0, place, row, axis] = value_at(c, s)
                states[1, place, row, axis] = slope_at(c, s) / span if s else velocities[piece, row, axis]
                states[2, place, row, axis] = second_derivative_at(c, s) / span**2
