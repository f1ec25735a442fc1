import os
import subprocess
import sys

import numpy as np
import pytest
from arrangements import (
    ARRANGEMENTS,
    MASSES,
    SCALES,
    a_few_giants,
    ball,
    clumps,
    disk,
    equal_masses,
    error_99,
    even_line,
    force_errors,
    line,
    outliers,
    plummer,
    pulls,
    ring,
    wide_masses,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from gravwell.systems import GravitySystem


@pytest.mark.parametrize("arrange", ARRANGEMENTS)
@pytest.mark.parametrize("softening", [0, 0.01])
@pytest.mark.slow
def test_accuracy_holds_on_every_arrangement_at_every_scale(arrange, softening):
    position, mass = arrange(np.random.default_rng(1), 3000), np.full(3000, 1 / 3000)
    for accuracy, (length, weight, G) in zip([1e-4, 1e-2, 1e-3], SCALES, strict=True):
        error = error_99(position * length, mass * weight, softening * length, G, method="tree", accuracy=accuracy)
        assert error <= accuracy


@settings(max_examples=120)
@given(
    seed=st.integers(0, 2**32),
    count=st.integers(1, 200) | st.integers(200, 4000),
    arrange=st.sampled_from(ARRANGEMENTS),
    masses=st.sampled_from(MASSES),
    scale=st.sampled_from(SCALES),
    shift=st.sampled_from([0, 1e4]),
    softening=st.sampled_from([0, 1e-4, 0.02, 3]),
    accuracy=st.sampled_from([1e-1, 1e-2, 1e-3, 1e-4, 1e-5]),
)
@pytest.mark.slow
def test_accuracy_holds_on_any_mixture(seed, count, arrange, masses, scale, shift, softening, accuracy):
    rng, (length, weight, G) = np.random.default_rng(seed), scale
    position, mass = (arrange(rng, count) + shift) * length, masses(rng, count) * weight
    assert error_99(position, mass, softening * length, G, method="tree", accuracy=accuracy) <= accuracy


@pytest.mark.parametrize(("arrange", "masses"), [(plummer, equal_masses), (line, wide_masses), (ring, wide_masses)])
@pytest.mark.slow
def test_accuracy_holds_where_few_of_the_bodies_are_checked(arrange, masses):
    rng = np.random.default_rng(5)
    assert error_99(arrange(rng, 100_000), masses(rng, 100_000), rows=np.arange(2000)) <= 1e-2


@pytest.mark.parametrize(
    ("arrange", "masses", "count", "softening", "accuracy"),
    [
        (ring, a_few_giants, 15_000, 0, 1e-1),  # a neighbour at the end of a cell pulls more than its moments say
        (even_line, a_few_giants, 200, 0, 1e-2),  # heavy bodies are over 1% of the sample
        (outliers, a_few_giants, 160, 0, 1e-3),  # each heavy body is a group
        (ring, equal_masses, 100_000, 0, 2e-3),  # pulls cancel, and leave the errors of a rough 1 / sqrt
        (ring, equal_masses, 100_000, 0.01, 3e-3),  # groups are smaller than the softening, and err as one
        (clumps, equal_masses, 30_000, 0.02, 1e-2),  # all the bodies of a clump share one error
    ],
)
@pytest.mark.slow
def test_accuracy_holds_where_errors_are_hard_to_foresee(arrange, masses, count, softening, accuracy):
    for rng in map(np.random.default_rng, range(3)):
        position, mass, rows = arrange(rng, count), masses(rng, count), np.arange(min(count, 2000))
        assert error_99(position, mass, softening, rows=rows, method="tree", accuracy=accuracy) <= accuracy


def test_bodies_at_one_point_pull_as_one():
    found = pulls([[1, 1, 1]] * 20 + [[11, 1, 1]], [1] * 20 + [0], method="tree", softening=0.01)
    assert found[-1] == approx([-0.2, 0, 0], abs=2e-3)


def test_thousands_at_one_point_pull_as_one():
    found = pulls([[1, 1, 1]] * 5000 + [[11, 1, 1]], [1] * 5000 + [0], method="tree", softening=0.01)
    assert found[-1] == approx([-50, 0, 0], abs=0.5)
    assert found[:-1] == approx(0, abs=1e-9)


@pytest.mark.slow
def test_a_body_far_away_is_not_dropped_and_spoils_nothing():
    position, mass = ball(np.random.default_rng(3), 10_000), np.ones(10_000)
    alone = error_99(position, mass, method="tree", rows=np.arange(3000))
    position, mass = np.vstack([position, [1e12, 0, 0]]), np.ones(10_001)
    assert error_99(position, mass, method="tree", rows=np.arange(3000)) <= min(1e-2, 1.5 * alone)
    assert pulls(position, mass, method="tree")[-1] * 1e20 == approx([-1, 0, 0], abs=1e-2)


@pytest.mark.parametrize("planet", [1e-6, 1e-15])
def test_a_star_is_no_part_of_its_own_potential(planet):
    position, mass = np.array([[0.0, 0, 0], [1, 0, 0], [0, 2, 0]]), np.array([1, planet, planet])
    potential = GravitySystem(method="tree").potentials(position, mass, 1.0)
    assert potential[0] / planet == approx(-1.5, rel=1e-3)


def test_a_dominant_body_meets_the_accuracy_too():
    position = np.vstack([[0, 0, 0], disk(np.random.default_rng(4), 5000)])
    mass = np.append(1000, np.full(5000, 1 / 5000))
    errors = force_errors(pulls(position, mass, method="tree"), position, mass)
    assert errors[0] <= 1e-2
    assert np.percentile(errors, 99) <= 1e-2


@pytest.mark.slow
def test_a_smaller_theta_is_more_accurate_and_replaces_accuracy():
    position, mass = plummer(np.random.default_rng(5), 4000), np.ones(4000)
    wide, usual, narrow, closed = (
        error_99(position, mass, 0.01, method="tree", theta=theta, accuracy=1e-9) for theta in (1, 0.5, 0.25, 0)
    )
    assert 1e-1 > wide > usual
    assert usual / narrow == approx(4, rel=0.25)  # a monopole's error goes as the square of the angle
    assert usual < 1e-2
    assert closed < 1e-5


def test_what_was_solved_before_leaves_no_trace(world):
    rng, used = np.random.default_rng(6), GravitySystem(method="tree")
    used.potentials(1e30 * disk(rng, 9000), np.ones(9000), 1.0)
    world.spawn_many(mass=1, position=plummer(rng, 2500))
    world.run_system(used)
    assert np.array_equal(world.accelerations, pulls(world.positions, world.masses, method="tree"))


def test_the_cubes_for_drawing_are_cubes_within_the_largest():
    position = plummer(np.random.default_rng(7), 2000)
    cubes = GravitySystem().cells(position, np.ones(2000))
    sides = cubes[:, 1] - cubes[:, 0]
    assert len(cubes) > 50
    assert sides == approx(sides[:, [1, 2, 0]])
    assert np.log2(sides[0, 0] / sides) == approx(np.rint(np.log2(sides[0, 0] / sides)))
    assert (position >= cubes[0, 0] - 1e-9).all()
    assert (position <= cubes[0, 1] + 1e-9).all()


def run_again(selection, **environment):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", selection]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
def test_no_kernel_leaves_its_arrays():
    run_again("any_mixture or foresee or one_point or far_away or theta", NUMBA_BOUNDSCHECK="1", NUMBA_OPT="1")


@pytest.mark.slow
def test_a_processor_without_wide_vectors_is_as_accurate():
    run_again("every_arrangement and not 0.01", NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
