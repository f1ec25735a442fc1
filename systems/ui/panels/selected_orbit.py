"""The part of the Selected body panel that shows and changes its motion."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from imgui_bundle import ImVec2, imgui

from gravwell.components.base.dimensions import ANGLE, LENGTH, SPEED, TIME, Dimension
from gravwell.engine.astro.elements import orbit_from_state
from gravwell.engine.astro.units import Units, describe, fitting_unit
from gravwell.engine.gfx.reference import reference_to
from gravwell.engine.gfx.subject import Pair
from gravwell.engine.io.world import World
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.world.body import Body
from gravwell.systems.ui.tools.attractor import Attractor, is_crowd
from gravwell.systems.ui.tools.interception import aim_at
from gravwell.systems.ui.tools.maneuvers import circularise, set_element, set_velocity
from gravwell.systems.ui.tools.new_body import put_on_circles
from gravwell.systems.ui.tools.primary import primary_row
from gravwell.systems.ui.tools.watching import SLOWED, close_in, edit_and_watch, is_blink, slow_for
from gravwell.systems.ui.widgets import basic, fields
from gravwell.systems.ui.widgets.form import Form
from gravwell.systems.ui.widgets.scales import Scale
from gravwell.systems.ui.widgets.search import search_list

_LIST_WIDTH = 200.0
ELEMENTS = {
    "a": ("Semi-major axis", Scale(LENGTH, 0), "Half of the ellipse's longest diameter."),
    "period": ("Period", Scale(TIME, 0), "The time of one orbit. It and the semi-major axis fix each other."),
    "q": ("Periapsis", Scale(LENGTH, 0), "The closest that it comes."),
    "e": ("Eccentricity", Scale(low=0, high=0.99), "0 is a circle. From 1 up, the orbit is open."),
    "i": ("Inclination", Scale(ANGLE, 0, 180), "The tilt from the xy plane. Above 90° it goes round backwards."),
}
"""A label, a scale and an explanation for each."""


def motion_rows(form: Form, body: int, row: int) -> None:
    """All is measured from one body: the primary or, lacking one, the centre of the frame of reference."""
    frame, snapshot = form.frame, form.frame.snapshot
    primary, centered = primary_row(frame), frame.camera.reference.rows
    origin = centered[0] if primary is None and len(centered) == 1 and centered[0] != row else primary
    name = "the origin" if origin is None else reference_to(snapshot, int(snapshot.ids[origin]))
    pair = Pair.of(snapshot, row, primary)
    basic.heading(f"{'Motion, from' if not pair else 'Orbit round' if pair.binding > 0 else 'Unbound from'} {name}")
    primary_id, origin_id = (None if one is None else int(snapshot.ids[one]) for one in (primary, origin))
    _maneuvers(frame, body, row, primary_id, origin_id, name, can_circle=pair is not None)
    if pair and primary_id is not None:
        _elements(form, pair, body, primary_id)
    for key, vectors, dimension in (("position", snapshot.positions, LENGTH), ("velocity", snapshot.velocities, SPEED)):
        vector = vectors[row] if origin is None else vectors[row] - vectors[origin]
        _vector(form, key, vector.tolist(), dimension, name, partial(_set_part, body, origin_id, key))


def _maneuvers(
    frame: WindowFrame, body: int, row: int, primary: int | None, origin: int | None, seen_from: str, can_circle: bool
) -> None:
    snapshot, name, up = frame.snapshot, reference_to(frame.snapshot, body), frame.camera.reference.axes[2]

    def scale_velocity(factor: float, world: World) -> None:
        rest = np.zeros(3) if origin is None else world[origin].velocity
        set_velocity(world, world[body], _find(world, primary), rest + factor * (world[body].velocity - rest))

    def make_circular(world: World) -> None:
        if primary is not None:
            circularise(world, world[body], world[primary], up)
        elif around := Attractor.at(snapshot, snapshot.positions[row], float(snapshot.masses[row])):
            put_on_circles(world, np.array([body]), around.ids, up)

    can_circle = can_circle or bool(snapshot.acting_G and is_crowd(snapshot.masses))
    for text, change, enabled, tip in (
        ("Stop", partial(scale_velocity, 0.0), True, f"Brings it to rest, as seen from {seen_from}."),
        ("Circularise", make_circular, can_circle, "Puts it on a circle through where it is."),
        ("Reverse", partial(scale_velocity, -1.0), True, "Sends it back the way that it came."),
    ):
        if basic.button(text, enabled=enabled):
            edit_and_watch(frame, f"{text.lower()} {name}", change, _watch_fall(frame, row) if text == "Stop" else 0)
        basic.tip(tip)
        imgui.same_line()
    others = [*([] if primary is None else [primary]), *(one for one in snapshot.names if one not in (body, primary))]
    if basic.button("Aim at…###aim", basic.share(1), enabled=bool(others)):
        imgui.open_popup("targets")
    basic.tip("Throws it so that it hits another body.")
    imgui.set_next_window_pos(imgui.get_item_rect_max(), pivot=ImVec2(1, 0))
    imgui.set_next_window_size_constraints(ImVec2(_LIST_WIDTH, 0), ImVec2(_LIST_WIDTH, imgui.FLT_MAX))
    if imgui.begin_popup("targets"):
        if (place := search_list([reference_to(snapshot, one) for one in others])) is not None:
            _aim(frame, body, row, others[place])
        imgui.end_popup()


def _watch_fall(frame: WindowFrame, row: int) -> float:
    """Closes in on a fall that would be missed, and returns its time. Otherwise 0."""
    if (pair := Pair.of(frame.snapshot, row, primary_row(frame))) is None:
        return 0.0
    time = math.pi * math.sqrt(math.hypot(*pair.position) ** 3 / (8 * pair.mu))
    return time if close_in(frame, row, pair.primary) or is_blink(frame, time) else 0.0


def _find(world: World, body: int | None) -> Body | None:
    return None if body is None else world[body]


def _aim(frame: WindowFrame, body: int, row: int, target: int) -> None:
    snapshot, session = frame.snapshot, frame.session
    name, other = reference_to(snapshot, body), reference_to(snapshot, target)

    def change(world: World) -> str:
        shot = aim_at(world, world[body], world[target])
        verb = "should come close to" if shot.approximate else "will hit"
        slowed = f" {SLOWED}" * slow_for(frame, world, shot.time)
        return f"{name} {verb} {other} in {describe(shot.time, TIME, snapshot.units)}.{slowed}"

    close_in(frame, row, int(snapshot.ids.searchsorted(target)))
    session.edit(f"aim {name} at {other}", change, then=partial(session.notices.say, topic="aim"))


def _elements(form: Form, pair: Pair, body: int, primary: int) -> None:
    orbit = orbit_from_state(pair.position, pair.velocity, pair.mu)
    angles = f"Node {orbit.node:.2f}°, argument of periapsis {orbit.arg_periapsis:.2f}°"

    def change(key: str, world: World, value: float) -> None:
        set_element(world, world[body], world[primary], key, value)

    for key in ("a", "period", "e", "i") if orbit.bound else ("q", "e", "i"):
        label, scale, about = ELEMENTS[key]
        value = round(getattr(orbit, key), 9) if key in "ei" else getattr(orbit, key)
        about += {
            "e": f" The periapsis is {describe(orbit.q, LENGTH, form.units)}.",
            "i": f" {angles}, true anomaly {orbit.true_anomaly:.2f}°.",
        }.get(key, "")
        if orbit.q or (orbit.bound and key == "e"):
            with basic.scope("orbit"):
                form.number(
                    label, value, scale, form.edit(f"{label.lower()} of {pair.names[0]}", partial(change, key)), about
                )
        else:  # a straight fall has no plane and no periapsis to keep
            basic.reading(label, scale.written(value, form.units), about)


@dataclass(frozen=True)
class _Part(Scale):
    """Of a vector, all of whose parts are written in the unit that suits its length."""

    axis: str = "x"
    length: float = 0.0

    def written(self, value: float, units: Units | None) -> str:
        size = fitting_unit(self.length, self.dimension, units)[1]
        return f"{self.axis}  {describe(value / size * (abs(value) > 1e-9 * self.length) + 0.0, self.dimension, None)}"

    def for_typing(self, value: float, units: Units | None) -> str:
        unit, size = fitting_unit(self.length, self.dimension, units)
        return f"{value / size:.9g} {unit}".strip()

    def read(self, text: str, shown: float, units: Units | None) -> float:
        return super().read(text, self.length, units)


def _vector(
    form: Form,
    key: str,
    vector: list[float],
    dimension: Dimension,
    origin: str,
    change: Callable[[int, World, float], None],
) -> None:
    length, usual = math.hypot(*vector), fields.typical(form.frame, dimension)
    size = describe(length, dimension, form.units)
    label = "Distance" if dimension == LENGTH else "Speed"
    basic.reading(label, f"{size} from {origin}" if dimension == LENGTH else f"{size} relative to {origin}")
    scales = [_Part(dimension, typical=length / 4 or usual, axis=axis, length=length) for axis in "xyz"]
    assigns = [form.edit(key, partial(change, axis)) for axis in range(3)]
    form.numbers([f"{key.title()} {axis}" for axis in "xyz"], vector, scales, assigns)


def _set_part(body: int, origin: int | None, key: str, axis: int, world: World, value: float) -> None:
    vector = getattr(world[body], key).copy()
    vector[axis] = value if origin is None else value + getattr(world[origin], key)[axis]
    setattr(world[body], key, vector)
