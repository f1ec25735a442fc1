"""IntegrationSystem: chooses among the built-in integrators."""

import functools
import pkgutil
from typing import Literal, cast

import numpy as np

from gravwell.components.base.fields import state
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.gravity import has_newtonian_pairs
from gravwell.engine.physics.integrator import ShortRunner
from gravwell.engine.physics.paths.path import Path
from gravwell.systems.integration.choice import RADAU_AND_HERMITE, choose
from gravwell.systems.integration.diagnosis import AbruptForces
from gravwell.systems.integration.method import Method

ADAPTIVE = {
    "radau": "radau.method:Radau",
    RADAU_AND_HERMITE: "radau_hermite:RadauHermite",
    "hermite": "hermite.method:Hermite",
    "bridge": "bridge.method:Bridge",
}
METHODS = ADAPTIVE | {
    "verlet": "verlet:Verlet",
    "rk4": "rk4:RungeKutta",
    "euler": "euler:Euler",
    "wisdom_holman": "wisdom_holman.method:WisdomHolman",
}


@functools.cache
def method_named(name: str) -> type[Method]:
    """Imported when first used, since declaring all their kernels would slow every start."""
    return cast(type[Method], pkgutil.resolve_name(f"{__package__}.{METHODS[name]}"))


class IntegrationSystem(Method):
    """Moves the bodies under all the forces."""

    method: Literal["auto", "radau", "hermite", "wisdom_holman", "verlet", "rk4", "euler"] = "auto"
    """`auto` follows every close pair at any number of bodies, so that `dt` sets only the pace.

    `radau` is exact to rounding for few bodies, and needs direct gravity on the CPU. `hermite` gives each of up to a
    few thousand massive bodies its own step. The others take one step a tick, so their accuracy depends on `dt`:
    `wisdom_holman` for millions of years round one star, and `verlet`, `rk4` and `euler`, of orders 2, 4 and 1, for
    teaching and comparison.
    """
    coarse: bool = False
    """For `wisdom_holman`: the plain map, with substeps only in the closest encounters. Quicker, and less exact."""

    in_use: str = state("")
    """The method of the latest step."""
    has_abrupt_forces: bool = state(False)
    """Whether `auto` has had to give up `hermite` for a force that no step is short enough for."""
    _method: Method | None = None

    def check_world(self, world: World) -> None:
        if self.method != "auto":
            self._new(self.method).check_world(world)

    def natural_dt(self, world: World) -> float | None:
        return None if self.method == "auto" else self._new(self.method).natural_dt(world)

    def advise(self, world: World) -> str:
        from gravwell.systems.integration.wisdom_holman.advice import advise

        return advise(world, is_chosen=self.method == "wisdom_holman")

    def describe_choice(self, world: World) -> str:
        return self._current(world) if self.method == "auto" else ""

    def adapts(self, world: World) -> bool:
        """The bridge cannot follow the close pairs of a plugin's own law."""
        method = self._current(world)
        return method in ADAPTIVE and (method != "bridge" or not world.schedule.gravity or has_newtonian_pairs(world))

    def advance(self, world: World, stops: Floats) -> Path:
        if not self._goes_on(world):
            self.memory.arrays = {}
            self._switch_to(world, self._choose(world))
        method = self._method
        if method is None or type(method) is not method_named(self.in_use) or method.memory is not self.memory:
            self._method = method = self._new(self.in_use)
        try:
            return method.advance(world, stops)
        except AbruptForces:
            if self.method != "auto" or self.in_use != "hermite":
                raise
        world.note(f"the forces change too abruptly for hermite at t = {world.describe_time()}, so they act as kicks")
        self.has_abrupt_forces, self.memory.arrays = True, {}
        return self.advance(world, stops)

    def short_runner(self, world: World) -> ShortRunner | None:
        method = self._method
        return method.short_runner(world) if method and method.memory is self.memory and self._goes_on(world) else None

    def _new(self, name: str) -> Method:
        return method_named(name).model_construct(memory=self.memory)

    def _goes_on(self, world: World) -> bool:
        """A save may hold a choice that `auto` would not make."""
        return bool(self.memory.arrays) and not world.edited and (self.method != "auto" or self.in_use in ADAPTIVE)

    def _current(self, world: World) -> str:
        return self.in_use if self._goes_on(world) else self._choose(world)

    def _choose(self, world: World) -> str:
        if self.method != "auto":
            return self.method
        method = choose(world, self.in_use)
        return "bridge" if method == "hermite" and self.has_abrupt_forces and world.schedule.other_forces else method

    def _switch_to(self, world: World, method: str) -> None:
        # Massless bodies come and go, and change nothing for the massive ones.
        if self.method == "auto" and self.in_use and self.in_use.split()[0] != method.split()[0]:
            counts = f"{len(world):,} bodies, {np.count_nonzero(world.columns.mass):,} of them massive"
            world.note(f"integration changed from {self.in_use} to {method} at t = {world.describe_time()} ({counts})")
        self.in_use = method
