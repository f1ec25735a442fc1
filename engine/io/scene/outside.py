"""A scene may read files outside its folder, but what it took from them is passed on only with consent."""

from collections.abc import Sequence
from pathlib import Path

from gravwell.engine.errors import SceneError
from gravwell.engine.io.plugins.trust import BUILT_IN_SCENES
from gravwell.engine.io.scene.overrides import parse_override
from gravwell.engine.world.world import World


def note_outside_files(world: World, named: Sequence[Path], overrides: Sequence[str]) -> None:
    """A link counts as its target. The `named` files have had consent, as has one that the user gave to `--set`."""
    scene, *others = world.sources
    folders = scene.parent.resolve(), scene.resolve().parent, BUILT_IN_SCENES
    agreed = {*named, *(Path(text) for override in overrides for text in parse_override(override)[1].texts())}
    files = dict.fromkeys(file.resolve() for file in others if file not in agreed)
    world.info.outside_files = tuple(str(file) for file in files if not any(map(file.is_relative_to, folders)))


def require_sharing(world: World, path: Path, trust: bool = False) -> None:
    """Before the world is written to `path`. Consent, once given, lasts as long as the world."""
    if trust:
        world.info.outside_files = ()
    if files := world.info.outside_files:
        raise SceneError(
            f"{path}: this would hold what the scene took from outside its folder, in {', '.join(files)}; "
            "if it may, pass --trust (in Python, trust=True)"
        )
