from concurrent.futures import Future

import numpy as np
import pytest
from pytest import approx

from gravwell.engine.gfx.frame import Frame
from gravwell.engine.gfx.offscreen import offscreen_graphics, picture
from gravwell.engine.world.snapshot import take_snapshot
from gravwell.systems import RenderSystem
from gravwell.systems.render.bodies import crowd
from gravwell.systems.render.sprites import MOST_SPRITES

SIZE = (200, 200)


def add_cluster(world, count, center=(0, 0, 0)):
    positions = np.random.default_rng(0).normal(size=(count, 3)) * (1, 1, 0.1) + center
    world.spawn_many(position=positions, mass=1.0, kind="star", color="#ffd0a0")


@pytest.mark.parametrize("count", [3000, 30_000])
def test_a_cluster_glows_in_its_place_and_colour_without_burning_out(stage, count):
    add_cluster(stage, count, (3, 5, 0))
    image = picture(stage, SIZE).astype(float)
    light = (image**2.2).sum(axis=2)
    rows, columns = np.indices(light.shape) + 0.5
    assert (np.average(columns, weights=light), np.average(rows, weights=light)) == approx((130, 50), abs=1)
    core = image[47:53, 127:133].mean(axis=(0, 1))
    assert 120 < core[0] < 250
    assert core[0] > core[1] > core[2]
    assert image[50, 140:144].mean() < 0.95 * core.mean()


def test_a_planet_hides_the_crowd_behind_it_but_not_that_in_front(stage):
    stage.spawn(radius=5, color="red")
    add_cluster(stage, 2000, (0, 0, -12))
    assert picture(stage, SIZE)[90:110, 90:110, 2].max() < 60
    add_cluster(stage, 2000, (0, 0, 6))
    assert picture(stage, SIZE)[90:110, 90:110, 2].max() > 100


@pytest.mark.parametrize("hurry", [{"moving": True}, {"interactive": True}], ids=["moving", "compiling"])
@pytest.mark.slow
def test_the_subset_drawn_in_a_hurry_is_as_bright_as_the_whole(stage, monkeypatch, hurry):
    monkeypatch.setattr(crowd, "WHILE_MOVING", 3000)
    monkeypatch.setattr(crowd, "_compilation", Future)
    add_cluster(stage, 12_000)
    graphics, images = offscreen_graphics(), []
    with graphics.context:
        target = graphics.target("offscreen", SIZE, "f1").framebuffer
        for options in ({}, hurry):
            frame = Frame(take_snapshot(stage), stage.view, graphics, target, SIZE, **options)
            stage.system(RenderSystem).process(frame)
            images.append(np.frombuffer(target.read(), np.uint8))
    assert not np.array_equal(*images)
    assert images[1].mean() == approx(images[0].mean(), rel=0.12)


def test_a_count_that_hovers_at_the_limit_does_not_flicker(stage):
    add_cluster(stage, MOST_SPRITES)
    far = stage.spawn(position=(1e3, 0, 0), kind="particle")
    above = picture(stage, SIZE)
    stage.remove(far)
    assert np.array_equal(picture(stage, SIZE), above)
