"""Names in other scripts. The system's fonts are stood in for by one that comes with the panels."""

import shutil
import unicodedata

import pytest

from gravwell.engine.gfx import fonts, text
from gravwell.engine.gfx.shaping import visual_order, vowels_first

ARROW = "\N{RIGHTWARDS DOUBLE ARROW}"  # Roboto lacks it, and Latin Modern Math has it


@pytest.fixture
def system_fonts(tmp_path, monkeypatch):
    def forget():
        for cached in (fonts._system_fonts, fonts.font_for, text.text_width):
            cached.cache_clear()
        fonts._by_block.clear()
        fonts._misses.clear()

    monkeypatch.setattr(fonts, "font_folders", lambda: [tmp_path, tmp_path / "absent"])
    forget()
    yield tmp_path
    forget()


def test_a_letter_comes_from_a_system_font_that_has_it(system_fonts):
    (system_fonts / "a damaged.ttf").write_text("no font")
    shutil.copy(fonts.bundled_font().parents[1] / "latex/latinmodern-math.otf", system_fonts / "math.OTF")
    own = fonts.bundled_font()
    assert list(map(fonts.font_for, f"aЖ{ARROW}地")) == [own, own, system_fonts / "math.OTF", own]
    assert text._rasterize(f"a{ARROW}", 20) != text._rasterize("a地", 20) == text._rasterize("a球", 20)


def test_without_any_font_a_name_is_still_drawn(system_fonts):
    assert any(text._rasterize("地球 قمر पृथ्वी", 20)[0])


def test_arabic_is_joined_and_reads_from_the_right():
    seen = visual_order("Io قمر")
    assert [unicodedata.name(letter).removeprefix("ARABIC LETTER ") for letter in seen[3:]] == [
        "REH FINAL FORM",
        "MEEM MEDIAL FORM",
        "QAF INITIAL FORM",
    ]


def test_the_devanagari_short_i_goes_before_its_consonants():
    assert vowels_first("\u0936\u0928\u093f") == "\u0936\u093f\u0928"
    assert vowels_first("\u0938\u094d\u0925\u093f") == "\u093f\u0938\u094d\u0925"
