"""The pytest fixtures that come with gravwell."""

from functools import partial
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from gravwell.engine.io.world import World


@pytest.fixture
def world() -> "Iterator[World]":
    """An empty world with G = 1, dt = 0.01 and no systems. Plain esper calls reach it."""
    from gravwell.engine.io.world import World

    with World().active() as empty:
        yield empty


@pytest.fixture
def panel(world: "World") -> "Callable[..., str]":
    """`panel(system, press=None, selected=None, enter=None, keys=())` runs a panel on `world`, and gives its text."""
    from gravwell.engine.window.panel_driver import run_panel

    return partial(run_panel, world)
