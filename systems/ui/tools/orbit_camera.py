"""The camera that goes round its target: turn, pan, zoom, follow and fit."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.gfx.camera import Camera
from gravwell.engine.gfx.reference import find_row, heir_of, reference_to
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.world.view import CENTER_OF_MASS, CameraSettings

_DEGREES_A_PIXEL = 0.3
_ZOOM_A_NOTCH = 0.16  # in e-folds, and up to `_MOST_HASTE` times that while the wheel spins
_MOST_HASTE = 6.0
_PAN_PIXELS_A_SECOND = 600.0
_GLIDE_SECONDS = 0.07  # to cover all but 1/e of the way
_ARRIVED = 2e-3  # in distances, e-folds or radians
_RESTING_AFTER_SECONDS = 0.15


@dataclass
class Steering:
    goal: dict[str, Any] = field(default_factory=dict)
    """The settings that the camera is gliding to."""
    haste: float = 0.0
    moved_at: float = -math.inf
    bodies: dict[str, int] = field(default_factory=dict)
    """The ids behind the camera's references, as last seen."""
    last_target: Floats | None = None
    fov_in_space: float = CameraSettings.model_fields["fov"].default
    """To go back to, from the ground."""
    landed_at: float = 0.0
    """The clock when it was last in space."""


def glide_to(frame: WindowFrame, goal: CameraSettings) -> None:
    """What is followed changes at once, without a jump in the picture. The rest glides."""
    settings, looked_at = frame.view.camera, frame.camera.target
    if settings.stand_on or goal.stand_on:  # there is no gliding to or from the ground
        for name in CameraSettings.model_fields:
            setattr(settings, name, getattr(goal, name))
        frame.session.resource(Steering).goal.clear()
        frame.forget_camera()
        return
    placed = Camera(goal, frame.snapshot, frame.camera.size)
    settings.follow, settings.frame = goal.follow, goal.frame
    settings.target = tuple(placed.reference.axes @ (looked_at - placed.anchor))
    settings.azimuth = _azimuth_of(placed.reference.axes @ frame.camera.axes[0])
    names = "target", "distance", "azimuth", "elevation", "fov"
    frame.session.resource(Steering).goal = {name: getattr(goal, name) for name in names}
    frame.forget_camera()


def goal_of(frame: WindowFrame, /, **changes: Any) -> CameraSettings:
    """Where the camera is heading in space, with some changes. From the ground, that is where it was before."""
    goal, steering = frame.view.camera.clone(), frame.session.resource(Steering)
    if goal.stand_on:
        goal.stand_on, goal.look_at, goal.fov = None, None, steering.fov_in_space
    for name, value in (steering.goal | changes).items():
        setattr(goal, name, value)
    return goal


def follow(frame: WindowFrame, reference: str | None, **changes: Any) -> None:
    if frame.camera.site:
        glide_to(frame, goal_of(frame))
    if reference is None:
        frame.session.resource(Steering).goal.pop("target", None)
        frame.camera.follow(None)
        frame.forget_camera()
    else:
        glide_to(frame, goal_of(frame, follow=reference, target=(0, 0, 0), **changes))


class OrbitCamera(FrameSystem):
    phase = Phase.INPUT

    def process(self, frame: WindowFrame) -> None:
        steering = frame.session.resource(Steering)
        _keep_references(frame, steering)
        _take_keys(frame)
        if not frame.camera.site and _take_mouse(frame, steering) | _glide(frame, steering):
            steering.moved_at = frame.clock
        frame.moving |= frame.clock - steering.moved_at < _RESTING_AFTER_SECONDS
        if not frame.camera.site:
            steering.last_target, steering.landed_at = frame.camera.target, frame.clock


def _take_keys(frame: WindowFrame) -> None:
    pressed, selected = frame.input.pressed, frame.session.selected
    if pressed("follow") and selected is not None:
        follow(frame, reference_to(frame.snapshot, selected))
    if pressed("follow_center"):
        follow(frame, None if frame.view.camera.follow == CENTER_OF_MASS else CENTER_OF_MASS)
    if pressed("fit"):
        goal = goal_of(frame)
        Camera(goal, frame.snapshot, frame.camera.size).fit()
        glide_to(frame, goal)
    if pressed("top"):
        glide_to(frame, goal_of(frame, azimuth=0, elevation=90))
    if pressed("home"):
        glide_to(frame, frame.session.status.home.clone())


