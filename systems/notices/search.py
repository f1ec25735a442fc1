"""Finds the first thing that happens along a path.

Orbits that lie well apart, and well inside their hosts' reach, are looked at only once in many pieces.
"""

import math

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inner_kernel, kernel
from gravwell.engine.numerics.vectors import dot, offset
from gravwell.systems.notices.hierarchy import (
    TOP,
    Moment,
    Watched,
    apart,
    can_hold,
    find_hosts,
    has_left,
    hill_radius,
    is_bound,
    is_ejected,
    is_loose,
    zone,
)

NOTHING, CLOSE_PASS, CAPTURE, DEPARTURE, EJECTION = range(5)

_BLOCK = 128  # pieces
_MARGIN = 1.05  # for the changes in an orbit along a block
_HALVINGS = 52
_STRAIGHT = 10.0  # the eccentricity beyond which a visitor is hardly turned: by under 12 degrees
_NEARLY = 0.8
_SAFE_IN_HILL = 0.7


@kernel
def first_event(arrays: tuple, since: Floats, piece: int) -> tuple[int, int, int, int, float]:  # type: ignore[type-arg]
    """From a piece on, in which each body has been followed up to its fraction in `since`.

    Gives the outcome, the body, the other body and the moment. `arrays` are the fields of Watched: a plain tuple is
    far quicker to hand over.
    """
    w, first = Watched(*arrays), piece
    find_hosts(w)
    count, pieces = len(w.mass), len(w.times) - 1
    ranges, pairs = np.empty((2, count, 4)), np.empty((count * count, 2), np.int64)
    _measure_orbits(w, (piece, 0.0), ranges[1])
    while piece < pieces:
        end = min(piece + _BLOCK, pieces)
        for body in range(count):
            for column in range(4):
                ranges[0, body, column] = ranges[1, body, column]
        _measure_orbits(w, (end - 1, 1.0), ranges[1])
        listed = _list_pairs(w, ranges, pairs)
        for part in range(piece, end if listed else piece):
            best = NOTHING, 0, 0, part, 2.0
            for pair in range(listed):
                body, other = pairs[pair, 0], pairs[pair, 1]
                start = since[body] if part == first else 0.0
                if body == other:
                    outcome, s = _leaving(w, body, part, start)
                    other = w.host[body]
                elif _is_closing(w, body, other, part) != _is_closing(w, body, other, part + 1):
                    outcome, s = _turning(w, body, other, part, start)
                else:
                    continue
                if outcome and s < best[4]:
                    best = outcome, body, other, part, s
            if best[0]:
                return best
        piece = end
    return NOTHING, 0, 0, piece, 0.0


@kernel
def keep_apart(arrays: tuple) -> bool:  # type: ignore[type-arg]
    """Whether no body may come close to another, or leave, by the orbits at the path's two ends."""
    w = Watched(*arrays)
    count = len(w.mass)
    ranges = np.empty((2, count, 4))
    _measure_orbits(w, (0, 0.0), ranges[0])
    _measure_orbits(w, (len(w.times) - 2, 1.0), ranges[1])
    return not _list_pairs(w, ranges, np.empty((count * count, 2), np.int64))


@inner_kernel
def _measure_orbits(w: Watched, at: Moment, ranges: Floats) -> None:
    """Each body's least and greatest distance from its host, its zone over that, and 1 or more if it may leave."""
    for body in range(len(w.mass)):
        host = w.host[body]
        if host != TOP:
            distance, outward, speed_squared = apart(w, body, host, at)
            pull = w.G * (w.mass[body] + w.mass[host])
            fastness = speed_squared * distance / pull
            semilatus = max(speed_squared * distance**2 - outward**2, 0.0) / pull
            e = math.sqrt(max(1 - semilatus * (2 - fastness) / distance, 0.0))
            ranges[body, 0] = semilatus / (1 + e)
            ranges[body, 1] = distance * (1 + e) / (2 - fastness) if fastness < 2 else math.inf
            ranges[body, 2] = (2 * w.mass[body] / (3 * w.mass[host])) ** (1 / 3)
            if w.host[host] == TOP:
                ranges[body, 3] = is_loose(w, body, at, _NEARLY)
            else:
                ranges[body, 3] = ranges[body, 1] / (_SAFE_IN_HILL * hill_radius(w, body, host, at))


