"""`gravwell sweep`: one scene over a grid of values."""

import hashlib
import importlib.metadata
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated

from gravwell.cli import options
from gravwell.cli.options import option
from gravwell.cli.progress import progress_bar
from gravwell.cli.terminal import say, show
from gravwell.engine.astro.units import Units
from gravwell.engine.errors import SceneError
from gravwell.engine.io.notebook.optional import require
from gravwell.engine.io.opening import load
from gravwell.engine.io.output import TABLE_SUFFIXES, check_output, check_suffix, replacing, writing
from gravwell.engine.io.world import World
from gravwell.engine.platforms import command_line
from gravwell.engine.runs.sweep.bundle import Bundle
from gravwell.engine.runs.sweep.data_files import data_files
from gravwell.engine.runs.sweep.grid import MAX_RUNS, Case, as_overrides, grid, number_or_text
from gravwell.engine.runs.sweep.job import Job, check_one_end, first_world, result_columns, runs_coarsely, unit_labels
from gravwell.engine.runs.sweep.results import Results
from gravwell.engine.runs.sweep.stability_map import draw
from gravwell.engine.runs.sweep.workers import run_locally, run_on_cluster
from gravwell.engine.runs.tables import ColumnDimensions

PLOT_SUFFIXES = (".png", ".jpg", ".svg", ".pdf")


def command(
    scene: options.SceneArgument,
    vary: Annotated[
        list[str],
        option(
            "KEY=VALUES",
            'A key as for --set, and a list V1,V2,... or a range FROM:TO:COUNT such as "1 au:2 au:11". Can be '
            f"repeated: every combination is run, up to {MAX_RUNS:,}.",
        ),
    ],
    out: Annotated[Path, option("FILE", "The .csv or .tsv table of results, with a row for each run.")],
    until: Annotated[str | None, option("TIME", "When every run ends. By default, the scene's duration.")] = None,
    final: Annotated[
        list[str] | None,
        option(
            "BODY.QUANTITY",
            "Add a column with a body's final state or orbital element, such as Earth.x or Earth.e. It is empty if "
            "the body is gone. Can be repeated.",
        ),
    ] = None,
    around: Annotated[str | None, option("NAME", "Take final elements about this body, not the dominant one.")] = None,
    chaos: Annotated[
        bool,
        option(
            "",
            "Add the column megno: 2 for regular motion, and more for chaotic. A plainly chaotic run may end early.",
            "--chaos",
        ),
    ] = False,
    plot: Annotated[
        Path | None, option("FILE", "Draw a stability map over the first two varied keys: .png, .jpg, .svg or .pdf.")
    ] = None,
    workers: Annotated[int | None, option("N", "Local processes. One for each core by default.", min=1)] = None,
    scheduler: Annotated[
        str | None,
        option(
            "ADDRESS",
            "Run on this Dask cluster, which is sent the scene, its tables, its plugins and their data. It needs the "
            "`cluster` extra, and the same gravwell on the workers.",
        ),
    ] = None,
    overrides: options.SetOption = None,
    plugin: options.PluginOption = None,
    trust: options.TrustOption = False,
) -> None:
    """Run a scene over a grid of values.

    Rows are written as they finish, and the same command resumes an interrupted sweep.
    """
    cases, fixed = grid(vary), overrides or []
    logging.getLogger("gravwell").setLevel(logging.ERROR)  # each run's own warnings go in its row
    world = options.open_world(scene, fixed, plugin, trust)
    check_one_end(cases[0], until, world)
    end = world.end_time() if until is None else options.future_time(until, world, "--until")
    values = {value.strip("\"'") for case in cases for value in case.values()}
    data = data_files(world, values, out) if scheduler else []
    if data:
        say(f"Sending the plugins' data too: {', '.join(file.name for file in data[:10])}{', ...' * (len(data) > 10)}")
    bundle = Bundle.pack(scene, plugin or [], _probes(world, scene, fixed, plugin or [], cases, trust), data)
    job = Job(replace(bundle, in_place=not scheduler), tuple(fixed), end, tuple(final or ()), around, chaos)
    columns = {"run": None, **dict.fromkeys(cases[0]), **result_columns(job, world), "reopen": None}
    sources = [Path(bundle.root, name) for name, _ in bundle.files] + world.inputs
    coarse = ["systems.integration.coarse=true"] * runs_coarsely(job, world)
    check_output(out, sources)
    check_suffix(out, "a table", TABLE_SUFFIXES)
    if plot:
        _check_plot(plot, out, sources)

    inputs = importlib.metadata.version("gravwell"), bundle.checksum, fixed, vary, end, job.finals, around, chaos
    with writing(out):
        results = Results(out, columns, world.units, hashlib.sha256(repr(inputs).encode()).hexdigest())
        if results.set_aside:
            say(f"The rows of an unfinished sweep with other inputs are now in {results.set_aside}")
        finished = results.finished()
        waiting = {number: case for number, case in enumerate(cases, 1) if number not in finished}
        if finished:
            say(f"Resuming: {len(finished)} of {len(cases)} runs are done.")
        rows = run_on_cluster(job, waiting, scheduler) if scheduler else run_locally(job, waiting, workers)
        try:
            with closing(rows), results.appending() as table, progress_bar(f"{len(cases)} runs") as show_progress:
                for done, (number, row) in enumerate(rows, len(finished) + 1):
                    reopen = _play_command(scene, plugin or [], [*fixed, *as_overrides(cases[number - 1]), *coarse])
                    varied = {key: number_or_text(value) for key, value in cases[number - 1].items()}
                    table.write({"run": number, **varied, **row, "reopen": reopen})
                    show_progress(done / len(cases))
        except KeyboardInterrupt:
            say(f"Stopped. The rows so far are in {results.partial}; run the same command to resume.")
            raise
        complete = results.complete()
    statuses = Counter(row["status"] for row in complete)
    if warned := sum(bool(row["warnings"]) for row in complete):
        say(f"warning: {warned} of the runs gave warnings, which are in their rows", "yellow")
    show(f"{len(cases)} runs in {out}: " + ", ".join(f"{count} {status}" for status, count in statuses.items()))
    if plot:
        _draw(plot, complete, columns, world.units)


