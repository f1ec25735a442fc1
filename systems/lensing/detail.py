"""How finely the live lens traces: coarsely enough to keep up while the view moves, then ever finer at rest."""

from dataclasses import dataclass

_SLOW_FRAME, _FAST_FRAME = 1 / 28, 1 / 55  # seconds
_SMOOTHING = 0.25  # the weight of the latest frame in the mean frame time
_COARSEST_ROWS = 180  # of cells; any fewer, and the band that needs many rays grows costlier than the rest


@dataclass(frozen=True)
class Quality:
    finest_cell: int  # in pixels
    adapts: bool
    rays_at_rest: int  # for each pixel of the photon ring
    rays_a_frame: int


QUALITIES = {
    "low": Quality(finest_cell=2, adapts=True, rays_at_rest=16, rays_a_frame=2),
    "medium": Quality(finest_cell=1, adapts=True, rays_at_rest=32, rays_a_frame=4),
    "high": Quality(finest_cell=1, adapts=False, rays_at_rest=64, rays_a_frame=16),
}


class Pacer:
    """Chooses the size of a cell for a moving view, from the time that such frames have been taking."""

    def __init__(self) -> None:
        self._cell = 2
        self._seconds = (_SLOW_FRAME + _FAST_FRAME) / 2

    def note_frame(self, seconds: float) -> None:
        self._seconds += _SMOOTHING * (min(seconds, 3 * _SLOW_FRAME) - self._seconds)
        if not _FAST_FRAME <= self._seconds <= _SLOW_FRAME:
            self._cell += 1 if self._seconds > _SLOW_FRAME else -1
            self._seconds = (_SLOW_FRAME + _FAST_FRAME) / 2

    def cell_size(self, quality: Quality, height: int) -> int:
        coarsest = height // _COARSEST_ROWS if quality.adapts else 1
        self._cell = max(min(self._cell, coarsest), quality.finest_cell)
        return self._cell
