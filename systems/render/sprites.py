"""Sprites: the bodies that are drawn one by one. In a large scene the rest are a crowd."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import BlackHole
from gravwell.engine.astro.kerr import SHADOW_RADIUS, Appearance
from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.systems.render.colors import BLACK_HOLE, NEUTRON_STAR, PARTICLE, PLANET, STAR

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.world.snapshot import Snapshot
    from gravwell.systems.render.colors import Palette

MOST_SPRITES = 1500
_MOST_IN_PILES, _LAYERS = 15_000, 2  # sprites, and how many deep they are drawn
_ALIKE = 0.5  # in the logarithm of their radii
_DISC_PIXELS = 1.2  # in a crowd, a body with a larger radius than this is a sprite
_DOMINANT_SHARE = 0.01  # and so is one with this share of the mass
UNDERFOOT = -1  # in place of the kind of the body that the camera stands on, which is drawn as the ground
_MOST_BLOCKERS = 8
_SMALLEST_IN_SKY = 0.7  # times min_size, and the same for a sun as for the moon that covers it
_SMALLEST = {PLANET: 1.0, STAR: 1.7, NEUTRON_STAR: 0.8, BLACK_HOLE: 1.7, PARTICLE: 0.6}  # times min_size


@dataclass(frozen=True)
class Sprites:
    """Ordered from far to near."""

    rows: Ints
    kinds: Ints
    centers: Floats  # in view space
    radii: Floats  # as drawn, in view space
    pixels: Floats  # the same radii, in pixels of the window
    colors: Floats  # linear
    buried: Ints  # the rows of those inside a pile, which are not drawn at all

    @classmethod
    def of(cls, frame: Frame, palette: Palette, crowded: bool = False) -> Sprites:
        snapshot, camera = frame.snapshot, frame.camera
        rows, buried = _outstanding_rows(frame) if crowded else (np.arange(len(snapshot.ids)), np.empty(0, np.int64))
        centers = camera.to_view(snapshot.positions[rows])
        ranges = np.linalg.norm(centers, axis=1)
        order = np.argsort(-ranges, kind="stable")
        order = order[np.isfinite(ranges[order]) & (ranges[order] > 0)]
        rows, centers, ranges = rows[order], centers[order], ranges[order]

        kinds = snapshot.kinds[rows].astype(np.int64)
        radii = snapshot.radii[rows] * frame.body_scale
        holes = snapshot.having(BlackHole)
        for index in np.flatnonzero(np.isin(snapshot.ids[rows], list(holes))):
            look = Appearance.of(holes[int(snapshot.ids[rows[index]])])
            kinds[index], radii[index] = BLACK_HOLE, SHADOW_RADIUS * look.mass
        magnification = camera.focal_length / np.maximum(centers[:, 2], 0.2 * ranges)
        true_pixels = radii / camera.distance * magnification
        smallest = np.minimum(_smallest(snapshot, rows, kinds), _SMALLEST_IN_SKY if camera.site else np.inf)
        pixels = np.maximum(true_pixels, frame.visuals.min_size * smallest)
        if camera.site:
            kinds[rows == camera.site.row], pixels[rows == camera.site.row] = UNDERFOOT, 0
        return cls(rows, kinds, centers, pixels / magnification, pixels, palette.linear(rows), buried)

    def blockers(self) -> Floats:
        """The centre and radius, (N, 4), of the few solid sprites that hide the most."""
        largest = self._largest_solids()
        return np.column_stack([self.centers[largest], self.radii[largest]])

    def hidden(self, frame: Frame) -> Bools:
        """Which have their centre behind or inside a larger one, or below the horizon."""
        behind = self.hides(self.centers, self.pixels)
        if site := frame.camera.site:
            behind |= site.hides(frame.snapshot.positions[self.rows]) | (self.rows == site.row)
        return behind

    def hides(self, points: Floats, pixels: Floats | float = 0.0) -> Bools:
        """Which of these (N, 3) points in view space are behind or inside a sprite of more pixels than theirs."""
        blockers, larger = self.blockers(), self.pixels[self._largest_solids()] > np.reshape(pixels, (-1, 1))
        ranges = np.linalg.norm(points, axis=1, keepdims=True)
        along = np.clip((points / ranges) @ blockers[:, :3].T, 0, ranges)
        closest = (points / ranges)[:, None] * along[..., None]
        inside = np.linalg.norm(closest - blockers[:, :3], axis=2) < blockers[:, 3]
        return np.asarray((inside & larger).any(axis=1))

    def _largest_solids(self) -> Ints:
        solid = np.flatnonzero((self.kinds != PARTICLE) & (self.kinds != BLACK_HOLE) & (self.pixels > 6))
        return solid[np.argsort(-self.pixels[solid])[:_MOST_BLOCKERS]]


def is_crowded(count: int, was: bool) -> bool:
    """A crowd lasts until it is well below the limit, so that a count which hovers there does not flicker."""
    return count > MOST_SPRITES * (0.8 if was else 1)


def _outstanding_rows(frame: Frame) -> tuple[Ints, Ints]:
    """The rows of a crowd that are drawn one by one, and of those that are buried."""
    snapshot, camera = frame.snapshot, frame.camera
    named = snapshot.names if len(snapshot.names) <= MOST_SPRITES else ()
    selected = () if frame.selected_row is None else (frame.selected,)
    notable = snapshot.ids.searchsorted(np.array([*named, *snapshot.having(BlackHole), *selected], np.int64))
    dominant = np.flatnonzero(snapshot.masses > _DOMINANT_SHARE * snapshot.masses.sum())
    discs = buried = np.empty(0, np.int64)
    if snapshot.radii.any():
        forward = snapshot.positions @ camera.axes[2] - camera.eye @ camera.axes[2]
        sizes = snapshot.radii * (frame.body_scale * camera.focal_length)
        discs = np.flatnonzero((forward > 0) & (sizes > _DISC_PIXELS * forward))
        most = MOST_SPRITES
        if len(solids := discs[snapshot.kinds[discs] == PLANET]) > most:
            buried = _buried(frame, solids, sizes[solids] / forward[solids])
            discs = np.setdiff1d(discs, buried, assume_unique=True)
            most = _MOST_IN_PILES if len(buried) else most
        if len(discs) > most:
            discs = discs[np.argpartition(forward[discs] / sizes[discs], most)[:most]]
    return np.unique(np.concatenate([notable, dominant, discs])), buried


def _buried(frame: Frame, rows: Ints, pixels: Floats) -> Ints:
    """Of spheres with these radii: those behind several others, in a cell of the picture that is a radius wide."""
    is_alike = np.abs(np.log(pixels / (cell := np.median(pixels)))) < _ALIKE
    rows = rows[is_alike]
    x, y, z = frame.camera.to_view(frame.snapshot.positions[rows]).T
    column, line = (np.floor(across / z * frame.camera.focal_length / cell) for across in (x, y))
    order = np.argsort(z)
    order = order[np.argsort(cells := (column * 1e6 + line)[order], kind="stable")]
    cells.sort()
    return np.asarray(rows[order[_LAYERS:][cells[_LAYERS:] == cells[:-_LAYERS]]])


def _smallest(snapshot: Snapshot, rows: Ints, kinds: Ints) -> Floats:
    """The least radius over `min_size`: by kind, a little by mass, and less for the nameless among many."""
    masses = snapshot.masses[rows]
    heaviest = np.zeros(len(_SMALLEST))
    np.maximum.at(heaviest, kinds, masses)
    weight = np.divide(masses, heaviest[kinds], out=np.ones(len(rows)), where=heaviest[kinds] > 0)
    company = np.bincount(snapshot.kinds, minlength=len(_SMALLEST))[kinds]
    thinning = np.clip((12 / np.maximum(company, 1)) ** 0.25, 0.3, 1)
    if len(snapshot.names) <= 64:
        thinning[np.isin(snapshot.ids[rows], list(snapshot.names))] = 1
    by_kind = np.array([_SMALLEST[kind] for kind in range(len(_SMALLEST))])[kinds]
    return np.asarray(np.maximum(by_kind * (0.65 + 0.55 * weight**0.2) * thinning, 0.35))
