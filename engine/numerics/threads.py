"""Run a serial kernel on every core.

The kernels release the GIL, so plain threads do; `parallel=True` would triple their compile time.
"""

import functools
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numba

from gravwell.engine.numerics.jit import inline_kernel

Result = TypeVar("Result")


def thread_count(work: int, least_share: int) -> int:
    """numba's thread count, or fewer if waking a thread would cost more than its share of the work."""
    return 1 if work < 2 * least_share else min(int(numba.get_num_threads()), work // least_share)


def in_parallel(work: Callable[..., object], parts: int, *arguments: Any) -> None:
    """Call `work(part, parts, *arguments)` for every part at once."""
    if parts == 1:
        work(0, 1, *arguments)
        return
    others = [_pool(os.getpid()).submit(work, part, parts, *arguments) for part in range(1, parts)]
    try:
        work(0, parts, *arguments)
    finally:
        wait(others)
    for other in others:
        other.result()


def in_parts(work: Callable[[range], Result], count: int, part_size: int) -> Iterator[Result]:
    """The results for consecutive parts of `range(count)`, in order. Only a few are held at a time."""
    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads := numba.get_num_threads()) as pool:  # its own, so that ticks need not queue
        for first in range(0, count, part_size):
            running.append(pool.submit(work, range(first, min(first + part_size, count))))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@functools.cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS, thread_name_prefix="kernel")


@inline_kernel
def share(part: int, parts: int, start: int, stop: int) -> tuple[int, int]:
    """The bounds of one of `parts` equal shares of a range."""
    return start + (stop - start) * part // parts, start + (stop - start) * (part + 1) // parts
