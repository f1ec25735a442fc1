"""The page of the Plots panel that has every body's period against its semi-major axis."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from imgui_bundle import ImVec2, imgui, implot

from gravwell.components.base.dimensions import LENGTH, MASS, TIME, Dimension
from gravwell.engine.astro.units import describe, fitting_unit
from gravwell.engine.gfx.reference import reference_to
from gravwell.engine.gfx.subject import Periods
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.gui import literal
from gravwell.engine.world.snapshot import Snapshot
from gravwell.systems.ui.panels.plotting import export_button, plot_frame, plot_line
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.theme import tone

_COLUMNS = {
    "name": None,
    "primary": None,
    "a": LENGTH,
    "period": TIME,
    "period_squared_over_a_cubed": Dimension(time=2, length=-3),
    "total_mass": MASS,
}
_MOST_PLOTTED, _MOST_LISTED = 2000, 60
_TONES = "accent", "warning", "good", "error"  # one for each primary
_HEIGHT, _TABLE_ROWS = 230.0, 10.5


@dataclass
class _Latest:
    snapshot: Snapshot | None = None
    periods: Periods | None = None


def third_law_page(frame: WindowFrame) -> None:
    snapshot, latest = frame.snapshot, frame.session.resource(_Latest)
    if latest.periods is None or latest.snapshot is not snapshot:
        latest.snapshot, latest.periods = snapshot, Periods.of(snapshot, _MOST_PLOTTED)
    periods = latest.periods
    if not len(periods.rows):
        basic.note("No body is on a closed orbit." if snapshot.acting_G else "Gravity is switched off.")
        return
    length_unit, length = fitting_unit(float(periods.a.max()), LENGTH, snapshot.units)
    time_unit, time = fitting_unit(float(periods.period.max()), TIME, snapshot.units)
    titles = [f"{name} ({unit})" if unit else name for name, unit in (("a", length_unit), ("T", time_unit))]
    a, period = periods.a / length, periods.period / time
    primaries = sorted(set(periods.primaries.tolist()), key=lambda row: -snapshot.masses[row])
    colors = {row: _TONES[place % len(_TONES)] for place, row in enumerate(primaries)}
    basic.note(f"{titles[1]} against {titles[0]}. Each primary has a line of its own, with T² / a³ the same along it.")
    with plot_frame(frame, "third law", _HEIGHT) as is_shown:
        if is_shown:
            for axis in (implot.ImAxis_.x1, implot.ImAxis_.y1):
                implot.setup_axis_scale(axis, implot.Scale_.log10)
            limits = a.min() / 2, a.max() * 2, period.min() / 3, period.max() * 3
            implot.setup_axes_limits(*limits, implot.Cond_.always)
            for row in primaries[: len(_TONES)]:
                constant = math.tau**2 / (snapshot.G * snapshot.masses[row]) * length**3 / time**2
                plot_line(ends := np.array(limits[:2]), np.sqrt(constant * ends**3), tone(frame, colors[row], 0.45))
            _points(frame, periods, a, period, colors)
    _table(frame, periods, a, period, titles, colors)
    if len(snapshot) > _MOST_PLOTTED:
        basic.note(f"The plot has the {_MOST_PLOTTED:,} heaviest bodies, and the file has all.")
    export_button(frame, "Export the periods", _COLUMNS, partial(_columns, snapshot))


def _points(frame: WindowFrame, periods: Periods, a: Floats, period: Floats, colors: dict[int, str]) -> None:
    canvas, selected = implot.get_plot_draw_list(), frame.snapshot.ids[periods.rows] == frame.selected
    inks = {row: imgui.get_color_u32(tone(frame, name)) for row, name in colors.items()}
    for x, y, primary, is_selected in zip(
        a.tolist(), period.tolist(), periods.primaries.tolist(), selected, strict=True
    ):
        canvas.add_circle_filled(point := implot.plot_to_pixels(x, y), 3 if len(a) < 100 else 1.5, inks[primary])
        if is_selected:
            canvas.add_circle(point, 7, imgui.get_color_u32(imgui.Col_.text))


def _table(
    frame: WindowFrame, periods: Periods, a: Floats, period: Floats, titles: list[str], colors: dict[int, str]
) -> None:
    snapshot = frame.snapshot
    order = np.lexsort((a[:_MOST_LISTED], -snapshot.masses[periods.primaries[:_MOST_LISTED]]))
    with basic.font(13):
        size = ImVec2(0, (imgui.get_text_line_height() + 4) * (min(len(order), _TABLE_ROWS) + 1.3))
        flags = imgui.TableFlags_.scroll_y | imgui.TableFlags_.sizing_stretch_same
        if not imgui.begin_table("periods", 4, flags, size):
            return
        imgui.table_setup_scroll_freeze(0, 1)
        for title in ("Body", *titles, "T² / a³"):
            imgui.table_next_column()
            imgui.text_disabled(title)
        for index, name in zip(order.tolist(), _names(snapshot, periods.rows[order]), strict=True):
            imgui.table_next_column()
            imgui.text_colored(tone(frame, colors[periods.primaries[index]]), literal(name))
            for value in (a[index], period[index], period[index] ** 2 / a[index] ** 3):
                imgui.table_next_column()
                imgui.text_unformatted(describe(value, LENGTH, None))
        imgui.end_table()


def _names(snapshot: Snapshot, rows: Ints) -> list[str]:
    return [reference_to(snapshot, body) for body in snapshot.ids[rows].tolist()]


def _columns(snapshot: Snapshot) -> tuple[object, ...]:
    periods = Periods.of(snapshot)
    names = (_names(snapshot, rows) for rows in (periods.rows, periods.primaries))
    masses = snapshot.masses[periods.rows] + snapshot.masses[periods.primaries]
    return *names, periods.a, periods.period, periods.period**2 / periods.a**3, masses
