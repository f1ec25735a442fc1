"""`gravwell run`: a scene without a window."""

import sys
from collections import Counter
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from time import perf_counter
from typing import Annotated

from gravwell.cli import options
from gravwell.cli.options import option
from gravwell.cli.progress import stoppable_progress
from gravwell.cli.summary import show_summary
from gravwell.cli.terminal import say
from gravwell.engine.errors import SceneError, SimulationError
from gravwell.engine.io.world import World
from gravwell.engine.physics.events import ContactEvent
from gravwell.engine.physics.notice import Notice
from gravwell.engine.runs.outputs import Outputs, Run
from gravwell.engine.runs.tables import require_name
from gravwell.engine.world.advice import Adviser
from gravwell.engine.world.clock import MOST_TICKS


def command(
    scene: options.SceneArgument,
    until: Annotated[
        str | None,
        option(
            "TIME",
            "Stop at this time, exactly, by shortening the last tick. In a scene with an epoch it can be a date, such "
            "as 2030-06-01. By default, the scene's duration from now.",
        ),
    ] = None,
    steps: Annotated[int | None, option("N", "Run this many more ticks.", min=0, max=MOST_TICKS)] = None,
    backwards: Annotated[bool, option("", "Run into the past, which is otherwise refused.", "--backwards")] = False,
    remove: Annotated[list[str] | None, option("NAME", "Remove this body before the run. Can be repeated.")] = None,
    out: Annotated[
        Path | None,
        option(
            "FILE",
            "Write the final bodies as a .csv or .tsv table, which a scene can load: name, mass, x, y, z, vx, vy, vz, "
            "radius and id.",
        ),
    ] = None,
    save: Annotated[
        Path | None, option("FILE", "Write a .gwell save at the end, and one in FILE.partial every two minutes.")
    ] = None,
    checkpoint: Annotated[float | None, option("SECONDS", "Write the save itself this often instead.", min=0)] = None,
    record: Annotated[
        Path | None, option("FILE", "Write the paths: the columns of --out, with time. It never changes the run.")
    ] = None,
    every: Annotated[str | None, option("TIME", "The time between recorded rows. One tick by default.")] = None,
    only: Annotated[list[str] | None, option("NAME", "Record only this body or group. Can be repeated.")] = None,
    elements: Annotated[
        bool, option("", "Record orbital elements too, about the dominant body.", "--elements")
    ] = False,
    around: Annotated[str | None, option("NAME", "Record the elements about this body instead.")] = None,
    events: Annotated[
        Path | None,
        option(
            "FILE",
            "Write collisions, absorptions, escapes and notices as a table: time, event, both names and ids, the "
            "place, speed, energy_lost and a notice's distance.",
        ),
    ] = None,
    as_json: Annotated[
        bool,
        option(
            "",
            "Print the summary as one JSON object: time, ticks, bodies, collisions, energy, energy_error, "
            "momentum_error, angular_momentum_error, center_of_mass_error, unchecked, warnings and notes.",
            "--json",
        ),
    ] = False,
    overrides: options.SetOption = None,
    plugin: options.PluginOption = None,
    trust: options.TrustOption = False,
) -> None:
    """Run a scene without a window, and write tables and saves.

    A run from a save extends that save's --record and --events. A run that is stopped leaves each output in
    NAME.partial, and says how to go on.
    """
    if not record and (every or only or elements or around):
        raise SceneError("--every, --only, --elements and --around describe a recording: add --record FILE")
    if checkpoint is not None and not save:
        raise SceneError("--checkpoint needs somewhere to write: add --save FILE")
    plugins_printing = redirect_stdout(sys.stderr) if as_json else nullcontext()
    with plugins_printing:
        world = options.open_world(scene, overrides, plugin, trust)
        for name in remove or ():
            require_name(world, name, "--remove")
        if remove:
            world.remove(remove)
    end = _end_time(world, until, steps, backwards)
    outputs = Outputs(
        out=out,
        save=save,
        checkpoint_seconds=checkpoint,
        record=record,
        every=world.dt if every is None else options.parse_interval(every, world, "--every"),
        only=only or (),
        elements=elements or around is not None,
        around=around,
        events=events,
    )
    outputs.check(world, end)
    contacts: Counter[str] = Counter()
    world.on(ContactEvent, lambda contact: contacts.update([contact.outcome]))
    notices: list[Notice] = []
    world.on(Notice, notices.append)
    start, started = world.time, perf_counter()
    run, adviser = Run(world, end, outputs), Adviser(world, end)
    try:
        with plugins_printing, stoppable_progress(world.info.name or scene) as advance:

            def between_ticks() -> None:
                advance((world.time - start) / (end - start) if end != start else 1)
                adviser.update()

            run.go(between_ticks)
    except (KeyboardInterrupt, SimulationError):
        if world.time != end:
            say(f"Stopped at t = {world.describe_time()}.")
        for file in run.partial_files:
            say(f"What there is stays in {file}")
        if run.saved and world.time != end:
            say(f"To go on, run {run.saved} with --until {end!r} and the same outputs.")
        raise
    show_summary(world, contacts, notices, perf_counter() - started, as_json)


def _end_time(world: World, until: str | None, steps: int | None, backwards: bool) -> float:
    if until is not None and steps is not None:
        raise SceneError("give --until or --steps, not both")
    if steps is not None:
        return world.clock.time_after(steps, -1 if backwards else 1)
    if until is None:
        return world.clock.snap(2 * world.time - world.end_time()) if backwards else world.end_time()
    end = options.parse_time(until, world, "--until")
    if world.clock.snap(end) < world.clock.snap(world.time) and not backwards:
        raise SceneError(
            f"--until: {until} is in the past, since it is now t = {world.describe_time()}; "
            "give a later time, or add --backwards"
        )
    return end
