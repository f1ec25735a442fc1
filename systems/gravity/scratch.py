"""Working memory that outlasts a call, because fresh pages cost more than the work done in them."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gravwell.engine.numerics.alignment import aligned_zeros


class Scratch:
    """Named arrays. What one held before is meaningless, and must never reach a result."""

    def __init__(self) -> None:
        self._buffers: dict[object, NDArray[Any]] = {}

    def array(self, name: object, shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> NDArray[Any]:
        size = math.prod(shape)
        buffer = self._buffers.get(name)
        if buffer is None or len(buffer) < size:
            buffer = self._buffers[name] = aligned_zeros((size + size // 8,), dtype)
        return buffer[:size].reshape(shape)
