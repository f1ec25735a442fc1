"""Gravity in compute shaders. The tree is built and checked on the CPU, and walked here by every body."""

import functools
import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from gravwell.engine.gfx.context import headless_context
from gravwell.engine.gfx.shaders import set_uniforms, shader_source
from gravwell.engine.numerics.arrays import Floats, Floats32
from gravwell.systems.gravity.morton import COUNT, START, Links, body_range, child_range
from gravwell.systems.gravity.octree import MASS, RADIUS, SPREAD, XX, ZZ, Octree
from gravwell.systems.gravity.precision import Precision
from gravwell.systems.gravity.scratch import Scratch
from gravwell.systems.gravity.threads import serial_kernel

WORK_GROUP = 128
# Long sums are split, since llvmpipe silently ends a shader's loops after 65,535 iterations in all, and
# desktops reset a GPU that is busy for seconds.
STEPS_IN_A_DISPATCH = 4096
# Each body uses cells as near as its own distance allows, where a group on the CPU keeps them further off.
STRICTER = 0.1
DONE = -1


class Device:
    """A context on a thread of its own, so that any thread may call, and keeps the context that it draws with."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="gravity-gpu")
        self._thread.submit(self._open).result()

    def direct_accelerations(self, position: Floats, mass: Floats, G: float, softening: float) -> Floats:
        return self._thread.submit(self._sum_pairs, position, mass, G, softening).result()

    def walk(self, tree: Octree, scales: Floats, precision: Precision, field: Floats, scratch: Scratch) -> None:
        self._thread.submit(self._walk, tree, scales, precision, field).result()

    def _open(self) -> None:
        self._context = headless_context(430)
        defines = {"WORK_GROUP": WORK_GROUP, "STEPS": STEPS_IN_A_DISPATCH, "DONE": DONE}
        with self._context:
            self._direct = self._context.compute_shader(shader_source("gravity/direct.comp", defines))
            self._tree = self._context.compute_shader(shader_source("gravity/tree.comp", defines))

    def _sum_pairs(self, position: Floats, mass: Floats, G: float, softening: float) -> Floats:
        acceleration = np.zeros_like(position)
        massive, total_mass = int(np.count_nonzero(mass)), mass.sum()
        if not massive:
            return acceleration
        order = np.argsort(mass == 0, kind="stable")
        unit = _length_unit(position, softening)
        points = _split(position[order] / unit)
        points[0, :, 3] = mass[order] / total_mass
        with self._buffers([*points, np.zeros_like(points[0])]) as buffers:
            for first in range(0, massive, STEPS_IN_A_DISPATCH):
                last = min(first + STEPS_IN_A_DISPATCH, massive)
                self._dispatch(self._direct, len(mass), softening2=(softening / unit) ** 2, first=first, last=last)
            acceleration[order] = _read_field(buffers[3])[:, 1:]
        return np.asarray(acceleration * (G * total_mass / unit**2))

    def _walk(self, tree: Octree, scales: Floats, precision: Precision, field: Floats) -> None:
        count, cells = len(tree.keys), tree.cell_count
        unit = _length_unit(tree.bodies[:3], precision.softening)
        groups = tree.groups[np.argsort(tree.links[START, tree.groups])]
        scale = np.repeat(scales[groups], tree.links[COUNT, groups])
        wanted = np.isfinite(scale)
        cursors = np.append(np.where(wanted, 0, DONE), 0).astype(np.int32)  # then a flag: is anyone unfinished?
        points, links, moments = _nodes(tree, scale, unit)
        uniforms = {
            "cells": cells,
            "softening2": (precision.softening / unit) ** 2,
            "largest_angle": precision.source_angle,
            "largest_error": min(STRICTER * precision.quadrupole_error, 1e30),
        }
        with self._buffers([*points, np.zeros((count, 4), np.float32), links, moments, cursors]) as buffers:
            unfinished = True
            while unfinished:
                buffers[6].write(bytes(4), offset=4 * count)
                self._dispatch(self._tree, count, **uniforms)
                unfinished = any(buffers[6].read(4, offset=4 * count))
            field[:, wanted] = (_read_field(buffers[3])[wanted] / [unit, unit**2, unit**2, unit**2]).T

    @contextmanager
    def _buffers(self, arrays: Sequence[NDArray[Any]]) -> Iterator[list[moderngl.Buffer]]:
        """Make the context current, with these arrays bound in order."""
        with self._context, ExitStack() as cleanup:
            buffers = []
            for binding, array in enumerate(arrays):
                buffers.append(self._context.buffer(array))
                cleanup.callback(buffers[-1].release)
                buffers[-1].bind_to_storage_buffer(binding)
            yield buffers

    def _dispatch(self, program: moderngl.ComputeShader, bodies: int, **uniforms: float) -> None:
        set_uniforms(program, uniforms | {"bodies": bodies})
        program.run(-(-bodies // WORK_GROUP))
        self._context.memory_barrier()
        self._context.finish()


def shared_device() -> Device:
    return _device_of(os.getpid())


@functools.cache
def _device_of(_process: int) -> Device:
    return Device()


def _length_unit(position: Floats, softening: float) -> float:
    """A power of two, so that dividing is exact. Squares of all gaps then fit in float32."""
    return math.ldexp(1.0, math.frexp(max(np.abs(position).max(), softening))[1] - 30)


def _split(position: Floats) -> Floats32:
    """Three float32 parts that add up to each float64 exactly, each with a fourth column to spare."""
    parts = np.zeros((3, len(position), 4), np.float32)
    rest = position.copy()
    for part in parts:
        part[:, :3] = rest
        rest -= part[:, :3]
    return parts


def _read_field(buffer: moderngl.Buffer) -> Floats32:
    return np.frombuffer(buffer.read(), np.float32).reshape(-1, 4)


def _nodes(tree: Octree, scale: Floats, unit: float) -> tuple[Floats32, Links, Floats32]:
    """The cells and then the bodies, laid out as tree.comp describes."""
    cells, bodies = tree.cells[:, : tree.cell_count], tree.bodies[:, : len(tree.keys)]
    points = _split(np.hstack([cells[:3], bodies[:3]]).T / unit)
    points[0, :, 3] = np.append(cells[MASS], bodies[MASS])
    points[1, : tree.cell_count, 3] = cells[RADIUS] / unit
    points[2, :, 3] = np.append(cells[SPREAD] / unit**2, np.minimum(scale * unit**2, 1e38))
    links = np.zeros((points.shape[1], 4), np.int32)
    _thread_nodes(tree.links, tree.cell_count, links)
    return points, links, np.ascontiguousarray(cells[XX : ZZ + 1].T / unit**2, np.float32)


@serial_kernel
def _thread_nodes(tree_links: Links, cells: int, links: Links) -> None:
    """Rows of: the node after this one and all within it; the first within it; its range of bodies."""
    links[0, 0] = DONE
    for cell in range(cells):
        start, stop = body_range(tree_links, cell)
        first, last = child_range(tree_links, cell)
        if first == last:
            first, last = cells + start, cells + stop
        links[cell, 1], links[cell, 2], links[cell, 3] = first, start, stop
        for member in range(first, last):
            links[member, 0] = member + 1 if member + 1 < last else links[cell, 0]
