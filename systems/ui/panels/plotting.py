"""What the pages of the Plots panel share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from imgui_bundle import ImVec2, ImVec4, implot

from gravwell.components.base.dimensions import Dimension
from gravwell.engine.io.formats.table_writer import TableWriter, delimiter_for
from gravwell.engine.io.output import replacing
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.window.frame import WindowFrame
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.file_chooser import choose_output
from gravwell.systems.ui.widgets.theme import tone

_LINE_WEIGHT = 1.6


@contextmanager
def plot_frame(frame: WindowFrame, name: str, height: float) -> Iterator[bool]:
    """Axes in the theme's colours. It gives whether they are in sight, and may be drawn in."""
    implot.push_style_var(implot.StyleVar_.plot_padding, ImVec2(4, 4))
    for part in (implot.Col_.frame_bg, implot.Col_.plot_border, implot.Col_.plot_bg):
        implot.push_style_color(part, tone(frame, "ink", 0.04 if part == implot.Col_.plot_bg else 0))
    implot.push_style_color(implot.Col_.axis_text, basic.dim())
    implot.push_style_color(implot.Col_.axis_grid, tone(frame, "ink", 0.07))
    with basic.font(12):
        flags = implot.Flags_.canvas_only | implot.Flags_.no_inputs
        if is_shown := implot.begin_plot(f"##{name}", ImVec2(-1, height), flags):
            implot.setup_axes("", "", implot.AxisFlags_.no_tick_marks, implot.AxisFlags_.no_tick_marks)
        yield is_shown
        if is_shown:
            implot.end_plot()
    implot.pop_style_color(5)
    implot.pop_style_var()


def export_button(
    frame: WindowFrame, title: str, columns: Mapping[str, Dimension | None], values: Callable[[], Iterable[Any]]
) -> None:
    """Asks for a file, and writes a table to it. `values` gives each column's."""

    def write(path: Path) -> None:
        with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
            writer = TableWriter(file, columns, frame.snapshot.units, delimiter_for(path))
            writer.write(dict(zip(columns, values(), strict=True)))
        frame.session.notices.say(f"Wrote {path}")

    if basic.button("Export as CSV…", basic.share(1)):
        choose_output(frame, title, (".csv", ".tsv"), write)


def plot_line(xs: Floats, ys: Floats, color: ImVec4) -> None:
    if hasattr(implot, "Spec"):
        implot.plot_line("##line", xs, ys, spec=implot.Spec(line_color=color, line_weight=_LINE_WEIGHT))
    else:  # Intel Macs have an older ImPlot
        implot.set_next_line_style(color, _LINE_WEIGHT)  # type: ignore[attr-defined]
        implot.plot_line("##line", xs, ys)
