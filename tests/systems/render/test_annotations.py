from itertools import combinations
from pathlib import Path

import moderngl
import numpy as np
import pytest
from manual import example
from pytest import approx

from gravwell import FrameSystem, SimulationError, World
from gravwell.components import Trail
from gravwell.engine.astro.units import Units
from gravwell.engine.gfx.frame import Frame
from gravwell.engine.gfx.offscreen import offscreen_graphics, picture, render
from gravwell.engine.world.snapshot import take_snapshot
from gravwell.systems import GravitySystem, RenderSystem
from gravwell.systems.render.annotations.labels import place_labels
from gravwell.systems.render.annotations.scale_bar import round_length
from gravwell.systems.render.colors import Palette
from gravwell.systems.render.gauges import Gauges
from gravwell.systems.render.sprites import Sprites

SIZE = (200, 200)


def labels_of(world):
    frame = Frame(take_snapshot(world), world.view, None, None, SIZE)
    return dict(place_labels(frame, Sprites.of(frame, Palette(frame, Gauges()))))


def extent(mask):
    """Left, right, top and bottom."""
    rows, columns = np.nonzero(mask)
    return columns.min(), columns.max() + 1, rows.min(), rows.max() + 1


def test_labels_do_not_pile_up_and_the_heaviest_wins(stage):
    positions = np.random.default_rng(0).normal(size=(60, 3)) * (3, 3, 0)
    stage.spawn_many(name=[f"Body {n}" for n in range(60)], mass=np.arange(60.0), position=positions)
    labels = labels_of(stage)
    assert "Body 59" in labels and 5 < len(labels) < 40
    for first, second in combinations(labels.values(), 2):
        assert first[1] < second[0] or second[1] < first[0] or abs(first[2] - second[2]) > 13


def test_a_neighbours_label_moves_aside_and_a_close_moon_has_none(stage):
    stage.spawn(name="Jupiter", mass=3)
    stage.spawn(name="Comet", mass=2, position=(1.5, 0, 0))
    stage.spawn(name="Io", mass=1, position=(0, 0.2, 0))
    labels = labels_of(stage)
    assert list(labels) == ["Jupiter", "Comet"]
    assert labels["Comet"][2] < 100 < labels["Jupiter"][2]


def test_a_body_behind_a_planet_has_no_label(stage):
    stage.spawn(name="Planet", radius=5)
    stage.spawn(name="Moon", position=(0, 0, -9))
    assert list(labels_of(stage)) == ["Planet"]


def test_any_name_can_be_drawn(stage):
    stage.spawn(name="Éris\n100%s [red]" + "x" * 5000)
    plain = picture(stage, SIZE)
    stage.view.visuals.labels = True
    assert picture(stage, SIZE).sum() > 2 * plain.sum()


def test_the_scale_bar_is_as_long_as_it_says(stage):
    stage.view.visuals.scale_bar = True
    left, right, *_ = extent(picture(stage, SIZE)[183:].max(axis=2) > 40)
    assert right - left == approx(50, abs=1.5)


def test_over_the_ground_the_scale_bar_measures_the_ground(stage):
    stage.spawn(name="Moon", radius=1000, color="black")
    stage.view.camera.follow, stage.view.camera.distance = "Moon", 1008
    stage.view.visuals.scale_bar = True
    left, right, *_ = extent(picture(stage, SIZE)[183:].max(axis=2) > 60)
    assert right - left == approx(5 * 100 / 8, abs=2)


def test_the_scale_bar_is_round_in_the_unit_that_suits_it():
    units = Units("au", "day", "Msun")
    assert round_length(7.3, units) == approx(5)
    assert round_length(0.002, units) * 149_597_870.7 == approx(200_000)


def test_the_selected_body_is_marked(stage):
    body = stage.spawn(position=(3, 0, 0), color="black")
    marked = render(take_snapshot(stage), stage.view, SIZE, selected=body.id)
    assert extent(marked.max(axis=2) > 100) == approx((120, 140, 90, 110), abs=1.5)


def test_octree_cells_are_drawn_on_request(stage):
    stage.add_system(GravitySystem(method="tree"))
    stage.spawn_many(mass=1.0, position=np.random.default_rng(0).normal(size=(300, 3)), kind="particle", color="black")
    assert picture(stage, SIZE).max() < 10
    stage.view.visuals.cells = True
    assert np.count_nonzero(picture(stage, SIZE)[..., 1] > 30) > 300


class Overlay(FrameSystem):
    def process(self, frame):
        frame.draw.line([(-5, 2, 0), (5, 2, 0)], "red", width=2)
        frame.draw.marker((0, -4, 0), "blue", radius=5, shape="dot")


@pytest.mark.parametrize("scale", [1, 2])
def test_a_plugins_overlay_is_in_the_same_place_on_a_dense_display(stage, scale):
    graphics, size = offscreen_graphics(), (200 * scale, 200 * scale)
    with graphics.context:
        target = graphics.target("offscreen", size, "f1").framebuffer
        frame = Frame(take_snapshot(stage), stage.view, graphics, target, size, scale)
        stage.system(RenderSystem).process(frame)
        Overlay().process(frame)
        image = np.frombuffer(target.read(), np.uint8).reshape(*size, 3)[::-1]
    assert np.divide(extent(image[..., 0] > 128), scale) == approx((50, 150, 79, 81))
    assert np.divide(extent(image[..., 2] > 128), scale) == approx((95, 105, 135, 145))


def test_an_overlay_that_raises_is_blamed_by_its_line(stage):
    class Broken(FrameSystem):
        def process(self, frame):
            frame.draw.line([(0, 0, 0), (1, 1, 1)], "reed")

    stage.add_system(Broken())
    with pytest.raises(SimulationError, match=r"test_annotations\.py:\d+: in system 'broken'.*'red'"):
        picture(stage, SIZE)


@pytest.mark.slow
def test_gl_objects_stay_flat_over_a_hundred_scenes(needs_gl, monkeypatch):
    made = []

    def recording(make):
        return lambda *arguments, **options: made.append(make(*arguments, **options)) or made[-1]

    for name in ("texture", "buffer", "framebuffer", "depth_renderbuffer", "program", "vertex_array"):
        monkeypatch.setattr(moderngl.Context, name, recording(getattr(moderngl.Context, name)))

    def alive_after(number):
        world = World()
        world.add_system(RenderSystem())
        world.spawn(Trail(), name=f"Star {number}", kind="star", mass=1)
        world.spawn(name=f"Planet {number}", position=(number + 1, 0, 0))
        picture(world, (32 + number % 2, 24))
        return sum(not isinstance(each.mglo, moderngl.InvalidObject) for each in made)

    counts = [alive_after(number) for number in range(102)]
    assert len(made) > 100
    assert set(counts[2:]) == {counts[1]}


def test_the_manuals_overlay_draws_in_a_rotating_frame(cli, needs_gl):
    scene = example("guides/scene-authors.md", "with_jupiter.yaml")
    Path("plumb.py").write_text(example("guides/plugin-authors.md", "overlay.py"))
    for name, systems in (("plain", ""), ("plumb", "systems: [plumb]")):
        Path("scene.yaml").write_text(scene + systems)
        assert cli("shot", "scene.yaml", "--plugin", "plumb.py", "-o", f"{name}.png", "--size", "99x99").status == 0
    assert Path("plain.png").read_bytes() != Path("plumb.png").read_bytes()
