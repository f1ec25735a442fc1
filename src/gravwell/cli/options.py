"""Arguments that several commands share."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from gravwell.cli.terminal import console, say
from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.units import quantity
from gravwell.engine.errors import SceneError
from gravwell.engine.io.opening import load
from gravwell.engine.io.plugins.trust import Trust, remember, trusted_list
from gravwell.engine.io.world import World
from gravwell.engine.limits import MAX_PIXELS_A_SIDE


def option(metavar: str, meaning: str, *flags: str, **limits: Any) -> Any:
    """The manual's reference is made from these meanings. A switch has no metavar."""
    return typer.Option(*flags, metavar=metavar or None, help=meaning, **limits)


SceneArgument = Annotated[str, typer.Argument(metavar="SCENE", help="A scene file, a built-in name or a save.")]
SetOption = Annotated[
    list[str] | None,
    option(
        "KEY=VALUE",
        'Change a key of the scene or save: dt=0.01, systems.gravity.softening=0.1, bodies.Earth.mass="2 Mearth", or '
        "by place from 0, bodies.1.generate.plummer.count=500. Can be repeated.",
        "--set",
    ),
]
PluginOption = Annotated[list[Path] | None, option("FILE", "Load a Python plugin. Can be repeated.", "--plugin")]
TrustOption = Annotated[
    bool,
    option("", "Agree to run the scene's plugins, and to save what it takes from outside its folder.", "--trust"),
]
PictureOption = Annotated[Path, option("FILE", "The picture to write: a .png or .jpg file.", "--out", "-o")]
SizeOption = Annotated[str, option("WxH", f"In pixels, up to {MAX_PIXELS_A_SIDE:,} a side.", "--size")]


def open_world(scene: str, overrides: list[str] | None, plugins: list[Path] | None, trust: bool) -> World:
    return load(scene, trust=consent(trust), plugins=plugins or (), overrides=overrides or ())


def consent(trust: bool) -> Trust:
    """`--trust` or, at a terminal, a question."""
    return trust or (sys.stdin is not None and sys.stdin.isatty() and _ask)


def _ask(files: Sequence[Path]) -> bool:
    from rich.prompt import Prompt

    say("This scene runs Python code, which can do anything that you can:")
    for file in files:
        say(f"  {file}")
    say(f"'always' holds until these files change, and is kept in {trusted_list()}")
    try:
        answer = Prompt.ask("Run it?", choices=["yes", "no", "always"], default="no", console=console())
    except EOFError:
        return False
    if answer == "always":
        remember(files)
    return answer != "no"


def parse_time(text: str, world: World, flag: str) -> float:
    """A number in the scene's units, a quantity such as `1 year`, or a date."""
    with _blaming(flag):
        return world.end_time(text)


def future_time(text: str | None, world: World, flag: str) -> float:
    """The time that a flag gives, or the present."""
    time = world.time if text is None else parse_time(text, world, flag)
    if world.clock.snap(time) < world.clock.snap(world.time):
        raise SceneError(f"{flag}: {text} is in the past; the scene is at t = {world.describe_time()}")
    return time


def parse_interval(text: str, world: World, flag: str) -> float:
    with _blaming(flag):
        return quantity(text, TIME, world.units)


@contextmanager
def _blaming(flag: str) -> Iterator[None]:
    try:
        yield
    except SceneError as error:
        raise SceneError(f"{flag}: {error}") from None


def parse_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*", text)
    if not found:
        raise SceneError(f"--size: expected a width and a height such as 1920x1080, not {text!r}")
    width, height = int(found[1]), int(found[2])
    if not (0 < width <= MAX_PIXELS_A_SIDE and 0 < height <= MAX_PIXELS_A_SIDE):
        raise SceneError(f"--size: each side must be from 1 to {MAX_PIXELS_A_SIDE:,} pixels, not {text}")
    return width, height
