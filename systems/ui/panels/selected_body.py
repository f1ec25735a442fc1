"""The Selected body panel: its orbit, and every component."""

import dataclasses
import math
from functools import partial
from typing import Any

import numpy as np
from imgui_bundle import imgui
from imgui_bundle.immapp.icons_fontawesome_6 import ICON_FA_EARTH_AMERICAS
from pydantic.fields import FieldInfo

from gravwell.components import BlackHole, Heat, Name, Render, Rings
from gravwell.components.base.dimensions import DENSITY, LENGTH, MASS, TIME
from gravwell.components.base.model import Model, parameter_values, parameters
from gravwell.components.render import KINDS, Kind
from gravwell.engine.astro.spheres import density_of, radius_of
from gravwell.engine.astro.units import quantity
from gravwell.engine.ecs.system import FrameSystem, Phase, scene_name
from gravwell.engine.errors import SceneError
from gravwell.engine.gfx.reference import reference_to
from gravwell.engine.io.catalog import real_bodies
from gravwell.engine.io.scene.overrides import set_kind
from gravwell.engine.io.world import World
from gravwell.engine.physics.debris.explosion import explode
from gravwell.engine.physics.heat import Rocks
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.world.registry import is_built_in
from gravwell.systems.ui.panels.ring_bands import band_rows
from gravwell.systems.ui.panels.selected_orbit import motion_rows
from gravwell.systems.ui.tools.orbit_camera import follow
from gravwell.systems.ui.tools.picking import drawn_radius
from gravwell.systems.ui.tools.primary import primary_row
from gravwell.systems.ui.tools.real_body import put_in_place_of
from gravwell.systems.ui.tools.selecting import SELECTED_PANEL
from gravwell.systems.ui.tools.standing import look_at, magnify, stand_on
from gravwell.systems.ui.tools.watching import close_in, edit_and_watch, is_blink
from gravwell.systems.ui.widgets import basic, fields
from gravwell.systems.ui.widgets.form import Form
from gravwell.systems.ui.widgets.scales import Scale

_RADII_AWAY = 7.0


class SelectedBodyPanel(FrameSystem):
    phase = Phase.UI

    def process(self, frame: WindowFrame) -> None:
        if not frame.panel(SELECTED_PANEL, ICON_FA_EARTH_AMERICAS):
            return
        snapshot, body = frame.snapshot, frame.selected
        imgui.set_next_item_width(-imgui.FLT_MIN)
        if (chosen := basic.body_menu(frame, "body", body)) is not None:
            frame.session.select(chosen)
        if body is None or (row := snapshot.row_of(body)) is None:
            basic.note("Or click one in the scene.")
            return
        form = Form(frame)
        with basic.scope(str(body)):
            _buttons(frame, body)
            _basics(form, body, row)
            _explode(frame, body, row)
            _replace(frame, body, row)
            motion_rows(form, body, row)
            _components(form, body, row)


def _buttons(frame: WindowFrame, body: int) -> None:
    reference = reference_to(frame.snapshot, body)
    settings = frame.view.camera
    followed, underfoot = settings.follow == reference and not settings.stand_on, settings.stand_on == reference
    in_sky = bool(settings.stand_on) and not underfoot
    watch, watched = ("Look at", settings.look_at == reference) if in_sky else ("Follow", followed)
    chosen = "Stand on" if underfoot else watch if watched else None
    clicked = basic.buttons([watch, "Zoom to", "Stand on", "Remove"], chosen)
    if clicked == "Stand on":
        stand_on(frame, None if underfoot else reference)
    elif clicked == "Look at":
        look_at(frame, None if watched else reference)
    elif clicked == "Zoom to" and in_sky:
        magnify(frame, reference, drawn_radius(frame, body))
    elif clicked == "Follow":
        follow(frame, None if followed else reference)
    elif clicked == "Zoom to":
        follow(frame, reference, distance=_RADII_AWAY * drawn_radius(frame, body) or frame.camera.distance / 10)
    elif clicked == "Remove":
        frame.input.requested.add("remove")
    imgui.spacing()


def _basics(form: Form, body: int, row: int) -> None:
    frame, snapshot = form.frame, form.frame.snapshot

    def setter(name: str) -> Any:
        return form.edit(name, lambda world, value: setattr(world[body], name, value))

    form.text("Name", snapshot.names.get(body, ""), setter("name"))
    kinds = {kind: basic.words(kind) for kind in KINDS}
    form.choice("Kind", KINDS[snapshot.kinds[row]], kinds, form.edit("kind", partial(_set_kind, body)))
    mass, radius = float(snapshot.masses[row]), float(snapshot.radii[row])
    form.number("Mass", mass, Scale(MASS, 0, typical=fields.typical(frame, MASS)), setter("mass"))
    form.number("Radius", radius, Scale(LENGTH, 0, typical=fields.typical(frame, LENGTH)), setter("radius"))
    if mass and 1e-90 < radius < 1e90:
        density = density_of(mass, radius)
        form.number("Density", density, Scale(DENSITY, 0), form.edit("density", partial(_set_density, body)))
    color = None if np.isnan(snapshot.colors[row, 0]) else tuple(snapshot.colors[row].tolist())
    form.color("Colour", color, form.edit("colour", lambda world, rgb: setattr(world[body][Render], "color", rgb)))


def _set_kind(body: int, world: World, kind: Kind) -> None:
    set_kind(world[body], kind)


def _set_density(body: int, world: World, density: float) -> None:
    if density <= 0:
        raise SceneError("a density must be above 0")
    world[body].radius = radius_of(world[body].mass, density)


