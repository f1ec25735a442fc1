"""The two errors that users see, and how to point at the user's own code."""

import re
import traceback
from pathlib import Path

from gravwell.components.base.errors import SceneError, suggest

__all__ = ["SceneError", "SimulationError", "blame", "suggest"]


class SimulationError(RuntimeError):
    """The run failed. When a plugin is to blame, its own exception is the cause."""


# Plugin authors' usual mistakes, by what Python and the libraries say of them.
_ADVICE = {
    "(array|destination) is read-only": "the array is a copy: assign instead, as in `it.velocity = 2 * it.velocity`",
    "non-annotated attribute": "each field of this class needs a type, as in `strength: float = 0.1`",
    r"(?s)dataclasses\.py.*dictionary changed size": "this class needs no `@dataclass`: its annotated fields suffice",
}


def blame(error: BaseException, file: str | Path, what: str) -> str:
    """`FILE:LINE: what: the error`, at the last line of that file which the error passed through."""
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == str(file)]
    place = f"{file}:{lines[-1]}" if lines else str(file)
    kind = "" if isinstance(error, SceneError | SimulationError) else f"{type(error).__name__}: "
    story = "".join(traceback.format_exception(error))
    advice = next((advice for sign, advice in _ADVICE.items() if re.search(sign, story)), None)
    return f"{place}: {what}: {advice or f'{kind}{error}'}"
