"""Velocity and force arrows. Each kind has one scale, which suits the bodies in view."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components.base.dimensions import SPEED, Dimension
from gravwell.engine.astro.units import round_down, unit_size
from gravwell.engine.gfx.arrows import LONGEST_ARROW, VELOCITY_COLOR, VelocityArrows, arrow_tips, velocities_in_frame
from gravwell.engine.gfx.reference import reference_to, unit
from gravwell.engine.gfx.subject import heaviest, in_picture
from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.systems.render.annotations.lettering import FORCE, Lettering, measure, width_of, write

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.world.snapshot import Snapshot
    from gravwell.systems.render.gauges import Gauges
    from gravwell.systems.render.sprites import Sprites

NET = -1
"""In place of the row of the body that pulls."""

_MOST_BODIES = 300
_MOST_SOURCES = 64  # of more massive bodies than this, only those with this share of the mass pull visibly:
_SOURCE_SHARE = 0.01
_TYPICAL_SPEED, _TYPICAL_FORCE = 60.0, 80.0  # pixels
_ROOM = 0.42  # of the gap between two bodies, for the arrow of each
_SHORTEST = 7.0  # pixels
_ALONE = 30.0  # pixels
_MOST_LABELS = 8
_DASHES = 15
_BESIDE_BAR = 85.0  # pixels from the middle of the picture
_FORCE_COLOR = {"dark": "#ff8a5c", "light": "#d2400c"}
_NET_COLOR = {"dark": "#d9a0ff", "light": "#7b2fbe"}

Key = tuple[str, float, Dimension, str]  # a name, pixels for each unit, the dimension, and a colour


@dataclass(frozen=True)
class Forces:
    """An entry for each arrow. For a massless body, the force is that on unit mass."""

    rows: Ints
    sources: Ints
    vectors: Floats
    pixels_per_force: Floats


def draw_arrows(frame: Frame, sprites: Sprites, gauges: Gauges, lettering: Lettering, subject: int | None) -> None:
    """The forces on the row `subject`, and their reactions, are written out."""
    snapshot, visuals = frame.snapshot, frame.visuals
    rows = sprites.rows[np.lexsort((sprites.rows, -snapshot.masses[sprites.rows]))[:_MOST_BODIES]]
    if len(sprites.rows) < len(snapshot):
        rows = np.union1d(rows, np.arange(0, len(snapshot), len(snapshot) // _MOST_BODIES or 1))
    rows = rows if subject is None else np.union1d(rows, [subject])
    seen = in_picture(frame, rows)
    rows = rows[seen] if seen.any() else rows
    unseen, keys = sprites.rows[sprites.hidden(frame)], list[Key]()
    if visuals.velocity_arrows:
        velocities, color = velocities_in_frame(frame, rows), VELOCITY_COLOR[visuals.theme]
        speeds, drawn, shown = np.linalg.norm(velocities, axis=1), VelocityArrows.of(frame), ~np.isin(rows, unseen)
        drawn.ids = snapshot.ids[rows[shown]]
        drawn.pixels_per_speed = _TYPICAL_SPEED * visuals.arrow_scale / gauges.steady("velocity", _typical(speeds))
        _arrows(frame, rows[shown], velocities[shown] * drawn.pixels_per_speed, color)
        keys.append(("Velocity", drawn.pixels_per_speed, SPEED, color))
    if visuals.force_arrows:
        forces = forces_on(frame, rows, gauges)
        shown = ~np.isin(forces.rows, unseen)
        for kind, colors in ((forces.sources != NET, _FORCE_COLOR), (forces.sources == NET, _NET_COLOR)):
            vectors = (forces.vectors * forces.pixels_per_force[:, None])[shown & kind]
            _arrows(frame, forces.rows[shown & kind], vectors, colors[visuals.theme])
        _label(frame, forces, shown, lettering, subject)
        if (massive := snapshot.masses[forces.rows] > 0).any():
            color = (_NET_COLOR if (forces.sources == NET).all() else _FORCE_COLOR)[visuals.theme]
            keys.append(("Force", float(forces.pixels_per_force[massive][0]), FORCE, color))
    if visuals.scale_bar:
        _draw_keys(frame, keys)


def forces_on(frame: Frame, rows: Ints, gauges: Gauges) -> Forces:
    """Each body's strongest pull, its other pulls that are long enough to see, and the net force if that differs."""
    snapshot = frame.snapshot
    sources, whole = _sources(snapshot)
    masses = snapshot.masses[rows]
    weights = np.where(masses > 0, masses, 1)
    offsets = snapshot.positions[sources] - snapshot.positions[rows, None]
    squares = np.square(offsets).sum(axis=2) + snapshot.softening**2
    squares[squares == 0] = np.inf
    strengths = snapshot.acting_G * snapshot.masses[sources] * weights[:, None] / squares
    pulls = (strengths / np.sqrt(squares))[..., None] * offsets
    # Between ticks the snapshot's accelerations are stale, and would not be the sum of the pulls.
    others = snapshot.other_accelerations if whole else None
    net = weights[:, None] * (snapshot.accelerations if others is None else others)[rows]
    net += 0 if others is None else pulls.sum(axis=1)

    sizes = np.linalg.norm(pulls, axis=2)
    r_over_a, scales = _r_over_a(snapshot, rows, sources, squares), np.empty(len(rows))
    means = sizes * r_over_a**2 * (np.isin(sources, rows) & whole)  # at the mean distances, among those in view
    gaps = np.sqrt(squares) / r_over_a * (frame.camera.focal_length / frame.camera.distance)
    needed = means * (gaps > _TYPICAL_FORCE / 2) * _TYPICAL_FORCE / np.maximum(_ROOM * gaps, 1)
    # A selected body whose pulls would be only arrowheads sets the scale, which then suits no other's.
    is_selected, rescaled = snapshot.ids[rows] == frame.selected, np.zeros(len(rows), bool)
    selected = is_selected * (sizes * r_over_a**2).max(axis=1, initial=0)
    for name, group in (("force", masses > 0), ("force on unit mass", masses == 0)):
        typical = _typical(means[group].max(axis=1, initial=0)) or _typical(np.linalg.norm(net[group], axis=1))
        typical = gauges.steady(name, max(typical, needed[group].max(initial=0)))
        if 0 < (own := float(selected[group].max(initial=0))) * _TYPICAL_FORCE < _SHORTEST * typical:
            typical, rescaled = gauges.steady(f"{name} of {frame.selected}", own), rescaled | group
        scales[group] = _TYPICAL_FORCE * frame.visuals.arrow_scale / typical

    is_strongest = (sizes > 0) & (sizes == sizes.max(axis=1, initial=0, keepdims=True))
    place, source = np.nonzero((sizes * scales[:, None] > _SHORTEST) | (is_strongest & whole))
    strongest = (pulls * is_strongest[..., None]).sum(axis=1)
    apart = np.linalg.norm(_limited(net * scales[:, None]) - _limited(strongest * scales[:, None]), axis=1)
    has_net = np.where(np.isin(np.arange(len(rows)), place), frame.visuals.net_force & (apart > _SHORTEST), True)
    nets = np.flatnonzero(has_net & net.any(axis=1))
    places = np.concatenate([place, nets])
    pulling = np.concatenate([sources[source], np.full(len(nets), NET)])
    vectors = np.concatenate([pulls[place, source], net[nets]])
    kept = ~rescaled[places] | is_selected[places] | np.isin(pulling, rows[is_selected])
    return Forces(rows[places[kept]], pulling[kept], vectors[kept], scales[places[kept]])


