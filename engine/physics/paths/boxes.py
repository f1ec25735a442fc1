"""Moving boxes. One holds a body all along a segment, as each of its faces slides evenly from start to end.

Bodies that travel together therefore have boxes that stay apart, however far they go in one segment.
"""

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.simd_scalar import prefetch
from gravwell.engine.physics.paths.segment import Segment

LOW_START, LOW_END, HIGH_START, HIGH_END, BOX = 0, 3, 6, 9, 12  # places in a box's row, each followed by x, y, z


@lean_kernel
def prefetch_box(boxes: Floats, box: int) -> None:
    """Have a box on its way from memory."""
    for place in (0, BOX // 2, BOX - 1):
        prefetch(boxes[box], place)


@lean_kernel
def fit_box(boxes: Floats, box: int, segment: Segment, row: int, radius: float) -> None:
    """A radius of minus infinity gives an empty box."""
    span = segment.times[1] - segment.times[0]
    for axis in range(3):
        start = segment.positions[0, row, axis]
        chord = segment.last * (segment.positions[1, row, axis] - start)
        leaving, arriving = (
            span * segment.velocities[0, row, axis] - chord,
            span * segment.velocities[1, row, axis] - chord,
        )
        # The curve strays from the chord no further than the peaks of its Hermite basis functions allow.
        bulge = max(abs(leaving), abs(arriving)) * (5 / 16)
        if len(segment.accelerations):
            bulge += (
                max(abs(segment.accelerations[0, row, axis]), abs(segment.accelerations[1, row, axis])) * span**2 / 32
            )
        rounding = 1e-11 * abs(radius) if radius > 0 else 0.0
        rounding += 4e-15 * (abs(start) + abs(segment.velocities[0, row, axis] * segment.times[0]))
        margin = radius + segment.last * bulge + rounding
        boxes[box, LOW_START + axis], boxes[box, LOW_END + axis] = start - margin, start + chord - margin
        boxes[box, HIGH_START + axis], boxes[box, HIGH_END + axis] = start + margin, start + chord + margin


@lean_kernel
def fit_boxes(boxes: Floats, segment: Segment) -> None:
    """One round each body's centre."""
    for row in range(len(boxes)):
        fit_box(boxes, row, segment, row, 0.0)


@lean_kernel
def join_boxes(boxes: Floats, box: int, a: int, b: int) -> None:
    for place in range(HIGH_START):
        boxes[box, place] = min(boxes[a, place], boxes[b, place])
    for place in range(HIGH_START, BOX):
        boxes[box, place] = max(boxes[a, place], boxes[b, place])


@lean_kernel
def _stays_below(boxes: Floats, a: int, b: int, axis: int) -> bool:
    at_start = boxes[a, HIGH_START + axis] < boxes[b, LOW_START + axis]
    return bool(at_start & (boxes[a, HIGH_END + axis] < boxes[b, LOW_END + axis]))


@lean_kernel
def stay_apart(boxes: Floats, a: int, b: int) -> bool:
    apart = False
    for axis in range(3):
        apart |= _stays_below(boxes, a, b, axis) | _stays_below(boxes, b, a, axis)
    return apart


@lean_kernel
def perimeter(boxes: Floats, box: int) -> float:
    total = 0.0
    for place in range(HIGH_START):
        total += boxes[box, HIGH_START + place] - boxes[box, place]
    return total
