"""Equilibrium tides with a constant time lag (Hut 1981), in the vector form of Mignard (1979), for any obliquity.

Through a span the force takes each spin to change along a straight line, and the spin gains just what the orbits lose.
It is also integrated freely along the same path. What it then lacks, the next span makes up.
"""

import math
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from gravwell.components import BlackHole, Component, Spin
from gravwell.components.base.dimensions import TIME
from gravwell.components.base.fields import state
from gravwell.components.spin import UNIFORM_SPHERE
from gravwell.engine.astro.rotation import unit
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import lean_kernel
from gravwell.engine.numerics.vectors import Triple, add_to_row, cross, dot, offset, plus, square, vector_at
from gravwell.engine.physics.evolving import EvolvingForce
from gravwell.engine.physics.force import ForceKernel
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.physics.spins import set_spin_momenta

# These numbers for each body with tides. STRENGTH is 3 G k2 R^5, and GYRATION its moment of inertia over its mass.
ROW, STRENGTH, LAG, RADIUS, GYRATION, SPIN, SPIN_UP, NUMBERS = 0, 1, 2, 3, 4, 5, 8, 11
GAINED, FREE = range(2)  # the two accounts of each spin
ERROR = 1e-5  # of a spin: the most by which they may part in a span
# Damping is time, in the body's despinning times.
FIRST_DAMPING, MOST_DAMPING = 1e-4, 0.5  # in a span; twice the most would be unstable
MOST_GROWTH = 2.5  # from one span to the next
MAKING_UP = 0.03  # the least over which a lack is made up
GAUSS = 0.5 + math.sqrt(0.15) * np.array([-1, 0, 1]), np.array([5, 8, 5]) / 18
SPIN_FIELDS = "period", "pole", "tilt", "meridian"


class Tides(Component):
    """Lets every massive body raise a tide on this one, which needs a mass and a radius.

    The tide makes orbits precess. With a lag, it also passes angular momentum between them and the body's spin.
    """

    needs_system: ClassVar[str] = "tides"

    k2: float = Field(default=0.3, ge=0)
    """The Love number: 0.3 for the Earth, and 1.5 for a uniform fluid."""
    time_lag: Annotated[float, Field(ge=0), TIME] = 0.0
    """How long the tide trails its cause: about 10 min for the Earth. With none, orbits only precess.

    For a quality factor Q at a mean motion n, it is about 1 / (2 Q n).
    """


class TidesSystem(EvolvingForce):
    """Changes the orbits and spins of the bodies that have `tides`. A world gains this system with the first of them.

    No step is then longer than a tick, so a larger `dt` is quicker.
    """

    uses_velocity = True
    after = ("mass_loss",)
    # It is not `is_smooth`, so that paths have the same knots, and the torques the same sum, wherever a run pauses.

    bodies: Floats = state(np.empty((0, NUMBERS)))
    held: dict[str, np.ndarray] = state({})
    """Their Spins when the span began."""
    spins: Floats = state(np.empty((2, 0, 3)))
    """Their angular velocities then, by both accounts."""
    changes: Floats = state(np.empty((2, 0, 3)))
    """What has been added to those since."""
    damping: Floats = state(np.empty(0))
    shown: Floats = state(np.empty((0, NUMBERS)))
    has_all_knots: bool = state(False)
    """Whether the latest path had. If not, the integrator is asked for one tick at a time."""

    def before_run(self, world: World) -> None:
        for row in np.setdiff1d(world.members(Tides).rows, _numbers(world)[:, ROW])[:1].tolist():
            label = world[world.columns.entity.item(row)].label
            world.warn(f"the tides of {label} do nothing: they need a `mass` and a `radius`, and no black hole")

    def numba_kernel(self, world: World) -> tuple[ForceKernel, ArrayLike]:
        return add_tides, np.append(self.since, self.bodies if self.is_holding(world) else _numbers(world))

    def watched_rows(self, world: World) -> Ints:
        return np.flatnonzero(world.columns.mass)

    def next_stop(self, world: World) -> float:
        way, stop = world.direction, super().next_stop(world)
        if self.has_all_knots and not world.edited:
            return stop
        return way * min(way * stop, way * world.clock.time_after(1, way))

    def span(self, world: World) -> float:
        bodies, columns = _numbers(world), world.columns
        if not self._goes_on(world, bodies):
            now, rates = (columns.position[None], columns.velocity[None], columns.mass), np.zeros(len(bodies))
            spins, changes = np.zeros((2, 2, len(bodies), 3))
            _add_torques(np.zeros(1), np.ones(1), *now, bodies, spins, changes, rates)
            return 1 / max(1 / world.dt, rates.max(initial=0) / FIRST_DAMPING)
        last, change, damping = self.until - self.since, self.changes[FREE], np.abs(self.damping)
        miss = np.linalg.norm(change - last * self.bodies[:, SPIN_UP:], axis=1) * damping**2
        size = np.linalg.norm(self.spins[FREE], axis=1) * damping + np.linalg.norm(change, axis=1)
        roughness = (miss[size > 0] / size[size > 0]).max(initial=0) / ERROR
        return abs(last) / max(1 / MOST_GROWTH, math.cbrt(roughness), float(damping.max(initial=0)) / MOST_DAMPING)

    def begin(self, world: World) -> None:
        bodies = _numbers(world)
        first = np.array([bodies[:, SPIN:SPIN_UP]] * 2)
        if self._goes_on(world, bodies):
            first[FREE] = self.spins[FREE] + self.changes[FREE]
            within = world.direction * np.maximum(MOST_GROWTH * np.abs(self.damping), MAKING_UP)
            bodies[:, SPIN:SPIN_UP] = first[FREE] - (first[FREE] - first[GAINED]) / within[:, None]
            bodies[:, SPIN_UP:] = self.changes[FREE] / (self.until - self.since)
        self.bodies, self.spins, self.changes, self.damping = bodies, first, 0 * first, np.zeros(len(bodies))
        self.has_all_knots = False
        spins = world._entities.table(Spin)
        places = np.flatnonzero(np.isin(world.members(Spin).rows, bodies[:, ROW]))
        self.held = {"id": spins.entity[places]} | {field: spins.column(field)[places] for field in SPIN_FIELDS}

    def hold(self, world: World) -> None:
        spins = world._entities.table(Spin)
        spins.on_edit()
        for field in SPIN_FIELDS:
            spins.column(field)[spins.entity.searchsorted(self.held["id"])] = self.held[field]

    def show(self, world: World, path: Spline) -> None:
        self.has_all_knots = not len(self.bodies) or (path.detail is None and len(path.accelerations) > 0)
        mass, rows = world.columns.mass, self.bodies[:, ROW].astype(np.int64)
        if len(path.times) > 1 and len(rows):
            massive, bodies = np.union1d(np.flatnonzero(mass), rows), self.bodies.copy()
            fine, bodies[:, ROW] = path.of(path.entities[massive]), massive.searchsorted(rows)
            spans = np.diff(fine.times)[:, None]
            nodes = fine.resampled((fine.times[:-1, None] + spans * GAUSS[0]).ravel())
            rule = nodes.times - self.since, (spans * GAUSS[1]).ravel()
            accounts = self.spins, self.changes, self.damping
            _add_torques(*rule, nodes.positions, nodes.velocities, mass[massive], bodies, *accounts)
            spins = self.spins[GAINED] + self.changes[GAINED]
            set_spin_momenta(world, rows, (mass[rows] * bodies[:, GYRATION])[:, None] * spins)
        if world.time == self.until:
            self.shown = _numbers(world)

    def _goes_on(self, world: World, bodies: Floats) -> bool:
        """Whether the last span ran its course, and so tells how the next will go."""
        return world.time == self.until != self.since and np.array_equal(bodies, self.shown)


