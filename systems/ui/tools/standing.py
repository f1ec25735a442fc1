"""The camera on the ground: a drag looks about, and the wheel zooms."""

import math

from gravwell.components import Spin
from gravwell.engine.astro.elements import dominant_primary
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.gfx.reference import find_row, reference_to, unit
from gravwell.engine.gfx.site import body_axes
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.world.view import NARROWEST_FOV, WIDEST_FOV
from gravwell.systems.ui.tools.orbit_camera import Steering, follow, glide_to, goal_of

_ZOOM_A_NOTCH = 0.22  # in e-folds
_PIXELS_A_SECOND = 500.0
_NAKED_EYE_FOV = 60.0
_DISCS_IN_VIEW = 3.0
_SECONDS_A_TURN = 60.0
_ARRIVAL_ALTITUDE = 25.0  # degrees


def stand_on(frame: WindowFrame, reference: str | None) -> None:
    """With None, go back to where the camera was in space."""
    settings, steering = frame.view.camera, frame.session.resource(Steering)
    if reference is None:
        glide_to(frame, goal_of(frame))
        return
    if (row := find_row(frame.snapshot, reference)) is None or reference == settings.stand_on:
        return
    if not settings.stand_on:
        steering.fov_in_space = steering.goal.get("fov", settings.fov)
    steering.goal.clear()
    settings.stand_on, settings.fov = reference, _NAKED_EYE_FOV
    if settings.look_at == reference:
        settings.look_at = None
    if not (settings.latitude or settings.longitude):
        _face_primary(frame, row)
    _slow_down(frame, row)
    frame.forget_camera()


def look_at(frame: WindowFrame, reference: str | None) -> None:
    frame.camera.stop_tracking()
    frame.view.camera.look_at = None if reference == frame.view.camera.stand_on else reference
    frame.forget_camera()


def keep_in_view(frame: WindowFrame, reference: str) -> None:
    """Follow a body in space, or look at it from the ground."""
    (look_at if frame.camera.site else follow)(frame, reference)


def magnify(frame: WindowFrame, reference: str, radius: float) -> None:
    """Turn the telescope on a body of this radius."""
    look_at(frame, reference)
    distance = math.dist(frame.snapshot.positions[find_row(frame.snapshot, reference)], frame.camera.eye)
    if radius and distance:
        _set_fov(frame, 2 * _DISCS_IN_VIEW * math.degrees(math.asin(min(radius / distance, 1))))


class Standing(FrameSystem):
    phase = Phase.INPUT

    def process(self, frame: WindowFrame) -> None:
        if not frame.camera.site:
            frame.session.playback.speed_limit = math.inf
            return
        given, drag, selected = frame.input, frame.input.drag, frame.selected
        if selected is not None and given.pressed("follow"):
            look_at(frame, reference_to(frame.snapshot, selected))
        step = _PIXELS_A_SECOND * min(frame.seconds, 0.2)
        right, up = step * (given.held("right") - given.held("left")), step * (given.held("up") - given.held("down"))
        if drag and drag.moved and not drag.claimed and (drag.means("turn") or drag.means("pan")):
            right, up = -drag.delta[0], -drag.delta[1]  # the sky goes with the pointer
        if right or up:
            camera = frame.camera
            level = max(math.cos(math.radians(frame.camera.site.angles_of(camera.axes[2])[1])), 0.2)
            camera.look(math.degrees(right / camera.focal_length / level), math.degrees(up / camera.focal_length))
            frame.forget_camera()
        if notches := given.scrolled("zoom"):
            _set_fov(frame, frame.view.camera.fov * math.exp(-_ZOOM_A_NOTCH * min(max(notches, -30), 30)))
        if right or up or notches:
            frame.session.resource(Steering).moved_at = frame.clock


def _set_fov(frame: WindowFrame, degrees: float) -> None:
    frame.view.camera.fov = min(max(degrees, NARROWEST_FOV), WIDEST_FOV)
    frame.forget_camera()


def _slow_down(frame: WindowFrame, row: int) -> None:
    """At a pace that suits orbits, day and night would flash by many times a second."""
    snapshot, playback = frame.snapshot, frame.session.playback
    spin = snapshot.having(Spin).get(int(snapshot.ids[row]))
    if not (spin and frame.view.camera.horizon):
        return
    speed = float(f"{spin.period / (_SECONDS_A_TURN * abs(snapshot.dt) * frame.visuals.tick_rate):.1g}")
    if speed < playback.usual_speed:
        playback.speed_limit = speed
        frame.session.notices.say("Time is slowed, so that the sky turns about once a minute.")


def _face_primary(frame: WindowFrame, row: int) -> None:
    """With no place chosen yet, take one that has the body's primary in view, low in the south or the north."""
    snapshot, settings = frame.snapshot, frame.view.camera
    primary = dominant_primary(row, snapshot.positions, snapshot.velocities, snapshot.masses, snapshot.G)
    if primary is None:
        return
    x, y, z = unit(snapshot.positions[primary] - snapshot.positions[row]) @ body_axes(snapshot, row)
    overhead, away = math.degrees(math.atan2(z, math.hypot(x, y))), 90 - _ARRIVAL_ALTITUDE
    northwards = overhead + away <= 90
    settings.latitude = round(overhead + (away if northwards else -away), 1)
    settings.longitude = round(math.degrees(math.atan2(y, x)), 1)
    settings.heading, settings.altitude = 180 * northwards, _ARRIVAL_ALTITUDE - 8
