"""Force, and evaluating forces on a trial state, which leaves the world as it was."""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from gravwell.engine.ecs.calls import call, failure
from gravwell.engine.ecs.hooks import defines
from gravwell.engine.ecs.system import Phase, System
from gravwell.engine.ecs.table import Rows
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.bulk import zero_vectors
from gravwell.engine.physics.columns import Columns

if TYPE_CHECKING:
    from gravwell.engine.io.world import World
    from gravwell.engine.world.world import World as BaseWorld

ForceKernel = Callable[..., None]
"""A numba function of (time, position, velocity, mass, parameters, acceleration) that adds to the last.

With a seventh argument, `targets`, it need only add to those rows.
"""


class Force(System):
    """Adds acceleration and does nothing else. It sees the integrator's trial time and state.

    A subclass defines `process`, `numba_kernel` or `kernel_among`. The monitor does not count its work as error.
    """

    phase = Phase.FORCES
    uses_velocity: ClassVar[bool] = False
    """It must be true if the force reads velocities."""
    is_smooth: ClassVar[bool] = False
    """Whether it changes no faster than the motion does. Steps may then be longer than a tick."""

    def numba_kernel(self, world: "World") -> tuple[ForceKernel, ArrayLike] | None:
        """A compiled form of the force and its parameters, which keeps the adaptive integrator at full speed.

        The kernel takes `(time, position, velocity, mass, parameters, acceleration)`, and adds to the last. With a
        seventh argument, `targets`, it need only add to those rows.
        It is asked for again after every edit, so rows may be among the parameters.
        """
        return self.kernel_among(world, np.arange(len(world)))

    def kernel_among(self, world: "World", rows: Ints) -> tuple[ForceKernel, ArrayLike] | None:
        """In place of `numba_kernel`, for a smooth force that only massive bodies exert. Crowds then cost far less.

        The kernel takes `targets`. Its arrays hold the bodies in these rising rows, and then any number of massless
        ones whose rows it is not told.
        """
        return None

    def potential_energy(self, world: "World") -> float | None:
        """For a force that depends on positions alone: its energy, as one number or as each body's share.

        It then counts in `world.energy()`, and the monitor warns if the force is not its slope.
        """
        return None

    def before_advance(self, world: "World") -> None:
        """Called before each stretch of motion. `world.edited` says whether the integrator is starting afresh."""

    def process(self, world: "World") -> None:
        """Call `accelerate` on bodies, at least on `world.targets()`. A force with a kernel can leave this as it is."""
        offered = self.numba_kernel(world)
        if offered is None:
            raise NotImplementedError("a force needs a `process` or a `numba_kernel` method")
        kernel, parameters = offered
        columns = world.columns
        numbers = np.array(parameters, float).ravel()
        arguments = [world.time, columns.position, columns.velocity, columns.mass, numbers, columns.acceleration]
        if takes_targets(kernel):
            arguments.append(np.arange(len(columns)) if columns.targets is None else columns.targets)
        returned = kernel(*arguments)
        if returned is not None and returned is not columns.acceleration:
            raise SceneError("the kernel returned a value; add to `acceleration`, its last argument but for `targets`")


def sources_among(world: "BaseWorld", sources: Floats, rows: Ints) -> Floats:
    """For `kernel_among`: the lines of a table whose first number is one of these rows, with its place among them."""
    if len(rows) == len(world):
        return sources
    own = sources[:, 0].astype(np.int64)
    places = rows.searchsorted(own)
    return np.asarray(np.column_stack([places, sources[:, 1:]])[places < rows.searchsorted(own, "right")])


@functools.lru_cache(maxsize=256)
def takes_targets(kernel: ForceKernel) -> bool:
    return "targets" in inspect.signature(kernel).parameters


def defining_method(force: Force) -> str:
    """Which of the ways to state a force its class uses. What a subclass defines outdates the rest."""
    names = "kernel_among", "numba_kernel", "process"
    return next(name for kind in type(force).__mro__ for name in names if name in vars(kind))


def evaluate(
    world: "BaseWorld",
    forces: Sequence[Force],
    time: float,
    position: Floats,
    velocity: Floats,
    rows: ArrayLike | None = None,
) -> Floats:
    wanted = None if rows is None else np.arange(len(world))[np.asarray(rows, None if np.size(rows) else int)]
    with _trial(world, time, position, velocity, None if wanted is None else np.unique(wanted)) as total:
        queued = len(world.commands.queue)
        for force in forces:
            if call(world, force, force.process) is not None:
                raise failure(force, SceneError("`process` returned a value; pass it to `accelerate` instead"))
            if len(world.commands.queue) > queued:
                raise failure(force, SceneError("a force also runs on trial states: give commands from a System"))
    return total if wanted is None else total[wanted]


@contextmanager
def only_looking(world: "BaseWorld") -> Iterator[None]:
    """Round an evaluation that moves nothing. A force may draw random numbers, which the run must still get."""
    random = world.rng.bit_generator
    before = random.state
    try:
        yield
    finally:
        random.state = before


def declares_potential(force: Force) -> bool:
    return defines(force, Force.potential_energy)


def declared_energies(world: "BaseWorld", position: Floats | None = None) -> list[float]:
    """Of the forces besides gravity that declare one, with the bodies where they are or at these positions."""
    if not (forces := list(filter(declares_potential, world.schedule.other_forces))):
        return []
    columns = world.columns
    with _trial(world, world.time, columns.position if position is None else position, columns.velocity):
        energies = [call(world, force, force.potential_energy) for force in forces]
    return [float(np.sum(energy)) for energy in energies if energy is not None]


@contextmanager
def _trial(
    world: "BaseWorld", time: float, position: Floats, velocity: Floats, targets: Ints | None = None
) -> Iterator[Floats]:
    """A trial state stands in for the columns, so that queries, bodies and esper handles all show it."""
    columns, clock = world.columns, world.clock
    real = clock.time, columns.position, columns.velocity, columns.acceleration, columns.in_force
    outer_targets, total = columns.targets, zero_vectors(len(columns))
    with world._context:
        try:
            clock.time, columns.acceleration, columns.in_force, columns.targets = time, total, True, targets
            columns.position, columns.velocity = np.ascontiguousarray(position), np.ascontiguousarray(velocity)
            yield total
        finally:
            clock.time, columns.position, columns.velocity, columns.acceleration, columns.in_force = real
            columns.targets = outer_targets


def present_accelerations(world: "BaseWorld") -> Floats:
    """Not copied. After an edit they are worked out apart from the integrator's, so that looking changes nothing."""
    columns = world.columns
    if columns.in_force:
        return columns.acceleration
    if world._shown is None or world._shown[0] != columns.revision:
        if not columns.forces_stale:
            return columns.acceleration
        with only_looking(world):
            show(world, world.schedule.forces)
    assert world._shown is not None
    return world._shown[1]


def show(world: "BaseWorld", forces: Sequence[Force]) -> None:
    columns = world.columns
    world._shown = columns.revision, evaluate(world, forces, world.time, columns.position, columns.velocity)


def accelerate(columns: Columns, rows: Rows, acceleration: ArrayLike) -> None:
    if not columns.in_force:
        raise SceneError("only a Force can accelerate bodies; elsewhere, assign a new velocity")
    added = np.asarray(acceleration, float)
    bodies = columns.entity[rows].shape
    if added.shape[-1:] not in ((2,), (3,)) or added.shape[:-1] not in ((), (1,), bodies):
        raise SceneError(f"an acceleration needs the shape {(*bodies, 3)}, or one vector for all, not {added.shape}")
    columns.acceleration[rows, : added.shape[-1]] += added
