"""`--set` on a save does what it would do in a scene."""

from pathlib import Path

import pytest
from PIL import Image

import gravwell
from gravwell.components import BlackHole, Render


@pytest.fixture
def resume(load):
    load(
        "bodies: [{name: A, mass: 1, radius: 0.2}, {name: B, mass: 1, position: [5, 0], black_hole: {horizon: 1}}]"
    ).save("s.gwell")
    return lambda *overrides: gravwell.load("s.gwell", overrides=overrides)


def test_the_kind_black_hole_brings_its_component(resume):
    assert resume("bodies.A.kind=black_hole")["A"][BlackHole].horizon == 0.1


@pytest.mark.parametrize(("change", "kind"), [("kind=star", "star"), ("black_hole=false", "planet")])
def test_a_black_hole_loses_its_kind_and_its_component_together(resume, change, kind):
    body = resume(f"bodies.B.{change}")["B"]
    assert (body[Render].kind, BlackHole in body) == (kind, False)


def test_a_file_that_is_named_is_read_and_checked(resume):
    Image.new("RGB", (4, 2)).save("map.png")
    Path("text.png").write_text("no picture")
    assert resume("bodies.A.surface.image=map.png").files == {"map.png": Path("map.png").read_bytes()}
    for name, complaint in (("absent.png", "there is no file"), ("text.png", "cannot read this as a picture")):
        with pytest.raises(gravwell.SceneError, match=complaint):
            resume(f"bodies.A.surface.image={name}")
