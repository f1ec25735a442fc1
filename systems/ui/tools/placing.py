"""Placing and aiming the new body."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from gravwell.components.render import KINDS
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.input import Drag
from gravwell.engine.window.prediction import Question
from gravwell.engine.world.body import Body
from gravwell.systems.ui.tools.attractor import Attractor
from gravwell.systems.ui.tools.new_body import NewBody, barycentre, put_on_circles
from gravwell.systems.ui.tools.picking import body_at
from gravwell.systems.ui.tools.watching import center_trails, edit_and_watch, is_blink, is_told_apart

CIRCULAR_PIXELS = 100.0
"""The sideways drag that gives the circular speed. Drags are measured in the plane."""
FREE_TICKS = 120  # where nothing pulls, a body covers the drag in this many ticks
_FEW_NAMELESS = 100
_MOST_TURNS = 6.0  # of a circular orbit, in a prediction


@dataclass(frozen=True)
class Aim:
    position: Floats
    around: Attractor | None
    rest: Floats
    """The velocity that the throw is added to."""
    normal: Floats
    """Of the plane that it is thrown in."""
    throw: Floats | None = None
    """None for a click."""
    tip: Floats | None = None
    stretch: float = 0.0
    """The arrow's length for unit speed."""

    @property
    def speed(self) -> float:
        return 0.0 if self.throw is None else math.hypot(*self.throw)

    @property
    def bound(self) -> bool:
        return self.around is not None and self.speed < self.around.escape_speed


@dataclass
class Aiming:
    """What the overlay draws."""

    aim: Aim | None = None
    drag: Drag | None = None
    inputs: object = None
    """What the aim was worked out from."""
    predicting: bool = False
    released_at: tuple[float, float] | None = None
    """Until the pointer moves on, the next body is not shown there, where it would pass for the one just thrown."""


class PlaceTool(FrameSystem):
    phase = Phase.INPUT

    def process(self, frame: WindowFrame) -> None:
        session, given, drag = frame.session, frame.input, frame.input.drag
        new_body, aiming = session.resource(NewBody), session.resource(Aiming)
        new_body.suit(frame)
        new_body.placing ^= given.pressed("place_tool")
        if drag and drag.began and not drag.claimed and _is_for_placing(frame, new_body, drag):
            drag.claimed, aiming.drag = True, drag
        if aiming.drag and given.pressed("cancel"):
            aiming.drag = None
        elif new_body.placing and given.pressed("cancel"):
            new_body.placing = False

        if drag and drag is aiming.drag:
            session.hold()
            if _update(frame, aiming, drag.start, drag.position if drag.moved else None):
                _predict_new(frame, aiming)
            if not drag.ended:
                return
            _release(frame, aiming.aim)
            aiming.released_at = given.pointer
        aiming.drag = None
        if aiming.predicting:
            aiming.predicting = False
            session.predict(None)
        is_free = given.pointer != aiming.released_at and not drag and len(frame.snapshot) < 20_000
        if new_body.placing and given.pointer and is_free and not _is_on_body(frame, given.pointer):
            _update(frame, aiming, given.pointer, None)
        else:
            aiming.aim = aiming.inputs = None


def _is_for_placing(frame: WindowFrame, new_body: NewBody, drag: Drag) -> bool:
    return drag.means("aim") or (new_body.placing and drag.means("move") and not _is_on_body(frame, drag.start))


def _is_on_body(frame: WindowFrame, pixel: tuple[float, float]) -> bool:
    """A click there selects it. Nameless particles, and the stars of a crowd, would leave no room to place."""
    snapshot, body = frame.snapshot, body_at(frame, pixel)
    row = None if body is None else snapshot.row_of(body)
    if row is None or math.dist(frame.camera.eye, snapshot.positions[row]) < snapshot.radii[row]:
        return False
    return body in snapshot.names or (len(snapshot) <= _FEW_NAMELESS and KINDS[snapshot.kinds[row]] != "particle")


def _update(frame: WindowFrame, aiming: Aiming, start: tuple[float, float], end: tuple[float, float] | None) -> bool:
    """Returns whether the aim has changed."""
    snapshot, camera, new_body = frame.snapshot, frame.camera, frame.session.resource(NewBody)
    place = snapshot.time, len(snapshot), *camera.eye, *camera.target, start, new_body.mass, new_body.shape
    if aiming.inputs == (place, end):
        return False
    earlier = aiming.aim if isinstance(aiming.inputs, tuple) and aiming.inputs[0] == place else None
    aiming.inputs, position = (place, end), camera.on_plane(*start)
    if position is None:
        aiming.aim = None
        return True
    mass = 0.0 if new_body.shape == "ring" else new_body.mass
    around = earlier.around if earlier else Attractor.at(snapshot, position, mass)
    rest = around.velocity if around else camera.rest_velocity(position)
    aiming.aim = aim = Aim(position, around, rest, camera.reference.axes[2])
    if end is not None and new_body.shape != "ring":
        tip = camera.on_plane(*end)
        if tip is None:  # above the horizon
            aiming.aim = earlier or aim
            return False
        speed = around and (around.circular_speed or around.escape_speed)
        stretch = CIRCULAR_PIXELS / float(camera.project(position)[1]) / speed if speed else FREE_TICKS * snapshot.dt
        aiming.aim = dataclasses.replace(aim, throw=(tip - position) / stretch, tip=tip, stretch=stretch)
    return True


