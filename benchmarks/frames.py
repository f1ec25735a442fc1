"""The cost of a whole 1280x720 frame, against a bare pass of 100,000 points on the same GL.

The bare pass clears the picture and draws one-pixel points from a buffer that is already on the GPU.
A whole frame is everything that RenderSystem does with a new snapshot: sky, grid, trails, bodies, bloom,
tone mapping and labels, with the grid switched on unless a row says otherwise. Both wait for the GL to finish, and
neither reads the picture back. The two take turns, and each figure is the best of 20.
"""

import resource
from collections.abc import Callable

import numpy as np
from harness import best_in_turn, print_table

import gravwell
from gravwell.engine.gfx.frame import Frame
from gravwell.engine.gfx.graphics import Graphics
from gravwell.engine.gfx.offscreen import offscreen_graphics, picture
from gravwell.engine.gfx.shaders import Shader
from gravwell.engine.world.snapshot import take_snapshot

SIZE = (1280, 720)
REPEATS = 20
POINTS_VERTEX = "#version 330\nin vec2 place; void main() { gl_PointSize = 1.0; gl_Position = vec4(place, 0, 1); }"
POINTS_FRAGMENT = "#version 330\nout vec4 color; void main() { color = vec4(1); }"


def bare_pass(graphics: Graphics) -> Callable[[], None]:
    shader = Shader(graphics.context, POINTS_VERTEX, POINTS_FRAGMENT)
    shader.load({"place": np.random.default_rng(0).normal(scale=0.25, size=(100_000, 2))})

    def draw() -> None:
        graphics.configure(blend=False)
        graphics.target("offscreen", SIZE, "f1").clear()
        shader.points()
        graphics.context.finish()

    return draw


def whole_frame(
    graphics: Graphics, world: gravwell.World, moving: bool = False, grid: bool = True
) -> Callable[[], None]:
    view, snapshot = world.view.clone(), take_snapshot(world)
    view.visuals.grid = grid

    def draw() -> None:
        target = graphics.target("offscreen", SIZE, "f1").framebuffer
        frame = Frame(snapshot, view, graphics, target, SIZE, moving=moving)
        for system in snapshot.frame_systems:
            system.process(frame)
        graphics.context.finish()

    return draw


def close_to_saturn() -> gravwell.World:
    """Its rings are wide open, and span the window."""
    world = gravwell.load("solar_system", overrides=["epoch=2017-05-24"])
    x, y, _ = world["Sun"].position - world["Saturn"].position
    camera = world.view.camera
    camera.follow, camera.distance = "Saturn", 4 * world["Saturn"].radius
    camera.azimuth, camera.elevation = np.degrees(np.arctan2(x, -y)) + 20, 0
    return world


def memory_growth() -> float:
    """Megabytes that the peak grows by over 100 scene changes, after 30 to settle."""
    peaks = []
    for number in range(130):
        world = gravwell.load(("solar_system", "swarm", "star_cluster")[number % 3])
        picture(world, (320, 180))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    return peaks[-1] - peaks[29]


def main() -> None:
    growth = memory_growth()
    graphics = offscreen_graphics()
    solar_system, galaxies = gravwell.load("solar_system"), gravwell.load("galaxy_collision")
    solar_system.step(3000)
    million = gravwell.World()
    million.spawn_many(mass=1.0, position=np.random.default_rng(0).normal(size=(1_000_000, 3)), kind="star")
    million.add_system(gravwell.systems.RenderSystem())
    with graphics.context:
        print(graphics.context.info["GL_RENDERER"], end="\n\n")
        bare = bare_pass(graphics)
        cases = [
            ("100,000 bodies (`galaxy_collision`)", whole_frame(graphics, galaxies)),
            ("The same as the scene opens, with no grid", whole_frame(graphics, galaxies, grid=False)),
            ("`solar_system` with full trails, no panels", whole_frame(graphics, solar_system)),
            ("`solar_system` as it opens", whole_frame(graphics, gravwell.load("solar_system"))),
            ("Saturn and its rings filling the window", whole_frame(graphics, close_to_saturn())),
            ("1,000,000 bodies", whole_frame(graphics, million)),
            ("The same while the camera moves", whole_frame(graphics, million, moving=True)),
        ]
        rows = []
        for name, frame in cases:
            ours, points = best_in_turn([frame, bare], REPEATS)
            rows.append((name, f"{1e3 * ours:.1f}", f"{1e3 * points:.1f}", f"{ours / points:.2f}"))
    print_table(["720p frame", "Ours (ms)", "Bare 100,000 points (ms)", "Ratio"], rows)
    print(f"Peak memory grew by {growth:.1f} MB over 100 scene changes.")


if __name__ == "__main__":
    main()
