"""An overlay: the Hill sphere of each planet, r = d (m / 3M)^(1/3), inside which it can keep a moon."""

import numpy as np

from gravwell import Color, Frame, FrameSystem


class HillSpheres(FrameSystem):
    """Circles the reach of each named body against the heaviest."""

    color: Color = (0.4, 1.0, 0.6)

    def process(self, frame: Frame) -> None:
        bodies = frame.snapshot
        if not bodies.masses.any():
            return
        star = bodies.masses.argmax()
        for row in map(bodies.row_of, bodies.names):
            if row != star:
                distance = np.linalg.norm(bodies.positions[row] - bodies.positions[star])
                reach = distance * np.cbrt(bodies.masses[row] / (3 * bodies.masses[star]))
                frame.draw.circle(bodies.positions[row], reach, self.color)
