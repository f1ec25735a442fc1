"""What is drawn while a body is placed or thrown: its arrow, its predicted path, and a readout."""

import math

import numpy as np
from imgui_bundle import ImVec2, imgui

from gravwell.components.base.dimensions import LENGTH, SPEED
from gravwell.components.base.fields import parse_color
from gravwell.engine.astro.units import describe
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.gfx.arrows import VELOCITY_COLOR
from gravwell.engine.gfx.reference import ReferenceFrame, reference_to, unit
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.gui import literal
from gravwell.engine.window.prediction import Prediction
from gravwell.systems.ui.tools.grabbing import REACH_PIXELS, Grabbing, handle_at, selected_handle
from gravwell.systems.ui.tools.new_body import NewBody
from gravwell.systems.ui.tools.placing import Aim, Aiming, seen_from
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.theme import tone

_TURN = np.linspace(0, math.tau, 129)[:, None]
_GAP = 14.0  # pixels
_READOUT = 220.0, 150.0  # pixels, roughly


class AimOverlay(FrameSystem):
    phase = Phase.UI

    def process(self, frame: WindowFrame) -> None:
        if thrown := frame.session.resource(Grabbing).aim:
            _draw_throw(frame, thrown)
        else:
            _draw_handles(frame)
            _draw_new(frame)


def _draw_handles(frame: WindowFrame) -> None:
    given, color = frame.input, VELOCITY_COLOR[frame.visuals.theme]
    hovered = handle_at(frame, given.pointer) if given.pointer and not given.drag else None
    if handle := selected_handle(frame):
        if not handle.is_drawn and handle.aim.tip is not None:
            frame.draw.arrow(handle.aim.position, handle.aim.tip, color, 2.2)
        frame.draw.screen_marker(handle.pixel, color, REACH_PIXELS)
    if hovered:
        frame.draw.screen_marker(hovered.pixel, (*parse_color(color), 0.45), REACH_PIXELS + 2, "dot")
        imgui.set_tooltip(literal(f"Drag to throw {reference_to(frame.snapshot, hovered.body)}"))


def _draw_new(frame: WindowFrame) -> None:
    aim, new_body = frame.session.resource(Aiming).aim, frame.session.resource(NewBody)
    if aim is None:
        return
    if aim.tip is not None:
        _draw_throw(frame, aim)
    elif aim.around and new_body.shape == "ring":
        x, y, _ = new_body.ring_axes(aim.position - aim.around.center, aim.normal)
        for edge in new_body.ring_edges(math.dist(aim.position, aim.around.center)):
            frame.draw.line(aim.around.center + edge * (np.cos(_TURN) * x + np.sin(_TURN) * y), frame.draw.ink(0.35))
    elif aim.around and new_body.circular:
        frame.draw.circle(aim.around.center, math.dist(aim.position, aim.around.center), frame.draw.ink(0.35))
    size = new_body.size if new_body.shape == "cluster" else new_body.radius * frame.body_scale
    radius = min(max(size * float(frame.camera.project(aim.position)[1]) * (new_body.shape != "ring"), 4), 300)
    color = new_body.real.color if new_body.real else new_body.color
    frame.draw.marker(aim.position, color, radius, "ring" if new_body.shape == "cluster" else "dot")


