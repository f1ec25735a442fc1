"""Measures how fast an orbit's long axis turns, and draws that turn large enough to see."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from pydantic import Field

from gravwell.components.base.dimensions import TIME
from gravwell.components.base.fields import BodyName, parse_color, state
from gravwell.engine.astro.units import unit_size
from gravwell.engine.ecs.system import key_of, on
from gravwell.engine.gfx.reference import locate, unit
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.paths.path import Spline
from gravwell.systems.instruments.box import Instrument, color_of
from gravwell.systems.instruments.recorder import eccentricity_vectors, relative_states, rows_of

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.io.world import World

_MOST_DRAWN = 24


class Laps(NamedTuple):
    passes: int
    times: Floats
    """Of the latest passes through apoapsis, and first of the very first."""
    turns: Floats
    """In radians since the first."""
    ellipse: Floats
    """(3, 3), of the first: the eccentricity vector, the unit normal, and the semi-latus rectum, thrice."""


class PrecessionSystem(Instrument):
    """Reads out how far an orbit's long axis has turned: in all, each lap and each century.

    It is read at each apoapsis, so the first figure comes with the second.
    """

    has_plot = False

    body: BodyName
    """The body whose orbit is measured."""
    around: BodyName
    """The body that it orbits."""
    exaggeration: float = Field(default=1.0, gt=0, le=1e12)
    """The ellipses of the first and the latest laps are drawn turned so many times too far. The box says so."""

    laps: int = state(0)
    times: Floats = state(np.empty(0))
    turns: Floats = state(np.empty(0))
    ellipse: Floats = state(np.zeros((3, 3)))
    ids: Ints = state(np.empty(0, np.int64))

    def watched_rows(self, world: World) -> Ints:
        return np.sort(rows_of(world, (self.body, self.around)))

    @on(Spline)
    def record(self, world: World, path: Spline) -> None:
        """The elements wobble round the orbit by as much as they turn in a lap, so they are read at apoapsis."""
        rows = rows_of(world, (self.body, self.around))
        ids, mu = world.columns.entity[rows], world.G * float(world.columns.mass[rows].sum())
        if not mu or ids[0] == ids[1] or not np.isin(ids, path.entities).all():
            return
        if not np.array_equal(ids, self.ids) or path.times[-1] < path.times[0]:
            self.ids, self.laps, self.times, self.turns = ids, 0, np.empty(0), np.empty(0)
            if path.times[-1] < path.times[0]:
                return
        path = path.of(np.unique(ids))
        states = relative_states(path, ids)[:, 0]
        rising = (states[:, :3] * states[:, 3:]).sum(axis=1)
        for knot in np.flatnonzero((rising[:-1] > 0) & (rising[1:] <= 0)):
            share, pair = rising[knot] / (rising[knot] - rising[knot + 1]), slice(knot, knot + 2)
            vector = [1 - share, share] @ eccentricity_vectors(states[pair], mu)
            momentum = np.cross(states[knot, :3], states[knot, 3:])
            self._add_lap(float([1 - share, share] @ path.times[pair]), vector, momentum, mu)

    def _add_lap(self, time: float, vector: Floats, momentum: Floats, mu: float) -> None:
        if not self.laps:
            self.ellipse = np.array([vector, unit(momentum), [momentum @ momentum / mu] * 3])
        first, normal, _ = self.ellipse
        before = self.turns[-1] if self.laps else 0.0
        turn = before + math.remainder(math.atan2(np.cross(first, vector) @ normal, first @ vector) - before, math.tau)
        self.laps += 1
        kept = np.r_[: min(len(self.times), 1), max(len(self.times) - _MOST_DRAWN + 2, 1) : len(self.times)]
        self.times, self.turns = np.append(self.times[kept], time), np.append(self.turns[kept], turn)

    def publish(self, world: World) -> dict[str, Laps]:
        return {key_of(self): Laps(self.laps, self.times, self.turns, self.ellipse)}

    def lines(self) -> int:
        return 4

    def process(self, frame: Frame) -> None:
        laps, units = frame.snapshot.extras.get(key_of(self)), frame.snapshot.units
        if not isinstance(laps, Laps):
            return
        if laps.passes and (focus := locate(frame.snapshot, self.around)):
            self._draw_ellipses(frame, focus[0], laps)
        if (box := self.open_box(frame)) is None:
            return
        period, name = (unit_size("century", TIME, units), "century") if units else (1.0, "unit of time")
        figures = ["(measuring)", "", ""]
        if laps.passes > 1:
            figures = [
                _angle(laps.turns[-1] * share) for share in (1, 1 / (laps.passes - 1), period / np.ptp(laps.times))
            ]
        for text, figure in zip((f"{self.body}'s orbit has turned", "Each lap", f"Each {name}"), figures, strict=True):
            box.write(text, figure)
        exaggerated = f"Gold ellipses: turn exaggerated {self.exaggeration:,.10g} times"
        box.write(
            "Gold ellipses: one for each lap" if self.exaggeration == 1 else exaggerated, color=color_of(frame, 0)
        )

    def _draw_ellipses(self, frame: Frame, focus: Floats, laps: Laps) -> None:
        vector, normal, (semi_latus, _, _) = laps.ellipse
        e, x = math.hypot(*vector), unit(vector)
        if e >= 1:
            return
        y, gold = np.cross(normal, x), parse_color(color_of(frame, 0))
        anomaly = np.linspace(0, math.tau, 200)[:, None]  # the eccentric one, which crowds points where it bends
        along, across = (np.cos(anomaly) - e) / (1 - e * e), np.sin(anomaly) / math.sqrt(1 - e * e)
        for number, turn in enumerate(laps.turns * self.exaggeration, 1):
            major, minor = math.cos(turn) * x + math.sin(turn) * y, math.cos(turn) * y - math.sin(turn) * x
            points, is_last = focus + semi_latus * (along * major + across * minor), number == len(laps.turns)
            color = *gold, 1.0 if is_last else 0.2 + 0.4 * number / len(laps.turns)
            frame.draw.line(points, color, 2 if is_last else 1)
            frame.draw.segments(focus, points[len(points) // 2], color, 2 if is_last else 1)


def _angle(radians: float) -> str:
    degrees = math.degrees(radians)
    if abs(degrees) >= 1:
        return f"{degrees:.4g} degrees"
    return f"{degrees * 60:.4g} arcmin" if abs(degrees) >= 1 / 60 else f"{degrees * 3600:.4g} arcsec"