def _check_plot(plot: Path, out: Path, sources: list[Path]) -> None:
    if plot.suffix.lower() not in PLOT_SUFFIXES or plot.resolve() == out.resolve():
        raise SceneError(f"--plot {plot}: give it a name of its own that ends in {' or '.join(PLOT_SUFFIXES)}")
    check_output(plot, sources)
    try:
        require("matplotlib")
    except ModuleNotFoundError as error:
        raise SceneError(f"--plot: {error}") from None


def _draw(plot: Path, rows: list[dict[str, str]], columns: ColumnDimensions, units: Units | None) -> None:
    table = dict(zip(columns, zip(*(row.values() for row in rows), strict=True), strict=True))
    figure = require("matplotlib.figure").Figure(layout="constrained")
    draw(table, unit_labels(columns, units), None, figure.subplots())
    with replacing(plot) as temporary:
        figure.savefig(temporary, format=plot.suffix.lower()[1:], dpi=150)


def _probes(
    world: World, scene: str, fixed: list[str], plugins: list[Path], cases: Sequence[Case], trust: bool
) -> Iterator[World]:
    """Worlds that between them use every file, since a varied value may name one. A bad key is refused here."""

    def opened(case: Case) -> World:
        def agreed(files: Sequence[Path]) -> bool:
            return set(files) <= set(world.registry.code_files)

        return load(scene, trust=trust or agreed, plugins=plugins, overrides=[*fixed, *as_overrides(case)])

    yield world
    yield first_world(opened, cases)
    for key, value in dict.fromkeys(pair for case in cases for pair in case.items()):
        if (Path(scene).parent / value.strip("\"'")[:200]).is_file():
            with suppress(SceneError):  # its runs will be rows that say so
                yield opened({key: value})


def _play_command(scene: str, plugins: list[Path], settings: list[str]) -> str:
    """The whole command, since a spreadsheet would take a cell that starts with `--set` for a formula."""
    flags = [*(("--plugin", str(file)) for file in plugins), *(("--set", setting) for setting in settings)]
    return " ".join(command_line(["gravwell", "play", scene, *chain(*flags)]).splitlines())
