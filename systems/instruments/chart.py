"""A quantity against time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

from gravwell.components import Spin
from gravwell.components.base.dimensions import ANGLE, LENGTH, SPEED, Dimension
from gravwell.components.base.fields import BodyName
from gravwell.engine.astro.units import describe
from gravwell.engine.gfx.reference import unit
from gravwell.engine.numerics.arrays import Floats
from gravwell.systems.instruments.box import Axis, color_of, with_unit
from gravwell.systems.instruments.recorder import Record, Recorder, eccentricity_vectors, time_axis

if TYPE_CHECKING:
    from gravwell.engine.gfx.drawing import Color
    from gravwell.engine.gfx.frame import Frame

_QUANTITIES = {
    "distance": ("Distance from {}", LENGTH),
    "speed": ("Speed relative to {}", SPEED),
    "a": ("Semi-major axis round {}", LENGTH),
    "e": ("Eccentricity round {}", Dimension()),
    "i": ("Inclination round {}", ANGLE),
    "node": ("Ascending node round {}", ANGLE),
    "declination": ("Overhead on {} at latitude", ANGLE),
}
_FROM_ZERO = "distance", "speed", "e"
_LEAST_ROOM = 1e-4  # of its size, or one degree: a constant is drawn flat, rather than as magnified rounding


class ChartSystem(Recorder):
    """Plots how a quantity of up to four bodies changes with time, from 600 even samples."""

    components = (Spin,)

    bodies: list[BodyName] = Field(min_length=1, max_length=4)
    """One to four names."""
    quantity: Literal["distance", "speed", "a", "e", "i", "node", "declination"] = "distance"
    """`a`, `e`, `i` and `node` are orbital elements. `declination` is the angle north of the equator of `around`."""
    readout: Literal["now", "least", "most", "rate"] = "now"
    """The figure beside each name: its value now, the least or most of the samples, or their rate of change."""

    def names(self) -> Sequence[str]:
        return self.bodies

    def lines(self) -> int:
        return 1 + len(self.bodies)

    def process(self, frame: Frame) -> None:
        if (record := self.up_to_now(frame)) is None:
            return
        with np.errstate(all="ignore"):  # a pair may have no mass, or be at one place
            values = self._values(frame, record)
        (title, dimension), units = _QUANTITIES[self.quantity], frame.snapshot.units
        if not np.isfinite(values).all() or (box := self.open_box(frame)) is None:
            return
        low, high = 0.0 if self.quantity in _FROM_ZERO else values.min(), values.max()
        room = max(0.1 * (high - low), _LEAST_ROOM * abs(high), 1.0 * (dimension == ANGLE)) or 1.0
        low, high = low - room * (self.quantity not in _FROM_ZERO), high + room
        x = time_axis(frame, record)
        y = Axis(low, high, "degrees", 1.0) if dimension == ANGLE else Axis.of(low, high, dimension, units)
        colors = [_color(frame, int(body), number) for number, body in enumerate(record.ids[:-1])]
        box.write(with_unit(title.format(self.around), y.unit))

        def written(value: float) -> str:
            if dimension == ANGLE:
                return f"{round(value, 3 if self.readout == 'rate' else 1) + 0:g}°"
            return describe(value, dimension, units)

        for number, (name, series) in enumerate(zip(self.bodies, values.T, strict=False)):
            if self.readout != "rate":
                figure = written({"now": series[-1], "least": series.min(), "most": series.max()}[self.readout])
                figure = figure if self.readout == "now" else f"{self.readout} {figure}"
            else:
                slope = np.polyfit(record.times - x.low, series, 1)[0] if len(series) > 2 else 0.0
                figure = f"{written(slope * x.size)} per {x.unit or 'unit of time'}"
            box.write(name, figure, colors[number])
        plot = box.axes(x, y, "Time")
        for number, series in enumerate(values.T):
            plot.line(record.times, series, colors[number])
            plot.dots(record.times[-1], series[-1], colors[number], 5)

    def _values(self, frame: Frame, record: Record) -> Floats:
        """(T, K)"""
        r, v = record.states[..., :3], record.states[..., 3:]
        distance, speed, normal = np.linalg.norm(r, axis=2), np.linalg.norm(v, axis=2), unit(np.cross(r, v))
        values: Floats
        match self.quantity:
            case "distance":
                values = distance
            case "speed":
                values = speed
            case "a":
                values = 1 / (2 / distance - speed**2 / record.mu)
            case "e":
                values = np.linalg.norm(eccentricity_vectors(record.states, record.mu), axis=2)
            case "i":
                values = np.degrees(np.arccos(normal[..., 2].clip(-1, 1)))
            case "node":
                values = np.degrees(np.unwrap(np.arctan2(normal[..., 0], -normal[..., 1]), axis=0))
            case "declination":
                spin = frame.snapshot.having(Spin).get(int(record.ids[-1]))
                pole = unit(np.array(spin.pole if spin else (0, 0, 1.0)))
                values = np.degrees(np.arcsin((unit(r) @ pole).clip(-1, 1)))
        return values


def _color(frame: Frame, body: int, number: int) -> Color:
    """That of its trail, where that is bright enough to read."""
    row = frame.snapshot.row_of(body)
    own = [] if row is None else frame.snapshot.colors[row].tolist()
    return own if frame.visuals.theme == "dark" and sum(own) > 1.5 else color_of(frame, number)
