"""The Plots panel. It only looks, so plotting never changes the run."""

import math
from dataclasses import dataclass, field

import numpy as np
from imgui_bundle import imgui, implot
from imgui_bundle.immapp.icons_fontawesome_6 import ICON_FA_CHART_LINE

from gravwell.components.base.dimensions import ANGULAR_MOMENTUM, ENERGY, LENGTH, SPEED, TIME, Dimension
from gravwell.engine.astro.units import describe, fitting_unit
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.gfx.reference import reference_to
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.gui import literal
from gravwell.engine.window.tracking import Tracker
from gravwell.engine.world.health import Health
from gravwell.systems.ui.panels.plotting import export_button, plot_frame, plot_line
from gravwell.systems.ui.panels.series import Series
from gravwell.systems.ui.panels.third_law import third_law_page
from gravwell.systems.ui.tools.primary import primary_row
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.theme import tone

_COLUMNS = {"time": TIME, "energy": ENERGY, "angular_momentum": ANGULAR_MOMENTUM, "distance": LENGTH, "speed": SPEED}
_LEAST_SPAN = 1e-3  # of its size: a conserved quantity is drawn flat, rather than as magnified rounding noise
_HEIGHT = 98.0


@dataclass
class Samples:
    totals: Series = field(default_factory=lambda: Series(2))
    motion: Series = field(default_factory=lambda: Series(2))
    tracker: Tracker | None = None

    def take(self, frame: WindowFrame) -> None:
        snapshot, tracker = frame.snapshot, self.tracker
        if isinstance(health := snapshot.extras.get("monitor"), Health):
            times = self.totals.table[0]
            # A large world reports its latest sample, which may be older than those plotted: that is no rewind.
            if not ((health.time < times) & (times <= snapshot.time)).any():
                self.totals.add([health.time, health.energy, math.hypot(*health.angular_momentum)])
        orphaned = tracker and tracker.origin is not None and snapshot.row_of(tracker.origin) is None
        if orphaned or frame.selected != (tracker and tracker.body):
            row = primary_row(frame)
            origin = None if row is None else int(snapshot.ids[row])
            tracker = None if frame.selected is None else Tracker(frame.selected, origin)
            frame.session.simulation.tracker, self.tracker, self.motion = tracker, tracker, Series(2)
        if tracker is None:
            return
        if frame.session.status.paused and frame.session.settled:  # an edit or a rewind makes no path
            states = snapshot.positions[None], snapshot.velocities[None]
            tracker.add(Spline([snapshot.time], *states, entities=snapshot.ids))
        for table in tracker.take():
            self.motion.add(table)

    def columns(self) -> list[list[float | None]]:
        """A row for each time at which anything was sampled."""
        tables = self.totals.table, self.motion.table
        times = np.union1d(*(table[0] for table in tables)).tolist()
        sampled = [dict(zip(table[0].tolist(), row.tolist(), strict=True)) for table in tables for row in table[1:]]
        return [times, *([column.get(time) for time in times] for column in sampled)]


class PlotsPanel(FrameSystem):
    phase = Phase.UI

    _page: str = "Over time"

    def process(self, frame: WindowFrame) -> None:
        samples, snapshot = frame.session.resource(Samples), frame.snapshot
        samples.take(frame)
        if not frame.panel("Plots", ICON_FA_CHART_LINE):
            return
        self._page = basic.buttons(["Over time", "Period against axis"], self._page) or self._page
        if self._page != "Over time":
            third_law_page(frame)
            return
        unit = fitting_unit(snapshot.time, TIME, snapshot.units)
        basic.note(f"Against time ({unit[0]})" if unit[0] else "Against time")
        implot.begin_aligned_plots("plots")
        times, energy, spin = samples.totals.table
        _plot(frame, "Energy", times / unit[1], energy, ENERGY, "accent")
        _plot(frame, "Angular momentum", times / unit[1], spin, ANGULAR_MOMENTUM, "accent")
        if "monitor" not in snapshot.extras:
            basic.note("Energy and angular momentum come from the monitor, while it runs.")
        if tracker := samples.tracker:
            origin = "the origin" if tracker.origin is None else reference_to(snapshot, tracker.origin)
            basic.heading(f"{reference_to(snapshot, tracker.body)}, from {origin}")
            times, distance, speed = samples.motion.table
            _plot(frame, "Distance", times / unit[1], distance, LENGTH, "good")
            _plot(frame, "Speed", times / unit[1], speed, SPEED, "warning")
        else:
            basic.note("Select a body to plot its distance and speed.")
        implot.end_aligned_plots()
        export_button(frame, "Export the plots", _COLUMNS, samples.columns)


def _plot(frame: WindowFrame, name: str, times: Floats, values: Floats, dimension: Dimension, color: str) -> None:
    units = frame.snapshot.units
    finite = np.isfinite(values)
    if not finite.any():
        return
    times, values = times[finite], values[finite]
    latest, largest = describe(values[-1], dimension, units), float(np.abs(values).max())
    unit, size = fitting_unit(largest, dimension, units)
    if largest and not -2 <= (power := math.floor(math.log10(largest / size))) <= 3:
        unit, size = f"1e{power} {unit}".strip(), size * 10.0**power
    values = values / size
    with basic.font(14):
        room, title = imgui.get_content_region_avail().x, f"{name} ({unit})" if unit else name
        right = imgui.get_cursor_pos_x() + room
        imgui.text_disabled(literal(title))
        if imgui.calc_text_size(f"{title} {latest}").x < room:
            imgui.same_line(right - imgui.calc_text_size(latest).x)
            imgui.text_unformatted(latest)
    middle = (values.max() + values.min()) / 2
    half = 0.58 * max(np.ptp(values), _LEAST_SPAN * abs(middle)) or 1.0
    with plot_frame(frame, name, _HEIGHT) as is_shown:
        if is_shown:
            end = times[-1] if len(times) > 1 else times[0] + 1
            implot.setup_axes_limits(times[0], end, middle - half, middle + half, implot.Cond_.always)
            implot.setup_axis_format(implot.ImAxis_.y1, "%.5g")
            plot_line(times, values, tone(frame, color))
