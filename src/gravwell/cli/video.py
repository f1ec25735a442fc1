"""`gravwell video`: a film of a scene."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import numpy as np

from gravwell.cli import options
from gravwell.cli.options import option
from gravwell.cli.progress import stoppable_progress
from gravwell.cli.terminal import say
from gravwell.engine.errors import SceneError
from gravwell.engine.gfx.offscreen import check_drawable, render, snapshots_at
from gravwell.engine.io.formats.films import check_film, write_film
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Pixels

_MOST_FRAMES = 1_000_000


def command(
    scene: options.SceneArgument,
    out: Annotated[
        Path,
        option(
            "PATH",
            "An .mp4, .mov or .mkv file in H.264, which needs the `video` extra and an even size; or a folder, for "
            "frame_000000.png and so on.",
            "--out",
            "-o",
        ),
    ],
    start: Annotated[str | None, option("TIME", "The first frame's time or date. By default, now.", "--from")] = None,
    until: Annotated[str | None, option("TIME", "The last frame's. By default, the scene's duration later.")] = None,
    seconds: Annotated[float, option("N", "The length of the film.")] = 10,
    size: options.SizeOption = "1920x1080",
    fps: Annotated[float, option("N", "Frames a second.")] = 30,
    orbit: Annotated[
        float, option("DEGREES", "How far the camera goes round during the film or, on the ground, turns.")
    ] = 0,
    overrides: options.SetOption = None,
    plugin: options.PluginOption = None,
    trust: options.TrustOption = False,
) -> None:
    """Film a scene, with frames evenly spaced in simulated time.

    It needs OpenGL 3.3, but no display. Filming changes nothing in the run.
    """
    pixels = options.parse_size(size)
    if not 0.01 <= fps <= 1000:
        raise SceneError(f"--fps: expected a number from 0.01 to 1,000, not {fps:g}")
    if not 0.5 < seconds * fps <= _MOST_FRAMES:
        raise SceneError(f"--seconds: a film has from 1 to {_MOST_FRAMES:,} frames, not {seconds * fps:g}")
    if not np.isfinite(orbit):
        raise SceneError(f"--orbit: expected an angle in degrees, not {orbit}")
    world = options.open_world(scene, overrides, plugin, trust)
    check_film(out, pixels, world.inputs)
    first = options.future_time(start, world, "--from")
    last = first + (world.end_time() - world.time) if until is None else options.future_time(until, world, "--until")
    if last < first:
        raise SceneError(f"--until: {until} is before --from {start}")
    check_drawable(world)
    times = np.linspace(first, last, round(seconds * fps))
    with stoppable_progress("Filming") as advance:
        write_film(out, _pictures(world, times, pixels, fps, orbit, advance), pixels, fps)
    say(f"Wrote {out}: {len(times):,} frames")


def _pictures(
    world: World, times: Floats, size: tuple[int, int], fps: float, orbit: float, advance: Callable[[float], None]
) -> Iterator[Pixels]:
    view, shutter = world.view.clone(), float(np.ptp(times[:2]))
    for number, snapshot in enumerate(snapshots_at(world, times.tolist(), float(times[-1]))):
        turn = orbit * number / len(times)  # so a full turn loops
        view.camera.azimuth, view.camera.heading = world.view.camera.azimuth + turn, world.view.camera.heading + turn
        yield render(snapshot, view, size, clock=number / fps, shutter=shutter)
        advance((number + 1) / len(times))
