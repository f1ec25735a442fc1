"""The Plots panel. Samples come from snapshots, so plotting never touches the run."""

import math
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from imgui_bundle import ImVec2, imgui, implot
from imgui_bundle.immapp.icons_fontawesome_6 import ICON_FA_CHART_LINE

from gravwell.components.dimensions import ANGULAR_MOMENTUM, ENERGY, LENGTH, SPEED, TIME, Dimension
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.gfx.reference import reference_to
from gravwell.engine.health import Health
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.output import replacing
from gravwell.engine.scene.table_writer import TableWriter, delimiter_for
from gravwell.engine.scene.units import Units, describe, unit_size
from gravwell.engine.window.frame import WindowFrame
from gravwell.systems.ui import widgets
from gravwell.systems.ui.file_chooser import choose_output
from gravwell.systems.ui.primary import primary_row
from gravwell.systems.ui.series import Series
from gravwell.systems.ui.theme import tone

_COLUMNS = {"time": TIME, "energy": ENERGY, "angular_momentum": ANGULAR_MOMENTUM, "distance": LENGTH, "speed": SPEED}
_LEAST_SPAN = 1e-3  # of its size: a conserved quantity is drawn flat, rather than as magnified rounding noise
_HEIGHT = 104.0


@dataclass
class Samples:
    totals: Series = field(default_factory=lambda: Series(2))
    motion: Series = field(default_factory=lambda: Series(2))
    pair: tuple[int | None, int | None] = None, None
    """The selected body, and the one that it is measured from."""

    def take(self, frame: WindowFrame) -> None:
        snapshot = frame.snapshot
        if isinstance(health := snapshot.extras.get("monitor"), Health):
            self.totals.add(health.time, health.energy, math.hypot(*health.angular_momentum))
        origin = None if self.pair[1] is None else snapshot.row_of(self.pair[1])
        if frame.selected != self.pair[0] or (origin is None and self.pair[1] is not None):
            origin = primary_row(frame)
            self.pair, self.motion = (frame.selected, None if origin is None else int(snapshot.ids[origin])), Series(2)
        if frame.selected is not None:
            row = snapshot.row_of(frame.selected)
            vectors = snapshot.positions, snapshot.velocities
            self.motion.add(
                snapshot.time, *(math.hypot(*v[row] - (0 if origin is None else v[origin])) for v in vectors)
            )

    def write(self, units: Units | None, path: Path) -> None:
        """A row for each time at which anything was sampled."""
        tables = self.totals.table, self.motion.table
        times = np.union1d(*(table[0] for table in tables)).tolist()
        sampled = [dict(zip(table[0].tolist(), row.tolist(), strict=True)) for table in tables for row in table[1:]]
        columns = [times, *([column.get(time) for time in times] for column in sampled)]
        with replacing(path) as partial_file, partial_file.open("w", encoding="utf-8", newline="") as file:
            TableWriter(file, _COLUMNS, units, delimiter_for(path)).write(dict(zip(_COLUMNS, columns, strict=True)))


class PlotsPanel(FrameSystem):
    phase = Phase.UI

    def process(self, frame: WindowFrame) -> None:
        samples, snapshot = frame.session.resource(Samples), frame.snapshot
        samples.take(frame)
        if not frame.panel("Plots", ICON_FA_CHART_LINE):
            return
        times, energy, spin = samples.totals.table
        if len(times):
            _plot(frame, "Energy", times, energy, ENERGY, "accent")
            _plot(frame, "Angular momentum", times, spin, ANGULAR_MOMENTUM, "accent")
        else:
            widgets.note("Energy and angular momentum need the monitor, in the Systems panel.")
        body, primary = samples.pair
        if body is None:
            widgets.note("Select a body to plot its distance and speed.")
        else:
            origin = "the origin" if primary is None else reference_to(snapshot, primary)
            widgets.heading(f"{reference_to(snapshot, body)}, from {origin}")
            times, distance, speed = samples.motion.table
            _plot(frame, "Distance", times, distance, LENGTH, "good")
            _plot(frame, "Speed", times, speed, SPEED, "warning")
        if widgets.button("Export as CSV…", widgets.share(1)):
            choose_output(frame, "Export the plots", (".csv", ".tsv"), partial(_export, frame))


def _export(frame: WindowFrame, path: Path) -> None:
    frame.session.resource(Samples).write(frame.snapshot.units, path)
    frame.session.notices.say(f"Wrote {path}")


def _plot(frame: WindowFrame, name: str, times: Floats, values: Floats, dimension: Dimension, color: str) -> None:
    units = frame.snapshot.units
    finite = np.isfinite(values)
    if not finite.any():
        return
    times, values = times[finite], values[finite]
    latest = describe(values[-1], dimension, units)
    with widgets.font(14):
        right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x
        imgui.text_disabled(name)
        imgui.same_line(right - imgui.calc_text_size(latest).x)
        imgui.text_unformatted(latest)
    (times, time_unit), (values, _) = _scaled(times, TIME, units), _scaled(values, dimension, units)
    middle = (values.max() + values.min()) / 2
    half = 0.58 * max(np.ptp(values), _LEAST_SPAN * abs(middle)) or 1.0
    implot.push_style_var(implot.StyleVar_.plot_padding, ImVec2(0, 2))
    for part in (implot.Col_.frame_bg, implot.Col_.plot_border, implot.Col_.plot_bg):
        implot.push_style_color(part, tone(frame, "ink", 0.04 if part == implot.Col_.plot_bg else 0))
    implot.push_style_color(implot.Col_.axis_text, widgets.dim())
    implot.push_style_color(implot.Col_.axis_grid, tone(frame, "ink", 0.07))
    with widgets.font(11.5):
        if implot.begin_plot(f"##{name}", ImVec2(-1, _HEIGHT), implot.Flags_.canvas_only | implot.Flags_.no_inputs):
            implot.setup_axes("", "", implot.AxisFlags_.no_tick_marks, implot.AxisFlags_.no_tick_marks)
            end = times[-1] if len(times) > 1 else times[0] + 1
            implot.setup_axes_limits(times[0], end, middle - half, middle + half, implot.Cond_.always)
            implot.setup_axis_format(implot.ImAxis_.x1, f"%g {time_unit}")
            implot.setup_axis_format(implot.ImAxis_.y1, "%.5g")
            implot.plot_line("##line", times, values, spec=implot.Spec(line_color=tone(frame, color), line_weight=1.6))
            implot.end_plot()
    implot.pop_style_color(5)
    implot.pop_style_var()


def _scaled(values: Floats, dimension: Dimension, units: Units | None) -> tuple[Floats, str]:
    """In the unit in which the last one is written."""
    unit = describe(values[-1], dimension, units).partition(" ")[2]
    return values / (unit_size(unit, dimension, units) if unit else 1.0), unit
