"""GravitySystem: chooses a solver, runs it, and explains a result that is not finite."""

import functools
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, PrivateAttr

from gravwell.engine.errors import SimulationError
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.bulk import are_finite, by_rows
from gravwell.engine.physics.force import ForceKernel
from gravwell.engine.physics.gravity import GravitySolver
from gravwell.engine.physics.remote import RemoteStep
from gravwell.engine.platforms import require_packages
from gravwell.systems.gravity.barnes_hut import BarnesHut
from gravwell.systems.gravity.cubes import octree_cubes
from gravwell.systems.gravity.direct import add_direct, direct_accelerations, direct_field
from gravwell.systems.gravity.precision import Law
from gravwell.systems.gravity.scratch import Scratch

# `auto` sums directly up to this many massive bodies, or this many pairs.
FEW_MASSIVE = 256
FEW_PAIRS = 2_000**2
FEW_TARGETS = 256  # are summed directly in about the time that a tree takes
FINEST_ACCURACY = 1e-5  # that float32 arithmetic can be relied on for


class GravitySystem(GravitySolver):
    """Every massive body attracts every other body."""

    is_smooth = True

    method: Literal["auto", "direct", "tree"] = "auto"
    """`direct` sums every pair, and `tree` approximates distant bodies. `auto` takes the tree when there are over 256
    massive bodies and 4 million pairs."""
    device: Literal["cpu", "gpu"] = "cpu"
    """`gpu` keeps the bodies on the graphics card. Without OpenGL 4.3, the CPU does the work."""
    accuracy: Annotated[float, Field(gt=0, le=1)] = 1e-2
    """The tree's bound on the 99th percentile of relative force error."""
    theta: Annotated[float, Field(ge=0, le=2)] | None = None
    """The classic opening angle, a cell's size over its distance. When given, it replaces `accuracy`."""

    _scratch: Scratch = PrivateAttr(default_factory=Scratch)

    def process(self, world: World) -> None:
        columns = world.columns
        if (targets := columns.targets) is not None and (len(targets) <= FEW_TARGETS or self.is_exact(world)):
            acceleration = np.zeros_like(columns.position)
            acceleration[targets] = direct_field(columns.position, world.G * columns.mass, targets, self.softening)[
                :3
            ].T
        else:
            acceleration = self.accelerations(columns.position, columns.mass, world.G)
        if not are_finite(acceleration):
            raise SimulationError(_explain_infinity(world, acceleration))
        by_rows(np.add, columns.acceleration, acceleration, columns.acceleration)

    def check_world(self, world: World) -> None:
        if self.device == "gpu" and (reason := _why_no_gpu()):
            note = f"gravity runs on the CPU, although it has `device: gpu`: {reason}"
            if note not in world.notes:
                world.note(note)

    def describe_choice(self, world: World) -> str:
        method = "tree" if self._uses_tree(world.columns.mass) else "direct"
        if self.device == "cpu":
            return method
        if _why_no_gpu():
            return f"{method} on the CPU, for want of a GPU"
        return f"{method} on the GPU" if self._uses_gpu() else "direct on the CPU, to meet the accuracy"

    def is_exact(self, world: World) -> bool:
        return not (self._uses_gpu() or self._uses_tree(world.columns.mass))

    def is_newtonian(self) -> bool:
        return type(self).process is GravitySystem.process and type(self).numba_kernel is GravitySystem.numba_kernel

    def numba_kernel(self, world: World) -> tuple[ForceKernel, ArrayLike] | None:
        return (add_direct, [world.G, self.softening]) if self.is_exact(world) else None

    def potentials(self, position: Floats, mass: Floats, G: float) -> Floats:
        law = self._law(mass, G).for_potentials()
        if self._uses_gpu() and _is_large(mass):
            from gravwell.systems.gravity.gpu.bodies import field_of

            return field_of(position, mass, law, of_potential=True)
        if not law.uses_tree:
            return np.asarray(direct_field(position, G * mass, np.arange(len(mass)), self.softening)[3])
        potential = np.empty(len(mass))
        BarnesHut(self.softening, law.accuracy, None, self._scratch).solve(position, mass, G, potential)
        return potential

    def cells(self, position: Floats, mass: Floats) -> Floats:
        return octree_cubes(position, mass, self._scratch)

    def accelerations(self, position: Floats, mass: Floats, G: float) -> Floats:
        if self._uses_gpu():
            from gravwell.systems.gravity.gpu.bodies import field_of

            return field_of(position, mass, self._law(mass, G))
        if not self._uses_tree(mass):
            return direct_accelerations(position, mass, G, self.softening)
        return BarnesHut(self.softening, self.accuracy, self.theta, self._scratch).solve(position, mass, G)

    def verlet_step(
        self, world: World, end: float, acceleration: Floats, memory: dict[str, Floats]
    ) -> RemoteStep | None:
        if not (self._uses_gpu() and self.is_newtonian() and world.G):
            return None
        from gravwell.systems.gravity.gpu.bodies import CardBodies, upload

        columns = world.columns
        if not isinstance(bodies := columns.remote, CardBodies):
            if not columns.mass.any():
                return None
            law = self._law(columns.mass, world.G)
            bodies = upload(columns.position, columns.velocity, np.asarray(acceleration), columns.mass, law)
        if (stepped := bodies.stepped(end - world.time, memory.get("gravity"))) is None:
            return None  # the host's step will say what is wrong
        later, memory["gravity"] = stepped
        return RemoteStep([world.time, end], bodies, later)

    def _law(self, mass: Floats, G: float) -> Law:
        return Law(G, self.softening, self._uses_tree(mass), self.accuracy, self.theta)

    def _needs_float64(self) -> bool:
        return self.theta is None and self.accuracy < FINEST_ACCURACY

    def _uses_gpu(self) -> bool:
        return self.device == "gpu" and not self._needs_float64() and not _why_no_gpu()

    def _uses_tree(self, mass: Floats) -> bool:
        if self.method == "direct" or self._needs_float64():
            return False
        return _is_large(mass) if self.method == "auto" else bool(mass.any())


