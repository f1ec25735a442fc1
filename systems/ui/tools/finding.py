"""Finding a body by its name, and pointing to those that are out of sight."""

import math
from collections.abc import Iterator

import numpy as np
from imgui_bundle import imgui

from gravwell.components.base.dimensions import LENGTH
from gravwell.components.render import KINDS
from gravwell.engine.astro.units import describe
from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.gfx.drawing import TEXT_SIZE
from gravwell.engine.gfx.reference import find_row, reference_to, unit
from gravwell.engine.gfx.text import text_width
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.world.snapshot import Snapshot
from gravwell.systems.ui.tools.picking import disc_of
from gravwell.systems.ui.tools.selecting import SELECTED_PANEL
from gravwell.systems.ui.tools.standing import keep_in_view
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.search import search_list
from gravwell.systems.ui.widgets.theme import tone

_WIDTH = 320.0
_INSET = 10.0  # pixels, like the next two
_ABOVE_SCALE_BAR = 48.0
_ARROW = 11.0


class Find(FrameSystem):
    """The body is selected, and the camera goes to it."""

    phase = Phase.UI

    def process(self, frame: WindowFrame) -> None:
        if frame.input.pressed("find"):
            imgui.open_popup("##find a body")
        if basic.begin_below_bar("##find a body", imgui.get_io().display_size.x / 2, _WIDTH):
            names = frame.snapshot.names
            if (place := search_list(list(names.values()), hint="Find a body by its name")) is not None:
                body = list(names)[place]
                frame.session.select(body)
                frame.layout.open["right"] = frame.layout.open["right"] or SELECTED_PANEL
                keep_in_view(frame, names[body])
            imgui.end_popup()


class OffScreenMarkers(FrameSystem):
    """Arrows at the edge of the picture, to the selected body and, with the labels, to the Sun."""

    phase = Phase.UI

    def process(self, frame: WindowFrame) -> None:
        sun = _sun_of(frame.snapshot) if frame.visuals.labels else None
        taken: tuple[float, float] | None = None
        for body, color in ({sun: "warning"} | {frame.selected: "accent"}).items():
            if body is not None and _is_out_of_sight(frame, body):
                taken = _point_to(frame, body, tuple(tone(frame, color)), taken)


def _sun_of(snapshot: Snapshot) -> int | None:
    """The body of that name, or else a star with most of the mass."""
    if (row := find_row(snapshot, "Sun")) is None and len(snapshot):
        row = int(snapshot.masses.argmax())
        if KINDS[snapshot.kinds[row]] != "star" or snapshot.masses[row] <= snapshot.masses.sum() / 2:
            return None
    return None if row is None else int(snapshot.ids[row])


def _is_out_of_sight(frame: WindowFrame, body: int) -> bool:
    if (site := frame.camera.site) and site.row == frame.snapshot.row_of(body):
        return False
    center, radius = disc_of(frame, body)
    if math.isnan(radius) or math.dist(center, np.clip(center, 0, frame.camera.size)) > radius:
        return True
    return any((np.minimum(center - low, high - center) > _INSET + radius).all() for low, high in _covered(frame))


def _point_to(
    frame: WindowFrame, body: int, color: tuple[float, ...], taken: tuple[float, float] | None
) -> tuple[float, float]:
    """Returns where its words are, for the next to keep clear of."""
    snapshot, camera = frame.snapshot, frame.camera
    position = snapshot.positions[snapshot.row_of(body)]
    way = unit(camera.to_view(position)[:2], otherwise=(0, -1))
    low, high = np.array([_INSET, _ABOVE_SCALE_BAR]), np.subtract(camera.size, _INSET)
    middle = np.divide(camera.size, 2)
    tip = middle + way * _reach(middle, way, [(low, high), *_covered(frame)])
    back, side = -_ARROW * way, 0.6 * _ARROW * way[::-1] * (1, -1)
    frame.draw.screen_line([tip + back + side, tip, tip + back - side], color, 2.5)

    text, (left, _, right, _) = reference_to(snapshot, body)[:40], frame.layout.free_area()
    here = camera.site.row if camera.site else find_row(snapshot, frame.view.camera.follow)
    if here not in (None, snapshot.row_of(body)) and right - left > _WIDTH:
        text += f", {describe(math.dist(position, snapshot.positions[here]), LENGTH, snapshot.units)}"
    half = np.array([text_width(text, TEXT_SIZE), TEXT_SIZE]) / 2
    x, y = np.clip(tip + 1.6 * back - half * np.clip(2 * way, -1, 1), low + half, high - half).tolist()
    if taken and abs(y - taken[1]) < 1.3 * TEXT_SIZE and abs(x - taken[0]) < 4 * half[0]:
        y = taken[1] + math.copysign(1.3 * TEXT_SIZE, middle[1] - y)
    frame.draw.screen_text(x - half[0], y, text, color)
    return x, y


def _covered(frame: WindowFrame) -> Iterator[tuple[Floats, Floats]]:
    """The corners of whatever else lies over the picture, such as a message or a lesson."""
    flags, height = imgui.WindowFlags_, frame.camera.size[1]
    yield from ((np.array(edges[:2]) - _INSET, np.array(edges[2:]) + _INSET) for edges in frame.covered)
    for box in imgui.get_current_context().windows:
        if box.was_active and not (box.hidden or box.flags & (flags.child_window | flags.tooltip | flags.popup)):
            low = np.array([box.pos.x, height - box.pos.y - box.size.y])
            yield low - _INSET, low + np.array([box.size.x, box.size.y]) + _INSET


def _reach(start: Floats, way: Floats, boxes: list[tuple[Floats, Floats]]) -> float:
    """How far a ray goes before it leaves the first box, or enters another."""
    crossings = np.sort((np.array(boxes) - start) / np.where(way, way, 1e-12), axis=1)
    enters, leaves = crossings[:, 0].max(axis=1), crossings[:, 1].min(axis=1)
    return float(enters[1:][((enters > 0) & (enters < leaves))[1:]].min(initial=leaves[0]))
