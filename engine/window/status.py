"""What the simulation thread publishes of the open scene, beside its snapshot."""

from dataclasses import dataclass
from pathlib import Path

from gravwell.engine.window.journey import Journey
from gravwell.engine.window.prediction import Prediction
from gravwell.engine.window.source import Source
from gravwell.engine.window.timeline import SlowSpan
from gravwell.engine.world.clock import Clock
from gravwell.engine.world.view import CameraSettings, View


@dataclass(frozen=True)
class Status:
    source: Source
    saved_as: Path | None
    files: tuple[Path, ...]
    view: View
    home: CameraSettings
    paused: bool
    seeking: bool
    """Both as they were for this snapshot. `Playback` may be ahead."""
    journey: Journey | None
    film_frame: int | None
    """Which one the snapshot is. None on the way to it."""
    first_tick: int
    last_tick: int
    clocks: tuple[Clock, ...]
    slow_spans: tuple[SlowSpan, ...]
    timeline_bytes: int
    ticks_run: int
    """Replays included."""
    undo: str | None
    redo: str | None
    unsaved: bool
    prediction: Prediction | None
