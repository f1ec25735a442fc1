"""Arrangements of bodies that trouble tree codes, and an exact reference to judge a solver by."""

import numpy as np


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
    plummer, ball, cusp, ring, disk, sheet, clumps, line, even_line, lattice, hollow_shell, outliers, binaries, far_apart,
]  # fmt: skip


def exact_field(position, mass, softening=0.0, G=1.0, rows=None):
    """Acceleration, potential and the scale that errors are relative to, by NumPy alone."""
    rows = np.arange(len(mass)) if rows is None else rows
    massive = np.flatnonzero(mass)
    sources, gm = np.ascontiguousarray(position[massive].T), G * mass[massive]
    results = []
    for some in np.array_split(rows, 1 + len(rows) * len(massive) // 20_000):
        offset = sources[:, None] - position[some].T[:, :, None]
        distance2 = np.einsum("kij,kij->ij", offset, offset)
        inverse = 1 / np.sqrt(np.where(some[:, None] == massive, np.inf, distance2 + softening**2))
        pull = gm * inverse * inverse * inverse
        sizes = np.einsum("ij,ij->i", pull, np.sqrt(distance2))
        results.append((np.einsum("kij,ij->ik", offset, pull), -inverse @ gm, sizes))
    acceleration, potential, sizes = map(np.concatenate, zip(*results, strict=True))
    return acceleration, potential, np.maximum(np.linalg.norm(acceleration, axis=1), 0.01 * sizes)


def force_errors(acceleration, position, mass, softening=0.0, G=1.0, rows=None):
    exact, _, scale = exact_field(position, mass, softening, G, rows)
    found = acceleration if rows is None else acceleration[rows]
    return np.linalg.norm(found - exact, axis=1) / np.where(scale > 0, scale, 1)