def _numbers(world: World) -> Floats:
    tidal, spinning = world.query(Tides), world.query(Tides, Spin)
    bodies = np.zeros((len(tidal), NUMBERS))
    if not len(tidal):
        return bodies
    radius, tides, places = tidal.radius, tidal[Tides], tidal.rows.searchsorted(spinning.rows)
    strength, gyration = 3 * world.G * tides.k2 * radius**5, UNIFORM_SPHERE * radius**2
    bodies[:, :SPIN] = np.column_stack([tidal.rows, strength, tides.time_lag, radius, gyration])
    if len(places):
        spin = spinning[Spin]
        bodies[places, GYRATION] = spin.inertia * radius[places] ** 2
        bodies[places, SPIN:SPIN_UP] = (math.tau / spin.period)[:, None] * unit(spin.pole)
    counts = (tidal.mass > 0) & (radius > 0)
    counts[tidal.rows.searchsorted(world.query(Tides, BlackHole).rows)] = False
    return bodies[counts]


@lean_kernel
def _spin_at(body: Floats, time: float) -> Triple:
    w, rate = body[SPIN:], body[SPIN_UP:]
    return w[0] + time * rate[0], w[1] + time * rate[1], w[2] + time * rate[2]


@lean_kernel
def _force(body: Floats, w: Triple, r: Triple, v: Triple) -> tuple[Triple, float]:
    """On a body of unit mass at r from it, and the torque for each unit of its spin w. Both go as that mass squared."""
    r2, lag = max(square(r), body[RADIUS] ** 2), body[LAG]
    scale, outward = -body[STRENGTH] / r2**4, 1 + 2 * lag * dot(r, v) / r2
    return (
        scale * (outward * r[0] + lag * (v[0] - w[1] * r[2] + w[2] * r[1])),
        scale * (outward * r[1] + lag * (v[1] - w[2] * r[0] + w[0] * r[2])),
        scale * (outward * r[2] + lag * (v[2] - w[0] * r[1] + w[1] * r[0])),
    ), -scale * lag * r2


@lean_kernel
def add_tides(time: float, x: Floats, v: Floats, mass: Floats, parameters: Floats, acceleration: Floats) -> None:
    for body in parameters[1:].reshape(-1, NUMBERS):
        i, spin = int(body[ROW]), _spin_at(body, time - parameters[0])
        for j in range(len(mass)):
            if mass[j] and j != i:
                force, _ = _force(body, spin, offset(x, i, j), offset(v, i, j))
                add_to_row(acceleration, j, mass[j], force)
                add_to_row(acceleration, i, -(mass[j] ** 2) / mass[i], force)


@lean_kernel
def _add_torques(
    times: Floats,
    weights: Floats,
    x: Floats,
    v: Floats,
    mass: Floats,
    bodies: Floats,
    spins: Floats,
    changes: Floats,
    damping: Floats,
) -> None:
    for node in range(len(times)):
        for place, body in enumerate(bodies):
            i, free = int(body[ROW]), plus(vector_at(spins[FREE], place), vector_at(changes[FREE], place))
            both = _spin_at(body, times[node]), free
            for j in range(len(mass)):
                if mass[j] and j != i and mass[i] and body[LAG] and weights[node]:
                    r, share = offset(x[node], i, j), weights[node] * mass[j] ** 2 / (mass[i] * body[GYRATION])
                    for account in range(2):
                        force, drag = _force(body, both[account], r, offset(v[node], i, j))
                        add_to_row(changes[account], place, -share, cross(r, force))
                    damping[place] += share * drag