@inner_kernel
def _list_pairs(w: Watched, ranges: Floats, pairs: Ints) -> int:
    """Those that may come close, by the orbits at both ends of a block. A body that may leave is paired with itself."""
    listed = 0
    for body in range(len(w.mass)):
        host = w.host[body]
        if host == TOP:
            continue
        before = listed
        for other in range(len(w.mass)):
            if other == host:
                is_listed = w.is_free[body]
            elif not can_hold(w, other, body):
                is_listed = False
            else:
                sibling = other
                while sibling != TOP and w.host[sibling] != host:
                    sibling = w.host[sibling]
                is_listed = sibling != TOP and sibling != body and _may_meet(w, ranges, body, sibling)
            if is_listed:
                pairs[listed, 0], pairs[listed, 1] = body, other
                listed += 1
        if not w.is_free[body] and (listed > before or not max(ranges[0, body, 3], ranges[1, body, 3]) < 1):
            pairs[listed, 0], pairs[listed, 1] = body, body
            listed += 1
    return listed


@inner_kernel
def _may_meet(w: Watched, ranges: Floats, a: int, b: int) -> bool:
    near_a, far_a = min(ranges[0, a, 0], ranges[1, a, 0]), max(ranges[0, a, 1], ranges[1, a, 1])
    near_b, far_b = min(ranges[0, b, 0], ranges[1, b, 0]), max(ranges[0, b, 1], ranges[1, b, 1])
    width, room = _MARGIN * (1 + 2 * ranges[0, b, 2]), 3 * (w.radius[a] + w.radius[b])
    return not (near_a > width * far_b + room or near_b > width * far_a + room)


@inner_kernel
def _is_closing(w: Watched, a: int, b: int, knot: int) -> bool:
    a, b = w.rows[a], w.rows[b]
    return dot(offset(w.positions[knot], b, a), offset(w.velocities[knot], b, a)) < 0


@inner_kernel
def _turning(w: Watched, body: int, other: int, piece: int, start: float) -> tuple[int, float]:
    """For a piece on which their distance is least or greatest."""
    is_top, was_closing, low, high = w.host[other] == TOP, _is_closing(w, body, other, piece), 0.0, 1.0
    before, after = apart(w, body, other, (piece, 0.0)), apart(w, body, other, (piece, 1.0))
    travel = math.sqrt(max(before[2], after[2])) * (w.times[piece + 1] - w.times[piece])
    if not is_top and min(before[0], after[0]) - travel > 2 * zone(w, body, other, (piece, 0.0)):
        return NOTHING, 0.0
    for _ in range(_HALVINGS):
        s = (low + high) / 2
        low, high = (s, high) if (apart(w, body, other, (piece, s))[1] < 0) == was_closing else (low, s)
    at = piece, high
    distance, _, speed_squared = apart(w, body, other, at)
    if high <= start or distance <= w.radius[body] + w.radius[other]:
        return NOTHING, 0.0
    if was_closing:
        is_turned = speed_squared * distance < (1 + _STRAIGHT) * w.G * (w.mass[body] + w.mass[other])
        is_close = is_turned and is_loose(w, body, at, 1.0) if is_top else distance < zone(w, body, other, at)
        return CLOSE_PASS if is_close else NOTHING, high
    is_inside = not is_loose(w, body, at, 1.0) if is_top else distance < hill_radius(w, body, other, at)
    return CAPTURE if is_inside and is_bound(w, body, other, at) else NOTHING, high


@inner_kernel
def _leaving(w: Watched, body: int, piece: int, start: float) -> tuple[int, float]:
    """An edit or a burn may have it leave at the very start."""
    outcome, low, high = EJECTION if w.host[w.host[body]] == TOP else DEPARTURE, start, 1.0
    for halving in range(-2, _HALVINGS if start <= 1 else -2):
        s = high if halving == -2 else low if halving == -1 else (low + high) / 2
        is_gone = is_ejected(w, body, (piece, s)) if outcome == EJECTION else has_left(w, body, (piece, s))
        if halving == -2 and not is_gone:
            return NOTHING, 0.0
        low, high = (low, s) if is_gone else (s, high)
    return outcome if start <= 1 else NOTHING, high
