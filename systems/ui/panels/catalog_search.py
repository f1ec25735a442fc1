"""The part of the Add body panel that finds a real body, and says what it is like and where it can go."""

from dataclasses import dataclass, field
from functools import partial

from imgui_bundle import ImVec2, imgui
from imgui_bundle.immapp.icons_fontawesome_6 import ICON_FA_XMARK

from gravwell.components import Spin
from gravwell.components.base.dimensions import LENGTH, MASS, TIME
from gravwell.engine.astro.dates import format_epoch
from gravwell.engine.astro.units import Units
from gravwell.engine.gfx.reference import reference_to
from gravwell.engine.io.catalog import RealBody, search, spawn_keywords
from gravwell.engine.io.catalog.places import own_date
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.gui import literal
from gravwell.systems.ui.tools.new_body import NewBody
from gravwell.systems.ui.tools.real_body import add_on_orbit, is_among, put_in_place_of
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.form import Form
from gravwell.systems.ui.widgets.search import is_entered

_MOST_SHOWN = 8
_NO_UNITS = "Real bodies need a scene with units, such as Solar system under Scenes. This one has only plain numbers."


@dataclass
class _Search:
    text: str = ""
    found: list[RealBody] = field(default_factory=list)
    is_typing: bool = False
    with_satellites: bool = True
    readings: dict[str, str] = field(default_factory=dict)
    """Of the body that was chosen."""


def search_box(frame: WindowFrame, new_body: NewBody) -> None:
    """Enter takes the first match."""
    state, units = frame.session.resource(_Search), frame.snapshot.units
    imgui.set_next_item_width(-imgui.FLT_MIN)
    text = basic.text_field("##search", "Find a real body: Saturn, comet…", state.text, state.is_typing)
    is_done = imgui.is_item_deactivated() and is_entered()
    state.is_typing = imgui.is_item_active()
    if text != state.text:
        state.text, state.found = text, search(text) if text.strip() else []
    if not text.strip():
        return
    if units is None:
        basic.note(_NO_UNITS)
        return
    if not state.found:
        basic.note("Nothing in the catalogue matches. Try a name, or a word such as moon, comet or exoplanet.")
        return
    if chosen := _results(state.found) or (state.found[0] if is_done else None):
        new_body.become_real(chosen, units)
        state.text, state.found, state.readings = "", [], _readings(chosen, units)
    imgui.separator()


def _results(found: list[RealBody]) -> RealBody | None:
    chosen, line = None, imgui.get_text_line_height_with_spacing()
    imgui.begin_child("results", ImVec2(0, line * min(len(found), _MOST_SHOWN + 0.5)))
    for real in found:
        width = imgui.get_content_region_avail().x
        if imgui.selectable(literal(real.name), False)[0]:
            chosen = real
        basic.tip(real.description)
        what = real.description if real.category == "moon" else basic.words(real.category)
        what = basic.shortened(what, width - imgui.calc_text_size(real.name).x - 16)
        imgui.same_line(width - imgui.calc_text_size(what).x - 4)
        imgui.text_disabled(what)
    imgui.end_child()
    return chosen


def _readings(real: RealBody, units: Units) -> dict[str, str]:
    spin = next((part for part in spawn_keywords(real, units)[0] if isinstance(part, Spin)), None)
    radius = real.radius_in(units)
    values = {
        "mass": units.describe(real.mass_in(units), MASS) if real.gm else "None",
        "radius": radius and units.describe(radius, LENGTH),
        "spin": spin and units.describe(spin.period, TIME),
        "temperature": real.temperature and f"{real.temperature:,.0f} K",
        "orbit": "orbit" in real.estimates and "Rough",
    }
    marks = dict.fromkeys(real.estimates, " (estimate)")
    return {basic.words(key): f"{text}{marks.get(key, '')}" for key, text in values.items() if text}


def real_body_card(frame: WindowFrame, new_body: NewBody, real: RealBody) -> None:
    state = frame.session.resource(_Search)
    imgui.align_text_to_frame_padding()
    with basic.font(bold=True):
        imgui.text_unformatted(basic.shortened(real.name, imgui.get_content_region_avail().x - 32))
    imgui.same_line()
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 26)
    if basic.button(f"{ICON_FA_XMARK}###forget", 26, flat=True):
        new_body.become("planet", frame)
    basic.tip("Back to a body of your own")
    basic.note(real.description)
    for reading in state.readings.items():
        basic.reading(*reading)
    imgui.spacing()
    _on_orbit(frame, new_body, real, state)
    selected = frame.selected
    name = None if selected is None else reference_to(frame.snapshot, selected)
    text = basic.shortened(f"Put in place of {name or 'the selected body'}", basic.share(1) - 16)
    if basic.button(f"{text}###replace", basic.share(1), enabled=selected is not None) and selected is not None:
        frame.edit(f"put {real.name} in place of {name}", partial(put_in_place_of, selected, real))
    basic.tip("It takes over that body's position and velocity.")


def _on_orbit(frame: WindowFrame, new_body: NewBody, real: RealBody, state: _Search) -> None:
    snapshot, session = frame.snapshot, frame.session
    names = set(snapshot.names.values())
    lacking = [satellite for satellite in real.satellites if not is_among(satellite, names)]
    noun = "moons" if real.kind == "planet" else "stars" if real.kind == "black_hole" else "planets"
    text, obstacle, is_here = "Add on its real orbit", "", is_among(real, names)
    if is_here and lacking:
        text = f"Add its {noun}"
    elif is_here:
        obstacle = f"{real.name} is here already. You can still place a copy."
    elif real.parent and not is_among(real.parent, names):
        obstacle = f"It orbits {real.parent.name}, which this scene lacks. Add that first, or place it yourself."
    elif not real.parent and len(snapshot):
        obstacle = "It is the centre of its own system, so it has no real place here. Place it yourself."
    elif lacking:
        Form(frame).toggle(f"With {noun}", state.with_satellites, partial(setattr, state, "with_satellites"))

    what = f"the {noun} of {real.name}" if is_here else real.name

    def added(ids: list[int]) -> None:
        new_body.placing = False
        if ids and not is_here:
            session.select(ids[0])
        session.notices.say(f"Added {what}" + f" and its {noun}" * (len(ids) > 1 and not is_here))

    if basic.button(f"{text}###real_orbit", basic.share(1), enabled=not obstacle):
        session.edit(f"add {what}", partial(add_on_orbit, real, is_here or state.with_satellites), then=added)
    if obstacle:
        basic.note(obstacle)
    elif snapshot.info.epoch is None:
        basic.note(f"This scene has no date, so time 0 is taken for {format_epoch(own_date(real))}.")
