"""A dialog that asks for a file, and asks again before replacing one."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from imgui_bundle import ImVec2, imgui
from imgui_bundle.immapp.icons_fontawesome_6 import ICON_FA_FILE, ICON_FA_FOLDER

from gravwell.engine.errors import SceneError, SimulationError
from gravwell.engine.io.output import check_output
from gravwell.engine.io.plugins.trust import BUILT_IN_SCENES
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.gui import literal, want_fonts
from gravwell.engine.window.input import FRAMES_TO_FOCUS
from gravwell.engine.window.notices import Dialog
from gravwell.engine.window.session import Session
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.dialogs import answer
from gravwell.systems.ui.widgets.search import is_entered
from gravwell.systems.ui.widgets.theme import tone

Use = Callable[[Path], object]

_MOST_LISTED = 2000
_ENTRY = imgui.SelectableFlags_.allow_double_click | imgui.SelectableFlags_.no_auto_close_popups
_NAME = imgui.InputTextFlags_.auto_select_all


def home_folder(session: Session) -> Path:
    """That of the last save or of the scene's file or, for a built-in scene, the current one."""
    if saved_as := session.status.saved_as:
        return saved_as.parent
    sources = session.snapshot.sources
    folder = sources[0].resolve().parent if sources else BUILT_IN_SCENES
    return Path.cwd() if folder.is_relative_to(BUILT_IN_SCENES) else folder


def free_path(session: Session, suffix: str, stem: str = "") -> Path:
    """By default after the scene or its save, and not taken."""
    folder, saved_as = home_folder(session), session.status.saved_as
    stem = stem or (saved_as.stem if saved_as else session.status.source.name or "scene")
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    return next(path for ending in endings if not (path := folder / f"{stem}{ending}{suffix}").exists())


def choose_input(frame: WindowFrame, title: str, suffixes: Sequence[str], use: Use) -> None:
    Chooser(frame, title, "Open", suffixes, use, home_folder(frame.session), "").show()


def choose_output(
    frame: WindowFrame,
    title: str,
    suffixes: Sequence[str],
    use: Use,
    options: Callable[[], object] | None = None,
    offered: Path | None = None,
) -> None:
    """A name without one of these suffixes gets the first."""
    path = offered or free_path(frame.session, suffixes[0])
    Chooser(frame, title, "Save", suffixes, use, path.parent, path.name, options).show()


@dataclass
class Chooser:
    frame: WindowFrame
    title: str
    verb: str
    suffixes: Sequence[str]
    use: Use
    folder: Path
    name: str
    options: Callable[[], object] | None = None
    problem: str = ""
    entries: list[tuple[Path, bool]] = field(default_factory=list)
    """With whether each is a folder."""
    age: int = 0
    """In frames."""

    def show(self, problem: str = "") -> None:
        self.problem, self.age = problem, 0
        try:
            found = ((path, path.is_dir()) for path in itertools.islice(self.folder.iterdir(), 20 * _MOST_LISTED))
            wanted = [(path, folder) for path, folder in found if folder or path.suffix.lower() in self.suffixes]
        except OSError as error:
            wanted, self.problem = [], problem or f"{self.folder}: {error.strerror}"
        visible = sorted((entry for entry in wanted if entry[0].name[0] != "."), key=lambda e: (not e[1], e[0].name))
        self.entries = [(self.folder / "..", True), *visible[:_MOST_LISTED]]
        answers = {self.verb: self._confirm, "Cancel": lambda: None}
        self.frame.session.dialog = Dialog(self.title, "", answers, self._draw, width=540)

    def _draw(self, frame: WindowFrame) -> None:
        session = frame.session
        basic.note(str(self.folder))
        height = min(220, imgui.get_io().display_size.y - 270)
        imgui.begin_child("files", ImVec2(0, height), imgui.ChildFlags_.borders)
        for number, (path, is_folder) in enumerate(self.entries):
            text = f"{ICON_FA_FOLDER if is_folder else ICON_FA_FILE}  {literal(path.name)}##{number}"
            if imgui.selectable(text, path.name == self.name, _ENTRY)[0]:
                if is_folder:
                    self.folder = path.resolve()
                    self.show()
                elif path.name == self.name and imgui.is_mouse_double_clicked(0):
                    answer(session, self.verb)
                else:
                    self.name = path.name
        imgui.end_child()
        self.age += 1
        if self.age == 2:  # a new dialog is measured, unseen, in its first frame
            imgui.set_keyboard_focus_here()
        frame.input.focusing |= self.age <= FRAMES_TO_FOCUS
        imgui.set_next_item_width(-imgui.FLT_MIN)
        want_fonts(self.name)
        _, self.name = imgui.input_text_with_hint("##file", "Name or path", self.name, _NAME)
        if imgui.is_item_deactivated() and is_entered():
            answer(session, self.verb)
        elif imgui.is_key_pressed(imgui.Key.escape):
            answer(session, "Cancel")
        if self.options:
            self.options()
        if self.problem:
            basic.paragraph(self.problem, tone(frame, "error"))

    def _confirm(self) -> None:
        try:
            path = self.folder / Path(self.name.strip()).expanduser()
            if path.is_dir():
                self.folder, self.name = path.resolve(), ""
                self.show()
            elif self.verb == "Open":
                self._use(path) if path.exists() else self.show(f"There is no file {path}")
            else:
                self._confirm_output(
                    path if path.suffix.lower() in self.suffixes else Path(f"{path}{self.suffixes[0]}")
                )
        except (SceneError, OSError, RuntimeError) as error:
            self.show(str(error))

    def _confirm_output(self, path: Path) -> None:
        session = self.frame.session
        check_output(path, session.status.files)
        if not path.exists():
            self._use(path)
            return
        answers: dict[str, Callable[[], object]] = {"Replace": partial(self._use, path), "Cancel": self.show}
        session.dialog = Dialog("Replace this file?", f"{path} exists already.", answers)

    def _use(self, path: Path) -> None:
        try:
            self.use(path)
        except (SceneError, SimulationError) as error:
            self.show(str(error))
