"""The tick: PRE_STEP, then INTEGRATE and COLLIDE in turn until its end, then POST_STEP."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.components.base.quantities import take_units
from gravwell.engine.ecs.calls import call, failure
from gravwell.engine.ecs.hooks import defines
from gravwell.engine.ecs.system import FrameSystem, Phase, System
from gravwell.engine.errors import SceneError, SimulationError
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.numerics.bulk import are_finite
from gravwell.engine.physics import force
from gravwell.engine.physics.contacts.crossings import Crossings
from gravwell.engine.physics.contacts.outcomes import forget_parted, resolve_contacts
from gravwell.engine.physics.contacts.rule import ContactRule
from gravwell.engine.physics.contacts.wall import Wall
from gravwell.engine.physics.force import Force
from gravwell.engine.physics.integrator import Integrator, integrate
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.world.clock import ON_GRID
from gravwell.engine.world.dispatch import act, dispatch, settle
from gravwell.engine.world.rounding import check_placed

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

MOST_TICKS_AT_ONCE = 32_768
BETWEEN_SUBSTEPS = (Phase.PRE_STEP, Phase.COLLIDE, Phase.POST_STEP)


class Running:
    """`with Running(world):` round whatever runs its systems."""

    def __init__(self, world: "World", direction: int = 1) -> None:
        self.world, self.direction = world, direction

    def __enter__(self) -> None:
        world = self.world
        if world._running is not None:
            raise SceneError("a system cannot run its own world; run a `world.copy()` instead")
        check_placed(world)
        if world.info.automatic_dt:
            world.dt = world.dt
        world._context.__enter__()
        world.direction, world._columns.placed = self.direction, None

    def __exit__(self, kind: type | None, *_: object) -> None:
        world = self.world
        if kind:
            world.commands.clear()
        world.direction, world._columns.placed = 1, []
        world._context.__exit__()


def run_ticks(world: "World", count: float, until: float | None, is_over: Callable[[], bool] = bool) -> None:
    """Run `count` ticks, or fewer if they reach `until`, or `is_over()` says so between two."""
    clock, schedule = world.clock, world.schedule
    settle(world)
    world.check()
    for system in list(schedule):
        if system.enabled:
            act(world, system, system.before_run)
    clock.time = clock.snap(clock.time)
    end = None if until is None else clock.snap(until)
    last_tick = clock.ticks + count
    while clock.ticks < last_tick and clock.time != end and not is_over():
        start, ends = clock.time, _run_pre_step(world, end)
        if ends is None:  # ticks that no system needs to see go together, which keeps the integrator in compiled code
            batch = int(min(last_tick - clock.ticks, ticks_until_due(world)))
            ends = clock.tick_ends(batch, world.direction, end)
        move(world, schedule.integrator, ends, schedule.in_phase[Phase.COLLIDE], schedule.walls)
        process(world, schedule.in_phase[Phase.POST_STEP], partial(float, clock.time - start))
    if until is not None and clock.time == end:
        clock.time = until


def ticks_until_due(world: "World") -> int:
    """How many may pass before some system needs to see one."""
    systems: list[Any] = [system for phase in BETWEEN_SUBSTEPS for system in world.schedule.in_phase[phase]]
    return int(max(1, min([MOST_TICKS_AT_ONCE, *(system.due_in(world) for system in systems)])))


def run_alone(world: "World", system: System) -> None:
    if isinstance(system, FrameSystem):
        raise SceneError("a frame system draws rather than runs: add it to the world and call `gravwell.picture`")
    take_units(system, world._entities.convert)
    settle(world)
    call(world, system, system.check_world)
    act(world, system, system.before_run)
    if isinstance(system, Force):
        force.show(world, [system])
    elif isinstance(system, Integrator):
        move(world, system, world.clock.tick_ends(1, 1), colliders=[], walls=[])
    else:
        world._path = None
        _serve_stops(world, [system])
        _collide(world, [system], world.dt, [system] if isinstance(system, Wall) else [], [])


def move(
    world: "World", integrator: Integrator | None, ends: Floats, colliders: list[System], walls: list[Wall]
) -> None:
    """Integrate through these tick ends, or as many as the integrator does in one go."""
    clock, direction = world.clock, world.direction
    while True:
        stop = _serve_stops(world, world.schedule.stoppers)
        stops = ends
        if stop is not None and direction * stop < direction * ends[-1]:
            stops = np.append(ends[direction * ends < direction * stop], stop)
        for other in world.schedule.other_forces:
            if defines(other, Force.before_advance):
                act(world, other, other.before_advance)
        start = clock.time
        crossings: list[Crossings] = []
        if integrator is None:
            path = still_path(world, float(stops[0]))
        else:
            path, crossings = call(world, integrator, integrate, integrator, stops, walls)
        clock.time = float(path.times[-1])
        _check_finite(world)
        finished = int(np.count_nonzero(direction * ends <= direction * clock.time))
        clock.ticks += finished
        world._path = path
        world._shown = None
        dispatch(world, path)
        _collide(world, colliders, clock.time - start, walls, crossings)
        if finished and ends[finished - 1] == clock.time:
            _serve_stops(world, world.schedule.stoppers)
            return
        ends = ends[finished : finished + 1]


def still_path(world: "World", time: float) -> Spline:
    columns = world.columns
    return Spline([time], columns.position[None].copy(), columns.velocity[None].copy(), entities=columns.entity)


def _run_pre_step(world: "World", until: float | None) -> Floats | None:
    """A system that reads `elapsed` is told of one tick, whose end is then fixed. That is returned."""
    clock, direction, ends = world.clock, world.direction, None

    def one_tick() -> float:
        nonlocal ends
        ends = clock.tick_ends(1, direction, until) if ends is None else ends
        return float(ends[0] - clock.time)

    process(world, world.schedule.in_phase[Phase.PRE_STEP], one_tick)
    return ends


def _collide(
    world: "World", systems: list[System], elapsed: float, walls: list[Wall], crossings: list[Crossings]
) -> None:
    """All contacts are resolved together, in the place of the first rule."""
    rules = [system for system in systems if isinstance(system, ContactRule)]
    first = next((place for place, system in enumerate(systems) if isinstance(system, ContactRule)), len(systems))
    process(world, systems[:first], partial(float, elapsed))
    if any(rule.passing for rule in rules):
        forget_parted(world, rules)
    if crossings or ((rules or walls) and (world.path.ends_in_contact or not world.path.adaptive)):
        author = rules[0] if rules else walls[0]
        seconds, started = world.schedule.seconds, perf_counter()
        counted = sum(seconds[id(rule)] for rule in rules)
        resolve_contacts(world, rules, walls, crossings)
        seconds[id(author)] += perf_counter() - started - (sum(seconds[id(rule)] for rule in rules) - counted)
        settle(world, author)
    process(world, systems[first:], partial(float, elapsed))


def process(world: "World", systems: list[System], elapsed: Callable[[], float]) -> None:
    world._elapsed = elapsed
    try:
        for system in systems:
            if type(system).process is not System.process:
                act(world, system, system.process)
    finally:
        world._elapsed = float


def _serve_stops(world: "World", systems: list[System]) -> float | None:
    """Let systems act whose time has come, and return the nearest time still asked for."""
    clock, direction = world.clock, world.direction
    nearest = None
    for system in systems:
        served = None
        while (stop := call(world, system, system.next_stop)) is not None:
            if direction * (stop - clock.time) > ON_GRID * clock.dt:
                stop = clock.snap(stop)
                nearest = stop if nearest is None or direction * stop < direction * nearest else nearest
                break
            if stop == served:
                raise failure(system, SimulationError(f"next_stop is still {stop:g} after at_stop"))
            act(world, system, system.at_stop)
            served = stop
    return nearest


def _check_finite(world: "World") -> None:
    columns = world.columns
    if columns.remote is not None or (are_finite(columns.velocity) and are_finite(columns.position)):
        return
    broken = columns.entity[~(np.isfinite(columns.position) & np.isfinite(columns.velocity)).all(axis=1)]
    if len(broken):
        more = f" and {len(broken) - 4} more" if len(broken) > 4 else ""
        names = ", ".join(world[entity].label for entity in broken[:4].tolist()) + more
        raise SimulationError(
            f"the motion of {names} is no longer finite at t = {world.describe_time()}; "
            "use a smaller dt, or check the forces on them"
        )