def _take_mouse(frame: WindowFrame, steering: Steering) -> bool:
    """Returns whether the camera has moved."""
    given, camera, drag = frame.input, frame.camera, frame.input.drag
    step = 0.0 if frame.session.mouse_captured else _PAN_PIXELS_A_SECOND * min(frame.seconds, 0.2)
    pan = step * (given.held("left") - given.held("right")), step * (given.held("down") - given.held("up"))
    turning = False
    if drag and drag.moved and not drag.claimed:
        if drag.means("pan"):
            pan = drag.delta
        elif turning := drag.means("turn"):
            camera.orbit(-_DEGREES_A_PIXEL * drag.delta[0], -_DEGREES_A_PIXEL * drag.delta[1])
            steering.goal.pop("azimuth", None)
            steering.goal.pop("elevation", None)
    if any(pan):
        camera.pan(*pan)
        steering.goal.pop("target", None)
    steering.haste *= math.exp(-frame.seconds / 0.4)
    if notches := given.scrolled("zoom"):
        steering.haste += abs(notches) * notches.is_integer()  # trackpads give fractions, and speed up by themselves
        goal = goal_of(frame)
        factor = math.exp(-_ZOOM_A_NOTCH * min(max(notches, -30), 30) * min(1 + (steering.haste / 6) ** 2, _MOST_HASTE))
        Camera(goal, frame.snapshot, camera.size).zoom(factor, frame.body_scale)
        steering.goal["distance"] = goal.distance
    return turning or any(pan)


def _glide(frame: WindowFrame, steering: Steering) -> bool:
    settings, goal = frame.view.camera, steering.goal
    if not goal:
        return False
    left, distance = math.exp(-frame.seconds / _GLIDE_SECONDS), frame.camera.distance
    offset = np.subtract(settings.target, goal.get("target", settings.target)) * left
    # It closes in no faster than the target comes to the middle, or the target would leave the picture.
    wanted = goal.get("distance", distance)
    folds = math.log(max(wanted * (distance / wanted) ** left, min(2 * math.hypot(*offset), distance)) / wanted)
    angles = {
        name: ((getattr(settings, name) - goal[name] + 180) % 360 - 180) * left
        for name in goal.keys() & {"azimuth", "elevation", "fov"}
    }
    still_to_go = max(math.hypot(*offset) / wanted, abs(folds), *(abs(math.radians(turn)) for turn in angles.values()))
    moving = still_to_go > _ARRIVED
    settings.target = tuple(offset * moving + goal.get("target", settings.target))
    settings.distance = wanted * math.exp(folds * moving)
    for name, turn in angles.items():
        setattr(settings, name, goal[name] + turn * moving)
    if not moving:
        goal.clear()
    return True


def _keep_references(frame: WindowFrame, steering: Steering) -> None:
    """The camera stays with a body that is renamed, goes on with the survivor of a merge, and otherwise stays put."""
    settings, snapshot = frame.view.camera, frame.snapshot
    known, steering.bodies = steering.bodies, {}

    def present(reference: str) -> str | None:
        row = find_row(snapshot, reference)
        body = heir_of(snapshot, known.get(reference)) if row is None else int(snapshot.ids[row])
        if body is None:
            return reference if reference == CENTER_OF_MASS else None
        reference = reference if row is not None else reference_to(snapshot, body)
        steering.bodies[reference] = body
        return reference

    ground, seen = (name and present(name) for name in (settings.stand_on, settings.look_at))
    if (ground, seen) != (settings.stand_on, settings.look_at):
        if ground is None and settings.stand_on:
            settings.fov = steering.fov_in_space
        settings.stand_on, settings.look_at = ground, None if seen == ground else seen
        frame.forget_camera()
    followed, pair = settings.follow and present(settings.follow), tuple(filter(None, map(present, settings.frame)))
    if (followed, pair) != (settings.follow, settings.frame):
        is_adrift = followed is None and (settings.follow or len(pair) < len(settings.frame))
        settings.follow, settings.frame = followed, tuple(dict.fromkeys(pair))
        frame.forget_camera()
        if is_adrift and steering.last_target is not None and not ground:
            settings.target = tuple(frame.camera.reference.position_in(steering.last_target))
            steering.goal.pop("target", None)
            frame.forget_camera()


def _azimuth_of(right: Floats) -> float:
    return math.degrees(math.atan2(right[1], right[0])) % 360
