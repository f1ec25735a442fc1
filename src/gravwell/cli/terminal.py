"""Messages, on standard error. Users' text stays text."""

import functools
import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gravwell.engine.numerics.jit import is_compiling

if TYPE_CHECKING:
    from rich.console import Console


@functools.cache
def console() -> "Console":
    """Made when first needed, since a window that says nothing should not wait for it."""
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def printable(text: str) -> str:
    """With control characters spelt out, so that a body's name cannot drive the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def say(text: str, style: str | None = None) -> None:
    console().print(printable(text), style=style)


def show(text: str) -> None:
    """Print a result, on standard output."""
    print(printable(text))


class MessageHandler(logging.Handler):
    """Prints a world's warnings and notes as they come."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            say(f"warning: {record.getMessage()}", "yellow")
        else:
            say(f"note: {record.getMessage()}")


def announce_compiling() -> None:
    """From now on, say once if kernels are being compiled for long enough to wonder at."""

    def watch() -> None:
        seconds = 0
        while seconds < 3:
            time.sleep(1)
            seconds += is_compiling()
        say("note: compiling kernels, which can take a minute; they are kept for later runs")

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C or termination only sets the event, so that work can end tidily. The second is at once."""
    asked = threading.Event()

    def note(number: int, frame: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    earlier = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield asked
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
