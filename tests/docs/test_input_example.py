import pytest
from manual import example
from pytest import approx
from window_driver import PAIR, play  # noqa: F401


@pytest.mark.slow
def test_the_manuals_plugin_reads_keys_in_the_window(play, tmp_path):  # noqa: F811
    (tmp_path / "overlay.py").write_text(example("guides/plugin-authors.md", "overlay.py"))
    window = play(PAIR, "systems.hop=true", plugins=(tmp_path / "overlay.py",))
    window.press("Selected body", "body", "Planet").key("j")
    window.until(lambda: window.world()["Planet"].velocity[2] == approx(0.1))
    window.key("shift+j").until(lambda: window.world()["Planet"].velocity[2] == approx(0))
