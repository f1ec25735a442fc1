"""Gives a range of bodies keys within their own bounds, and sorts them by a radix sort, lowest digit first.

The sort is stable, so its result is the same however many threads share it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel, lean_kernel
from gravwell.engine.numerics.morton import write_bounds, write_keys
from gravwell.engine.numerics.threads import in_parallel, share
from gravwell.engine.numerics.tickets import increment, wait_for

Tallies = NDArray[np.uint32]
Subscript = int | np.uint64  # an unsigned one saves numba a test for counting from the end

BODIES_FOR_A_THREAD = 8_000
ROW_BITS = 30
DIGIT_BITS = 11  # for each axis, and so for each of the sort's three passes
DIGITS = 1 << DIGIT_BITS
FEW_KEYS = 128  # are sorted by comparing every pair
ROUNDS = 7  # bounds; then for each pass a count and a move, with the keys before the first
DRAWN, DONE = range(2)


class Sorter(NamedTuple):
    """The last three have a row for each thread."""

    position: Floats
    keys: Ints
    spare: Ints
    boxes: Floats
    tallies: Tallies
    slots: Tallies

    @staticmethod
    def allocate(position: Floats, keys: Ints, spare: Ints, threads: int) -> "Sorter":
        tallies, slots = np.empty((2, threads, DIGITS), np.uint32)
        return Sorter(position, keys, spare, np.empty((threads, 6)), tallies, slots)


def sort_together(sorter: Sorter, start: int, stop: int, is_first: bool) -> None:
    """The first time, the keys hold nothing yet."""
    in_parallel(_take_turns, len(sorter.boxes), sorter, start, stop, is_first, np.zeros(2, np.int64))


@lean_kernel
def _take_turns(_: int, parts: int, sorter: Sorter, start: int, stop: int, is_first: bool, tickets: Ints) -> None:
    while True:
        turn, part = divmod(increment(tickets, DRAWN), parts)
        if turn >= ROUNDS:
            return
        wait_for(tickets, DONE, turn * parts)
        if is_first and turn == 0:
            first, last = share(part, parts, start, stop)
            for row in range(first, last):
                sorter.keys[row] = row
        _round(sorter, turn, part, 0, parts, start, stop)
        increment(tickets, DONE)


@inner_kernel
def sort_alone(sorter: Sorter, thread: int, start: int, stop: int) -> None:
    for turn in range(2 if stop - start <= FEW_KEYS else ROUNDS):
        _round(sorter, turn, thread, thread, thread + 1, start, stop)
    if stop - start <= FEW_KEYS:
        for body in range(np.uint64(start), np.uint64(stop)):
            rank = 0
            for other in range(np.uint64(start), np.uint64(stop)):
                rank += sorter.spare[other] < sorter.spare[body]
            sorter.keys[start + rank] = sorter.spare[body]


@inner_kernel
def _round(sorter: Sorter, turn: int, own: int, low: int, high: int, start: int, stop: int) -> None:
    """One thread's share. The rows of the threads at work are from `low` to `high`."""
    first, last = share(own - low, high - low, start, stop)
    place, moves = divmod(turn - 1, 2)
    keys, result = (sorter.keys, sorter.spare) if place == 1 else (sorter.spare, sorter.keys)
    tallies, slots = sorter.tallies[own], sorter.slots[own]
    if turn == 0:
        write_bounds(sorter.position, sorter.keys[first:last], ROW_BITS, sorter.boxes[own])
    elif not moves:
        if place == 0:
            old = sorter.keys[first:last]
            write_keys(sorter.position, old, DIGIT_BITS, ROW_BITS, sorter.boxes[low:high], keys[first:last])
        for digit in range(DIGITS):
            tallies[digit] = 0
        for body in range(np.uint64(first), np.uint64(last)):
            tallies[_digit(keys[body], place)] += 1
    else:
        filled = start
        for digit in range(DIGITS):
            for thread in range(low, high):
                if thread == own:
                    slots[digit] = filled
                filled += sorter.tallies[thread, digit]
        for body in range(np.uint64(first), np.uint64(last)):
            key = keys[body]
            slot = slots[_digit(key, place)]
            result[slot], slots[_digit(key, place)] = key, slot + 1


@inline_kernel
def row_of(keys: Ints, body: Subscript) -> np.uint64:
    return np.uint64(keys[body] & ((1 << ROW_BITS) - 1))


@inline_kernel
def _digit(key: int, place: int) -> np.uint64:
    return np.uint64(key >> (ROW_BITS + place * DIGIT_BITS) & (DIGITS - 1))
