"""One evaluation of gravity from scratch, beside pytreegrav and REBOUND.

    python benchmarks/gravity.py [PLOT.png]

The bodies are a Plummer sphere, softened by 0.01 of its scale. Each code's 99th-percentile force error is measured
on 4,000 bodies against float64 sums with its own softening law. pytreegrav is tried at a ladder of opening
angles, with several group sizes and orders. Two of its settings are kept: the fastest whose error is no more than
ours, and the fastest within the bound. The codes take turns of three runs each, and a time is the best of
all. With a file name, the time against body count is also plotted, which takes a minute more.
"""

import ctypes
import sys
import time
from functools import partial

import numba
import numpy as np
import pytreegrav
import rebound
from harness import best_in_turn, best_seconds, print_table
from pytreegrav.kernel import ForceKernel

from gravwell import World
from gravwell.engine.numerics.simd import LANES, splat, total
from gravwell.engine.numerics.threads import in_parallel
from gravwell.systems import GravitySystem
from gravwell.systems.gravity.pulls import sum_points

SOFTENING = 0.01
SPLINE = 2.8 * SOFTENING  # the support of the cubic spline that has the same central potential
SAMPLE = 4000
THREADS = numba.get_num_threads()
# For each bound, pytreegrav's choices of (the widest angle worth trying, quadrupoles, group size).
CONTESTS = {
    1e-2: [(0.92, False, 8), (0.98, False, 16), (1.04, True, 16)],
    1e-3: [(0.6, True, 16), (0.64, True, 32)],
}
RUNS_IN_A_TURN = 3
MULTIPLIES_IN_A_PAIR = 9  # three for r^2, three for m / r^3, three for the sums; the rest counts as free


def plummer(count):
    rng = np.random.default_rng(1)
    radius = (rng.uniform(1e-12, 0.999, count) ** (-2 / 3) - 1) ** -0.5
    direction = rng.normal(size=(count, 3))
    return direction * (radius / np.linalg.norm(direction, axis=1))[:, None]


@numba.njit(parallel=True, fastmath=True)
def exact_sample(position, spline):
    exact = np.zeros((SAMPLE, 3))
    for i in numba.prange(SAMPLE):
        ax = ay = az = 0.0
        for j in range(len(position)):
            dx, dy, dz = (
                position[j, 0] - position[i, 0],
                position[j, 1] - position[i, 1],
                position[j, 2] - position[i, 2],
            )
            r2 = dx * dx + dy * dy + dz * dz
            pull = ForceKernel(np.sqrt(r2), SPLINE) if spline else 1 / np.sqrt(r2 + SOFTENING**2) ** 3
            ax, ay, az = ax + pull * dx, ay + pull * dy, az + pull * dz
        exact[i, 0], exact[i, 1], exact[i, 2] = ax, ay, az
    return exact / len(position)


def error_99(found, exact):
    return np.percentile(np.linalg.norm(found[:SAMPLE] - exact, axis=1) / np.linalg.norm(exact, axis=1), 99)


def ours(position, **options):
    """A function that evaluates the forces, and the world that it leaves them in."""
    world = World()
    world.spawn_many(mass=1 / len(position), position=position)
    return partial(world.run_system, GravitySystem(softening=SOFTENING, **options)), world


def with_pytreegrav(position, theta, quadrupole, group_size):
    mass, spline = np.full(len(position), 1 / len(position)), np.full(len(position), SPLINE)
    options = {"theta": theta, "quadrupole": quadrupole, "group_size": group_size}
    return partial(pytreegrav.Accel, position, mass, spline, parallel=True, method="tree", **options)


def with_rebound(position, theta=None):
    simulation = rebound.Simulation()
    simulation.softening = SOFTENING
    if theta:
        simulation.root_size, simulation.gravity, simulation.opening_angle2 = 100.0, "tree", theta**2
    for x, y, z in position:
        simulation.add(m=1 / len(position), x=x, y=y, z=z)
    return lambda: rebound.clibrebound.reb_simulation_update_acceleration(ctypes.byref(simulation)), simulation


def rebound_error(simulation, exact):
    return error_99(np.array([(body.ax, body.ay, body.az) for body in simulation.particles[:SAMPLE]]), exact)


def pytreegrav_ladder(position, exact, choices, limits):
    """Its time, error and settings at narrower and narrower angles, until it is just within each limit."""
    for theta, *choice in choices:
        while True:
            work, start = with_pytreegrav(position, theta, *choice), time.perf_counter()
            error = error_99(work(), exact)
            yield time.perf_counter() - start, error, (theta, *choice)
            if error <= min(limits):
                break
            limit = max(limit for limit in limits if limit < error)
            theta *= min(0.985, (limit / error) ** (1 / (4.5 if choice[0] else 3)))  # a cautious step


def race(works, rounds):
    """The best time of each, from the same number of runs."""
    times = best_in_turn([work for work in works for _ in range(RUNS_IN_A_TURN)], rounds)
    return np.reshape(times, (-1, RUNS_IN_A_TURN)).min(axis=1)


