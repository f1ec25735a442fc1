"""The pull of equatorial bulges: the zonal harmonics J2 and J4, about fixed poles."""

import numpy as np
from numpy.typing import ArrayLike

from gravwell.components import Bulge, Spin
from gravwell.engine.astro.rotation import unit
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import inline_kernel, inner_kernel, kernel
from gravwell.engine.numerics.lanes import eight, in_every_lane, put_eight, put_one
from gravwell.engine.numerics.simd import bits, load_eight, splat_eight, sqrt, store, total, where
from gravwell.engine.numerics.vectors import add_scaled, add_to_row, dot, minus, scaled, square, vector_at
from gravwell.engine.physics.force import Force, ForceKernel, sources_among
from gravwell.engine.physics.gravity import GravitySolver

FAINTEST = 1e-12  # of the heaviest flattened body's pull: a massless body is spared a bulge that pulls it less

# The parameters are G and the softening, then these for each bulge, the heaviest body's first. Radii are folded in.
ROW, J2, J4, SURFACE, POLE = range(5)
NUMBERS = 7
# Lines of the table that holds some bodies: position, G m, the least pull that counts, and acceleration.
X, GM, FLOOR, A, LINES = 0, 3, 4, 5, 8
CHUNK = 64


class BulgeSystem(Force):
    """Makes flattened bodies pull on the others as their `bulge` says, and be pulled by them.

    A world gains this system with its first bulge. Switching off `gravity` switches it off too.
    """

    is_smooth = True

    def before_run(self, world: World) -> None:
        rows, j2, j4, radius = _harmonics(world)
        for row in rows[(radius == 0) & ((j2 != 0) | (j4 != 0))][:1].tolist():
            label = world[world.columns.entity.item(row)].label
            world.warn(f"the bulge of {label} does nothing until it, or the body, is given a `radius`")

    def kernel_among(self, world: World, rows: Ints) -> tuple[ForceKernel, ArrayLike]:
        numbers = sources_among(world, world.columns.derived("bulges", lambda: _numbers(world)), rows)
        return add_bulges, np.append((world.G, world.schedule.softening), numbers)


def _numbers(world: World) -> Floats:
    """For the bulges that pull."""
    columns, (rows, j2, j4, radius) = world.columns, _harmonics(world)
    surface = np.where(columns.radius[rows] > 0, np.minimum(columns.radius[rows], radius), radius)
    numbers = np.column_stack([rows, j2 * radius**2, j4 * radius**4, surface, _poles(world, rows)])
    mass = columns.mass[rows] * numbers[:, J2 : J4 + 1].any(axis=1)
    return numbers[np.argsort(-mass, kind="stable")[: np.count_nonzero(mass) * _has_gravity(world)]]


def _harmonics(world: World) -> tuple[Ints, Floats, Floats, Floats]:
    """The rows with a Bulge, and their J2, J4 and reference radii."""
    bodies = world.query(Bulge)
    rows, bulges = world.members(Bulge).rows, bodies[Bulge]
    given = np.array(bulges.radius, float)
    return rows, bulges.j2, bulges.j4, np.where(np.isnan(given), world.columns.radius[rows], given)


def _poles(world: World, rows: Ints) -> Floats:
    poles, spinning = np.tile((0.0, 0.0, 1.0), (len(rows), 1)), world.members(Spin).rows
    if (spins := np.isin(rows, spinning)).any():
        poles[spins] = unit(world.query(Spin)[Spin].pole[spinning.searchsorted(rows[spins])])
    return poles


def _has_gravity(world: World) -> bool:
    """A bulge is a part of gravity, and is switched off with it."""
    return bool(world.schedule.gravity) or not any(isinstance(system, GravitySolver) for system in world.schedule)


