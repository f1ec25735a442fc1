"""Screenshots, and large pictures. Both leave out the panels."""

import dataclasses
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import PrivateAttr

from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.errors import SimulationError
from gravwell.engine.gfx.offscreen import render
from gravwell.engine.io.formats.pictures import FORMATS, write_picture
from gravwell.engine.numerics.arrays import Pixels
from gravwell.engine.window.frame import WindowFrame
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.file_chooser import choose_output, free_path

_SIZES = {
    f"{width}x{height}": (width, height) for width, height in ((1280, 720), (1920, 1080), (2560, 1440), (3840, 2160))
}


def pixels_of(frame: WindowFrame) -> Pixels:
    """What has been drawn so far, from the top down."""
    return np.frombuffer(frame.target.read((0, 0, *frame.size)), np.uint8).reshape(*frame.size[::-1], 3)[::-1]


class Pictures(FrameSystem):
    """Of the tools, only the ruler draws before it. Large pictures are made on a thread, which quitting waits for."""

    phase = Phase.UI

    _size: str = "1920x1080"
    _worker: ThreadPoolExecutor = PrivateAttr(default_factory=partial(ThreadPoolExecutor, 1))
    _unfinished: dict[Future[None], Path] = PrivateAttr(default_factory=dict)

    def process(self, frame: WindowFrame) -> None:
        session = frame.session
        if frame.input.pressed("screenshot"):
            path = free_path(session, ".png")
            try:
                write_picture(path, pixels_of(frame))
                session.notices.say(f"Wrote {path}", topic="picture")
            except SimulationError as error:
                session.complain(error)
        if frame.input.pressed("picture"):
            choose_output(frame, "Export a picture", tuple(FORMATS), partial(self._export, frame), self._choose_size)
        for job in [job for job in self._unfinished if job.done()]:
            session.end_writing(job, f"Wrote {self._unfinished.pop(job)}", "picture")
        for path in list(self._unfinished.values())[:1]:
            session.notices.say(f"Drawing {path.name}…", topic="picture")

    def _choose_size(self) -> None:
        self._size = basic.buttons(list(_SIZES), self._size) or self._size

    def _export(self, frame: WindowFrame, path: Path) -> None:
        systems = tuple(system.clone() for system in frame.snapshot.frame_systems)
        snapshot = dataclasses.replace(frame.snapshot, frame_systems=systems)
        draw = partial(render, snapshot, frame.view.clone(), _SIZES[self._size], frame.clock)
        self._unfinished[self._worker.submit(lambda: write_picture(path, draw()))] = path
        frame.session.saving += 1
