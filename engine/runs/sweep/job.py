"""One run of a sweep, and the row that it gives."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from gravwell.components.base.dimensions import LENGTH, TIME
from gravwell.engine.astro.units import Units, quantity
from gravwell.engine.ecs.system import key_of
from gravwell.engine.errors import SceneError, SimulationError, suggest
from gravwell.engine.io.formats.table_writer import BODY_COLUMNS
from gravwell.engine.io.world import World
from gravwell.engine.physics.contacts.approach import closest_approach
from gravwell.engine.physics.events import ContactEvent
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.runs.chaos import Twins, chaos, check_world, has_uneven_errors
from gravwell.engine.runs.sweep.bundle import Bundle
from gravwell.engine.runs.sweep.escapes import free_bodies
from gravwell.engine.runs.sweep.grid import Case
from gravwell.engine.runs.sweep.recipe import Recipe
from gravwell.engine.runs.tables import ELEMENT_COLUMNS, ColumnDimensions, element_values, require_name, state_values
from gravwell.engine.runs.watching import EveryTurn
from gravwell.engine.world.health import final_health
from gravwell.engine.world.log import log
from gravwell.engine.world.recording import present_sample
from gravwell.engine.world.registry import is_built_in

Row = dict[str, Any]
QUANTITIES = {name: dimension for name, dimension in (BODY_COLUMNS | ELEMENT_COLUMNS).items() if name != "name"}

_one_at_a_time = threading.Lock()  # a Dask worker has threads, and two may not run parallel kernels at once


@dataclass(frozen=True)
class Job:
    """What all the runs of a sweep share."""

    bundle: Bundle | Recipe
    overrides: tuple[str, ...]
    end: float
    finals: tuple[str, ...]
    """`BODY.QUANTITY`"""
    around: str | None
    chaos: bool = False


def first_world(open_case: Callable[[Any], World], cases: Sequence[Any]) -> World:
    """Values that make no scene are rows that say so, but a key that makes none is refused."""
    complaints = []
    for case in (cases[0], cases[len(cases) // 2], cases[-1]):
        try:
            return open_case(case)
        except SceneError as error:
            complaints.append(error)
    raise complaints[0]


def check_one_end(varied: Iterable[str], until: float | str | None, world: World) -> None:
    """Refuse the keys that would give the rows different ends or units."""
    keys = {key.partition(".")[0] for key in varied}
    if "duration" in keys:
        raise SceneError("`duration` cannot be varied: all runs of a sweep end at one time; set it with --until")
    if "units" in keys:
        raise SceneError("`units` cannot be varied: the rows of a sweep share their units; make a sweep for each")
    if "epoch" in keys and until is not None:
        try:
            quantity(until, TIME, world.units)
        except SceneError:
            raise SceneError("`epoch` varies, and runs last equally long: give --until a time, not a date") from None


def unit_labels(columns: ColumnDimensions, units: Units | None) -> dict[str, str]:
    labels = {name: units.label(dimension) for name, dimension in columns.items() if dimension and units}
    return {name: label for name, label in labels.items() if label}


def result_columns(job: Job, world: World) -> ColumnDimensions:
    """Raises SceneError for a final quantity that this world does not have."""
    finals: ColumnDimensions = {}
    for final in job.finals:
        name, _, column = final.rpartition(".")
        if not name or column not in QUANTITIES:
            raise SceneError(f"--final {final}: expected BODY.QUANTITY, as in Earth.e; {suggest(column, QUANTITIES)}")
        require_name(world, name, f"--final {final}")
        finals[final] = QUANTITIES[column]
    if job.around is not None:
        require_name(world, job.around, "--around")
    if job.chaos:
        check_world(world, job.end)
    counts: ColumnDimensions = dict.fromkeys(("bodies", "collisions", "ejections"))
    closest = {"closest_approach": LENGTH, "closest_pair": None, "closest_time": TIME}
    return {
        "status": None,
        "time": TIME,
        **counts,
        **closest,
        **finals,
        **dict.fromkeys(["megno"] * job.chaos),
        "energy_error": None,
        "warnings": None,
        "error": None,
    }


def runs_coarsely(job: Job, world: World) -> bool:
    """A verdict of chaos needs no more than the plain map. A final value does, and the scene may have its own say."""
    integrator = world.schedule.integrator
    if not job.chaos or job.finals or integrator is None or not is_built_in(type(integrator)):
        return False
    return getattr(integrator, "method", None) == "wisdom_holman" and "coarse" not in integrator.model_fields_set


def run_case(job: Job, case: Case) -> Row:
    with _one_at_a_time:
        try:
            with job.bundle.working(), _unlogged():
                row = _run(job, job.bundle.open_case(job.overrides, case))
        except SceneError as error:
            row = {"status": "invalid", "error": str(error)}
        except (Exception, SystemExit) as error:  # a failed run is a row, whatever a plugin did
            row = {"status": "failed", "error": f"{type(error).__name__}: {error}"}
        return {
            name: " ".join(job.bundle.with_own_paths(value).splitlines()) if isinstance(value, str) else value
            for name, value in row.items()
        }


@contextmanager
def _unlogged() -> Iterator[None]:
    """The sweep's first world has spoken. Each run would say the same again, and its row has the warnings."""
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled


