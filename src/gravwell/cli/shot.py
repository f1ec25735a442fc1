"""`gravwell shot`: one picture of a scene."""

from typing import Annotated

from gravwell.cli import options
from gravwell.cli.options import option
from gravwell.cli.progress import progress_bar
from gravwell.cli.terminal import say
from gravwell.engine.gfx.offscreen import check_drawable, picture
from gravwell.engine.io.formats.pictures import check_picture_name, write_picture
from gravwell.engine.io.output import check_output, writing
from gravwell.engine.physics.paths.path import Path


def command(
    scene: options.SceneArgument,
    out: options.PictureOption,
    at: Annotated[str | None, option("TIME", "Run to this time or date first.")] = None,
    size: options.SizeOption = "1920x1080",
    overrides: options.SetOption = None,
    plugin: options.PluginOption = None,
    trust: options.TrustOption = False,
) -> None:
    """Draw a scene as the window would, without the panels.

    It needs OpenGL 3.3, but no display. Text and lines grow with a picture that is over 800 pixels high.
    """
    pixels = options.parse_size(size)
    check_picture_name(out)
    world = options.open_world(scene, overrides, plugin, trust)
    check_output(out, world.inputs)
    start, end = world.time, options.future_time(at, world, "--at")
    check_drawable(world)
    with writing(out):
        if end > start:
            with progress_bar("Running") as advance:
                world.on(Path, lambda _: advance((world.time - start) / (end - start)))
                world.run(end)
        write_picture(out, picture(world, pixels))
    say(f"Wrote {out}")
