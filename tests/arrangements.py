"""Arrangements of bodies that trouble tree codes, and an exact reference to judge a solver by."""

import numba
import numpy as np

from gravwell import World
from gravwell.systems import GravitySystem


def directions(rng, count):
    vectors = rng.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def plummer(rng, count):
    radius = (rng.uniform(1e-12, 0.999, count) ** (-2 / 3) - 1) ** -0.5
    return radius[:, None] * directions(rng, count)


def ball(rng, count):
    return rng.random((count, 1)) ** (1 / 3) * directions(rng, count)


def cusp(rng, count):
    return rng.random((count, 1)) ** 3 * directions(rng, count)


def ring(rng, count):
    angle = rng.uniform(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angle), np.sin(angle), np.zeros(count)])


def disk(rng, count):
    return rng.gamma(2, 0.3, (count, 1)) * ring(rng, count) + rng.normal(size=(count, 3)) * [0, 0, 0.02]


def sheet(rng, count):
    return rng.random((count, 3)) * [1, 1, 0]


def clumps(rng, count):
    clump = rng.integers(30, size=count)
    return rng.normal(size=(30, 3))[clump] + 10 ** rng.uniform(-6, -1, (30, 1))[clump] * plummer(rng, count)


def line(rng, count):
    return rng.random((count, 1)) * directions(rng, 1)


def even_line(rng, count):
    return np.linspace(-1, 1, count)[:, None] * [1, 0, 0]


def lattice(rng, count):
    side = int(np.ceil(count ** (1 / 3)))
    return np.indices((side,) * 3).reshape(3, -1).T[:count] / side


def hollow_shell(rng, count):
    """Inside, where the pulls cancel, is a twentieth of the bodies."""
    return np.concatenate([directions(rng, count - count // 20), 0.9 * ball(rng, count // 20)])


def outliers(rng, count):
    position = ball(rng, count)
    position[:3] = [[1e12, 0, 0], [0, -1e6, 3e5], [1e3, 1e3, 1e3]][:count]
    return position


def binaries(rng, count):
    return plummer(rng, count)[np.arange(count) // 2] + 1e-7 * directions(rng, count)


def far_apart(rng, count):
    return ball(rng, count) + np.arange(count)[:, None] % 2 * [1e9, 0, 0]


ARRANGEMENTS = [
    plummer, ball, cusp, ring, disk, sheet, clumps, line, even_line, lattice, hollow_shell, outliers,
    binaries, far_apart,
]  # fmt: skip


def pulls(position, mass, G=1.0, **options):
    """The accelerations that GravitySystem gives with these options."""
    world = World(G=G)
    world.spawn_many(mass=mass, position=position)
    world.run_system(GravitySystem(**options))
    return world.accelerations


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _sum_pairs(x, y, z, gm, softening, rows):
    sums = np.zeros((len(rows), 5))
    for at, i in enumerate(rows):
        ax = ay = az = potential = sizes = 0.0
        for j in range(len(gm)):
            dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
            r2 = dx * dx + dy * dy + dz * dz
            inverse = 1 / np.sqrt(r2 + softening**2) if gm[j] > 0 and j != i else 0.0
            pull = gm[j] * inverse**3
            ax, ay, az = ax + pull * dx, ay + pull * dy, az + pull * dz
            potential, sizes = potential - gm[j] * inverse, sizes + pull * np.sqrt(r2)
        sums[at] = ax, ay, az, potential, sizes
    return sums


def exact_field(position, mass, softening=0.0, G=1.0, rows=None):
    """Acceleration, potential and the scale that errors are relative to, straight from their definitions."""
    rows = np.arange(len(mass)) if rows is None else rows
    sums = _sum_pairs(*np.array(position.T, float, order="C"), G * mass, float(softening), rows)
    return sums[:, :3], sums[:, 3], np.maximum(np.linalg.norm(sums[:, :3], axis=1), 0.01 * sums[:, 4])


def force_errors(acceleration, position, mass, softening=0.0, G=1.0, rows=None):
    exact, _, scale = exact_field(position, mass, softening, G, rows)
    found = acceleration if rows is None else acceleration[rows]
    return np.linalg.norm(found - exact, axis=1) / np.where(scale > 0, scale, 1)


def error_99(position, mass, softening=0.0, G=1.0, rows=None, **options):
    """The 99th percentile of GravitySystem's errors, which `accuracy` bounds."""
    found = pulls(position, mass, G, softening=softening, **options)
    return np.percentile(force_errors(found, position, mass, softening, G, rows), 99)


def equal_masses(rng, count):
    return np.full(count, 1 / count)


def wide_masses(rng, count):
    return 10 ** rng.uniform(-8, 0, count)


def mostly_massless(rng, count):
    return rng.random(count) * (np.arange(count) % 5 == 0)


def a_few_giants(rng, count):
    return np.where(np.arange(count) < 3, 1.0, 1e-3 / count)


MASSES = [equal_masses, wide_masses, mostly_massless, a_few_giants]

# Length, mass and G: unit scales, a galaxy in SI, and dust in SI.
SCALES = [(1.0, 1.0, 1.0), (3e19, 2e41, 6.674e-11), (1e-6, 1e-15, 6.674e-11)]
