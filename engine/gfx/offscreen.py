"""Pictures without a window: the same frame systems, drawn into an array."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator

import moderngl
import numpy as np

from gravwell.engine.ecs.calls import failure
from gravwell.engine.ecs.recording import samples
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.ecs.world import World
from gravwell.engine.errors import SceneError, SimulationError
from gravwell.engine.gfx.context import headless_context
from gravwell.engine.gfx.films import Pixels
from gravwell.engine.gfx.frame import Frame
from gravwell.engine.gfx.graphics import Graphics
from gravwell.engine.gfx.view import View
from gravwell.engine.snapshot import Snapshot, take_snapshot

_WINDOW_HEIGHT = 800  # in a taller picture, text and lines grow as they would on a dense display


@functools.cache
def offscreen_graphics() -> Graphics:
    """One for the process. Use it inside `with graphics.context:`."""
    return Graphics(headless_context())


def render(
    snapshot: Snapshot, view: View, size: tuple[int, int], clock: float = 0.0, selected: int | None = None
) -> Pixels:
    """(height, width, 3) in sRGB, from the top down. Systems of the UI phase, the panels, are left out."""
    graphics = offscreen_graphics()
    with graphics.context:
        try:
            target = graphics.target("offscreen", size, "f1")
        except moderngl.Error as error:
            raise SimulationError(f"this GL cannot make a picture of {size[0]}x{size[1]}: {error}") from None
        target.clear()
        scale = max(min(size) / _WINDOW_HEIGHT, 1.0)
        frame = Frame(snapshot, view, graphics, target.framebuffer, size, scale, clock, selected=selected)
        for system in snapshot.frame_systems:
            if system.phase != Phase.UI:
                _draw(system, frame)
        pixels = np.frombuffer(target.framebuffer.read(components=4), np.uint8)
    return pixels.reshape(size[1], size[0], 4)[::-1, :, :3]


def _draw(system: FrameSystem, frame: Frame) -> None:
    try:
        system.process(frame)
    except (SceneError, SimulationError):
        raise
    except Exception as error:
        raise failure(system, error) from error


def picture(world: World, size: tuple[int, int]) -> Pixels:
    """The world as it is now, seen as its scene says."""
    return render(take_snapshot(world, evaluate=world.view.visuals.force_arrows), world.view.clone(), size)


def snapshots_at(world: World, times: Iterable[float], end: float) -> Iterator[Snapshot]:
    """Run to `end`, with a snapshot at each time on the way. The run is just as it would be without them."""
    for sample in samples(world, times, end):
        snapshot = take_snapshot(world, evaluate=world.view.visuals.force_arrows)
        _, rows, sampled = np.intersect1d(snapshot.ids, sample.ids, assume_unique=True, return_indices=True)
        snapshot.positions[rows], snapshot.velocities[rows] = sample.positions[sampled], sample.velocities[sampled]
        yield dataclasses.replace(snapshot, time=sample.time)
