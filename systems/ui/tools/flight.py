"""Free flight: the mouse looks, and the keys move the eye."""

from dataclasses import dataclass

from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.window.frame import WindowFrame
from gravwell.systems.ui.tools.orbit_camera import Steering, glide_to, goal_of

_NOTCH = 1.25
_DEGREES_A_PIXEL = 0.12  # at a field of view of 45 degrees


@dataclass
class Flight:
    speed: float = 0.4
    """In distances to the camera's target, each second."""
    sensitivity: float = 1.0


class FreeFlight(FrameSystem):
    phase = Phase.INPUT

    def process(self, frame: WindowFrame) -> None:
        session, given = frame.session, frame.input
        flying = session.mouse_captured
        if given.pressed("fly") or (flying and given.pressed("land")):
            if frame.camera.site:
                glide_to(frame, goal_of(frame))
            session.mouse_captured = not flying
            session.resource(Steering).goal.clear()
        elif flying:
            self._fly(frame, session.resource(Flight))
        if flying:  # the other tools and the orbit camera get nothing
            given.drag, given.wheel, given.pointer = None, {}, None

    def _fly(self, frame: WindowFrame, flight: Flight) -> None:
        given, camera, settings = frame.input, frame.camera, frame.view.camera
        flight.speed = _turned(flight.speed, given.scrolled("fly_speed"), 1e-6, 1e6)
        flight.sensitivity = _turned(flight.sensitivity, given.scrolled("fly_sensitivity"), 0.1, 10)
        settings.fov = _turned(settings.fov, -given.scrolled("fly_zoom") / 2, 0.1, 140)
        turn = _DEGREES_A_PIXEL * flight.sensitivity * settings.fov / 45
        step = flight.speed * min(frame.seconds, 0.5)
        pairs = ("fly_right", "fly_left"), ("fly_up", "fly_down"), ("fly_forward", "fly_back")
        move = [step * (given.held(ahead) - given.held(back)) for ahead, back in pairs]
        if any(given.motion) or any(move) or given.wheel:
            camera.look(turn * given.motion[0], turn * given.motion[1])
            camera.fly(*move)
            frame.session.resource(Steering).moved_at = frame.clock
            frame.forget_camera()


def _turned(value: float, notches: float, least: float, most: float) -> float:
    return float(min(max(value * _NOTCH**notches, least), most))
