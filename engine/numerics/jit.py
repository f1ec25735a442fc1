"""How gravwell compiles: on first use, cached on disk, and without the GIL."""

import functools
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
from numba.core import event

from gravwell.engine.numerics.cache import guard_cache

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile a function with numba. Options are numba's: `parallel`, `fastmath`, `inline`."""
    if function is None:
        return lambda function: kernel(function, **options)
    # numba's cache misses edits to imported kernels, so their source goes into the cached file's name.
    function.__qualname__ += f"_{_imports_checksum(function.__module__):x}"
    function.__qualname__ += "_checked" if numba.config.BOUNDSCHECK else ""  # it misses this switch too
    # Left unset, `fastmath` would be inherited from the first caller, so bits would depend on what ran first.
    options = {"nogil": True, "error_model": "numpy", "fastmath": False} | options
    try:
        compiled = numba.njit(function, **{"cache": True} | options)
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return numba.njit(function, **options)
    guard_cache(compiled)
    return compiled


# For kernels that allocate nothing. Counting references would cost more than the sums for a few bodies, and threads
# would contend for the counts.
LEAN = {"_nrt": False, "no_cfunc_wrapper": True}
lean_kernel = kernel(**LEAN)

# The same for those that only other kernels call, which need no way in from Python.
# Unless it is given, `forceinline` is inherited from the caller, and hot loops then run short of registers.
INNER = LEAN | {"no_cpython_wrapper": True, "cache": False}
inner_kernel = kernel(**INNER, forceinline=False)
inline_kernel = kernel(**INNER, forceinline=True)

_entry_points: dict[Any, Callable[..., Any]] = {}


def call_again(compiled: Any, *arguments: object) -> Any:
    """For arguments whose types never change: finding those again would take longer than a step of a few bodies."""
    if compiled not in _entry_points:
        _entry_points[compiled] = compiled.compile(tuple(map(numba.typeof, arguments)))
    return _entry_points[compiled](*arguments)


def cache_folder() -> Path | None:
    """Where numba keeps the kernels of this folder, if anywhere."""
    path = kernel(lambda: None).stats.cache_path  # type: ignore[attr-defined]
    return Path(path) if path else None


@functools.cache
def _imports_checksum(module: str) -> int:
    compiled = [value for value in vars(sys.modules[module]).values() if _is_compiled(value)]
    checksum = 0
    for name in sorted({value.__module__ for value in compiled} - {module}):
        source = Path(cast(str, sys.modules[name].__file__)).read_bytes()
        checksum = zlib.crc32(source, checksum ^ _imports_checksum(name))
    return checksum


def _is_compiled(value: object) -> bool:
    return type(value).__module__.startswith("numba.") and value.__module__.startswith("gravwell.")


_compilations: list[object] = []


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, started: object) -> None:
        _compilations.append(started)

    def on_end(self, ended: object) -> None:
        _compilations.pop()


event.register("numba:compile", _CompileListener())


def is_compiling() -> bool:
    """Whether any thread is compiling a kernel now. Loading one from the cache does not count."""
    return bool(_compilations)
