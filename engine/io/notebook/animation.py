"""A recording as a matplotlib animation, which plays in a notebook."""

from typing import Any

import numpy as np

from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.units import describe
from gravwell.engine.errors import SceneError
from gravwell.engine.io.notebook import plots
from gravwell.engine.io.notebook.optional import require
from gravwell.engine.world.body import Around
from gravwell.engine.world.progress import in_notebook
from gravwell.engine.world.recording import Recording

_MILLISECONDS = 50  # a frame
_TRAIL = 0.25  # of the recording
_STRAYS = 1.0  # per cent of a crowd's places on each side, which would otherwise set the view


def animate(path: Recording, around: Around | None, only: Around | None, plane: str, frames: int, ax: Any) -> Any:
    if frames < 1:
        raise SceneError(f"frames: expected at least 1, not {frames}")
    rows, axes = plots.chosen_rows(path, only), plots.axes_of(plane)
    points = plots.relative(path.states, rows, plots.centre_rows(path, around))[..., axes]
    few, labels = plots.standing_out(path.states, rows)
    crowd, ax = np.delete(points, few, axis=1), plots.plane_axes(ax, plane, path.units)
    marks = [ax.plot([], [], "o-", lw=1, ms=5, label=label, **plots.style(n))[0] for n, label in enumerate(labels)]
    dots, reach = plots.draw_crowd(ax, np.full_like(crowd[0], np.nan)), points[:, few].reshape(-1, 2)
    if dots:
        strays = _STRAYS * (crowd.shape[1] > plots.MOST_LINES)
        reach = np.vstack([reach, np.nanpercentile(crowd, [strays, 100 - strays], axis=(0, 1))])
    ax.update_datalim(reach)
    ax.autoscale_view()
    plots.with_legend(ax, marks)

    def draw(now: int) -> None:
        start = max(0, now - int(_TRAIL * len(points)))
        for mark, place in zip(marks, few, strict=True):
            mark.set(data=points[start : now + 1, place].T, markevery=[now - start])
        if dots:
            dots.set_data(*crowd[now].T)
        ax.set_title(f"t = {describe(path.times[now], TIME, path.units)}")

    draw(len(points) - 1)
    ax.figure.draw_without_rendering()
    ax.figure.set_layout_engine("none")  # once is enough, and keeps the frames from shifting
    shown = np.unique(np.linspace(0, len(points) - 1, frames).round().astype(int)).tolist()
    animation = require("matplotlib.animation").FuncAnimation(ax.figure, draw, shown, interval=_MILLISECONDS)
    animation._repr_html_ = animation.to_jshtml
    if in_notebook():
        require("matplotlib.pyplot").close(ax.figure)  # or a still would be shown too
    return animation
