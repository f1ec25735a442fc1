"""The past of a run, as whole states to replay from. A run is deterministic, so any tick can be reached."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gravwell.engine.world.state import WorldState

TIMELINE_BYTES = 256_000_000
MOST_KEYFRAMES = 200


def tick_of(state: WorldState) -> int:
    return state.clock.ticks


class SlowSpan(NamedTuple):
    """Simulated time that was watched at a pace which shows the inside of a tick."""

    start: float
    end: float
    pace: float
    """Simulated time a second."""


@dataclass(eq=False)
class Stretch:
    """The run from one edit to the next."""

    start: WorldState
    loaded: WorldState
    """The scene as its files stood when this stretch last heard from them."""
    keyframes: list[WorldState] = field(default_factory=list)
    """Later states, in order. They only shorten a replay, so any of them can be dropped."""
    slow_spans: list[SlowSpan] = field(default_factory=list)
    """In order, and without overlap."""


class Timeline:
    def __init__(self, start: WorldState, budget: int = TIMELINE_BYTES) -> None:
        self.budget = budget
        self.stretches = [Stretch(start, start)]
        self.last = tick_of(start)
        """The furthest tick that has been reached."""
        self.nbytes = start.nbytes

    @property
    def first(self) -> int:
        return tick_of(self.stretches[0].start)

    @property
    def edit_ticks(self) -> tuple[int, ...]:
        return tuple(tick_of(stretch.start) for stretch in self.stretches[1:])

    @property
    def slow_spans(self) -> tuple[SlowSpan, ...]:
        """Without those in a future that an edit has replaced."""
        ends = *(stretch.start.clock.time for stretch in self.stretches[1:]), math.inf
        return tuple(
            span._replace(end=min(span.end, end))
            for stretch, end in zip(self.stretches, ends, strict=True)
            for span in stretch.slow_spans
            if span.start < end
        )

    def add_slow_span(self, start: float, end: float, pace: float) -> None:
        """Time that is watched again keeps its first pace."""
        stretch = next((one for one in reversed(self.stretches) if one.start.clock.time <= start), self.stretches[0])
        spans = stretch.slow_spans
        place = bisect.bisect_right(spans, start, key=lambda span: span.start)
        start = max(start, spans[place - 1].end) if place else start
        end = min(end, spans[place].start) if place < len(spans) else end
        if start >= end:
            return
        if place and spans[place - 1][1:] == (start, pace):
            spans[place - 1] = spans[place - 1]._replace(end=end)
        else:
            spans.insert(place, SlowSpan(start, end, pace))

    def before(self, tick: int) -> WorldState:
        """The latest state from which running on reaches this tick."""
        stretch = self._stretch_at(tick)
        return [stretch.start, *stretch.keyframes][bisect.bisect_right(stretch.keyframes, tick, key=tick_of)]

    def loaded_from(self, tick: int) -> list[WorldState]:
        """Those in force at this tick and later."""
        return [stretch.loaded for stretch in self.stretches[bisect.bisect_right(self.edit_ticks, tick) :]]

    def next_edit(self, tick: int) -> WorldState | None:
        """The state just after the first edit that is later than this tick."""
        return next((stretch.start for stretch in self.stretches if tick_of(stretch.start) > tick), None)

    def record(self, state: WorldState) -> None:
        """Keep a state that the run has reached by itself."""
        if tick_of(self.before(tick_of(state))) != tick_of(state):
            bisect.insort(self._stretch_at(tick_of(state)).keyframes, state, key=tick_of)
            self._fit_budget(state)

    def branch(self, state: WorldState, loaded: WorldState | None = None) -> None:
        """Go on from an edited state, in place of whatever came at its tick or later."""
        earlier = [stretch for stretch in self.stretches if tick_of(stretch.start) < tick_of(state)]
        if earlier:
            earlier[-1].keyframes = [kept for kept in earlier[-1].keyframes if tick_of(kept) < tick_of(state)]
        self.adopt([*earlier, Stretch(state, loaded or self._stretch_at(tick_of(state)).loaded)], tick_of(state))

    def adopt(self, stretches: Sequence[Stretch], last: int) -> None:
        """Become another course of events, as undo needs."""
        for stretch in set(self.stretches) - set(stretches):
            stretch.keyframes.clear()
        self.stretches, self.last = list(stretches), last
        self._fit_budget(stretches[-1].start)

    def _stretch_at(self, tick: int) -> Stretch:
        return self.stretches[bisect.bisect_right(self.edit_ticks, tick)]

    def _fit_budget(self, newest: WorldState) -> None:
        """Thin the keyframes evenly; when none is left to drop, forget the oldest edits."""
        states = [state for stretch in self.stretches for state in (stretch.start, *stretch.keyframes)]
        self.nbytes = sum(state.nbytes for state in states)
        excess = len(states) - len(self.stretches) - MOST_KEYFRAMES
        while self.nbytes > self.budget or excess > 0:
            if dropped := self._drop_keyframe(newest):
                self.nbytes, excess = self.nbytes - dropped.nbytes, excess - 1
            elif len(self.stretches) > 1 and not self.stretches[0].keyframes:
                self.nbytes -= self.stretches.pop(0).start.nbytes
            else:
                return

    def _drop_keyframe(self, newest: WorldState) -> WorldState | None:
        """Remove the one whose loss leaves the shortest replay."""
        gaps = []
        for number, (stretch, end) in enumerate(zip(self.stretches, (*self.edit_ticks, self.last), strict=True)):
            ticks = [tick_of(stretch.start), *map(tick_of, stretch.keyframes), end]
            places = (place for place, state in enumerate(stretch.keyframes) if state is not newest)
            gaps += [(ticks[place + 2] - ticks[place], number, place) for place in places]
        if not gaps:
            return None
        _, number, place = min(gaps)
        return self.stretches[number].keyframes.pop(place)
