"""The pulls that are not integrated within a group: the tree's, less the group's own, and its tide."""

import math

import numpy as np

from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import LEAN, kernel, lean_kernel
from gravwell.engine.numerics.vectors import add_to_row, offset, square
from gravwell.engine.physics.gravity import GravitySolver
from gravwell.systems.integration.bridge.groups import Groups
from gravwell.systems.integration.bridge.links import Crowd

MOST_SUMS = 256  # over all bodies, for the tides in one step: together they cost about as much as the tree
MOST_NODES = 8  # times in a step at which one tide is summed


def crowd_field(gravity: GravitySolver, crowd: Crowd, G: float, dominant: Ints) -> Floats:
    """The acceleration of each body or clump by the others. The dominant bodies neither give nor get any."""
    leaders = crowd.leader_rows()
    is_seen = leaders == np.arange(len(leaders))
    is_seen[dominant] = False
    field, seen = np.zeros_like(crowd.position), np.flatnonzero(is_seen)
    if len(seen):
        field[seen] = gravity.accelerations(crowd.position.take(seen, axis=0), crowd.gm[seen] / G, G)
    field[~is_seen] = field[leaders[~is_seen]]
    return field


def outer_field(field: Floats, crowd: Crowd, groups: Groups, gm: Floats, softening: float, dominant: Ints) -> Floats:
    """What is left of it for kicks."""
    outer, light = field.copy(), gm.copy()
    light[dominant] = 0
    _add_inner_pulls(outer, groups, crowd.position, -light, softening)
    if len(dominant):
        outer[groups.rows[: groups.sources[0]]] = 0
    return outer


def bound_clumps(groups: Groups, crowd: Crowd, position: Floats, velocity: Floats) -> tuple[Ints, Ints]:
    """The groups that need a tide, since a clump's members are all kicked alike, and the leader of one in each."""
    rows = groups.rows
    leaders = crowd.leader_rows()[rows]
    apart = np.linalg.norm(position[rows] - position[leaders], axis=1)
    is_bound = np.square(velocity[rows] - velocity[leaders]).sum(axis=1) * apart < 2 * crowd.gm[leaders]
    is_bound &= leaders != rows
    chosen, first = np.unique(groups.owners[is_bound], return_index=True)
    return chosen[: MOST_SUMS // 2], leaders[is_bound][first[: MOST_SUMS // 2]]


def tides(groups: Groups, clumps: tuple[Ints, Ints], crowd: Crowd, ahead: Floats, softening: float) -> Floats:
    """(G, K, 3, 3): the tidal tensor at each of these clumps from all outside its group, or zeros for other groups.

    It is a polynomial in the share of the step, while the crowd goes to `ahead`. It passes through both ends, since
    a jump from one step to the next would change an orbit's energy.
    """
    count = min(MOST_NODES, MOST_SUMS // len(clumps[0])) if len(clumps[0]) else 1
    fitted = np.zeros((len(groups.sources), count, 3, 3))
    if not len(clumps[0]):
        return fitted
    nodes, tensors = (1 - np.cos(np.linspace(0, np.pi, count))) / 2, np.empty((count, 3, 3))
    to_powers = np.linalg.inv(np.vander(nodes, increasing=True))
    bodies = np.empty((7, len(ahead)))
    bodies[:3], bodies[3:6], bodies[6] = crowd.position.T, (ahead - crowd.position).T, crowd.gm
    for group, leader in zip(*clumps, strict=True):
        members = groups.rows[groups.starts[group] : groups.starts[group + 1]]
        bodies[6, members] = 0
        for node, tensor in zip(nodes, tensors, strict=True):
            _sum_tide(bodies, leader, node, softening, tensor)
        bodies[6, members] = crowd.gm[members]
        fitted[group] = np.einsum("pn,nij->pij", to_powers, tensors)
    return fitted


def remove_tides(outer: Floats, groups: Groups, tensors: Floats, crowd: Crowd, gm: Floats) -> None:
    """They act all through the drift instead."""
    if tensors.any():
        owners = groups.owners
        offsets = crowd.position[groups.rows] - groups.mean(crowd.position, gm)[owners]
        outer[groups.rows] -= np.einsum("mij,mj->mi", tensors[owners], offsets)


@lean_kernel
def _add_inner_pulls(field: Floats, groups: Groups, position: Floats, gm: Floats, softening: float) -> None:
    """Of each group's sources on its members. The members of a clump are at one place, and so are left out."""
    for group in range(len(groups.sources)):
        members = groups.rows[groups.starts[group] : groups.starts[group + 1]]
        for a in members[: groups.sources[group]]:
            for b in members[: len(members) if gm[a] else 0]:
                r = offset(position, b, a)
                if r[0] or r[1] or r[2]:
                    r2 = square(r) + softening**2
                    add_to_row(field, b, gm[a] / (r2 * math.sqrt(r2)), r)


@kernel(**LEAN, fastmath={"reassoc", "contract", "nsz"})
def _sum_tide(bodies: Floats, at: int, s: float, softening: float, tensor: Floats) -> None:
    """`bodies` has lines for the position, the travel and G m. They have gone a share `s` of the way."""
    centre = bodies[0, at] + s * bodies[3, at], bodies[1, at] + s * bodies[4, at], bodies[2, at] + s * bodies[5, at]
    xx = xy = xz = yy = yz = zz = inward = 0.0
    for body in range(bodies.shape[1]):
        x = bodies[0, body] + s * bodies[3, body] - centre[0]
        y = bodies[1, body] + s * bodies[4, body] - centre[1]
        z = bodies[2, body] + s * bodies[5, body] - centre[2]
        over = 1 / (x * x + y * y + z * z + softening**2) if bodies[6, body] else 0.0
        pull = bodies[6, body] * over * math.sqrt(over)
        stretch, inward = 3 * pull * over, inward + pull
        xx, xy, xz = xx + stretch * x * x, xy + stretch * x * y, xz + stretch * x * z
        yy, yz, zz = yy + stretch * y * y, yz + stretch * y * z, zz + stretch * z * z
    tensor[0, 0], tensor[0, 1], tensor[0, 2] = xx - inward, xy, xz
    tensor[1, 0], tensor[1, 1], tensor[1, 2] = xy, yy - inward, yz
    tensor[2, 0], tensor[2, 1], tensor[2, 2] = xz, yz, zz - inward