def _explode(frame: WindowFrame, body: int, row: int) -> None:
    if basic.button("Explode"):
        snapshot = frame.snapshot
        mu, radius = snapshot.G * float(snapshot.masses[row]), float(snapshot.radii[row])
        # In which pieces at the speed of a low orbit reach the edge of the picture.
        time = frame.camera.distance / 2 * math.sqrt(radius / mu) if mu > 0 else 0.0
        edit_and_watch(frame, f"explode {reference_to(snapshot, body)}", lambda world: explode(world, body), time)
    basic.tip("Blow it into 200 fragments. Undo puts it back together.")


def _replace(frame: WindowFrame, body: int, row: int) -> None:
    if not (units := frame.snapshot.units):
        return
    snapshot, reals = frame.snapshot, sorted(real_bodies().values(), key=lambda real: real.category != "planet")
    imgui.same_line()
    imgui.set_next_item_width(-imgui.FLT_MIN)
    if (place := basic.menu("replace with", "Replace with…", [one.name for one in reals])) is None:
        return
    real, primary, time = reals[place], primary_row(frame), 0.0
    if primary is not None:
        gap, closes_in = math.dist(*snapshot.positions[[row, primary]]), close_in(frame, row, primary)
        if (mu := snapshot.acting_G * (real.mass_in(units) + snapshot.masses[primary])) > 0:
            fall = math.sqrt(gap**3 / mu)  # roughly
            time = fall if closes_in or is_blink(frame, fall) else 0.0
        if frame.visuals.body_scale > 1 and frame.body_scale * (real.radius_in(units) + snapshot.radii[primary]) > gap:
            frame.visuals.body_scale = 1  # one would hide the other
    label = f"put {real.name} in place of {reference_to(snapshot, body)}"
    edit_and_watch(frame, label, partial(put_in_place_of, body, real), time)


def _components(form: Form, body: int, row: int) -> None:
    frame, snapshot = form.frame, form.frame.snapshot
    held = {kind: holders[body] for kind, holders in snapshot.components.items() if body in holders}
    held.pop(Name, None)
    imgui.spacing()
    for kind in sorted(held, key=scene_name):
        with basic.scope(scene_name(kind) if is_built_in(kind) else f"plugin {scene_name(kind)}"):
            _component(form, body, held[kind])
    by_name, kinds = _typical_components(frame, row), snapshot.registry.components
    typical = {kind: by_name[name] for name, kind in kinds.items() if name in by_name and is_built_in(kind)}
    absent = {
        basic.words(name): kind
        for name, kind in kinds.items()
        if kind not in held and (kind in typical or not any(field.is_required() for field in parameters(kind).values()))
    }
    imgui.set_next_item_width(-imgui.FLT_MIN)
    if absent and (place := basic.menu("add component", "Add a component", list(absent))) is not None:
        kind = list(absent.values())[place]
        frame.edit(f"add {scene_name(kind)}", lambda world: world[body].add(kind(**typical.get(kind, {}))))


def _typical_components(frame: WindowFrame, row: int) -> dict[str, dict[str, Any]]:
    """Values to start from, where the defaults are lacking or would do nothing."""
    snapshot = frame.snapshot
    period = quantity("1 day", TIME, snapshot.units) if snapshot.units else 200 * snapshot.dt
    radius = float(snapshot.radii[row]) or fields.typical(frame, LENGTH) / 4
    slowly = 60 * frame.visuals.tick_rate * snapshot.dt  # a minute of watching
    return {
        "spin": {"period": period},
        "bulge": {"j2": 0.01},
        "rings": {"inner": 1.3 * radius, "outer": 2.3 * radius},
        "migration": {"tau_a": slowly},
        "mass_loss": {"tau": slowly},
        "tides": {"time_lag": period / 144},  # the Earth's
        "radiation_pressure": {"beta": 0.2},
    }


def _component(form: Form, body: int, component: object) -> None:
    kind: type[Any] = type(component)
    flags = imgui.TreeNodeFlags_.default_open
    imgui.push_style_color(imgui.Col_.header, imgui.get_color_u32(imgui.Col_.button))
    is_open, kept = imgui.collapsing_header(basic.words(scene_name(kind)), True, flags)
    imgui.pop_style_color()
    if not kept:
        discard = partial(_set_kind, body, kind="planet") if kind is BlackHole else lambda w: w[body].discard(kind)
        form.frame.edit(f"remove {scene_name(kind)}", discard)
    if not is_open:
        return
    if type(component) is Heat and (row := (snapshot := form.frame.snapshot).row_of(body)) is not None:
        rocks = Rocks(snapshot.masses[[row]], snapshot.radii[[row]], snapshot.G, snapshot.units)
        now = FieldInfo(annotation=float, ge=0, description="Of its hottest part, now. A new value warms it all.")
        warm = form.edit("kelvin", lambda world, kelvin: world[body].add(Heat(kelvin=kelvin, time=world.time)))
        fields.field_row(form, "kelvin", now, rocks.hottest(component, snapshot.time).item(), warm)
    elif isinstance(component, Model):
        values = parameter_values(component)
        if kind is Rings:
            del values["bands"]
        fields.world_rows(form, type(component), values, lambda world: world[body][kind])
        if type(component) is Rings:
            band_rows(form, body, component)
    elif dataclasses.is_dataclass(component):

        def change(name: str, world: World, value: object) -> None:
            world[body].add(dataclasses.replace(world[body][kind], **{name: value}))

        for field in dataclasses.fields(component):
            value = getattr(component, field.name)
            assign = form.edit(field.name, partial(change, field.name))
            fields.field_row(form, field.name, FieldInfo.from_annotation(type(value)), value, assign)
