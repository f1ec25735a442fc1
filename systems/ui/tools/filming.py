"""Records a film of the picture, without the panels."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path

from gravwell.engine.ecs.system import FrameSystem, Phase
from gravwell.engine.window.film import Film
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.notices import Dialog
from gravwell.engine.window.playback import FILM_RATE
from gravwell.systems.ui.tools.pictures import pixels_of
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.file_chooser import choose_output

_ABOUT = "It shows the picture without the panels, and plays smoothly however slow this computer is. F9 stops it."


def length_of(film: Film) -> str:
    minutes, seconds = divmod(film.frames // FILM_RATE, 60)
    return f"{minutes}:{seconds:02}"


class Filming(FrameSystem):
    """Time waits for each frame of the film to be taken, so they are evenly spaced."""

    phase = Phase.UI

    _path: Path | None = None
    """Of the film that is to start."""

    def process(self, frame: WindowFrame) -> None:
        session, film = frame.session, frame.session.film
        if frame.input.pressed("record"):
            if film is None:
                self._choose(frame)
            else:
                film.stop()
        if self._path:
            path, self._path = self._path, None
            film = session.film = Film(path, frame.size, session.status.files)
            session.saving += 1
            _take(frame, film)
        elif film and film.is_ready and session.status.film_frame == session.playback.film_frame and not session.dialog:
            _take(frame, film)
        if film:
            if session.finished:
                film.stop()
            session.playback.filming = film.is_recording
            _report(frame, film)

    def _choose(self, frame: WindowFrame) -> None:
        choose = partial(
            choose_output,
            frame,
            "Record a film",
            use=partial(setattr, self, "_path"),
            options=lambda: basic.note(_ABOUT),
        )
        if find_spec("av"):
            choose((".mp4", ".mov", ".mkv"))
            return
        frame.session.dialog = Dialog(
            "Record a folder of pictures?",
            "A video file needs the video extra: pip install av. Without it, each frame can be saved as a PNG file.",
            {"Record pictures": partial(choose, ("",)), "Cancel": lambda: None},
        )


def _take(frame: WindowFrame, film: Film) -> None:
    frame.session.playback.filming = True
    frame.session.simulation.ask_for_film_frame()
    film.add(pixels_of(frame))


def _report(frame: WindowFrame, film: Film) -> None:
    session = frame.session
    if not film.written.done():
        if not film.is_recording:
            session.notices.say(f"Finishing {film.path.name}…", topic="film")
        return
    session.film, session.playback.filming = None, False
    session.end_writing(film.written, f"Wrote {film.path}: {film.frames / FILM_RATE:.1f} s", "film")
