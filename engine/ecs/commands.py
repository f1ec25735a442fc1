"""Changes of structure, which wait until the running system has finished."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from gravwell.engine.ecs.body import Body

if TYPE_CHECKING:
    from gravwell.engine.ecs.world import World


class Commands:
    """`world.commands`. They are applied in order, between systems, so arrays never change shape under one."""

    def __init__(self) -> None:
        self.queue: list[Callable[[World], object]] = []
        self._removed: list[int] = []

    def spawn(self, *components: object, **values: Any) -> None:
        """As `World.spawn`."""
        self.queue.append(lambda world: world.spawn(*components, **values))

    def spawn_many(self, *components: object, **values: Any) -> None:
        """As `World.spawn_many`."""
        self.queue.append(lambda world: world.spawn_many(*components, **values))

    def remove(self, bodies: Body | ArrayLike) -> None:
        """Remove a body, or bodies by id. Those already gone are passed over."""
        ids = ids_of(bodies)
        if ids:
            self._removed += ids
            self.queue.append(self._remove_all)

    def add_component(self, body: Body | int, component: object) -> None:
        self.queue.append(lambda world: world[body].add(component) if body in world else None)

    def remove_component(self, body: Body | int, kind: type) -> None:
        self.queue.append(lambda world: world[body].discard(kind) if body in world else None)

    def apply(self, world: "World") -> None:
        queue, self.queue = self.queue, []
        for command in queue:
            command(world)

    def clear(self) -> None:
        self.queue, self._removed = [], []

    def _remove_all(self, world: "World") -> None:
        """One pass over the columns serves every queued removal."""
        removed, self._removed = self._removed, []
        world.remove(removed)


def ids_of(bodies: Body | ArrayLike) -> list[int]:
    return [bodies.id] if isinstance(bodies, Body) else np.asarray(bodies, np.int64).ravel().tolist()
