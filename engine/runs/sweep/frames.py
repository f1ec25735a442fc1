"""Sweeps from Python, as data frames. Their parts are imported when first used."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from gravwell.engine.errors import SceneError
from gravwell.engine.io.notebook.optional import require
from gravwell.engine.io.plugins.loading import Plugin
from gravwell.engine.io.plugins.trust import Trust
from gravwell.engine.io.world import World
from gravwell.engine.world.partial import keeping
from gravwell.engine.world.progress import Progress


def sweep(
    scene: Any,
    vary: Mapping[str, Any],
    *,
    until: float | str | None = None,
    chaos: bool = False,
    final: str | Sequence[str] = (),
    around: str | None = None,
    workers: int | None = None,
    trust: Trust = False,
    plugins: Plugin | Iterable[Plugin] = (),
    overrides: Sequence[str] = (),
) -> Any:
    """Run every combination of some values on all cores, and return a pandas DataFrame with a row for each.

    `scene` is what `load` takes, and `vary` has keys as for `overrides`. Or it is a function that makes a World or a
    scene, and the keys are its arguments. Each key has a list, an array, or a text as for `--vary`.

    `until`, `chaos`, `final` and `around` are as the flags of `gravwell sweep`, and `trust`, `plugins` and `overrides`
    as for `load`. `workers` is the number of processes; with 1, the runs are in this one. The columns' units are in
    `attrs["units"]`. After Ctrl-C, the finished rows are in the exception's `partial`.
    """
    from gravwell.engine.runs.sweep.job import Job, check_one_end, first_world, result_columns, run_case, unit_labels
    from gravwell.engine.runs.sweep.recipe import Recipe
    from gravwell.engine.runs.sweep.workers import run_locally

    pandas, cases = require("pandas"), _cases(vary)
    if isinstance(scene, World):
        raise SceneError("a sweep makes a world for each run: give it a scene, or a function that returns a World")
    if workers is not None and workers < 1:
        raise SceneError(f"workers must be at least 1, not {workers}")
    plugins = list(plugins) if isinstance(plugins, Iterable) and not isinstance(plugins, str) else [plugins]
    recipe, fixed = Recipe(scene, {"trust": trust, "plugins": plugins}), _texts(overrides)
    world = first_world(partial(recipe.open_case, fixed), list(cases.values()))
    check_one_end(() if callable(scene) else vary, until, world)
    job = Job(recipe, fixed, world.end_time(until), _texts(final), around, chaos)
    rows: dict[int, dict[str, Any]] = {}
    columns, progress = result_columns(job, world), Progress(lambda: f"{len(rows):,} of {len(cases):,} runs")
    if taken := vary.keys() & {"run", *columns}:
        raise SceneError(f"{taken.pop()!r} is a column of the results: give that argument another name")

    def table() -> Any:
        frame = pandas.DataFrame([rows[number] for number in sorted(rows)], columns=["run", *vary, *columns])
        frame[["warnings", "error"]] = frame[["warnings", "error"]].astype(object).fillna("")
        frame.attrs["units"] = unit_labels(columns, world.units)
        return frame

    here = ((number, run_case(job, case)) for number, case in cases.items())
    finished = here if workers == 1 else run_locally(job, cases, workers)
    with keeping(table), closing(progress), closing(finished):
        for number, row in finished:
            rows[number] = {"run": number, **cases[number], **row}
            progress.update(len(rows) / len(cases))
    return table()


def stability_map(table: Any, column: str | None = None, *, ax: Any = None) -> Any:
    """Draw a sweep's `megno`, or another column, over its first two varied keys. Returns the matplotlib Axes.

    Without `megno` it shows the first final value, or else the closest approach. One key gives a line; with more than
    two, each cell shows its greatest value. Runs with a collision, an ejection or no result are marked.
    """
    from gravwell.engine.runs.sweep.stability_map import draw

    ax = ax or require("matplotlib.pyplot").subplots(layout="constrained")[1]
    draw({name: list(table[name]) for name in table}, getattr(table, "attrs", {}).get("units", {}), column, ax)
    return ax


def _cases(vary: Mapping[str, Any]) -> dict[int, dict[str, Any]]:
    from gravwell.engine.runs.sweep.grid import check_size, grid, number_or_text

    if not (isinstance(vary, Mapping) and vary):
        raise SceneError('vary: expected keys and their values, such as {"bodies.Earth.orbit.e": [0, 0.1, 0.2]}')
    axes = []
    for key, values in vary.items():
        if isinstance(values, str):
            values = [number_or_text(case.popitem()[1]) for case in grid([f"{key}={values}"])]
        values = values.tolist() if isinstance(values, np.ndarray) else values
        if not (isinstance(values, Iterable) and (axis := list(itertools.islice(values, 10**6)))):
            raise SceneError(f"vary: {key} needs a list of values, not {values!r:.40}")
        axes.append(axis)
    check_size(math.prod(map(len, axes)))
    return {number: dict(zip(vary, values, strict=True)) for number, values in enumerate(itertools.product(*axes), 1)}


def _texts(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
