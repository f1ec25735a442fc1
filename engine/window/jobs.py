"""Work that the main thread hands to the simulation thread, and how a tick is made to give way to it."""

import ctypes
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import Any


class Abandoned(BaseException):
    """Raised inside a tick to give it up. It is no Exception, so that no system can catch it by mistake."""


@dataclass
class Job:
    work: Callable[[], Any]
    then: Callable[[Any], object] | None = None
    failed: Callable[[BaseException], object] | None = None
    key: Hashable = None
    """A job takes the place of the one just before it, if that has the same key and has not begun."""
    submitted: float = field(default_factory=perf_counter)
    requested: bool = True
    """False for the report of a tick that failed."""
    result: Any = None
    error: BaseException | None = None


class JobQueue:
    def __init__(self) -> None:
        self._jobs: deque[Job] = deque()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._jobs)

    def add(self, job: Job) -> Job | None:
        """Returns the job that it replaces, if any."""
        with self._lock:
            repeats = job.key is not None and self._jobs and self._jobs[-1].key == job.key
            replaced = self._jobs.pop() if repeats else None
            job.submitted = (replaced or job).submitted
            self._jobs.append(job)
        return replaced

    def pop(self) -> Job:
        with self._lock:
            return self._jobs.popleft()

    @property
    def waited(self) -> float:
        """The seconds for which the oldest job has been waiting."""
        with self._lock:
            return perf_counter() - self._jobs[0].submitted if self._jobs else 0.0


def is_running(thread: threading.Thread, files: Iterable[Path]) -> bool:
    """Whether the thread is inside the code of one of these files."""
    stack = traceback.walk_stack(sys._current_frames().get(thread.ident or 0))
    return not set(map(str, files)).isdisjoint(frame.f_code.co_filename for frame, _ in stack)


def abandon_tick(thread: threading.Thread) -> None:
    """Have Python raise Abandoned in the thread, wherever it is."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Abandoned))
