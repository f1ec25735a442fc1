"""Trails: Hermite curves through the recorded states, cut as finely as the picture needs and no finer."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.gfx.lines import Lines
from gravwell.engine.gfx.reference import ReferenceFrame
from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.systems.render.colors import GAMMA, SHADES, default_colors
from gravwell.systems.render.lines.clearings import clearings

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.gfx.history import Ending, History
    from gravwell.systems.render.colors import Palette
    from gravwell.systems.render.sprites import Sprites

_TOLERANCE = 0.2  # pixels between the curve and its chords
_MOST_PIECES = 48  # between two recorded points
_FEWEST_IN_TRAIL = 10  # so that a straight one fades smoothly too
_MOST_IN_ALL = 40_000
_BRIGHTNESS = 1.5


def trail_lines(frame: Frame, history: History, palette: Palette, sprites: Sprites) -> Lines | None:
    snapshot, camera = frame.snapshot, frame.camera
    rows, lengths, times, states, endings = _up_to_now(frame, history)
    spans, living = np.diff(times), rows >= 0
    ends, steps = np.full(len(rows), len(spans)), np.arange(len(spans))
    last = times[:-1].searchsorted([ending.time for ending in endings.values()], "right") - 1
    ends[~living] = np.maximum(last, 0)
    usable = _unbroken(states, spans, snapshot.radii[rows] * living, steps >= ends[:, None])
    usable &= (steps >= (ends - lengths)[:, None]) & (steps < ends[:, None])
    if camera.site:
        usable[rows == camera.site.row] = False
    if not usable.any():
        return None

    reference, past = camera.reference, _past_frames(frame, rows, times, states)
    positions, velocities = states[..., :3], states[..., 3:]
    points = past.position_in(positions) - reference.position_in(camera.eye)
    rates = past.velocity_in(positions, velocities)
    trail, step = np.nonzero(usable)
    counts = usable.sum(axis=1)
    pieces = _pieces_needed(points, rates, spans, camera.focal_length)[usable]
    pieces = np.maximum(pieces, _FEWEST_IN_TRAIL / counts[trail])
    segment, fraction, joined = _spread(pieces * min(_MOST_IN_ALL / pieces.sum(), 1), counts[counts > 0])

    trail, step = trail[segment], step[segment]
    start, end, span = (trail, step), (trail, step + 1), spans[step, None]
    samples = _hermite(points[start], points[end], rates[start] * span, rates[end] * span, fraction[:, None])
    samples = samples @ (reference.axes @ camera.axes.T / camera.distance)

    elapsed = np.concatenate([[0], np.cumsum(np.abs(spans))])
    age = elapsed[ends[trail]] - np.interp(step + fraction, np.arange(len(elapsed)), elapsed)
    oldest = elapsed[ends] - elapsed[ends - counts]
    youth = np.clip(1 - age / oldest[trail], 0, 1)
    crowding = np.clip((12 / np.count_nonzero(counts)) ** 0.35, 0.12, 1)
    brightness = _BRIGHTNESS * crowding * youth**2 * (0.5 + 0.5 * youth**6)
    colors, own = np.zeros((len(samples), 4)), palette.linear(rows)
    for place, (body, ending) in zip(np.flatnonzero(~living), endings.items(), strict=True):
        color = default_colors()[ending.kind, body % SHADES] if np.isnan(ending.color[0]) else np.array(ending.color)
        own[place] = color**GAMMA * np.clip((ending.faded - snapshot.time) / (ending.faded - ending.time), 0, 1) ** 2
    colors[:, :3] = own[trail] * brightness[:, None]
    fades = clearings(frame, sprites, rows)
    return Lines.chain(
        frame, samples, colors, frame.visuals.trail_width, joined, fades if fades is None else fades[trail]
    )


def _up_to_now(frame: Frame, history: History) -> tuple[Ints, Ints, Floats, Floats, dict[int, Ending]]:
    """The rows and lengths of the trails, the times, (K, T, 6) states that end at present, and the endings in order.

    A body that is gone has the row -1.
    """
    snapshot = frame.snapshot
    rows = np.minimum(snapshot.ids.searchsorted(history.ids), len(snapshot.ids) - 1)
    remains = snapshot.ids[rows] == history.ids
    lengths, endings = history.lengths, dict(sorted(history.endings.items()))
    if endings:
        ended, lengths = history.ids.searchsorted(list(endings)), lengths.copy()
        rows[ended], remains[ended], lengths[ended] = -1, True, [ending.length for ending in endings.values()]
    rows = rows[remains]
    # A picture between two ticks, in slow motion, can be earlier than the last point.
    direction = np.sign(history.times[-1] - history.times[-2]) if len(history.times) > 1 else 0
    count = len(history.times) - int(((snapshot.time - history.times[::-1]) * direction >= 0).argmax())
    states = np.empty((6, len(rows), count + 1)).transpose(1, 2, 0)  # NumPy is fastest along time, the long axis
    states[:, :-1] = (history.states if remains.all() else history.states[:, remains])[:count].transpose(1, 0, 2)
    states[:, -1] = np.hstack([snapshot.positions[rows], snapshot.velocities[rows]])
    return rows, lengths[remains], np.append(history.times[:count], snapshot.time), states, endings


def _unbroken(states: Floats, spans: Floats, radii: Floats, is_over: Bools) -> Bools:
    """(K, T - 1): the steps since each body was last put somewhere that its speed could not take it."""
    speeds = _lengths(states[..., 3:])
    reach = 2 * (speeds[:, 1:] + speeds[:, :-1]) * np.abs(spans) + 2 * radii[:, None]
    travelled = (_lengths(np.diff(states[..., :3], axis=1)) <= reach) | is_over
    return np.logical_and.accumulate(travelled[:, ::-1], axis=1)[:, ::-1]


def _past_frames(frame: Frame, rows: Ints, times: Floats, states: Floats) -> ReferenceFrame:
    """The frame of reference at each time. Where its bodies were not recorded, it coasts."""
    now, snapshot = frame.camera.reference, frame.snapshot
    if now.rows and np.isin(now.rows, rows).all():
        anchors = states[(rows == np.array(now.rows)[:, None]).argmax(axis=1)].transpose(1, 0, 2)
        if np.isfinite(anchors).all():
            return ReferenceFrame.attached(snapshot.masses[list(now.rows)], anchors[..., :3], anchors[..., 3:])
    origins = now.origin
    if now.velocity.any():
        origins = origins + (times - snapshot.time)[:, None] * now.velocity
    return ReferenceFrame(origins, now.velocity, now.axes, np.zeros(3))


def _hermite(start: Floats, end: Floats, leaving: Floats, arriving: Floats, s: Floats) -> Floats:
    """The cubic with these ends and slopes, as s goes from 0 to 1."""
    chord = end - start
    return start + s * (leaving + s * (3 * chord - 2 * leaving - arriving + s * (leaving + arriving - 2 * chord)))


def _pieces_needed(points: Floats, rates: Floats, spans: Floats, focal_length: float) -> Floats:
    """A curve strays from its chord by an eighth of its second derivative, and from n chords by 1 / n^2 of that."""
    leaving, arriving = rates[:, :-1], rates[:, 1:]
    twist = _lengths((leaving + arriving) * (spans[:, None] / 2) - np.diff(points, axis=1))
    bend = _lengths(arriving - leaving) * np.abs(spans) + 6 * twist
    ranges = _lengths(points)
    nearest = np.maximum(np.minimum(ranges[:, :-1], ranges[:, 1:]), 1e-100)
    return np.asarray(np.minimum(np.sqrt(bend / nearest * (focal_length / 8 / _TOLERANCE)), _MOST_PIECES))


def _spread(pieces: Floats, counts: Ints) -> tuple[Ints, Floats, Bools]:
    """Space points so that one piece lies between neighbours. Trails have `counts` curves each.

    Returns each point's curve, its fraction of the way along, and whether the next point is on the same trail.
    """
    edges = np.concatenate([[0], np.cumsum(pieces)])
    last = np.cumsum(counts) - 1
    first = last - counts + 1
    totals = edges[last + 1] - edges[first]
    chords = np.ceil(totals).astype(int)
    trail = np.repeat(np.arange(len(counts)), chords + 1)
    place = np.arange(len(trail)) - (np.cumsum(chords + 1) - chords - 1)[trail]
    along = edges[first[trail]] + place * (totals / chords)[trail]
    segment = np.clip(edges.searchsorted(along, side="right") - 1, first[trail], last[trail])
    joined = place < chords[trail]
    return segment, np.where(joined, (along - edges[segment]) / pieces[segment], 1.0), joined


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))