def compare_trees():
    position = plummer(100_000)
    exact, exact_with_spline = exact_sample(position, False), exact_sample(position, True)
    for quadrupole in (False, True):
        with_pytreegrav(position[:SAMPLE], 1.0, quadrupole, 8)()  # compiles
    rows, settings = [], {}
    for bound, choices in CONTESTS.items():
        work, world = ours(position, accuracy=bound)
        work()
        error = error_99(world.accelerations, exact)
        ladder = list(pytreegrav_ladder(position, exact_with_spline, choices, (bound, error)))
        rungs = [min(rung for rung in ladder if rung[1] <= limit) for limit in (error, bound)]
        seconds, *their_times = race([work, *(with_pytreegrav(position, *rung[2]) for rung in rungs)], 3)
        rows.append([f"{bound:.0e}", "gravwell", f"{error:.1e}", f"{seconds * 1e3:.1f} ms", ""])
        for rung, theirs, purpose in zip(rungs, their_times, ("at our error", "at the bound"), strict=True):
            _, their_error, settings[bound] = rung
            theta, quadrupole, group = settings[bound]
            order = "quadrupoles" if quadrupole else "monopoles"
            name = f"pytreegrav {purpose} (theta {theta:.2f}, {order}, groups of {group})"
            rows.append(["", name, f"{their_error:.1e}", f"{theirs * 1e3:.0f} ms", f"{theirs / seconds:.1f}x"])
    print_table(["Bound", "Tree, 100,000 bodies", "Error", "Time", "Ratio"], rows)
    return settings[1e-2]


def compare_direct():
    position = plummer(SAMPLE)
    exact = exact_sample(position, False)
    (work, world), (their_work, simulation) = ours(position, method="direct"), with_rebound(position)
    seconds, theirs = race([work, their_work], 15)
    row = [
        "float64",
        f"{seconds * 1e3:.1f} ms, error {error_99(world.accelerations, exact):.0e}",
        f"{theirs * 1e3:.1f} ms, error {rebound_error(simulation, exact):.0e}",
        f"{theirs / seconds:.1f}x",
    ]
    print_table(["Direct, 4,000 bodies", "gravwell", "REBOUND (one thread)", "Ratio"], [row])


@numba.njit(nogil=True)
def multiply_and_add(_part, _parts, rounds):
    """Twelve independent chains of fused multiply-adds, which is enough to fill the pipelines."""
    factor, one = splat(np.float32(1 - 1 / rounds)), splat(np.float32(1))
    a, b, c, d, e, f, g, h, i, j, k, m = (
        one,
        one * 2,
        one * 3,
        one * 4,
        one * 5,
        one * 6,
        one * 7,
        one * 8,
        one * 9,
        one * 10,
        one * 11,
        one * 12,
    )
    for _ in range(rounds):
        a, b, c, d = a * factor + one, b * factor + one, c * factor + one, d * factor + one
        e, f, g, h = e * factor + one, f * factor + one, g * factor + one, h * factor + one
        i, j, k, m = i * factor + one, j * factor + one, k * factor + one, m * factor + one
    return total(a + b + c + d + e + f + g + h + i + j + k + m)


@numba.njit(nogil=True)
def sum_pairs(_part, _parts, points, chosen, rounds):
    pulls = splat(np.float32(0))
    for turn in range(rounds):
        x = splat(np.float32(turn))
        _, ax, ay, az, tide = sum_points((x, x + 1, x + 2), points, chosen, len(points), np.float32(1))
        pulls += ax + ay + az + tide
    return total(pulls)


def compare_with_peak():
    points, chosen = np.ones((1024, 4), np.float32), np.arange(1024, dtype=np.int32)[None]
    rounds = 10_000
    seconds = best_seconds(lambda: in_parallel(sum_pairs, THREADS, points, chosen, rounds), 10)
    pairs = THREADS * rounds * len(points) * LANES / seconds
    rounds = 2_000_000
    fused = THREADS * rounds * 12 * LANES / best_seconds(lambda: in_parallel(multiply_and_add, THREADS, rounds), 10)
    peak = fused / MULTIPLIES_IN_A_PAIR
    print_table(
        ["Threads x lanes", "Fused multiply-adds", "Peak pair rate", "The tree's pair kernel", "Share"],
        [[f"{THREADS} x {LANES}", *(f"{rate / 1e9:.1f} G/s" for rate in (fused, peak, pairs)), f"{pairs / peak:.0%}"]],
    )


def plot(path, their_settings):
    import matplotlib.pyplot as plt
    from PIL import Image

    counts = [1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000]
    curves = [
        ("gravwell tree", "C0o-", 1_000_000, lambda x: ours(x, method="tree")[0]),
        ("gravwell direct", "C0s--", 30_000, lambda x: ours(x, method="direct")[0]),
        ("pytreegrav tree", "C1o-", 1_000_000, lambda x: with_pytreegrav(x, *their_settings)),
        ("REBOUND tree, one thread", "C2o-", 100_000, lambda x: with_rebound(x, 0.58)[0]),
        ("REBOUND direct, one thread", "C2s--", 30_000, lambda x: with_rebound(x)[0]),
    ]
    figure, axes = plt.subplots(figsize=(7, 4.2), layout="constrained")
    for label, style, most, prepare in curves:
        some = [count for count in counts if count <= most]
        times = [best_seconds(prepare(plummer(count)), 2 if count > 10_000 else 10) * 1e3 for count in some]
        axes.loglog(some, times, style, label=label, markersize=4)
    axes.set(
        xlabel="Bodies",
        ylabel="Milliseconds",
        title=f"One force evaluation, trees set for 1% error; threads: {THREADS}",
    )
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=100)
    Image.open(path).convert("RGB").quantize(64).save(path, optimize=True)


if __name__ == "__main__":
    settings = compare_trees()
    compare_direct()
    compare_with_peak()
    if len(sys.argv) > 1:
        plot(sys.argv[1], settings)
