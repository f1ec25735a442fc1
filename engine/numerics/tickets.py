"""Lets threads share many short rounds of work inside one kernel, since a trip through Python would outlast a round.

A thread draws the next ticket, waits until all the work of earlier rounds is done, and does its own. No thread is
relied on: one alone does everything.
"""

import ctypes
import sys
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils

from gravwell.engine.numerics.arrays import Ints
from gravwell.engine.numerics.jit import inline_kernel
from gravwell.engine.numerics.simd import item_address, primitive

_SPINS = 2000  # some microseconds, before the core is offered to other threads
_YIELD = "gravwell_yield"

if sys.platform == "win32":
    _yield = ctypes.WinDLL("kernel32").SwitchToThread
else:
    _yield = ctypes.CDLL(None).sched_yield
binding.add_symbol(_YIELD, ctypes.cast(_yield, ctypes.c_void_p).value)


@primitive
def increment(_typing: Any, counters: Any, index: Any) -> Any:
    """Add one to `counters[index]` atomically, and return what it was."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = item_address(context, builder, counters, *values)
        return builder.atomic_rmw("add", address, ir.IntType(64)(1), "seq_cst")

    return types.int64(counters, types.intp), emit


@primitive
def _read(_typing: Any, counters: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load_atomic(item_address(context, builder, counters, *values), "acquire", 8)

    return types.int64(counters, types.intp), emit


@primitive
def _yield_core(_typing: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, ___: Any) -> Any:
        signature = ir.FunctionType(cgutils.int32_t, [])
        return builder.call(cgutils.get_or_insert_function(builder.module, signature, _YIELD), [])

    return types.int32(), emit


@inline_kernel
def wait_for(counters: Ints, index: int, count: int) -> None:
    spins = 0
    while _read(counters, index) < count:
        spins += 1
        if spins > _SPINS:
            _yield_core()
