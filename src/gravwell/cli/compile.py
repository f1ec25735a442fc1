"""`gravwell compile`: compiles ahead of time what the gallery needs. The window has it done in the background."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

import gravwell
from gravwell import engine, systems
from gravwell.engine.io.scene.built_in import built_in_scenes
from gravwell.engine.numerics.jit import cache_folder

_FIRST = "galaxy_collision"  # the tree takes longest, and is the likeliest to be waited for
_LEFT_OUT = "million"  # it needs the same kernels, and over a gigabyte
_DELAY_SECONDS = 2.0  # the window's first scene goes first
_TICKS, _SECONDS = 200, 1.0  # of each scene after its first tick, to reach its contacts


def command(background: Annotated[bool, typer.Option(hidden=True)] = False) -> None:
    """Compile the built-in scenes' kernels now, say before a lesson.

    Otherwise the first window does it in the background.
    """
    from gravwell.cli.progress import progress_bar

    if background and sys.platform != "win32":
        os.nice(19)
    scenes = built_in_scenes()
    names = sorted(scenes.keys() - {_LEFT_OUT}, key=lambda name: (name != _FIRST, name))
    with progress_bar("Running the gallery") as report:
        for done, name in enumerate(names, 1):
            _try_out(gravwell.load(scenes[name]))
            report(done / len(names))
    if stamp := _stamp():
        stamp.write_text(_sources(), "utf-8")


@contextmanager
def compiling_in_background() -> Iterator[None]:
    """In another process, since numba compiles one kernel at a time in each, and holds the GIL for it."""
    started: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        stamp = _stamp()
        with suppress(OSError):  # kernels still compile when they are needed
            if stamp and not (stamp.exists() and stamp.read_text("utf-8") == _sources()):
                started.append(_start_process())

    timer = threading.Timer(_DELAY_SECONDS, start)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        for process in started:
            with process:
                process.kill()


def _start_process() -> subprocess.Popen[bytes]:
    """With `-P`, so that no file in the current folder is taken for a module."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "gravwell", "compile", "--background"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"NUMBA_NUM_THREADS": "1"},
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    )


def _try_out(world: gravwell.World) -> None:
    world.quiet = True
    world.step()
    deadline = monotonic() + _SECONDS
    while world.ticks < _TICKS and monotonic() < deadline:
        world.step()
    with suppress(gravwell.SimulationError):  # there may be no OpenGL
        gravwell.picture(world, (64, 36))


def _stamp() -> Path | None:
    """It lies among the kernels, so that it goes when they do."""
    folder = cache_folder()
    return folder and folder / f"gallery-{sys.implementation.cache_tag}.txt"


def _sources() -> str:
    """Changes whenever numba might compile again."""
    newest = max(file.stat().st_mtime for part in (engine, systems) for file in Path(part.__path__[0]).rglob("*.py"))
    return f"{newest} {metadata.version('numba')}"
