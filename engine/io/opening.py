"""The ways in and out: whatever SCENE means, a simulation of REBOUND's, and the window."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gravwell.engine.io.plugins.loading import Plugin
from gravwell.engine.io.plugins.trust import Trust
from gravwell.engine.io.saves.suffix import is_save
from gravwell.engine.io.world import World

if TYPE_CHECKING:
    import subprocess


def load(
    scene: str | os.PathLike[str] | Mapping[str, object],
    *,
    trust: Trust = False,
    plugins: Plugin | Iterable[Plugin] = (),
    overrides: Sequence[str] = (),
) -> World:
    """A world from a scene file, a built-in scene's name, a save, or a dict with the keys of a scene.

    `trust` agrees to run the plugin files that it names. `plugins` adds files, modules or classes of your own.
    `overrides` are `KEY=VALUE` texts, as for `--set`.
    """
    plugins = list(plugins) if isinstance(plugins, Iterable) and not isinstance(plugins, str) else [plugins]
    overrides = [overrides] if isinstance(overrides, str) else overrides
    if not isinstance(scene, Mapping) and is_save(scene):
        from gravwell.engine.io.saves.reader import read_save

        return read_save(World, Path(scene), trust=trust, plugins=plugins, overrides=overrides)
    from gravwell.engine.io.scene.loader import load_scene

    scene = scene if isinstance(scene, Mapping) else os.fspath(scene)
    return load_scene(World, scene, trust=trust, plugins=plugins, overrides=overrides)


def from_rebound(simulation: Any) -> World:
    """A world with the default systems, and a `rebound.Simulation`'s particles, units, G, softening and time.

    One warning lists whatever else would make it run differently, such as the integrator and its step or the
    handling of collisions, with the words that give the nearest thing here.
    """
    from gravwell.engine.io.notebook.rebound import world_from

    return world_from(World, simulation)


def play(world: World) -> "subprocess.Popen[bytes]":
    """Open a copy of a world in the window. It returns when that is open, with the window's own process.

    So a notebook stays free. Nothing comes back from the window: save there, and `load` that.
    """
    from gravwell.engine.io.notebook.window import open_window

    return open_window(world if isinstance(world, World) else load(world))
