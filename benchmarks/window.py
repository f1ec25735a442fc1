"""The window: the cost of its panels, its first frame, how it answers under load, and whether it leaks.

Without a display it starts Xvfb. A frame is all of `Window.draw`, to the end of the GL's work, but for handing the
picture to the display. The bare pass is that of `frames.py`, on the same context.
"""

import gc
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import moderngl
from frames import bare_pass
from harness import best_in_turn, print_table

from gravwell.engine.window.session import Session
from gravwell.engine.window.source import Source
from gravwell.engine.window.window import Window
from gravwell.systems.ui import built_in_panels

IMPORTS = "import numba, moderngl, pyglet, imgui_bundle, os; os._exit(0)"
PLAY = """
import os
from gravwell.cli import main
from gravwell.engine.window.window import Window

draw = Window.draw
Window.draw = lambda window: os._exit(0) if (frame := draw(window)) and len(frame.snapshot) else frame
main(["play"])
"""
SLOW = """
import time
from gravwell import System

class Slow(System):
    def process(self, world):
        end = time.perf_counter() + 1
        while time.perf_counter() < end:  # plain Python, which holds the GIL
            pass
"""
GL_KINDS = moderngl.Texture, moderngl.Buffer, moderngl.Program, moderngl.VertexArray, moderngl.Framebuffer


@contextmanager
def display() -> Iterator[None]:
    if "DISPLAY" in os.environ or sys.platform != "linux":
        yield
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        try:
            yield
        finally:
            server.terminate()


def settle(window: Window) -> None:
    window.draw()
    while not window.session.settled:
        window.draw()


def show(window: Window, source: Source, tick: int = 0) -> None:
    """Paused at a tick."""
    window.session.open(source)
    settle(window)
    window.session.seek(tick)
    settle(window)


def frame_rate(window: Window, duration: float = 4.0) -> float:
    """While the camera turns."""
    from gravwell.systems.ui.tools.orbit_camera import Steering

    frames, start = 0, time.perf_counter()
    while time.perf_counter() - start < duration:
        window.session.resource(Steering).goal["azimuth"] = (window.session.status.view.camera.azimuth + 5) % 360
        window.draw()
        frames += 1
    return frames / (time.perf_counter() - start)


def first_frame() -> None:
    """With Python's bytecode cached, as it is after an install."""
    programs = IMPORTS, PLAY
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        runs = [partial(subprocess.run, [sys.executable, "-c", code], check=True, env=environment) for code in programs]
        imports, scene = best_in_turn(runs, 8)
    print_table(
        ["`gravwell play`", "Ours (s)", "Importing numba, moderngl, pyglet, imgui_bundle (s)", "Ratio"],
        [("First frame that shows the bodies", f"{scene:.2f}", f"{imports:.2f}", f"{scene / imports:.2f}")],
    )


def panel_cost(window: Window) -> None:
    show(window, Source("solar_system"), 3000)
    window.session.select(4)
    layouts = {
        "no panels": (True, None, None),
        "as it opens": (False, None, None),
        "Systems and Selected body open": (False, "Systems", "Selected body"),
        "Scenes and Plots open": (False, "Scenes", "Plots"),
    }
    bare, rows = bare_pass(window.graphics), []
    for name, (window.layout.hidden, window.layout.open["left"], window.layout.open["right"]) in layouts.items():
        settle(window)
        ours, theirs = best_in_turn([window.draw, bare], 30)
        rows.append((name, f"{1e3 * ours:.1f}", f"{1e3 * theirs:.1f}", f"{ours / theirs:.2f}"))
    print_table(["`solar_system` at 720p", "Ours (ms)", "Bare 100,000 points (ms)", "Ratio"], rows)


def under_load(window: Window) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(folder, "slow.py")
        plugin.write_text(SLOW)
        cases = {
            "A system that takes 1 s a tick": Source("solar_system", ("systems.slow={}",), (plugin,)),
            "`galaxy_collision`": Source("galaxy_collision"),
            "`million`": Source("million"),
        }
        window.layout.open.update(left="Systems", right="Stats")
        for name, source in cases.items():
            show(window, source, 1)
            paused = frame_rate(window)
            window.session.pause(False)
            running = frame_rate(window)
            rows.append((name, f"{paused:.1f}", f"{running:.1f}", f"{running / paused:.2f}"))
    print_table(["Turning the camera", "Paused (frames/s)", "Running (frames/s)", "Ratio"], rows)


def census() -> tuple[str, int]:
    gc.collect()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{peak:.0f}", sum(type(one) in GL_KINDS for one in gc.get_objects())


def leaks(window: Window) -> None:
    """The timeline grows up to its budget, which is cut here so that a short run fills it."""
    rows = []
    for changes, name in ((12, "After 12 scene changes"), (100, "After 100 more")):
        for number in range(changes):
            show(window, Source(("swarm", "binary_stars", "accretion_rings", "solar_system")[number % 4]), 10)
        rows.append((name, *census()))
    window.session.request(partial(setattr, window.session.simulation.stage.timeline, "budget", 32_000_000))
    window.session.playback.speed = float("inf")
    window.session.pause(False)
    for _ in range(3):
        frame_rate(window, 8)
        kept = window.session.status.timeline_bytes / 1e6
        rows.append((f"After {window.session.snapshot.ticks:,} ticks (timeline: {kept:.0f} of 32 MB)", *census()))
    print_table(["One window", "Peak memory (MB)", "GL objects"], rows)


def main() -> None:
    with display():
        first_frame()
        window = Window(Session(), built_in_panels())
        window.native.flip = window.graphics.context.finish
        print(window.graphics.context.info["GL_RENDERER"], end="\n\n")
        try:
            panel_cost(window)
            leaks(window)
            under_load(window)
        finally:
            window.close()
            window.session.close()


if __name__ == "__main__":
    main()
