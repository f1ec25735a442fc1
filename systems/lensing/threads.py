"""Spreads kernels over the cores. Unlike numba's own parallel loops, this is safe from any thread."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numba

Result = TypeVar("Result")


def in_parts(work: Callable[[range], Result], count: int, part_size: int) -> Iterator[Result]:
    """The results for consecutive parts of `range(count)`, in order. Only a few are held at a time."""
    threads = numba.get_num_threads()
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, count, part_size):
            pending.append(pool.submit(work, range(first, min(first + part_size, count))))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
