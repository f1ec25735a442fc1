"""The many small bodies of a large scene, as one glow that exposes itself."""

from __future__ import annotations

import functools
import math
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gravwell.components import Heat
from gravwell.engine.gfx.lens import FRONT, PRIMARY
from gravwell.engine.numerics.arrays import Floats, Floats32, Ints
from gravwell.engine.numerics.remote import Remote
from gravwell.systems.render.bodies.splat import TILE, Projection, Specks, splat
from gravwell.systems.render.colors import GAMMA, default_colors
from gravwell.systems.render.incandescence import Incandescence
from gravwell.systems.render.post_processing import blurred

if TYPE_CHECKING:
    import moderngl

    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.colors import Palette
    from gravwell.systems.render.sprites import Sprites

WHILE_MOVING = 200_000  # bodies drawn while the camera moves
_WHILE_COMPILING = 3000
_TALLEST = 1440  # pixels in the summed image; a larger picture stretches it
_TYPICAL_LIGHT = 1.5  # the surroundings of a typical body, before crowd.frag compresses them
_BRIGHTEST_BODY = 3.5
_LONE_MIST = 0.2  # the blurred light of a few bodies, in the blur's own pixels


class Crowd:
    def __init__(self, frame: Frame, sprites: Sprites, palette: Palette, skipped: Ints) -> None:
        snapshot, count = frame.snapshot, len(frame.snapshot)
        self._frame, self._blockers, self._positions = frame, sprites.blockers(), snapshot.positions
        stride = math.ceil(count / WHILE_MOVING) if frame.moving else 1
        self._splat: Any = splat
        if isinstance(snapshot.positions, Remote):
            from gravwell.systems.render.bodies.card_splat import CardSplat

            self._splat, stride = frame.graphics.resource(CardSplat, CardSplat), 1
        else:
            self._positions = _constant(snapshot.positions)
            # numba compiles one thing at a time, so the window would freeze until the simulation's kernels are done.
            if frame.interactive and not _compilation().done():
                self._splat, stride = getattr(splat, "py_func", splat), math.ceil(count / _WHILE_COMPILING)
        is_skipped, colors = np.zeros(count, bool), _constant(_colors(frame, palette, slice(None, None, stride)))
        is_skipped[skipped] = True
        ids, kinds = _constant(snapshot.ids), _constant(snapshot.kinds)
        self._specks = Specks(ids, kinds, is_skipped, stride, colors, default_colors())
        self._reduction = math.ceil(frame.size[1] / _TALLEST)
        self._gain: float | None = None

    def draw(self, uniforms: Mapping[str, Any]) -> None:
        frame, graphics = self._frame, self._frame.graphics
        depths = 0.0, math.inf
        if part := uniforms["lens_image"]:
            if part not in (FRONT, PRIMARY):
                return
            split = float(uniforms["lens_hole"][2])
            if self._gain is None:
                self._gain = _exposure(self._sum(*depths)[1])
            depths = (0.0, split) if part == FRONT else (max(split, 0.0), math.inf)
        sharp, tiles = self._sum(*depths)
        gain = self._gain or _exposure(tiles)
        target = frame.context.fbo
        smooth = blurred(graphics, "crowd", sharp, sharp.height // 4, 3)
        target.use()
        with graphics.unfiltered(sharp):
            graphics.screen_shader("render/bodies/crowd.frag").fill(
                sharp=sharp,
                blurred=smooth,
                gain=min(gain, _BRIGHTEST_BODY * (frame.scale / self._reduction) ** 2 / self._specks.stride),
                lone_mist=_LONE_MIST * self._specks.stride * (smooth.height / sharp.height) ** 2,
                sharp_share=float(np.interp(gain, (1.5, 15.0), (0.4, 0.6))),  # a few bodies are specks, not a mist
            )

    def _sum(self, nearest: float, farthest: float) -> tuple[moderngl.Texture, Floats]:
        frame, camera = self._frame, self._frame.camera
        width, height = (math.ceil(side / self._reduction) for side in frame.size)
        canvas = frame.graphics.resource(Crowd, lambda: functools.lru_cache(1)(np.empty))  # fresh memory is slow
        image, tiles = canvas((height, width, 4), np.float32), np.zeros((height // TILE + 1, width // TILE + 1))
        image.fill(0)
        to_view, focal_length = camera.axes / camera.distance, camera.focal_length * frame.scale / self._reduction
        projection = Projection(camera.eye, to_view, focal_length, nearest, farthest, self._blockers)
        self._splat(self._positions, self._specks, projection, image, tiles)
        texture = frame.graphics.target("crowd", (width, height), "f4").texture
        texture.write(image)
        return texture, tiles


def _colors(frame: Frame, palette: Palette, drawn: slice) -> Floats32:
    snapshot, colors = frame.snapshot, palette.of_crowd(drawn)
    if palette.legend:  # a galaxy's dark halo stays dark
        colors *= np.fmin(2 * functools.reduce(np.maximum, snapshot.colors[drawn].T), 1)[:, None]
    if snapshot.having(Heat) and (hot := Incandescence.of(frame, rows := np.arange(len(snapshot))[drawn])):
        colors = colors.copy()
        colors[hot.places] = hot.tinted(palette.linear(rows[hot.places])) ** (1 / GAMMA)
    return colors


def _exposure(tiles: Floats) -> float:
    """The gain that brings the geometric mean of the brightness round each body to a middle tone."""
    lit = tiles[tiles > 0]
    if not len(lit):
        return 1.0
    return _TYPICAL_LIGHT * TILE**2 / math.exp(np.average(np.log(lit), weights=lit))


def _constant(array: NDArray[Any]) -> NDArray[Any]:
    """Contiguous and read-only whatever it was, so that the kernel is compiled once."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


@functools.cache
def _compilation() -> Future[None]:
    """Compiles the kernel in the background, by running it on nothing."""
    positions, colors = _constant(np.empty((0, 3))), _constant(np.empty((0, 3), np.float32))
    ids, kinds = _constant(np.empty(0, np.int64)), _constant(np.empty(0, np.uint8))
    specks = Specks(ids, kinds, np.empty(0, bool), 1, colors, default_colors())
    projection = Projection(np.zeros(3), np.eye(3), 1.0, 0.0, 1.0, np.empty((0, 4)))
    arguments = positions, specks, projection, np.empty((0, 0, 4), np.float32), np.empty((0, 0))
    done: Future[None] = Future()
    threading.Thread(target=lambda: done.set_result(splat(*arguments)), daemon=True).start()
    return done
