"""Keeps vectors from straddling cache lines, in tables and on the stack."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.simd import primitive

CACHE_LINE = 64  # bytes


def aligned_zeros(rows: int, columns: int) -> Floats:
    space = np.zeros(rows * columns + CACHE_LINE // 8)
    first = -space.ctypes.data % CACHE_LINE // 8
    return space[first : first + rows * columns].reshape(rows, columns)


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