def _draw_throw(frame: WindowFrame, aim: Aim) -> None:
    assert aim.tip is not None and aim.throw is not None
    prediction = frame.session.status.prediction
    hits = prediction.hits if prediction else None
    color = tone(frame, "error" if hits else "good" if aim.bound else "warning")
    drawn = [aim.position, aim.tip]
    if (around := aim.around) and around.circular_speed:  # where the pointer would give the circular and escape speeds
        nearest = unit(np.cross(frame.camera.axes[0], aim.normal), otherwise=-frame.camera.axes[1])
        nearest *= -1 if nearest @ frame.camera.axes[1] > 0 else 1
        outward = np.cos(_TURN) * nearest + np.sin(_TURN) * np.cross(aim.normal, nearest)
        for name, speed, tint in (
            ("circular", around.circular_speed, "good"),
            ("escape", around.escape_speed, "warning"),
        ):
            ring = aim.tip + (speed * outward - aim.throw) * aim.stretch
            frame.draw.line(ring, tuple(tone(frame, tint, 0.45)), 1)
            frame.draw.text(ring[0], name, tuple(tone(frame, tint, 0.85)), (-20, -9), 12)
            drawn += list(ring)
    if prediction and len(prediction.states) > 1:
        path = _path(frame, prediction, seen_from(frame, aim))
        frame.draw.line(path, tuple(color), 2)
        if hits:
            frame.draw.marker(path[-1], tuple(color), 7, "cross")
    frame.draw.arrow(aim.position, aim.tip, None, 2)

    first, *rest = _readout(frame, aim, prediction)
    _place_readout(frame, frame.camera.project(drawn)[0], frame.camera.project(around.center if around else aim.tip)[0])
    imgui.begin_tooltip()
    with basic.font(17, bold=True):
        imgui.text_colored(color, literal(first))
    for line in rest:
        imgui.text_unformatted(literal(line))
    imgui.end_tooltip()


def _readout(frame: WindowFrame, aim: Aim, prediction: Prediction | None) -> list[str]:
    units, around = frame.snapshot.units, aim.around
    speed = describe(aim.speed, SPEED, units)
    hit = [f"Hits {prediction.hits}"] if prediction and prediction.hits else []
    if around is None:
        return [*hit, f"Speed {speed}"] if hit else [f"Speed {speed}", "No one body to orbit"]
    lines = [*hit, "Bound" if aim.bound else "Unbound"]
    if around.circular_speed:
        lines.append(f"{aim.speed / around.circular_speed:.2f} \N{MULTIPLICATION SIGN} circular speed")
    lines.append(f"Speed {speed}")
    lines.append(f"{describe(math.dist(aim.position, around.center), LENGTH, units)} from {around.name}")
    if prediction and prediction.approximate:
        lines.append("The path is approximate")
    return lines


def _path(frame: WindowFrame, prediction: Prediction, anchors: list[int]) -> Floats:
    """As seen from these bodies, drawn where they are now."""
    snapshot, states = frame.snapshot, prediction.states
    rows = [row for body in anchors if body in prediction.anchors and (row := snapshot.row_of(body)) is not None]
    if not rows or len(rows) < len(anchors):
        return states[:, 0, :3]
    masses = snapshot.masses[rows]
    theirs = states[:, [1 + prediction.anchors.index(body) for body in anchors]]
    then = ReferenceFrame.attached(masses, theirs[..., :3], theirs[..., 3:])
    now = ReferenceFrame.attached(masses, snapshot.positions[rows], snapshot.velocities[rows])
    return now.inertial_position(then.position_in(states[:, 0, :3]))


def _place_readout(frame: WindowFrame, pixels: Floats, center: Floats) -> None:
    """Clear of the arrow and its rings, whose pixels these are: away from the orbit's centre if there is room."""
    (width, height), (left, right) = frame.camera.size, frame.layout.free_span()
    (low_x, low_y), (high_x, high_y) = np.nanmin(pixels, axis=0) - _GAP, np.nanmax(pixels, axis=0) + _GAP
    middle_x = min(max(pixels[0, 0], _READOUT[0] / 2), width - _READOUT[0] / 2)
    middle_y = min(max(pixels[0, 1], _READOUT[1]), height - _READOUT[1])
    away_x, away_y = np.nan_to_num(pixels[0] - center)
    places = (
        (min((right - high_x) / _READOUT[0], 1), away_x, (high_x, middle_y), (0, 0.5)),
        (min((low_x - left) / _READOUT[0], 1), -away_x, (low_x, middle_y), (1, 0.5)),
        (min((height - high_y) / _READOUT[1], 1), away_y, (middle_x, min(high_y, height - _READOUT[1])), (0.5, 1)),
        (min(low_y / _READOUT[1], 1), -away_y, (middle_x, max(low_y, _READOUT[1])), (0.5, 0)),
    )
    _, _, (x, y), pivot = max(places)
    imgui.set_next_window_pos(ImVec2(round(x), round(height - y)), pivot=ImVec2(*pivot))
