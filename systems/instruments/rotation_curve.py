"""Every body's speed against its distance."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from gravwell.components.base.dimensions import LENGTH, SPEED
from gravwell.components.base.fields import BodyName
from gravwell.components.base.model import Model
from gravwell.engine.gfx.reference import locate
from gravwell.systems.instruments.box import Axis, Instrument, color_of, with_unit

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame

_MOST_DOTS = 500


class Curve(Model):
    """A line to compare the bodies with."""

    label: str
    """Its name in the box."""
    points: list[tuple[Annotated[float, LENGTH], Annotated[float, SPEED]]] = Field(min_length=2, max_length=1000)
    """Each is a distance and a speed, such as `[5 kpc, 234 km/s]`."""


class RotationCurveSystem(Instrument):
    """Plots speed against distance from the centre, now, for up to 500 bodies."""

    around: BodyName | None = None
    """The centre. By default, the origin."""
    distance: Annotated[float, Field(gt=0), LENGTH] | None = None
    """Where the plot ends on the right. By default it follows the bodies."""
    speed: Annotated[float, Field(gt=0), SPEED] | None = None
    """Where the plot ends at the top. By default it follows the bodies."""
    curves: list[Curve] = Field(default=[], max_length=3)
    """Up to three lines to compare the bodies with."""

    def lines(self) -> int:
        return 2 + len(self.curves)

    def process(self, frame: Frame) -> None:
        snapshot = frame.snapshot
        if not len(snapshot) or (box := self.open_box(frame)) is None:
            return
        center, drift = locate(snapshot, self.around) or (0.0, 0.0)
        rows = slice(None, None, len(snapshot) // _MOST_DOTS + 1)
        distances = np.linalg.norm(snapshot.positions[rows] - center, axis=1)
        speeds = np.linalg.norm(snapshot.velocities[rows] - drift, axis=1)
        right, top = (1.2 * float(np.quantile(values, 0.95)) or 1.0 for values in (distances, speeds))
        x = Axis.of(0, self.distance or right, LENGTH, snapshot.units)
        y = Axis.of(0, self.speed or top, SPEED, snapshot.units)
        box.write(with_unit("Rotation curve: speed", y.unit))
        box.write("Dots: the bodies in the picture", color=color_of(frame, 2))
        for number, curve in enumerate(self.curves):
            box.write(curve.label, color=color_of(frame, (0, 1, 3)[number]))
        plot = box.axes(x, y, f"Distance from {self.around or 'the centre'}")
        plot.dots(distances[distances > 0], speeds[distances > 0], color_of(frame, 2), 2 if len(speeds) > 50 else 5)
        for number, curve in enumerate(self.curves):
            points = np.array(curve.points)
            plot.line(points[:, 0], points[:, 1], color_of(frame, (0, 1, 3)[number]))
