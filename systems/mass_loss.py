"""Winds that leave a body evenly in all directions, and so do not push it (Jeans 1924; Hadjidemetriou 1963)."""

import math
from functools import partial
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from gravwell.components import Component
from gravwell.components.base.dimensions import TIME, Dimension
from gravwell.components.base.fields import state
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel, lean_kernel
from gravwell.engine.numerics.vectors import add_to_row, offset, square
from gravwell.engine.physics.evolving import EvolvingForce
from gravwell.engine.physics.force import ForceKernel, sources_among
from gravwell.engine.physics.paths.path import Spline

SHARE = 1e-3  # of a body's mass goes in one span
SPENT = 1e-9  # of all the mass: a lighter body no longer shortens the spans
MOST_EXACT = 32  # bodies, the heaviest. The others pull all through a span with the mass of its middle.
ROW, MASS, DECAY, RATE, NUMBERS = range(5)


class MassLoss(Component):
    """Makes the body lose mass, as a wind that leaves evenly and pulls on nothing. Its radius stays the same."""

    needs_system: ClassVar[str] = "mass_loss"

    tau: Annotated[float, Field(gt=0), TIME] = math.inf
    """The time in which its mass falls by a factor of e."""
    rate: Annotated[float, Dimension(mass=1, time=-1)] = 0.0
    """A steady loss, such as `1e-6 Msun/year`, until nothing is left. A negative one is a gain. `tau` acts as well."""


class MassLossSystem(EvolvingForce):
    """Takes mass from the bodies that have `mass_loss`. A world gains this system with the first of them."""

    is_smooth = True

    losers: Floats = state(np.empty((0, NUMBERS)))
    """As they were when the span began, the heaviest first."""

    def span(self, world: World) -> float:
        losers = _losers(world)
        mass, rate = losers[:, MASS], np.abs(losers[:, MASS] * losers[:, DECAY] + losers[:, RATE])
        changes = (mass > 0) | (world.direction * losers[:, RATE] < 0)
        scale = np.maximum(mass, SPENT * world.columns.mass.sum())
        counts = changes & (rate > 0) & (scale > 0)
        return SHARE * float((scale[counts] / rate[counts]).min(initial=math.inf))

    def begin(self, world: World) -> None:
        self.losers = _losers(world)

    def hold(self, world: World) -> None:
        self._assign(world, (self.since + self.until) / 2)

    def show(self, world: World, path: Spline) -> None:
        self._assign(world, world.time)
        path.masses_at = partial(_masses_at, world.columns.mass.copy(), self.losers, self.since)

    def kernel_among(self, world: World, rows: Ints) -> tuple[ForceKernel, ArrayLike]:
        losers = self.losers[: MOST_EXACT if self.is_holding(world) and world.schedule.gravity else 0]
        losers = sources_among(world, losers, rows)
        return add_lost_pull, np.append((world.G, world.schedule.softening, self.since), losers)

    def _assign(self, world: World, time: float) -> None:
        if len(self.losers):
            world.columns.begin_edit()
            world.columns.mass[:] = _masses_at(world.columns.mass, self.losers, self.since, time)


def _losers(world: World) -> Floats:
    bodies = world.query(MassLoss)
    if not len(bodies):
        return np.empty((0, NUMBERS))
    losers = np.column_stack([bodies.rows, bodies.mass, 1 / bodies[MassLoss].tau, bodies[MassLoss].rate])
    return losers[np.argsort(-bodies.mass, kind="stable")]


@kernel
def _masses_at(masses: Floats, losers: Floats, since: float, time: float) -> Floats:
    masses = masses.copy()
    for loser in losers:
        masses[int(loser[ROW])] = _mass_after(loser, time - since)
    return masses


@lean_kernel
def _mass_after(loser: Floats, time: float) -> float:
    """The solution of dm/dt = -decay m - rate."""
    decay = loser[DECAY]
    steady = loser[RATE] * (-math.expm1(-decay * time) / decay if decay else time)
    return float(max(loser[MASS] * math.exp(-decay * time) - steady, 0.0))


@lean_kernel
def add_lost_pull(
    time: float, x: Floats, v: Floats, mass: Floats, parameters: Floats, acceleration: Floats, targets: Ints
) -> None:
    """Gravity, by the difference between each true mass and the one that the integrator has."""
    G, softening, since = parameters[0], parameters[1], parameters[2]
    for loser in parameters[3:].reshape(-1, NUMBERS):
        j = int(loser[ROW])
        gm = G * (_mass_after(loser, time - since) - mass[j])
        for i in targets:
            r = offset(x, i, j)
            r2 = square(r) + softening**2
            add_to_row(acceleration, i, gm / (r2 * math.sqrt(r2)) if r2 else 0.0, r)
