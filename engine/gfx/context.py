"""The one place that makes OpenGL contexts."""

import sys
from typing import Any

import moderngl

from gravwell.engine.errors import SimulationError


def headless_context(version: int = 330) -> moderngl.Context:
    """A context that needs no display. It is current on no thread: use it inside `with context:`."""
    options: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        context = moderngl.create_context(version, standalone=True, **options)
    except Exception as error:  # glcontext raises nothing more specific
        advice = " On Debian or Ubuntu, install libegl1 and libgl1." if sys.platform == "linux" else ""
        needed = f"OpenGL {version // 100}.{version // 10 % 10}"
        raise SimulationError(f"{needed} is needed, and is not available here ({error}).{advice}") from error
    with context:  # a new context is current; leaving the block lets any thread take it
        return context


def window_context() -> moderngl.Context:
    """The context of the window that is current on this thread."""
    return moderngl.create_context(330)
