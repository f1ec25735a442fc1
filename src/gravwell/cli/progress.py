"""The progress bar, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.progress import BarColumn, Progress, ProgressColumn, Task, TaskProgressColumn, TimeRemainingColumn
from rich.text import Text

from gravwell.cli.terminal import console, printable
from gravwell.engine.io.signals import deferred_stop
from gravwell.engine.numerics.jit import is_compiling


class _Activity(ProgressColumn):
    def render(self, task: Task) -> Text:
        return Text("Compiling kernels (first run only)" if is_compiling() else printable(task.description))


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done, from 0 to 1. Nothing shows unless there is a terminal."""
    columns = _Activity(), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    progress = Progress(
        *columns, console=console(), transient=True, refresh_per_second=5, disable=not console().is_terminal
    )
    task = progress.add_task(description, total=1.0)
    progress.start()
    try:
        yield lambda share: progress.update(task, completed=share)
    finally:
        with suppress(OSError):  # the terminal may have been closed
            progress.stop()


@contextmanager
def stoppable_progress(description: str) -> Iterator[Callable[[float], None]]:
    """The same, for work that must not be cut anywhere: a request to stop waits for the next call."""
    with deferred_stop() as stop_if_asked, progress_bar(description) as show_progress:

        def advance(share: float) -> None:
            show_progress(share)
            if share < 1:
                stop_if_asked()

        yield advance
