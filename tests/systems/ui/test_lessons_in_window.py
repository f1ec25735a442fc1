import shutil
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from window_driver import PAIR

from gravwell.engine.window.frame import WindowFrame
from gravwell.systems.ui.tools.lesson_guide import Progress

pytestmark = pytest.mark.slow

LESSON = f"""{PAIR}name: Two bodies
visuals: {{tick_rate: 5000}}
lesson:
  - {{title: First, text: "100% <b>plain</b> ## %s {{0}}", until: 0.1}}
  - {{title: Second, text: Heavier., set: {{bodies.Star.mass: 2}}, until: 0.5, camera: {{distance: 7}}}}
  - {{question: Which way?, choices: [In, Out], answer: In, explanation: Pulled harder., visuals: {{grid: false}}}}
  - {{question: Why?, answer: Gravity.}}
"""


def at_end_of(window, place, time):
    """Waits until that step is shown, and has played."""
    progress = window.session.resource(Progress)
    window.until(
        lambda: (
            (progress.place, progress.wanted) == (place, None)
            and window.session.settled
            and window.session.status.paused
            and window.snapshot.time == approx(time)
        )
    )
    return window.settle()


def begin(play, text=LESSON, **options):
    return at_end_of(play(text, runs=False, **options), 0, 0)


def test_it_waits_for_play_and_shows_its_text_as_it_is(play):
    window = begin(play)
    assert "100% <b>plain</b> ## %s {0}" in window.shown and "Step 1 of 4" in window.shown
    assert (window.session.status.undo, window.session.unsaved) == (None, False)
    at_end_of(window.press("lesson/Play"), 0, 0.1)
    at_end_of(window.run_to(3).key("space"), 0, 0.1)


def test_a_lesson_opens_paused(play):
    window = at_end_of(play(LESSON.replace(", until: 0.1", ""), runs=False), 0, 0)
    window.session.open(window.session.status.source)
    window.until(lambda: not window.session.opening)
    assert window.session.status.paused and window.snapshot.ticks == 0


def test_next_and_back_give_the_same_picture_after_any_meddling(play, monkeypatch):
    text = LESSON.replace("systems: [render: false]\n", "").replace("5000}", "5000, sky: false, glow: 0}")
    window = begin(play, text, size=(900, 480))

    def picture():
        window.send(*window.at((890, 5)))
        with monkeypatch.context() as patch:  # glows flicker by the wall clock
            patch.setattr(WindowFrame, "clock", property(lambda frame: 1e6, lambda frame, clock: None))
            return np.asarray(window.picture())[60:, 430:]

    first = at_end_of(window.press("Next"), 1, 0.5).snapshot, picture()
    window.click(window.pixel_of("Planet")).key("Delete", "t", "x").scroll(3).run_to(70)
    at_end_of(window.key("n"), 2, 0.5)
    assert window.snapshot.masses.tolist() == [2, 1e-6] and not window.view.visuals.grid
    at_end_of(window.key("Prior"), 1, 0.5)
    assert np.array_equal(window.snapshot.positions, first[0].positions)
    assert np.array_equal(picture(), first[1])
    at_end_of(window.press("Back"), 0, 0)
    assert window.snapshot.masses[0] == 1 and window.view.camera.distance == 10
    at_end_of(window.key("Next"), 1, 0.5)
    assert np.array_equal(picture(), first[1])


def test_undo_takes_back_an_edit_and_then_a_step(play):
    window = at_end_of(begin(play).key("n"), 1, 0.5)
    window.click(window.pixel_of("Planet")).key("Delete")
    at_end_of(window.key("n"), 2, 0.5)
    at_end_of(window.key("ctrl+z"), 1, 0.5)
    assert len(window.snapshot) == 1 and window.view.visuals.grid and "Heavier." in window.shown
    assert len(window.key("ctrl+z").snapshot) == 2
    window.press("leave")
    assert "Heavier." not in window.shown
    assert "Heavier." in window.key("ctrl+z").shown


def test_questions_keep_their_answers_until_asked(play):
    window = at_end_of(at_end_of(begin(play).key("n"), 1, 0.5).key("n"), 2, 0.5)
    assert "Try again" in window.press("choice 2").shown and "Pulled harder" not in window.shown
    assert "Right." in window.press("choice 1").shown and "Pulled harder" in window.shown
    assert "Gravity." not in at_end_of(window.key("n"), 3, 0.5).shown
    assert "Gravity." in window.press("Show the answer").shown


def test_editing_the_file_shows_the_step_anew(play):
    window = at_end_of(begin(play).key("n"), 1, 0.5)
    Path("scene.yaml").write_text(LESSON.replace("Heavier.", "Much heavier.").replace("mass: 2", "mass: 3"))
    window.until(lambda: "Much heavier." in window.shown and window.snapshot.masses[0] == 3)
    at_end_of(window, 1, 0.5)


def test_a_save_opens_in_its_step_and_goes_back_from_there(play):
    window = at_end_of(begin(play).key("n"), 1, 0.5)
    window.key("ctrl+s").type("half")
    window.until(Path("half.gwell").exists)
    Path("scene.yaml").unlink()
    window.settle().key("ctrl+o").type("half.gwell")
    window.until(lambda: window.session.status.source.name == "half")
    at_end_of(window, 1, 0.5)
    assert at_end_of(window.key("shift+n"), 0, 0).snapshot.masses[0] == 1


def test_any_run_is_handed_out_as_one_file(play):
    window = play().run_to(30).key("ctrl+l")
    window.press("Save…")
    assert "some instructions" in window.shown
    window.send("type", "--delay", 0, "Orbits, class 4b").key("Tab")
    window.send("type", "--delay", 0, "Stop the planet.").key("Return").send("type", "--delay", 0, "What happens?")
    window.press("Save…").type("homework")
    window.until(Path("homework.gwell").exists)
    positions = window.settle().snapshot.positions
    Path("elsewhere").mkdir()
    shutil.move("homework.gwell", "elsewhere/given.gwell")
    Path("scene.yaml").unlink()
    window.key("ctrl+o").type("elsewhere/given.gwell")
    window.until(lambda: window.session.status.source.name == "given")
    at_end_of(window, 0, 0.3)
    assert {"Orbits, class 4b", "Stop the planet.", "What happens?"} <= set(window.texts)
    window.click(window.pixel_of("Planet")).key("Delete").run_to(50)
    assert np.array_equal(at_end_of(window.press("Start again"), 0, 0.3).snapshot.positions, positions)


def test_the_tour_and_the_solar_system_come_first_in_the_gallery(play):
    window = play().press("Scenes")
    assert window.texts.index("To start with") < window.texts.index("Lessons")
    assert window.widget("tour")[1] > window.widget("solar_system")[1] > window.widget("toy_solar_system")[1] > 0
