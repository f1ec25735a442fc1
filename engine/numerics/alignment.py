"""Keeps vectors from straddling cache lines, in tables and on the stack."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

from gravwell.engine.numerics.simd import primitive

CACHE_LINE = 64  # bytes


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """It starts at a cache line. A vector that lies across two takes twice as long to load or store."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)


@primitive
def align_stack(_typing: Any) -> Any:
    """For a loop with more vectors than there are registers. Call it once, anywhere in the kernel.

    LLVM keeps the rest on a stack that is aligned to only 16 bytes, so in some processes they straddle cache lines or
    pages, which costs 15% to 90%. One aligned variable makes it align the whole frame.
    """

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        variable = cgutils.alloca_once(builder, cgutils.int8_t)
        variable.align = CACHE_LINE
        # No instruction, but a use that cannot be optimized away.
        builder.asm(ir.FunctionType(ir.VoidType(), [variable.type]), "", "r", [variable], side_effect=True)
        return context.get_dummy_value()

    return types.void(), emit
