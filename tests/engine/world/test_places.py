"""A camera's `place`."""

import pytest
from pytest import approx

import gravwell
from gravwell import SceneError

SCENE = {"bodies": [{"name": "Earth", "mass": 1, "radius": 1}], "camera": {"latitude": 5}}


def spot(camera):
    return camera.stand_on, camera.latitude, camera.longitude


def near(north, east):
    return "Earth", approx(north, abs=0.05), approx(east, abs=0.05)


@pytest.mark.parametrize(
    ("name", "north", "east"),
    [("Luxor", 25.69, 32.64), ("sao  paulo", -23.55, -46.63), ("TROMSO", 69.65, 18.96), ("Mauna Kea", 19.82, -155.47)],
)
def test_a_place_is_found_whatever_its_case_and_accents(name, north, east):
    assert spot(gravwell.load(SCENE, overrides=[f"camera.place={name}"]).view.camera) == near(north, east)


def test_an_unknown_place_is_refused_with_the_nearest_name():
    with pytest.raises(SceneError, match=r"place: 'Luxur' is no known place.*did you mean 'Luxor'"):
        gravwell.load(SCENE, overrides=["camera.place=Luxur"])


def test_a_place_is_set_in_a_save_a_lesson_and_python_and_does_not_bind_the_camera(tmp_path):
    steps = [{"text": "Here", "camera": {"place": "Greenwich"}}, {"text": "South", "camera": {"latitude": 0}}]
    lesson = gravwell.load(SCENE | {"lesson": steps}).info.lesson
    assert [spot(lesson.view_of(step).camera) for step in (0, 1)] == [near(51.48, 0), near(0, 0)]
    world = gravwell.load(SCENE)
    world.view.camera.place = "Luxor"
    world.view.camera.latitude = 20
    world.save(path := tmp_path / "here.gwell")
    assert spot(gravwell.load(path).view.camera) == near(20, 32.64)
    assert spot(gravwell.load(path, overrides=["camera.place=Greenwich"]).view.camera) == near(51.48, 0)
