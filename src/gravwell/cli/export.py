"""`gravwell export`: a save, or any scene, as an editable scene with every body written out."""

from pathlib import Path
from typing import Annotated

from gravwell.cli.options import PluginOption, SceneArgument, SetOption, TrustOption, open_world, option
from gravwell.cli.terminal import say


def command(
    scene: SceneArgument,
    out: Annotated[Path, option("FILE", "The scene to write: a .yaml or .json file.", "--out", "-o")],
    overrides: SetOption = None,
    plugin: PluginOption = None,
    trust: TrustOption = False,
) -> None:
    """Write a save or a scene as an editable scene. Every body is spelt out."""
    open_world(scene, overrides, plugin, trust).export(out)
    say(f"Wrote {out}")