@functools.cache
def _why_no_gpu() -> str:
    """Empty if there is one. Scenes and saves go from machine to machine, so the lack is no error."""
    try:
        require_packages("it", "moderngl")
        from gravwell.engine.gfx.card import shared_card

        shared_card()
    except SimulationError as error:
        return str(error)
    return ""


def _is_large(mass: Floats) -> bool:
    enough = max(FEW_MASSIVE, FEW_PAIRS // max(len(mass), 1))
    return any(np.count_nonzero(some) > enough for some in (mass[: 2 * enough], mass))  # the first few often suffice


def _explain_infinity(world: World, acceleration: Floats) -> str:
    columns, when = world.columns, f"at t = {world.describe_time()}"

    def label(row: int) -> str:
        return world[int(columns.entity[row])].label

    lost = ~np.isfinite(columns.position).all(axis=1)
    if lost.any():
        return f"the position of {label(int(lost.argmax()))} is no longer finite {when}; use a smaller dt"
    row = int((~np.isfinite(acceleration).all(axis=1)).argmax())
    together = np.flatnonzero((columns.position == columns.position[row]).all(axis=1))
    if len(together) < 2:
        return (
            f"the pull on {label(row)} is too large to compute {when}; give gravity a `softening`, or change the units"
        )
    first, second = sorted(together[np.argsort(-columns.mass[together], kind="stable")[:2]].tolist())
    more = f" (with {len(together) - 2} more)" if len(together) > 2 else ""
    return (
        f"{label(first)} and {label(second)} are at the same place{more} {when}, where gravity is infinite; "
        "move one of them, or give gravity a `softening`"
    )