def _run(job: Job, world: World) -> Row:
    world.quiet = True
    for system in world.systems:
        if key_of(system) == "trail" and is_built_in(type(system)):
            system.enabled = False
    if runs_coarsely(job, world):
        world.schedule.integrator.coarse = True  # type: ignore[union-attr]
    tally = _Tally(world)
    try:
        megno = _advance(job, world)
    except SimulationError as error:
        outcome: Row = {"status": "failed", "error": str(error)}
    else:
        health = final_health(world)
        outcome = {"status": "ok", "ejections": tally.ejections(), "energy_error": health and health.energy_error}
        outcome |= {final: _final_value(world, final, job.around) for final in job.finals}
        outcome |= {"megno": megno} if job.chaos else {}
    state = {"time": world.time, "bodies": len(world), "warnings": " | ".join(world.warnings)}
    return outcome | state | tally.closest | {"collisions": tally.contacts}


def _advance(job: Job, world: World) -> float | None:
    """Run it, and return its MEGNO if that is wanted. Chaotic runs are the dearest, and need not reach the end."""
    megno = None
    if job.chaos and has_uneven_errors(world):
        megno = chaos(world, job.end).megno
    elif job.chaos:
        megno = Twins(world, job.end).run(is_survey=True).megno
        if not job.finals:
            return megno
    world.run(job.end, progress=False)
    return megno


class _Tally:
    """Watches a run."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.closest: Row = {}
        self.contacts = 0
        self.held = np.setdiff1d(world.entities, free_bodies(world))
        self.swallowed: list[int] = []
        world.add_system(EveryTurn())  # the closest approach may be anyone's
        world.on(Spline, self._measure)
        world.on(ContactEvent, self._count)

    def ejections(self) -> int:
        """Bodies that began bound, and have ended free or been removed by something other than a contact."""
        staying = np.setdiff1d(self.world.entities, free_bodies(self.world))
        return len(np.setdiff1d(self.held, [*staying, *self.swallowed]))

    def _measure(self, path: Spline) -> None:
        if approach := closest_approach(path.of(path.entities), self.closest.get("closest_approach", math.inf)):
            pair = " and ".join(self.world[body].label for body in approach.ids)
            self.closest = {"closest_approach": approach.distance, "closest_pair": pair, "closest_time": approach.time}

    def _count(self, contact: ContactEvent) -> None:
        if contact.outcome == "escape":  # it counts as an ejection
            return
        self.contacts += 1
        if contact.ids[1] not in self.world:
            self.swallowed.append(contact.ids[1])


def _final_value(world: World, final: str, around: str | None) -> object:
    name, _, column = final.rpartition(".")
    if name not in world:
        return None
    sample, row = present_sample(world), world[name].row
    if column in BODY_COLUMNS:
        return float(state_values(sample, np.array([row]))[column][0])
    return element_values(sample, row, world.G, around).get(column)
