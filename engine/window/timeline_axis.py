"""Where each moment lies along the timeline. Slow motion takes room by how long it was watched, as in a film."""

import numpy as np

from gravwell.engine.window.journey import tick_at, time_at
from gravwell.engine.window.status import Status

_TICKS_A_SECOND = 60.0  # the room that a second of slow motion takes


class TimelineAxis:
    """Shares of its length run from 0 to 1."""

    def __init__(self, status: Status) -> None:
        self._status, clocks, spans = status, status.clocks, status.slow_spans
        times, ticks = [clock.time for clock in clocks], [clock.ticks for clock in clocks]
        last = end = time_at(clocks, status.last_tick)
        if spans and time_at(clocks, status.last_tick - 1) < spans[-1].end < end:  # the rest of that tick is unseen
            last = max(spans[-1].end, times[-1])
        edges = [times[0], *(edge for span in spans for edge in (span.start, span.end))]
        seconds = np.cumsum([0, *(part for span in spans for part in (0, (span.end - span.start) / span.pace))])
        self._times = np.unique(np.clip([*times, *edges, last], times[0], last))
        room = np.interp(self._times, [*times, end], [*ticks, status.last_tick])
        room += _TICKS_A_SECOND * np.interp(self._times, edges, seconds)
        self._length = room[-1] - room[0] or 1
        self._shares = (room - room[0]) / self._length

    def share_at(self, time: float) -> float:
        return float(np.interp(time, self._times, self._shares))

    def time_at(self, share: float) -> float:
        return float(np.interp(share, self._shares, self._times))

    def tick_for(self, share: float, tolerance: float) -> int | None:
        """The nearest tick, or None if this lies in slow motion and further than `tolerance` from it."""
        status, time = self._status, self.time_at(share)
        before = tick_at(status.clocks, time)[0]
        ticks = before, min(before + 1, status.last_tick)
        gap, tick = min((abs(time_at(status.clocks, tick) - time), tick) for tick in ticks)
        span = next((span for span in status.slow_spans if span.start <= time <= span.end), None)
        return None if span and gap / span.pace * _TICKS_A_SECOND > tolerance * self._length else tick
