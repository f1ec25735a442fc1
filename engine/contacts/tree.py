"""A binary tree of moving boxes, which finds all contacts in near-linear time whatever the sizes and speeds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gravwell.engine.contacts.boxes import BOX, fit_box, girth, join_boxes, stay_apart
from gravwell.engine.contacts.leg import Leg
from gravwell.engine.contacts.order import line_up
from gravwell.engine.contacts.pair import first_touch, plain_kernel
from gravwell.engine.numerics.arrays import Floats, Ints

LEFT, RIGHT, PARENT, BODIES = range(4)  # columns of `links`
# Where all overlap all, only so many pairs for each body are taken from one division of the tree.
# Resolving those leads to the rest, and time and memory stay near-linear.
_PAIRS_FOR_A_BODY = 8


class Tree(NamedTuple):
    """Nodes 0 to N - 1 are the bodies, and the last node is the root."""

    rows: Ints
    """Each leaf's body."""
    divides: Floats
    boxes: Floats
    links: NDArray[np.int32]
    stack: Ints


def plant(leg: Leg) -> Tree:
    """Room for a tree, which `grow` fills in."""
    nodes = 2 * leg.positions.shape[1] - 1
    boxes, links = np.empty((nodes, BOX)), np.empty((nodes, 4), np.int32)
    return Tree(*line_up(leg.positions[0]), boxes, links, np.empty((nodes, 3), np.int64))


@plain_kernel
def record(found: Floats, count: int, s: float, a: int, b: int) -> int:
    """Count a contact, and keep it if there is room."""
    if count < len(found):
        found[count, 0], found[count, 1], found[count, 2] = s, a, b
    return count + 1


@plain_kernel
def _meet(
    tree: Tree, leg: Leg, radius: Floats, sticky: bool, a: int, b: int, start: float, found: Floats, count: int
) -> int:
    """Record the contacts between the bodies under two nodes."""
    boxes, links, stack, leaves = tree.boxes, tree.links, tree.stack, len(tree.rows)
    most = count + _PAIRS_FOR_A_BODY * (links[a, BODIES] + links[b, BODIES])
    waiting = 0
    while count < most:
        if a != b and not stay_apart(boxes, a, b):
            if a >= leaves or b >= leaves:
                if a < leaves or (b >= leaves and girth(boxes, b) > girth(boxes, a)):
                    a, b = b, a
                stack[waiting, 0], stack[waiting, 1] = links[a, RIGHT], b
                waiting += 1
                a = links[a, LEFT]
                continue
            s = first_touch(leg, radius, sticky, tree.rows[a], tree.rows[b], start)
            if s <= leg.last:
                count = record(found, count, s, tree.rows[a], tree.rows[b])
        if not waiting:
            break
        waiting -= 1
        a, b = stack[waiting, 0], stack[waiting, 1]
    return count


@plain_kernel
def grow(tree: Tree, leg: Leg, radius: Floats, sticky: bool, start: float, found: Floats) -> int:
    """Build the tree from the leaves up, recording the contacts across each division, and return their number."""
    boxes, links, stack, leaves = tree.boxes, tree.links, tree.stack, len(tree.rows)
    for leaf in range(leaves):
        fit_box(boxes, leaf, leg, tree.rows[leaf], radius[tree.rows[leaf]])
        links[leaf, BODIES] = 1
    count, unjoined, parent, first = 0, 0, leaves, 0
    for leaf in range(leaves):
        right, first = leaf, leaf
        # Join up with the subtrees on the left, for as long as less parts us from them than from the next leaf.
        while unjoined and (leaf == leaves - 1 or tree.divides[first - 1] <= tree.divides[leaf]):
            unjoined -= 1
            left = stack[unjoined, 2]
            join_boxes(boxes, parent, left, right)
            links[parent, LEFT], links[parent, RIGHT] = left, right
            links[parent, BODIES] = links[left, BODIES] + links[right, BODIES]
            links[left, PARENT] = links[right, PARENT] = parent
            if not stay_apart(boxes, left, right):
                count = _meet(tree, leg, radius, sticky, left, right, start, found, count)
            first -= links[left, BODIES]
            right, parent = parent, parent + 1
        stack[unjoined, 2] = right
        unjoined += 1
    return count


@plain_kernel
def refit(tree: Tree, leg: Leg, radius: Floats, leaf: int) -> None:
    """Follow a change in one body's size or motion."""
    fit_box(tree.boxes, leaf, leg, tree.rows[leaf], radius[tree.rows[leaf]])
    node = leaf
    while node != len(tree.links) - 1:
        node = tree.links[node, PARENT]
        join_boxes(tree.boxes, node, np.int64(tree.links[node, LEFT]), np.int64(tree.links[node, RIGHT]))


@plain_kernel
def meet_all(tree: Tree, leg: Leg, radius: Floats, sticky: bool, leaf: int, start: float, found: Floats) -> int:
    """Record one body's contacts, and return their number."""
    return _meet(tree, leg, radius, sticky, leaf, len(tree.links) - 1, start, found, np.int64(0))
