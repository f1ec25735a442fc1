"""Timing and reporting that the benchmarks share."""

import time
from collections.abc import Callable, Iterable, Sequence


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The shortest of several runs, after one that is not timed and absorbs compilation."""
    work()
    return min(seconds(work) for _ in range(repeats))


def best_in_turn(works: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """Taking turns makes a busy moment fall on all alike."""
    return [min(times) for times in zip(*([seconds(work) for work in works] for _ in range(rounds)), strict=True)]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
