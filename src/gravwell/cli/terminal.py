"""Messages and progress, on standard error. Users' text stays text."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, Task, TaskProgressColumn, TimeRemainingColumn
from rich.text import Text

from gravwell.engine.numerics.jit import is_compiling

errors = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def printable(text: str) -> str:
    """With control characters spelt out, so that a body's name cannot drive the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def say(text: str, style: str | None = None) -> None:
    errors.print(printable(text), style=style)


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


class _Activity(ProgressColumn):
    def render(self, task: Task) -> Text:
        return Text("Compiling kernels (first run only)" if is_compiling() else printable(task.description))


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done, from 0 to 1. Nothing shows unless there is a terminal."""
    columns = _Activity(), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=errors, transient=True, refresh_per_second=5, disable=not errors.is_terminal
    ) as progress:
        task = progress.add_task(description, total=1.0)
        yield lambda share: progress.update(task, completed=share)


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
