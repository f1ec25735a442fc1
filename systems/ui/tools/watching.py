"""Shows an encounter that an edit sets up, which would otherwise be too small or too quick to see."""

import math
from collections.abc import Callable

from gravwell.engine.gfx.reference import find_row, reference_to
from gravwell.engine.io.world import World
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.playback import SPEEDS, SlowMotion
from gravwell.systems.ui.tools.orbit_camera import glide_to, goal_of

SLOWED = "Time is slowed to show it, and will then speed up again."
_TOLD_APART, _SHOWN_APART = 30.0, 240.0  # pixels
_SECONDS = 2.5  # at least, of the wall clock
_BLINK_SECONDS = 0.1


def is_told_apart(frame: WindowFrame, gap: float) -> bool:
    return gap * frame.camera.focal_length / frame.camera.distance >= _TOLD_APART


def is_blink(frame: WindowFrame, time: float) -> bool:
    """Whether so much time passes unseen. A user who has chosen more than 1x wants it to."""
    rate = min(frame.session.playback.usual_speed, 1) * frame.visuals.tick_rate
    return time < _BLINK_SECONDS * rate * frame.snapshot.dt


def close_in(frame: WindowFrame, row: int, other: int) -> bool:
    """Zooms in, in the other body's frame, if the two cannot be told apart. Returns whether it did."""
    snapshot, camera = frame.snapshot, frame.camera
    gap = math.dist(snapshot.positions[row], snapshot.positions[other])
    if camera.site or not gap or is_told_apart(frame, gap):
        return False
    name, distance = reference_to(snapshot, int(snapshot.ids[other])), gap * camera.focal_length / _SHOWN_APART
    glide_to(frame, goal_of(frame, follow=name, frame=(name,), target=(0, 0, 0), distance=distance))
    return True


def center_trails(frame: WindowFrame, body: int) -> None:
    """If the camera follows this body, trails are drawn as it sees them. Otherwise they would drift off behind it."""
    settings, snapshot = frame.view.camera, frame.snapshot
    is_followed = settings.follow and find_row(snapshot, settings.follow) == snapshot.row_of(body)
    if is_followed and len(settings.frame) < 2 and not frame.camera.site:
        glide_to(frame, goal_of(frame, frame=(settings.follow,)))


def slow_for(frame: WindowFrame, world: World, time: float) -> bool:
    """Slows playback while this much time is watched. Call it within the edit, before any more ticks run."""
    playback, speed = frame.session.playback, time / world.dt / _SECONDS / frame.visuals.tick_rate
    if is_too_fast := 0 < speed < min(playback.usual_speed, SPEEDS[-2]) / 2:
        playback.slow_motion, playback.time = SlowMotion(world.time, time, speed), world.time
    return is_too_fast


def edit_and_watch(frame: WindowFrame, label: str, change: Callable[[World], object], time: float) -> None:
    """An edit, after which this much time can be watched. With 0 the speed is left alone."""

    def work(world: World) -> bool:
        change(world)
        return slow_for(frame, world, time)

    session = frame.session
    session.edit(label, work, then=lambda slowed: session.notices.say(SLOWED, topic="slowed") if slowed else None)