def _sources(snapshot: Snapshot) -> tuple[Ints, bool]:
    """The bodies whose pulls are told apart, and whether they are all that pull."""
    if snapshot.other_accelerations is None:
        return np.empty(0, np.int64), False
    rows, whole = heaviest(snapshot, _MOST_SOURCES), np.count_nonzero(snapshot.masses) <= _MOST_SOURCES
    return rows[snapshot.masses[rows] > (0 if whole else _SOURCE_SHARE * snapshot.masses.sum())], bool(whole)


def _r_over_a(snapshot: Snapshot, rows: Ints, sources: Ints, squares: Floats) -> Floats:
    """For each pair, by vis-viva, so that the scale holds still round an eccentric orbit."""
    mu = snapshot.acting_G * (snapshot.masses[sources] + snapshot.masses[rows, None])
    speeds = np.square(snapshot.velocities[sources] - snapshot.velocities[rows, None]).sum(axis=2)
    ratio = 2 - np.sqrt(np.where(np.isfinite(squares), squares, 0)) * speeds / np.where(mu > 0, mu, np.inf)
    return np.asarray(np.where(ratio > 0, np.maximum(ratio, 0.3), 1))


def _typical(sizes: Floats) -> float:
    return float(np.quantile(sizes[sizes > 0], 0.6)) if (sizes > 0).any() else 0.0


