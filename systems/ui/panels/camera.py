"""The Camera panel: what is followed or stood on, and the frame of reference."""

import math
from functools import partial

from imgui_bundle.immapp.icons_fontawesome_6 import ICON_FA_VIDEO

from gravwell.components.base.dimensions import ANGLE
from gravwell.engine.astro.elements import dominant_primary
from gravwell.engine.astro.gazetteer import places
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.gfx.reference import find_row, reference_to
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.world.view import CENTER_OF_MASS
from gravwell.systems.ui.tools.orbit_camera import follow, glide_to, goal_of
from gravwell.systems.ui.tools.standing import look_at, stand_on
from gravwell.systems.ui.widgets import basic, fields
from gravwell.systems.ui.widgets.form import Form
from gravwell.systems.ui.widgets.scales import Coordinate

_SEPARATIONS_AWAY = 3.2  # which shows all five Lagrange points
_STANDING = "See the sky from the ground of a body."
_FRAMES = "Inertial", "Centred", "Rotating"
_ABOUT = (
    "Trails show the true paths through space.",
    "Trails show the paths as seen from this body.",
    "The view turns with the pair, which stands still. L1 to L5 are its Lagrange points.",
)


class CameraPanel(FrameSystem):
    phase = Phase.UI

    def process(self, frame: WindowFrame) -> None:
        if not frame.panel("Camera", ICON_FA_VIDEO, "left"):
            return
        form, settings, bodies = Form(frame), frame.view.camera, _bodies(frame)
        basic.actions(frame, fit="Zoom to fit", top="Straight down")
        basic.actions(frame, home="Reset", fly="Free flight")
        basic.actions(frame, find="Find a body…", ruler="Ruler")
        basic.actions(frame, record="Stop recording" if frame.session.film else "Record a film…")
        if frame.camera.site:
            _on_the_ground(form, bodies)
            return
        basic.heading("View")
        choices = {None: "nothing", CENTER_OF_MASS: "the centre of mass"} | bodies
        form.choice("Follow", settings.follow, choices, partial(follow, frame), search=True)
        form.choice("Stand on", None, {None: "nothing"} | bodies, partial(stand_on, frame), _STANDING, search=True)
        fields.model_rows(form, settings, ["distance", "azimuth", "elevation", "fov"])

        basic.heading("Frame of reference")
        if clicked := basic.buttons(_FRAMES, _FRAMES[len(settings.frame)]):
            _set_frame(frame, _likely_frame(frame, _FRAMES.index(clicked)))
        chosen = settings.frame
        for place, name in enumerate(("Centred on",) if len(chosen) == 1 else ("Primary", "Secondary")[: len(chosen)]):
            others = {key: text for key, text in bodies.items() if key == chosen[place] or key not in chosen}
            form.choice(name, chosen[place], others, partial(_replace, frame, place), search=True)
        basic.note(_ABOUT[len(chosen)])


def _on_the_ground(form: Form, bodies: dict[str | None, str]) -> None:
    frame, settings = form.frame, form.frame.view.camera
    basic.heading("From the ground")
    form.choice(
        "Stand on", settings.stand_on, {None: "nothing"} | bodies, partial(stand_on, frame), _STANDING, search=True
    )
    if settings.stand_on == "Earth":
        here = next((name for name, place in places().items() if place == (settings.latitude, settings.longitude)), "")
        assign, about = partial(setattr, settings, "place"), "A city or an observatory."
        form.choice("Place", here or "Choose a city…", {name: name for name in places()}, assign, about, search=True)
    for key, limit, letters in (("latitude", 90, "NS"), ("longitude", 180, "EW")):
        scale, about = Coordinate(ANGLE, -limit, limit, letters=letters), f"As on a map, such as 25.7 {letters[0]}."
        form.number(key.title(), getattr(settings, key), scale, partial(setattr, settings, key), about)
    others = {key: text for key, text in bodies.items() if key != settings.stand_on}
    form.choice("Look at", settings.look_at, {None: "nothing"} | others, partial(look_at, frame), search=True)
    fields.model_rows(form, settings, [*([] if settings.look_at else ["heading", "altitude"]), "fov", "horizon"])
    if basic.buttons(["Back to space"]):
        stand_on(frame, None)
    basic.note("Drag to look about, turn the wheel to zoom, and double-click a body to keep it in view.")


def _bodies(frame: WindowFrame) -> dict[str | None, str]:
    names = list(frame.snapshot.names.values())
    if frame.selected is not None:
        names.append(reference_to(frame.snapshot, frame.selected))
    return {name: name for name in names}


def _likely_frame(frame: WindowFrame, count: int) -> tuple[str, ...]:
    """The selected or followed body, with its primary; failing that, the heaviest."""
    snapshot = frame.snapshot
    if len(snapshot) < count:
        frame.session.notices.say("There are too few bodies for that frame.")
        return ()
    rows = (-snapshot.masses).argsort(kind="stable")[:2].tolist()
    row = find_row(snapshot, frame.view.camera.follow) if frame.selected is None else snapshot.row_of(frame.selected)
    if row is not None:
        primary = dominant_primary(row, snapshot.positions, snapshot.velocities, snapshot.masses, snapshot.G)
        rows = [row] if count == 1 else rows if primary is None else [primary, row]
    return tuple(reference_to(snapshot, int(snapshot.ids[row])) for row in rows[:count])


def _replace(frame: WindowFrame, place: int, body: str) -> None:
    chosen = frame.view.camera.frame
    _set_frame(frame, (*chosen[:place], body, *chosen[place + 1 :]))


def _set_frame(frame: WindowFrame, bodies: tuple[str, ...]) -> None:
    if bodies == frame.view.camera.frame:
        return
    goal = goal_of(frame, frame=bodies, target=(0, 0, 0))
    if bodies:
        goal.follow = None
    if len(bodies) == 2:
        separation = math.dist(*(frame.snapshot.positions[find_row(frame.snapshot, body)] for body in bodies))
        goal.azimuth, goal.distance = 0, _SEPARATIONS_AWAY * separation or goal.distance
    glide_to(frame, goal)
