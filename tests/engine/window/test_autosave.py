import shutil
from pathlib import Path

import pytest
from sessions import settled

from gravwell.engine.window import autosave
from gravwell.engine.window.session import Session
from gravwell.engine.window.source import Source

pytestmark = pytest.mark.slow

SCENE = "dt: 0.1\nbodies: [{name: Sun, mass: 1}]\n"


def answer(session, text):
    dialog, session.dialog = session.dialog, None
    dialog.answers[text]()
    settled(session, lambda: True)


def add_body(session, name="Mine"):
    session.edit("add", lambda world: world.spawn(name=name, position=[len(world), 0]))
    settled(session, lambda: True)


def names(session):
    return sorted(session.snapshot.names.values())


def copies():
    return list(autosave.autosave_folder().glob("*.gwell"))


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scene.yaml").write_text(SCENE)
    sessions = []

    def start(scene="scene.yaml", **options):
        sessions.append(session := Session(autosaves=True))
        session.open(Source(scene, **options))
        session.request(lambda: setattr(session.playback, "paused", True))
        settled(session, lambda: True)
        return session

    yield start
    for session in sessions:
        session.simulation.close()


def test_the_last_edit_before_a_forced_end_is_offered_back_as_an_unsaved_edit(start):
    first = start()
    add_body(first)
    first.seek(5)
    settled(first, lambda: first.snapshot.ticks == 5)
    add_body(first, "Later")
    first.seek(2)
    settled(first, lambda: first.snapshot.ticks == 2)
    first.close()
    second = start("empty")
    assert second.dialog.title == "Restore your unsaved work on scene?"
    answer(second, "Restore")
    assert (names(second), second.snapshot.ticks, second.unsaved) == (["Later", "Mine", "Sun"], 5, True)
    assert second.snapshot.sources[0] == Path("scene.yaml").absolute()
    second.undo()
    settled(second, lambda: not copies())
    assert names(second) == ["Sun"]


def test_a_crash_leaves_a_copy_but_a_living_windows_is_not_offered(start, tmp_path):
    add_body(first := start())
    settled(first, lambda: list(autosave.autosave_folder().glob("*.json")))
    assert start().dialog is None
    shutil.copytree(autosave.autosave_folder(), tmp_path / "crashed" / "autosaves")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRAVWELL_CONFIG", str(tmp_path / "crashed"))
        answer(second := start(), "Restore")
    assert names(second) == ["Mine", "Sun"]


def test_work_stays_until_it_is_discarded_and_needs_no_scene(start):
    add_body(first := start())
    first.close()
    answer(start(), "Not now")
    Path("scene.yaml").unlink()
    answer(third := start("empty"), "Restore")
    assert names(third) == ["Mine", "Sun"]
    third.close()
    answer(fourth := start("empty"), "Discard")
    assert (fourth.dialog, list(autosave.autosave_folder().iterdir())) == (None, [])


def test_saving_or_choosing_to_quit_leaves_nothing(start):
    add_body(session := start())
    settled(session, copies)
    session.save(Path("mine.gwell"), lambda world, path: world.save(path), None)
    settled(session, lambda: not copies())
    add_body(session, "Unwanted")
    settled(session, copies)
    session.finished = True
    session.close()
    assert not copies()


def test_restoring_asks_before_it_runs_code(start):
    Path("mine.py").write_text("import gravwell\nclass Mine(gravwell.System):\n    pass\n")
    Path("scene.yaml").write_text(SCENE + "plugins: [mine.py]\nsystems: [mine]")
    add_body(first := start(trust=True))
    first.close()
    answer(second := start("empty"), "Restore")
    assert (second.dialog.title, names(second)) == ("Run this scene's code?", [])
    answer(second, "Run it")
    assert names(second) == ["Mine", "Sun"]


def test_a_copy_that_cannot_be_written_is_reported(start):
    autosave.autosave_folder().write_text("in the way")
    add_body(session := start())
    settled(session, lambda: any("could not be saved automatically" in notice.text for notice in session.notices.shown))