def _limited(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(unit(vectors) * np.clip(lengths, _SHORTEST, LONGEST_ARROW))


def _arrows(frame: Frame, rows: Ints, vectors: Floats, color: str) -> None:
    """Vectors are in pixels. One that is cut short is dashed."""
    starts, width = frame.snapshot.positions[rows], 2.2 if len(rows) < 60 else 1.5
    tips, cut = arrow_tips(frame, starts, _limited(vectors)), np.linalg.norm(vectors, axis=1) > LONGEST_ARROW
    steps = starts[cut, None] + (tips - starts)[cut, None] * np.linspace(0, 1, _DASHES + 1)[:, None]
    frame.draw.segments(steps[:, :-2:2], steps[:, 1:-1:2], color, width)
    frame.draw.arrow(
        np.concatenate([starts[~cut], steps[:, -2]]), np.concatenate([tips[~cut], tips[cut]]), color, width
    )


def _label(frame: Frame, forces: Forces, shown: Bools, lettering: Lettering, subject: int | None) -> None:
    snapshot, sizes = frame.snapshot, np.linalg.norm(forces.vectors, axis=1)
    starts = snapshot.positions[forces.rows]
    tips = arrow_tips(frame, starts, _limited(forces.vectors * forces.pixels_per_force[:, None]))
    own, reaction = forces.rows == subject, forces.sources == subject
    order = np.lexsort((-sizes, ~reaction, ~own))
    lengths = sizes * forces.pixels_per_force
    off_scale, pixels = lengths > LONGEST_ARROW, frame.camera.project(starts)[0]
    for index in np.flatnonzero((lengths < _SHORTEST) & (forces.sources != NET)):  # unless it could be a neighbour's
        off_scale[index] = not (np.hypot(*(pixels[forces.rows != forces.rows[index]] - pixels[index]).T) < _ALONE).any()
    wanted = shown & (own | reaction | off_scale | (shown.sum() <= _MOST_LABELS - 2))
    for index in order[wanted[order]][:_MOST_LABELS].tolist():
        row, source = forces.rows[index], forces.sources[index]
        size = measure(float(sizes[index]), FORCE, snapshot.units, per_mass=not snapshot.masses[row])
        name = "Net" if source == NET else f"{reference_to(snapshot, int(snapshot.ids[source]))}'s pull"
        color = (_NET_COLOR if source == NET else _FORCE_COLOR)[frame.visuals.theme]
        up = frame.camera.axes[1]  # above or below the tip, since at the side a long text would reach another arrow
        lettering.beside(tips[index], f"{name} {size}", color, tips[index] - up * (up @ (tips - starts)[index]))


def _draw_keys(frame: Frame, keys: list[Key]) -> None:
    """An arrow of a round size for each kind, to the left of the scale bar or else above it."""
    units, parts = frame.snapshot.units, []
    for name, pixels, dimension, color in keys:
        size = unit_size("N" if dimension == FORCE else "m/s", dimension, units) if units else 1.0
        value = size * round_down(70 / pixels / size)
        parts.append((value * pixels, f"{name} {measure(value, dimension, units, figures=1)}", color))
    middle, width = frame.camera.size[0] / 2, sum(length + width_of(text) + 30 for length, text, _ in parts)
    x, y = middle - _BESIDE_BAR - width, 24
    if x < 8 or frame.camera.site:
        x, y = middle - width / 2 + 12, 46 if frame.visuals.color_by == "body" else 84
    for length, text, color in parts:
        end = x + length
        frame.draw.screen_line([(x, y), (end, y), (end - 8, y + 4), (end, y), (end - 8, y - 4)], color, 2)
        write(frame, end + 6, y, text, color)
        x = end + width_of(text) + 30
