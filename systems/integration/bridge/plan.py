"""Decides a step's length and its groups. The step is a tick, unless the crowd or a drag is too quick for that."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.force import declares_potential
from gravwell.engine.physics.gravity import has_newtonian_pairs
from gravwell.systems.integration.bridge.groups import (
    NO_GROUPS,
    Groups,
    collapse,
    find_clumps,
    linked_groups,
    one_group,
)
from gravwell.systems.integration.bridge.kicks import crowd_field
from gravwell.systems.integration.bridge.links import (
    LINKED_TURN,
    NO_LINKS,
    TIGHT_TURN,
    Crowd,
    Links,
    can_link,
    find_links,
    is_softened,
)
from gravwell.systems.integration.dominance import dominant_rows
from gravwell.systems.integration.fixed_step import others_at
from gravwell.systems.integration.method import Memory

PAIRS_FOR_A_BODY, FREE_PAIRS = 200, 100_000  # a step is halved until its groups hold no more than these
SHORTEST_STEP = 2.0**-20  # of a tick
CROWD_TURN = 0.1  # radians of a typical orbit through the whole crowd, in a step
DAMPING = 0.2  # of the time in which a force such as drag changes a speed
NUDGE = 1e-3  # of a velocity, to find that time
SAMPLE = 512


class Plan(NamedTuple):
    end: float
    crowd: Crowd
    field: Floats
    others: Floats | None
    """The acceleration by other forces, unless `field` includes it."""
    ahead: Floats
    """Roughly where each body or clump will be."""
    groups: Groups
    dominant: Ints
    linked: Ints
    """Rows."""


class Planner:
    def __init__(self, world: World, reach: Floats | None, memory: Memory) -> None:
        self.world, self.reach, self.memory, self.softening = world, reach, memory, world.schedule.softening
        columns = world.columns
        self.gm = gm = columns.derived("gm", lambda: world.G * has_newtonian_pairs(world) * columns.mass)
        self.heaviest = columns.derived("largest gm", lambda: gm.max(initial=0, keepdims=True))
        self.dominant = NO_GROUPS.rows if is_softened(self.heaviest, self.softening, world.dt) else dominant_rows(gm)
        self.longest = min(memory.arrays["step"].item(), world.dt) if "step" in memory.arrays else world.dt

    def plan(self, stop: float) -> Plan:
        world, softening = self.world, self.softening
        crowd, field, others = self._remembered_view() or self._fresh_view()
        allowed = _crowd_step(crowd, field) if self.heaviest.any() and not len(self.dominant) else math.inf
        if any(map(declares_potential, world.schedule.other_forces)):  # the crowd may be orbiting in that
            pull = field if others is None else field + others
            allowed = _crowd_step(crowd, pull - np.median(pull[:: len(pull) // SAMPLE + 1], axis=0))
        self.longest = min(self.longest, max(min(allowed, _damped_step(world, field)), SHORTEST_STEP * world.dt))
        while True:
            parts = math.ceil(abs(stop - world.time) / self.longest * (1 - 1e-9))
            step, links, ahead = (stop - world.time) / parts, NO_LINKS, crowd.position
            if crowd.leaders is not None or self._can_link(step):
                crowd = crowd._replace(position=np.asarray(crowd.position), velocity=np.asarray(crowd.velocity))
                field = np.asarray(field)
                ahead = crowd.position + step * (crowd.velocity + step / 2 * field)
                links = find_links(crowd, ahead, self.reach, softening, step)
            groups = self._group(links)
            if not self._shortens(groups, abs(step)):
                break
            if crowd.leaders is not None:
                crowd, field, others = self._fresh_view()
        if parts == 1 and self._load(groups) < 1 / 8:
            self.longest = min(2 * self.longest, world.dt)
        end = stop if parts == 1 else world.time + step
        return Plan(end, crowd, field, others, ahead, groups, self.dominant, np.unique(links.pairs))

    def _remembered_view(self) -> tuple[Crowd, Floats, Floats | None] | None:
        columns, arrays = self.world.columns, self.memory.arrays
        now = columns.held("position"), columns.held("velocity"), self.gm
        if "field" in arrays:
            return collapse(*now, arrays["leaders"].astype(np.int64)), arrays["field"], arrays.get("others")
        if columns.forces_stale or self.memory.is_split or len(self.dominant):
            return None
        return Crowd(*now), columns.held("acceleration"), None  # contacts keep it usable: that saves a pass of gravity

    def _fresh_view(self) -> tuple[Crowd, Floats, Floats | None]:
        world, softening = self.world, self.softening
        now = world.columns.position, world.columns.velocity
        crowd = Crowd(*now, self.gm)
        while self._can_link(step := self.longest * LINKED_TURN / TIGHT_TURN):
            groups = self._group(find_links(crowd, crowd.position, self.reach, softening, step))
            if not self._shortens(groups, self.longest):
                crowd = clumped(groups, *now, self.gm, self.dominant, softening, self.longest)
                break
        return crowd, field_of(world, world.time, crowd, self.dominant), others_at(world, world.time, *now)

    def _can_link(self, step: float) -> bool:
        return can_link(self.heaviest if self.reach is None else self.gm, self.reach, self.softening, step)

    def _group(self, links: Links) -> Groups:
        if len(self.dominant):
            return one_group(links, self.gm, self.dominant)
        return linked_groups(links, self.gm) if len(links.turns) else NO_GROUPS

    def _load(self, groups: Groups) -> float:
        """The share of the pairs allowed. The dominant bodies' cannot be saved."""
        pairs = (groups.sources - len(self.dominant)) @ np.diff(groups.starts)
        return float(pairs / (PAIRS_FOR_A_BODY * len(self.gm) + FREE_PAIRS))

    def _shortens(self, groups: Groups, step: float) -> bool:
        if self._load(groups) <= 1 or step <= SHORTEST_STEP * self.world.dt:
            return False
        self.longest = step / 2
        return True


