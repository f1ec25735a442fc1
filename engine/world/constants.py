# mypy: disable-error-code=misc
"""The part of a World that keeps its time, its units, G and c."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.units import Units, as_units, describe, quantity
from gravwell.engine.errors import SceneError
from gravwell.engine.world.black_holes import update_horizons
from gravwell.engine.world.clock import Clock
from gravwell.engine.world.dispatch import settle

if TYPE_CHECKING:
    from gravwell.engine.world.world import World


class ConstantsMixin:
    def __init__(
        self, dt: float | str, G: float | None, c: float | None, units: Units | Mapping[str, str] | None
    ) -> None:
        self.units = as_units(units)
        if self.units and (G is not None or c is not None):
            raise SceneError("`units` fixes G and c; give either `units`, or G and c")
        self._G = self.units.G if self.units else _constant("G", 1.0 if G is None else G, zero=True)
        self._c = self.units.c if self.units else None if c is None else _constant("c", c)
        self.clock = Clock(_constant("dt", quantity(dt, TIME, self.units)))
        self._elapsed: Callable[[], float] = float

    @property
    def time(self: "World") -> float:
        """Now. Assigning it moves no body, and starts a new grid of ticks."""
        return self.clock.time

    @time.setter
    def time(self: "World", moment: float | str) -> None:
        time = self.info.time_of(moment, self.units)
        if self._running is not None:
            raise SceneError("a system cannot set the time of its own world")
        clock, columns = self.clock, self.columns
        with self._context:
            settle(self)  # earlier edits are booked at their own time
        self.external[-3:] -= (time - clock.time) * (columns.mass @ columns.velocity)  # of sum(m x) - t P
        clock.time = clock.origin = time
        self._path = None
        columns.change_laws()  # forces may depend on the time

    @property
    def ticks(self) -> int:
        """How many have been run."""
        return self.clock.ticks

    @property
    def elapsed(self) -> float:
        """The time that this call of `process` accounts for: since the last or, in PRE_STEP, until the next.

        Multiply rates by it, not by `dt`. It is short for a shortened tick, long when `due_in` has let several pass,
        and negative going backwards. Under `run_system` it is one tick.
        """
        return self._elapsed()

    @property
    def dt(self: "World") -> float:
        """The time in one tick. Assigning it starts a new grid of ticks from now."""
        self._choose_dt()
        return self.clock.dt

    @dt.setter
    def dt(self: "World", dt: float | str) -> None:
        dt = _constant("dt", quantity(dt, TIME, self.units))
        self._finish_short_runs()
        self.info.automatic_dt = False
        self.clock.dt, self.clock.origin = dt, self.clock.time

    def _choose_dt(self) -> None:
        """For the public World, whose `dt` may still follow its bodies."""

    @property
    def G(self: "World") -> float:
        """The constant of gravitation, in the world's units. It can be assigned."""
        return self._G

    @G.setter
    def G(self: "World", G: float) -> None:
        G = _constant("G", G, zero=True)
        self._columns.change_laws()
        self._G = G
        update_horizons(self)

    @property
    def c(self: "World") -> float | None:
        """The speed of light, in the world's units, or None if it is unknown. It can be assigned."""
        return self._c

    @c.setter
    def c(self: "World", c: float) -> None:
        c = _constant("c", c)
        self._columns.outdate_forces()
        self._c = c
        update_horizons(self)

    def describe_time(self) -> str:
        return describe(self.clock.time, TIME, self.units)


def _constant(name: str, value: float, zero: bool = False) -> float:
    if not (math.isfinite(value) and (value > 0 or (zero and value == 0))):
        raise SceneError(f"{name} must be a positive number, not {value}")
    return float(value)
