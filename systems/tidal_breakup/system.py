"""TidalBreakupSystem: stops the integrator wherever a body may have reached its Roche limit."""

import math

from pydantic import Field

from gravwell.components.base.fields import BodyName, state
from gravwell.engine.ecs.system import RARELY, System, on
from gravwell.engine.io.world import World
from gravwell.engine.physics.debris.sizes import FEWEST_TORN, MOST_FRAGMENTS
from gravwell.engine.physics.events import Edited
from gravwell.systems.tidal_breakup.forecast import Outlook, look_ahead

_LONGEST_WAIT = 64  # ticks, since a forecast goes by the present forces


class TidalBreakupSystem(System):
    """Tears a body into pieces at the moment that it crosses the Roche limit of one at least twice as heavy.

    It emits a `Breakup`. Points, massless bodies, black holes and debris never break, and rubble piles do not need it.
    """

    fragments: int = Field(default=200, ge=FEWEST_TORN, le=MOST_FRAGMENTS)
    """The most that one body makes. It makes fewer where there is much debris already."""
    spare: list[BodyName] = []
    """The names of bodies that never break."""

    forecast: tuple[float, float] | None = state(None)
    """When it last looked, and when it must look again. The times of its stops do not depend on how a run is paused."""

    def due_in(self, world: World) -> int:
        return RARELY

    def before_run(self, world: World) -> None:
        if self.forecast is None or world.time < self.forecast[0]:
            self._plan(world)

    @on(Edited)
    def look_again(self, world: World, edit: Edited) -> None:
        self._plan(world)

    def next_stop(self, world: World) -> float | None:
        return self.forecast[1] if self.forecast and world.direction > 0 else None

    def at_stop(self, world: World) -> None:
        if self._plan(world).torn:
            world.commands.queue.append(self._tear_all)

    def _tear_all(self, world: World) -> None:
        from gravwell.systems.tidal_breakup.stream import tear

        while torn := self._plan(world).torn:
            tear(world, *torn, self.fragments)

    def _plan(self, world: World) -> Outlook:
        outlook, clock = look_ahead(world, self.spare), world.clock
        time = world.time + min(outlook.wait, _LONGEST_WAIT * world.dt)
        # A stop inside a tick would split a fixed step, so it is made only when the limit is less than a tick away.
        tick_end = clock.origin + math.floor((time - clock.origin) / world.dt + 1e-9) * world.dt
        self.forecast = world.time, tick_end if tick_end > clock.snap(world.time) else time
        return outlook
