"""A world's systems, in the order they run."""

import functools
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import esper

from gravwell.components.base.model import state_fields, watch, watcher_of
from gravwell.components.base.quantities import Convert, take_units
from gravwell.engine.ecs.hooks import defines
from gravwell.engine.ecs.ordering import Step, in_order, steps_of
from gravwell.engine.ecs.system import FrameSystem, Phase, System, key_of
from gravwell.engine.errors import SceneError, suggest

Role = TypeVar("Role", bound=System)


class Schedule:
    """Iterating gives all systems. The lists hold only those that are switched on."""

    frame_systems: list[FrameSystem]
    in_phase: dict[Phase, list[System]]
    stoppers: list[System]
    watchers: list[System]
    handlers: dict[type, list[tuple[System, Callable[..., None]]]]

    def __init__(self, convert: Convert) -> None:
        self._convert = convert
        self._systems: list[System] = []
        self._registered: tuple[type[System], ...] = ()
        self.seconds: dict[int, float] = defaultdict(float)
        """Time spent in each system so far, by its `id()`."""
        self.revision = 0
        """Rises when a system is added, removed or given a new parameter. For caches only."""
        self._arrange()

    def __iter__(self) -> Iterator[System]:
        return iter(self._systems)

    def add(self, system: System) -> None:
        if not isinstance(system, System):
            raise SceneError(f"{system!r} is not an instance of gravwell.System")
        key = key_of(system)
        if any(key_of(other) == key for other in self):
            raise SceneError(f"there is already a system called {key!r}; to have two, give each an `id`")
        if watcher_of(system):
            raise SceneError(f"this {key!r} system is in another world; add a `clone()` of it")
        if (system.phase >= Phase.INPUT) != isinstance(system, FrameSystem):
            raise SceneError(f"{key!r}: the phases INPUT, RENDER and UI are for FrameSystems, and only those")
        take_units(system, self._convert)
        self._admit(system)
        systems = [step.system for step in in_order([Step(one) for one in (*self, system)])]
        in_order(steps_of(systems))  # refuses an order of render passes that cannot be kept
        self._systems = systems
        self._note_edit(system, "enabled")
        watch(system, self._note_edit, self._convert)

    def remove(self, system: System) -> None:
        if not any(other is system for other in self):
            raise SceneError(f"this {key_of(system)!r} system is not in this world; to remove its own, give the name")
        watch(system, None)
        self.seconds.pop(id(system), None)
        self._systems = [other for other in self if other is not system]
        self._note_edit(system, "enabled")

    def replace_all(self, systems: list[System]) -> None:
        """Swap the systems without calling it an edit, as restoring a state needs."""
        for system in self:
            watch(system, None)
        for system in systems:
            watch(system, self._note_edit, self._convert)
        self._systems = [step.system for step in in_order([Step(system) for system in systems])]
        self._arrange()

    def find(self, which: str | type[Role]) -> Any:
        for system in self:
            if key_of(system) == which if isinstance(which, str) else isinstance(system, which):
                return system
        name = which if isinstance(which, str) else which.__name__
        raise KeyError(f"no system {name!r}; {suggest(name, map(key_of, self))}")

    def register_processors(self) -> None:
        """Make `esper.get_processor` find the systems. Their context must be active."""
        for kind in self._registered:
            esper.remove_processor(kind)
        first_of_each = {type(system): system for system in reversed(self._systems)}
        for system in reversed(first_of_each.values()):
            esper.add_processor(system)
        self._registered = tuple(first_of_each)

    def having(self, role: type[Role]) -> list[Role]:
        return [system for system in self if system.enabled and isinstance(system, role)]

    def _admit(self, system: System) -> None:
        """For a subclass to refuse a system, or make room for it."""

    def _note_edit(self, system: System, field: str) -> None:
        if field not in state_fields(type(system)):
            self._arrange()

    def _arrange(self) -> None:
        self.revision += 1
        enabled = self.having(System)
        self.in_phase = {phase: [system for system in enabled if system.phase == phase] for phase in Phase}
        self.frame_systems = self.having(FrameSystem)
        self.stoppers = [system for system in enabled if type(system).next_stop is not System.next_stop]
        self.watchers = [system for system in enabled if defines(system, System.watched_rows)]
        self.handlers = {}
        for system in enabled:
            for event, name in _handler_names(type(system)):
                self.handlers.setdefault(event, []).append((system, getattr(system, name)))


@functools.lru_cache(maxsize=1024)
def _handler_names(kind: type[System]) -> list[tuple[type, str]]:
    """An override goes on handling what its base did."""
    members = (item for base in reversed(kind.__mro__) for item in vars(base).items() if inspect.isfunction(item[1]))
    return list(dict.fromkeys((event, name) for name, method in members for event in getattr(method, "handles", ())))
