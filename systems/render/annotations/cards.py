"""Cards in a corner of the picture: what Kepler's figure shows, the energy bars, and period against axis."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components.base.dimensions import ENERGY, LENGTH, TIME
from gravwell.engine.astro.elements import orbit_from_state
from gravwell.engine.astro.units import fitting_unit
from gravwell.engine.gfx.subject import Pair, Periods
from gravwell.engine.gfx.text import Box, claim_box
from gravwell.systems.render.annotations.kepler import TINTS
from gravwell.systems.render.annotations.lettering import measure, width_of, write

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.numerics.arrays import Floats
    from gravwell.engine.world.snapshot import Snapshot

_WIDTH, _PADDING, _LINE, _GAP = 290.0, 12.0, 20.0, 8.0  # pixels
_CHART_HEIGHT = 210.0
_NARROW = 1200.0  # a window in which cards beside its buttons would reach the middle
_RAIL = 100.0, 220.0  # the top right corner that those buttons take
_ABOVE_CAPTIONS = 44.0
_PAPER = {"dark": (0.067, 0.082, 0.122, 0.95), "light": (0.93, 0.94, 0.96, 0.97)}
_MOST_CHARTED = 1000
_MOST_NAMED = 24
_DEEPEST = 12.0  # the bars' full scale, over the total energy, on an orbit that nearly falls straight in


def energies(snapshot: Snapshot, pair: Pair) -> tuple[float, float]:
    """Kinetic, about the barycentre, and potential. For a massless body they are those of unit mass."""
    own, other = pair.masses
    reduced = own * other / (own + other) or 1.0
    depth = pair.mu / math.hypot(*pair.position, snapshot.softening)
    return reduced * float(pair.velocity @ pair.velocity) / 2, -reduced * depth


class Cards:
    """Stacked from the top right of what the window's panels leave free or, in a narrow window, below its buttons."""

    def __init__(self, frame: Frame) -> None:
        self._frame, self._tints = frame, TINTS[frame.visuals.theme]
        width, height = frame.camera.size
        self._edge, self._top = frame.free_area[2:] if frame.free_area else (width - _GAP, height - _GAP)
        self._floor = _ABOVE_CAPTIONS if width < _NARROW and _GAP < width - self._edge < _RAIL[0] else math.inf

    def _begin(self, title: str, height: float) -> float:
        """Returns the top of the room that it leaves under the title."""
        size, height = self._frame.camera.size, height + _LINE + 1.5 * _PADDING
        if self._floor + height <= size[1] - _RAIL[1]:
            right, top = size[0] - _GAP, self._floor + height
            self._floor = top + _GAP
        else:
            right, top = self._edge, self._top
            self._top -= height + _GAP
        left, bottom = right - _WIDTH, top - height
        self._left, self._right = left + _PADDING, right - _PADDING
        self._frame.covered.append((left, bottom, right, top))
        self._box(left, right, bottom, top, _PAPER[self._frame.visuals.theme])
        while width_of(title) > self._right - self._left:
            title = f"{title[:-2]}…"
        write(self._frame, self._left, top - _PADDING - 6, title)
        return top - _LINE - 0.75 * _PADDING

    def _box(self, left: float, right: float, bottom: float, top: float, color: str | tuple[float, ...]) -> None:
        self._frame.draw.screen_fill([(left, bottom), (right, bottom), (right, top), (left, top)], color)

    def text(self, title: str, *lines: str) -> None:
        top = self._begin(title, _LINE * len(lines))
        for number, line in enumerate(lines):
            write(self._frame, self._left, top - _LINE * (number + 0.5), line, self._frame.draw.ink(0.75))

    def energy_bars(self, pair: Pair) -> None:
        """To the scale of the periapsis, where both are greatest, so that it holds all round the orbit."""
        frame, snapshot = self._frame, self._frame.snapshot
        kinetic, potential = energies(snapshot, pair)
        total, closest = kinetic + potential, orbit_from_state(pair.position, pair.velocity, pair.mu).q
        closeness = math.hypot(closest, snapshot.softening) / math.hypot(*pair.position, snapshot.softening)
        deepest = -potential / max(closeness, 1e-3) + max(total, 0)
        full = max(deepest if closeness > 0.01 else min(deepest, _DEEPEST * abs(total)), kinetic, -potential)
        top = self._begin(f"Energy of {pair.names[0]} round {pair.names[1]}", 3 * 32)
        zero, half = (self._left + self._right) / 2, (self._right - self._left) / 2
        bars = ("Kinetic", kinetic, "teal"), ("Potential", potential, "blue"), ("Total", total, "gold")
        for number, (name, value, tint) in enumerate(bars):
            y, text = top - 32 * number - 9, measure(value, ENERGY, snapshot.units, not pair.masses[0])
            write(frame, self._left, y, name, self._tints[tint])
            write(frame, self._right - width_of(text), y, text, frame.draw.ink(0.85))
            self._box(self._left, self._right, y - 20, y - 9, frame.draw.ink(0.08))
            self._box(zero, zero + half * value / (full or 1), y - 20, y - 9, self._tints[tint])
            frame.draw.screen_line([(zero, y - 22), (zero, y - 7)], None, 1)

    def period_chart(self, pair: Pair) -> None:
        """Both axes are logarithmic, so the third law is a line of slope 3/2."""
        frame, snapshot, dim = self._frame, self._frame.snapshot, self._frame.draw.ink(0.7)
        periods = Periods.of(snapshot, _MOST_CHARTED)
        if not (own := periods.primaries == pair.primary).any():
            return
        length_unit, length = fitting_unit(float(np.median(periods.a[own])), LENGTH, snapshot.units)
        time_unit, time = fitting_unit(float(periods.period[own].max()), TIME, snapshot.units)
        constant = math.tau**2 / (snapshot.G * snapshot.masses[pair.primary]) * length**3 / time**2
        logs = np.log10([periods.a[own] / length, periods.period[own] / time]).T
        low, high = np.floor(logs.min(axis=0) - 0.05), np.ceil(logs.max(axis=0) + 0.05)
        top = self._begin(f"Period against semi-major axis, round {pair.names[1]}", _CHART_HEIGHT)
        corner = np.array([self._left + 38, top - _CHART_HEIGHT + 34])
        far = np.array([self._right - 12, top - 8])

        def placed(points: Floats) -> Floats:
            return np.asarray(corner + (points - low) / (high - low) * (far - corner))

        self._decades(low, high, corner, far)
        level = math.log10(constant) / 2
        ends = np.clip((np.array([low[1], high[1]]) - level) / 1.5, low[0], high[0])
        frame.draw.screen_line(placed(np.column_stack([ends, level + 1.5 * ends])), self._tints["blue"], 1.2)
        names = [f"{name} ({unit})" if unit else name for name, unit in (("a", length_unit), ("T", time_unit))]
        write(frame, (corner[0] + far[0] - width_of(names[0])) / 2, corner[1] - 27, names[0], dim)
        write(frame, corner[0] + 5, far[1] - 10, names[1], dim)
        law = f"T^2 = {measure(constant, LENGTH, None)} a^3"
        write(frame, far[0] - 4 - width_of(law), corner[1] + 11, law, self._tints["blue"])
        self._points(placed(logs), periods.rows[own].tolist(), pair.row, (corner[0] + far[0]) / 2)

    def _decades(self, low: Floats, high: Floats, corner: Floats, far: Floats) -> None:
        draw = self._frame.draw
        for axis in range(2):
            decades = range(int(low[axis]), int(high[axis]) + 1)
            for power in decades[:: len(decades) // 7 + 1]:
                line = np.array([corner, far])
                line[:, axis] = round(np.interp(power, (low[axis], high[axis]), line[:, axis])) + 0.5
                draw.screen_line(line, draw.ink(0.16), 1)
                text = f"{10.0**power:g}" if -3 < power < 4 else f"10^{power}".replace("-", "\N{MINUS SIGN}")
                shift = (-width_of(text) - 5, 0) if axis else (-width_of(text) / 2, -11)
                x, y = line[0] + shift
                write(self._frame, x, y, text, draw.ink(0.7))

    def _points(self, pixels: Floats, rows: list[int], subject: int, middle: float) -> None:
        frame, snapshot, taken = self._frame, self._frame.snapshot, list[Box]()
        frame.draw.screen_marker(pixels, None, 3 if len(rows) < 50 else 1.5, "dot")
        frame.draw.screen_marker(pixels[np.equal(rows, subject)], self._tints["gold"], 4.5, "dot")
        for index in sorted(range(len(rows)), key=lambda index: rows[index] != subject)[:_MOST_NAMED]:
            (x, y), name = pixels[index].tolist(), snapshot.names.get(int(snapshot.ids[rows[index]]), "")
            width = width_of(name)
            sides = [(x + 8, x + 8 + width, y - 4), (x - 8 - width, x - 8, y + 4)][:: 1 if x < middle else -1]
            inside = (box for box in sides if self._left + 40 < box[0] and box[1] < self._right)
            if name and (box := claim_box(inside, taken)):
                write(frame, box[0], box[2], name, self._tints["gold"] if rows[index] == subject else None)