@kernel
def add_bulges(
    time: float, x: Floats, v: Floats, mass: Floats, parameters: Floats, acceleration: Floats, targets: Ints
) -> None:
    G, softening2, bulges = parameters[0], parameters[1] ** 2, parameters[2:].reshape(-1, NUMBERS)
    if not len(bulges):
        return
    table, is_everyone, has_massive = np.empty((LINES, CHUNK)), len(targets) == len(mass), False
    for first in range(0, len(targets), CHUNK):
        rows = targets[first : first + CHUNK]
        for slot, row in enumerate(rows):
            _put(table, slot, x, row, G * mass[row])
            has_massive |= mass[row] > 0
        _prepare(table, len(rows), x, int(bulges[0, ROW]), G * mass[int(bulges[0, ROW])])
        for bulge in bulges:
            _exchange(table, len(rows), bulge, x, G * mass[int(bulge[ROW])], softening2, is_everyone, acceleration)
        for slot, row in enumerate(rows):
            for axis in range(3):
                acceleration[row, axis] += table[A + axis, slot]
    # The bulges among the targets are also pulled by the bodies that are not.
    count = 0
    for row in range(len(mass) if has_massive and not is_everyone else 0):
        if mass[row]:
            _put(table, count, x, row, G * mass[row])
            count += 1
        if count == CHUNK or (count and row == len(mass) - 1):
            _prepare(table, count, x, row, 0.0)
            for bulge in bulges:
                if _is_among(int(bulge[ROW]), targets):
                    _exchange(table, count, bulge, x, 1.0, softening2, True, acceleration)
            count = 0


@inner_kernel
def _is_among(wanted: int, rows: Ints) -> bool:
    count = 0
    for row in rows:
        count += row == wanted
    return count > 0


@inline_kernel
def _put(table: Floats, slot: int, x: Floats, row: int, gm: float) -> None:
    put_one(table, X, slot, vector_at(x, row))
    table[GM, slot] = gm


@inner_kernel
def _prepare(table: Floats, count: int, x: Floats, heaviest: int, gm: float) -> None:
    """Spare lanes get massless bodies at the heaviest's centre, where nothing counts."""
    for slot in range(count, (count + 7) // 8 * 8):
        _put(table, slot, x, heaviest, 0.0)
    for slot in range(0, count, 8):
        floor = (FAINTEST * gm) / square(minus(eight(table, X, slot), vector_at(x, heaviest)))
        store(table, FLOOR, slot, where(load_eight(table, GM, slot) > 0.0, 0.0, floor))
        for axis in range(3):
            store(table, A + axis, slot, splat_eight(0.0))


@inline_kernel
def _exchange(
    table: Floats, count: int, bulge: Floats, x: Floats, gm: float, softening2: float, reacts: bool, out: Floats
) -> None:
    """Add one bulge's pull to the table and, if it `reacts`, the bodies' pull on it to its row of `out`.

    With n the direction from the bulge, p its pole, s = n.p and P Legendre's polynomials, the harmonic of degree k
    pulls with G m Jk R^k / r^(k + 2) (P'[k + 1](s) n - P'[k](s) p).
    """
    row, j2, j4, pole = int(bulge[ROW]), bulge[J2], bulge[J4], (bulge[POLE], bulge[POLE + 1], bulge[POLE + 2])
    surface2 = bulge[SURFACE] ** 2
    strength, per_surface2 = gm * (abs(j2) + abs(j4) / surface2), 1 / surface2
    back = in_every_lane((0.0, 0.0, 0.0))
    for slot in range(0, count, 8):
        r = minus(eight(table, X, slot), vector_at(x, row))
        r2 = square(r) + softening2
        counts = load_eight(table, FLOOR, slot) * r2 * r2 < strength
        if not bits(counts):
            continue
        # Under the surface the distance levels off smoothly, so that the pull falls to nothing at the centre.
        inside = where(r2 < surface2, 1.0 - r2 * per_surface2, 0.0)
        over2 = where(counts, 1.0 / (r2 + surface2 * (inside * inside) * (inside * inside)), 0.0)
        height = dot(r, pole)
        s2, fourth, scale = height * height * over2, j4 * over2, over2 * over2 * sqrt(over2)
        outward = scale * (j2 * (7.5 * s2 - 1.5) + fourth * ((39.375 * s2 - 26.25) * s2 + 1.875))
        upward = scale * height * (fourth * (7.5 - 17.5 * s2) - 3.0 * j2)
        pull = add_scaled(scaled(outward, r), upward, pole)
        put_eight(table, A, slot, add_scaled(eight(table, A, slot), gm, pull))
        back = add_scaled(back, load_eight(table, GM, slot), pull)
    if reacts:
        add_to_row(out, row, -1.0, (total(back[0]), total(back[1]), total(back[2])))
