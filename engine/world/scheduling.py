# mypy: disable-error-code=misc
"""The part of a World that adds, finds, removes and checks its systems."""

from typing import TYPE_CHECKING, Any, TypeVar, overload

from gravwell.engine.ecs.calls import call
from gravwell.engine.ecs.ordering import unknown_names
from gravwell.engine.ecs.system import System, key_of
from gravwell.engine.errors import SceneError
from gravwell.engine.physics.integrator import Integrator
from gravwell.engine.world import tick
from gravwell.engine.world.health import MONITOR
from gravwell.engine.world.needed_systems import make_way
from gravwell.engine.world.registry import BUILT_IN, is_built_in
from gravwell.engine.world.rounding import check_placed

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

AnySystem = TypeVar("AnySystem", bound=System)


class SystemsMixin:
    _checked_revision: int

    @property
    def systems(self: "World") -> list[System]:
        """Those that have been added, in order. Their fields can be assigned between ticks."""
        self._finish_short_runs()
        return [system for system in self.schedule if not (self.info.implied_monitor and key_of(system) == MONITOR)]

    @overload
    def system(self: "World", which: type[AnySystem]) -> AnySystem: ...
    @overload
    def system(self: "World", which: str) -> Any: ...
    def system(self: "World", which: Any) -> Any:
        """A system by its class, or by its name or `id` in a scene."""
        self._finish_short_runs()
        return self.schedule.find(which)

    def add_system(self: "World", system: AnySystem) -> AnySystem:
        """Add a system, and return it. It runs after the others of its phase, unless it has `before` or `after`.

        The first integrator brings the monitor with it, until the world is given one of its own.
        """
        with self._context:
            solver = self.schedule.gravity
            make_way(self, system)
            _add_monitored(self, system)
            self.schedule.register_processors()
        if solver and not solver.enabled and not is_built_in(type(solver)):
            self.warn(f"`{key_of(system)}` takes the place of the solver `{key_of(solver)}`: list only one of them")
        return system

    def remove_system(self: "World", which: str | type[System] | System) -> None:
        """Remove a system, given as itself or as for `system`."""
        system = which if isinstance(which, System) else self.system(which)
        with self._context:
            self.schedule.remove(system)
            self.schedule.register_processors()
        self.info.implied_monitor &= MONITOR in map(key_of, self.schedule)

    def run_system(self: "World", system: System) -> None:
        """Run one system once, alone, as a test would. A force starts from zero; an integrator moves one tick."""
        with tick.Running(self):
            tick.run_alone(self, system)

    def check(self: "World") -> None:
        """Raise SceneError if a system cannot run in this world, or rounding spoils a body that has been placed."""
        with self._context:
            check_placed(self)
            if self._checked_revision != self.schedule.revision:
                for system in self.schedule:
                    if system.enabled:
                        call(self, system, system.check_world)
                self.check_order()
                self._checked_revision = self.schedule.revision

    def check_order(self: "World") -> None:
        """Warn of a name in a `before` or `after` that could stand for nothing."""
        for system, name, advice in unknown_names(list(self.schedule), self.registry.systems):
            self.warn(f"`{key_of(system)}` asks to run before or after {name!r}, which is unknown: {advice}")


def _add_monitored(world: "World", system: System) -> None:
    """So that no world moves its bodies unwatched unless it says so."""
    schedule = world.schedule
    if world.info.implied_monitor and _is_monitor(system):
        schedule.remove(implied := schedule.find(MONITOR))
        try:
            schedule.add(system)
        except SceneError:
            schedule.add(implied)
            raise
        world.info.implied_monitor = False
        return
    schedule.add(system)
    is_first = isinstance(system, Integrator) and sum(isinstance(other, Integrator) for other in schedule) == 1
    if is_first and not any(map(_is_monitor, schedule)):
        schedule.add(BUILT_IN.systems[MONITOR]())
        world.info.implied_monitor = True


def _is_monitor(system: object) -> bool:
    return isinstance(system, System) and (key_of(system) == MONITOR or isinstance(system, BUILT_IN.systems[MONITOR]))
