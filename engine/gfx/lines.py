"""Anti-aliased lines that stay exact at any zoom."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from gravwell.engine.gfx.lens import UNBENT
from gravwell.engine.gfx.reference import unit
from gravwell.engine.numerics.arrays import Bools, Floats

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame

_NEAR = 1e-4  # of the camera's distance
_LENS_ANGLE = 0.06  # radians about a lens that one segment may span
_MOST_PIECES = 256
_MARGIN = 2.0  # lines are kept this far out, in half pictures, since a lens may bend them into view


@dataclass(frozen=True)
class Lines:
    """Segments in view space, cut to the picture."""

    attributes: dict[str, Floats]
    width: float

    @classmethod
    def segments(
        cls, frame: Frame, ends: Floats, colors: ArrayLike, width: float, clearings: Floats | None = None
    ) -> Lines:
        """`ends` is (N, 2, 3), in view space. Colours are premultiplied RGBA, broadcast to (N, 2, 4).

        `clearings`, (N, 6), fade each segment where it seems close to a point: the point, the distance within
        which it is gone and that beyond which it is whole, all in view space, and how much of that applies.
        """
        table = np.concatenate([ends, np.broadcast_to(colors, (len(ends), 2, 4))], axis=2)
        if clearings is not None:
            table = np.concatenate([table, clearings[:, None].repeat(2, axis=1)], axis=2)
        table = _clipped(table, np.multiply(frame.camera.size, _MARGIN / 2 / frame.camera.focal_length))
        start, end = table[:, 0], table[:, 1]
        attributes = {"start": start[:, :3], "start_color": start[:, 3:7], "end": end[:, :3], "end_color": end[:, 3:7]}
        if clearings is not None:
            attributes |= {"globe": start[:, 7:10], "clearing": start[:, 10:]}
        return cls(attributes, width)

    @classmethod
    def chain(
        cls,
        frame: Frame,
        points: Floats,
        colors: ArrayLike,
        width: float,
        joined: Bools | None = None,
        clearings: Floats | None = None,
    ) -> Lines:
        """Through (N, 3) points in view space. It has a gap after each point where `joined` is false."""
        starts = np.arange(len(points) - 1) if joined is None else np.flatnonzero(joined[:-1])
        pairs = starts[:, None] + (0, 1)
        return cls.segments(
            frame,
            points[pairs],
            np.broadcast_to(colors, (len(points), 4))[pairs],
            width,
            None if clearings is None else clearings[starts],
        )

    def refined_about(self, point: Floats) -> Lines:
        """Cut shorter where they pass near a point's line of sight, round which a lens will bend them."""
        start, end = self.attributes["start"], self.attributes["end"]
        first, chord = np.cross(start, unit(point)), np.cross(end - start, unit(point))
        length = np.linalg.norm(chord, axis=1)
        share = np.clip(-(first * chord).sum(axis=1) / np.maximum(length**2, 1e-300), 0, 1)
        miss = np.linalg.norm(first + share[:, None] * chord, axis=1)
        pieces = np.clip(np.ceil(length / np.maximum(miss * _LENS_ANGLE, 1e-30)), 1, _MOST_PIECES).astype(int)
        segment = np.repeat(np.arange(len(pieces)), pieces)
        place = np.arange(len(segment)) - (np.cumsum(pieces) - pieces)[segment]
        attributes = {name: values[segment] for name, values in self.attributes.items()}
        for suffix in ("", "_color"):
            low, high = (self.attributes[name + suffix][segment] for name in ("start", "end"))
            step = (high - low) / pieces[segment, None]
            attributes["start" + suffix] = low + step * place[:, None]
            attributes["end" + suffix] = attributes["start" + suffix] + step
        return Lines(attributes, self.width)

    def draw(self, frame: Frame, **uniforms: Any) -> None:
        defines = {
            "LENSED": int(uniforms.get("lens_image", UNBENT) != UNBENT),
            "CLEARED": int("globe" in self.attributes),
        }
        shader = frame.graphics.shader("common/line.vert", "common/line.frag", defines)
        shader.quads(self.attributes, width=self.width, **frame.uniforms | uniforms)


def _clipped(table: Floats, half_view: Floats) -> Floats:
    """Cut (N, 2, 3 + more) segments to the view. In float32 a far end would blur the near one."""
    wide, high = half_view
    normals = np.array([[0, 0, 1], [1, 0, wide], [-1, 0, wide], [0, 1, high], [0, -1, high]])
    offsets = np.array([_NEAR, 0, 0, 0, 0])

    def heights(points: Floats) -> Floats:
        return np.asarray(normals @ points[:, :3].T - offsets[:, None])

    start, end = heights(table[:, 0]), heights(table[:, 1])
    visible = (np.maximum(start, end) >= 0).all(axis=0)  # NaN, too, drops a segment
    crossing = visible & (np.minimum(start, end) < 0).any(axis=0)
    if not crossing.any():
        return table if visible.all() else table[visible]
    cut = table[crossing]
    for plane in np.flatnonzero((np.minimum(start, end)[:, crossing] < 0).any(axis=1)):
        for near, far in ((0, 1), (1, 0)):
            inside, outside = heights(cut[:, near])[plane], heights(cut[:, far])[plane]
            cut[(inside < 0) & (outside < 0)] = np.nan
            leaves = (inside >= 0) & (outside < 0)
            share = inside[leaves] / (inside[leaves] - outside[leaves])
            cut[leaves, far] = cut[leaves, near] + share[:, None] * (cut[leaves, far] - cut[leaves, near])
    return np.concatenate([table[visible & ~crossing], cut[np.isfinite(cut).all(axis=(1, 2))]])
