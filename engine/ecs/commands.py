"""Changes of structure, which wait until the running system has finished."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from gravwell.engine.world.world import World


class Commands:
    """Changes that wait until the running system has finished, so its arrays keep their shape."""

    def __init__(self) -> None:
        self.queue: list[Callable[[Any], object]] = []
        self._removed: list[Any] = []

    def spawn(self, *components: object, **values: Any) -> None:
        """As `World.spawn`."""
        values = _copied(values)
        self.queue.append(lambda world: world.spawn(*components, **values))

    def spawn_many(self, *components: object, **values: Any) -> None:
        """As `World.spawn_many`."""
        values = _copied(values)
        self.queue.append(lambda world: world.spawn_many(*components, **values))

    def remove(self, bodies: Any) -> None:
        """As `World.remove`."""
        if given := listed(bodies):
            self._removed += given
            self.queue.append(self._remove_all)

    def add_component(self, body: Any, component: object) -> None:
        """As `Body.add`, if the body is still there."""
        self.queue.append(lambda world: world[body].add(component) if body in world else None)

    def remove_component(self, body: Any, kind: type) -> None:
        """As `Body.discard`, if the body is still there."""
        self.queue.append(lambda world: world[body].discard(kind) if body in world else None)

    def apply(self, world: "World") -> None:
        queue, self.queue = self.queue, []
        for command in queue:
            command(world)

    def clear(self) -> None:
        self.queue, self._removed = [], []

    def take_removals(self) -> list[Any]:
        """The bodies that were to be removed, which is now for the caller to do."""
        removed, self._removed = self._removed, []
        return removed

    def _remove_all(self, world: "World") -> None:
        """One pass over the columns serves every queued removal."""
        world.remove(self.take_removals())


def _copied(value: Any) -> Any:
    """The caller may reuse its arrays, lists and dicts before the command is applied. Bodies in them stay."""
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_copied(item) for item in value]
    return value.copy() if isinstance(value, np.ndarray) else value


def listed(bodies: Any) -> list[Any]:
    """One body, name or id, or any collection of them, as a list."""
    if isinstance(bodies, np.ndarray):
        return list(bodies.ravel().tolist())
    return list(bodies) if isinstance(bodies, Iterable) and not isinstance(bodies, str) else [bodies]
