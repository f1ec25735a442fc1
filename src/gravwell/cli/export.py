"""`gravwell export`: a save, or any scene, as an editable scene with every body written out."""

from pathlib import Path
from typing import Annotated

import typer

from gravwell.cli.options import PluginOption, SceneArgument, SetOption, TrustOption, open_world
from gravwell.cli.terminal import say


def command(
    scene: SceneArgument,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="A .yaml or .json file.")],
    overrides: SetOption = None,
    plugin: PluginOption = None,
    trust: TrustOption = False,
) -> None:
    """Write a save or a scene as an editable scene."""
    open_world(scene, overrides, plugin, trust).export(out)
    say(f"Wrote {out}")