def _predict_new(frame: WindowFrame, aiming: Aiming) -> None:
    if (aim := aiming.aim) is None or aim.throw is None:
        return
    new_body, position, velocity = frame.session.resource(NewBody).frozen(), aim.position, aim.rest + aim.throw
    if new_body.shape == "cluster":
        new_body.kind, new_body.density = "particle", math.inf
    predict(frame, aim, lambda world, _: new_body.spawn(world, position, velocity))
    aiming.predicting = True


def seen_from(frame: WindowFrame, aim: Aim) -> list[int]:
    """The ids of the bodies in whose frame the path is drawn. The one that is thrown cannot be among them."""
    snapshot, rows = frame.snapshot, list(frame.camera.reference.rows)
    ids: list[int] = [] if (snapshot.positions[rows] == aim.position).all(axis=1).any() else snapshot.ids[rows].tolist()
    return [aim.around.primary] if len(ids) < 2 and aim.around and aim.around.primary is not None else ids


def predict(
    frame: WindowFrame, aim: Aim, launch: Callable[[World, list[Body]], Body], involved: Sequence[int] = ()
) -> None:
    """Asks for about one orbit of the path. `launch` is given a copy of the world, and its bodies of these ids."""
    duration = 4 * FREE_TICKS * frame.snapshot.dt
    if around := aim.around:
        turn = math.tau * math.dist(aim.position, around.center) / (around.escape_speed / math.sqrt(2))
        axis_ratio = 1 / (2 - 2 * (aim.speed / around.escape_speed) ** 2) if aim.bound else 2.0  # a / r, by vis-viva
        duration = turn * min(axis_ratio**1.5, _MOST_TURNS)
    anchors = *involved, *seen_from(frame, aim)
    frame.session.predict(Question(lambda world, bodies: launch(world, bodies[: len(involved)]), duration, anchors))


def time_to_watch(frame: WindowFrame, aim: Aim, closes_in: bool = False) -> float:
    """About that in which it reaches what it orbits, if that is in the picture and would be missed. Otherwise 0."""
    if (around := aim.around) is None:
        return 0.0
    gap = math.dist(aim.position, around.center)
    time = gap / max(aim.speed, around.escape_speed / math.sqrt(2), 1e-300)
    return time if (closes_in or is_told_apart(frame, gap)) and is_blink(frame, time) else 0.0


def _release(frame: WindowFrame, aim: Aim | None) -> None:
    session, new_body = frame.session, frame.session.resource(NewBody).frozen()
    if aim is None:
        session.notices.say("That is above the horizon. Aim at the plane, or press X to look straight down.")
    elif new_body.shape == "ring" and aim.around is None:
        session.notices.say("A ring needs something to circle. Add a star or a planet first.")
    else:
        if (time := time_to_watch(frame, aim)) and aim.around and aim.around.primary is not None:
            center_trails(frame, aim.around.primary)
        edit_and_watch(frame, f"add {new_body.noun}", partial(_add, new_body, aim), time)


def _add(new_body: NewBody, aim: Aim, world: World) -> None:
    """It is placed from what it will orbit, which may have moved on since the frame that the user saw."""
    around, position, velocity = aim.around, aim.position, aim.rest
    if around:
        center, velocity, _ = barycentre(world, around.ids)
        position = center + (aim.position - around.center)
    if aim.throw is not None:
        velocity = velocity + aim.throw
    normal = aim.normal
    if new_body.shape == "ring":
        axes = new_body.ring_axes(position - center, normal)
        ids, normal = new_body.spawn_ring(world, center, math.dist(center, position), axes), axes[2]
    elif new_body.shape == "cluster":
        ids = new_body.spawn_cluster(world, position, velocity)
    else:
        ids = np.array([new_body.spawn(world, position, velocity).id])
    if around and aim.throw is None and (new_body.circular or new_body.shape == "ring"):
        put_on_circles(world, ids, around.ids, normal, together=new_body.shape != "ring")
