"""Values against simulated time, in a fixed amount of memory."""

import numpy as np

from gravwell.engine.numerics.arrays import Floats

MOST_SAMPLES = 4096


class Series:
    """When it is full, every second sample is dropped, and later ones are taken as sparsely."""

    def __init__(self, columns: int) -> None:
        self._table = np.empty((1 + columns, MOST_SAMPLES))
        self._count = 0
        self._spacing = 0.0

    @property
    def table(self) -> Floats:
        """The times, then a row for each column."""
        return self._table[:, : self._count]

    def add(self, time: float, *values: float) -> None:
        """After a rewind, it takes the place of all that came later."""
        count = int(self.table[0].searchsorted(time))
        if count < self._count - 1:
            self._spacing *= count / self._count
        if count > 1 and self._table[0, count - 1] - self._table[0, count - 2] < self._spacing:
            count -= 1
        if count == MOST_SAMPLES:
            count //= 2
            self._table[:, :count] = self._table[:, ::2]
            self._spacing = float(time - self._table[0, 0]) / count
        self._table[:, count] = time, *values
        self._count = count + 1