def clumped(
    groups: Groups, position: Floats, velocity: Floats, gm: Floats, dominant: Ints, softening: float, step: float
) -> Crowd:
    light = gm.copy()
    light[dominant] = np.nan
    return collapse(position, velocity, gm, find_clumps(groups, position, light, softening, step))


def field_of(world: World, time: float, crowd: Crowd, dominant: Ints) -> Floats:
    gravity = world.schedule.gravity
    if gravity is None or (crowd.leaders is None and not len(dominant)):
        return world.acceleration_at(time, crowd.position, crowd.velocity, using=[gravity] if gravity else [])
    return crowd_field(gravity, crowd, world.G, dominant)


def _crowd_step(crowd: Crowd, field: Floats) -> float:
    """Medians leave out the close pairs."""
    some = slice(None, None, len(field) // SAMPLE + 1)
    position, middle = crowd.position[some], len(range(len(field))[some]) // 2
    offset = position - np.sort(position, axis=0)[middle]
    size2, pull2 = np.sort(np.square([offset, field[some]]).sum(axis=2))[:, middle].tolist()
    return CROWD_TURN * math.sqrt(math.sqrt(size2 / pull2)) if size2 and pull2 else math.inf


def _damped_step(world: World, field: Floats) -> float:
    if not (forces := [force for force in world.schedule.other_forces if force.uses_velocity]):
        return math.inf
    columns, random = world.columns, world.rng.bit_generator
    nudge, state, pulls = NUDGE * (columns.velocity + world.dt * field), random.state, []
    for velocity in (columns.velocity, columns.velocity + nudge):
        pulls.append(world.acceleration_at(world.time, columns.position, velocity, using=forces))
        random.state = state  # a force that draws from it must draw the same
    change, nudged = np.abs(pulls[1] - pulls[0]).max(axis=1), np.abs(nudge).max(axis=1)
    # A body's drag may also depend on how another was nudged.
    rate = (change / np.maximum(nudged, nudged.mean() + np.finfo(float).tiny)).max()
    return DAMPING / rate if rate > 0 else math.inf
