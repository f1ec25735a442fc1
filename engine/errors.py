"""The two errors that users see, and how to point at the user's own code."""

import traceback
from pathlib import Path

from gravwell.components.errors import SceneError, suggest

__all__ = ["SceneError", "SimulationError", "blame", "suggest"]


class SimulationError(RuntimeError):
    """The run failed. When a plugin is to blame, its own exception is the cause."""


def blame(error: BaseException, file: str | Path, what: str) -> str:
    """`FILE:LINE: what: the error`, at the last line of that file which the error passed through."""
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == str(file)]
    place = f"{file}:{lines[-1]}" if lines else str(file)
    kind = "" if isinstance(error, SceneError | SimulationError) else f"{type(error).__name__}: "
    return f"{place}: {what}: {kind}{error}"
