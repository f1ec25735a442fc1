"""MonitorSystem: samples the conserved quantities, watches orbits and close pairs, and warns of each problem once."""

from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field

from gravwell.components import Debris
from gravwell.components.base.fields import state
from gravwell.engine.ecs.system import System, on
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.vectors import Triple
from gravwell.engine.physics.events import Edited
from gravwell.engine.physics.integrator import adapts
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.physics.paths.segment import Segment
from gravwell.engine.physics.remote import RemoteStep
from gravwell.engine.physics.spins import spin_momenta
from gravwell.engine.world.health import Health, OrbitError, warn
from gravwell.systems.monitor import advice, close_pairs
from gravwell.systems.monitor.close_pairs import softening_suffices
from gravwell.systems.monitor.ledger import FEW_BODIES, Ledger, Reading
from gravwell.systems.monitor.orbits import Orbits
from gravwell.systems.monitor.softening import undone_pair
from gravwell.systems.monitor.totals import ANGULAR_MOMENTUM, ENERGY, MOMENT, MOMENTUM, raise_sizes

# Ticks between samples, which keep the monitor to a few per cent of a run.
EVERY_IF_FEW, EVERY_IF_MANY = 10, 50
BATCHED_IF_FEW, BATCHED_IF_MANY = 32_768, 64  # where ticks go together, and only the massive bodies count
MOST_LIVE = 20_000  # bodies, few of them massive, that can be measured for every frame
PAIR_CHECK_PAUSE = 64  # ticks, so that a stream of new bodies does not have a large scene sorted each tick

QUANTITIES = ("energy", "momentum", "angular momentum", "centre of mass")
CLOSE_PAIR, ORBITS, SOFTENING = "close pair", "orbits", "softening"
UNKNOWN_METHOD = "the orbits, whose error cannot be estimated for this method"
NO_ENERGY = "the motion of massless bodies, which carry no energy"


class MonitorSystem(System):
    """Measures numerical error, and warns when a run can no longer be trusted. It never changes the motion.

    Merges, edits and the work of forces other than gravity are booked, and so are not error.
    """

    affects_motion = False

    tolerance: float = Field(default=1e-2, gt=0)
    """The relative error in energy, momentum, angular momentum, centre of mass or an orbit at which it warns."""
    every: int | None = Field(default=None, ge=1)
    """Ticks between samples, each of which costs about one evaluation of gravity.

    By default it is 10 with a plain step, or 50 above 300 bodies. With substeps or `wisdom_holman` it is 32,768, or 64
    above 300 massive bodies.
    """

    ledger: Ledger | None = state(None)
    sample: Health | None = state(None)
    orbits: Orbits = state(Orbits())
    warning: str = state("")
    """The first, which stays the verdict."""
    problems: dict[str, str] = state({})
    unchecked: list[str] = state([])
    adaptive: bool = state(False)
    """Whether the latest path had substeps, or was otherwise more than one fixed step."""
    next_pair_check: int = state(0)
    suspects: dict[int, str] = state({})
    """The ids and labels of the bodies in the roughest step since the latest sample."""
    roughness: float = state(0.0)

    def report(self, world: World) -> Health:
        """The state of the run, measured now. It changes nothing."""
        columns = world.columns
        if self.ledger is None:
            return self._health(world, Ledger().open(world))
        ledger = self.ledger
        if columns.before_edits is not None:  # edits since the last tick, which the engine has yet to announce
            ledger = ledger.clone()
            ledger.book(world, Edited(columns.before_edits, columns.motion(), columns.laws_changed, columns.contacts))
        return self._health(world, ledger.read(world))

    def publish(self, world: World) -> dict[str, Health]:
        health = self.report(world) if len(world) <= MOST_LIVE and _few_massive(world) else self.sample
        return {"monitor": health} if health else {}

    def before_run(self, world: World) -> None:
        if self.ledger is None:
            self.ledger, self.orbits = Ledger(), Orbits()
            if not world.ticks:  # later on, a softened crowd has bound pairs of its own
                self._check_softening(world, world.columns.entity)
            self._keep(world, self.ledger, self.ledger.open(world))

    def due_in(self, world: World) -> int:
        every = self._interval(world)
        return every - world.ticks % every

    def process(self, world: World) -> None:
        if world.schedule.integrator is None:  # time passes, but nothing moves
            self.ledger = None
        if self.ledger is None:
            self.before_run(world)
        elif world.ticks % self._interval(world) == 0:
            self._keep(world, self.ledger, self.ledger.read(world))

    @on(Edited)
    def book(self, world: World, edit: Edited) -> None:
        if self.ledger is None:
            return
        self.ledger.book(world, edit)
        before, after = edit.before.entity, edit.after.entity
        self.orbits.note_edit(after, is_slight=edit.contacts is not None)
        new = after[after.searchsorted(before[-1], "right") :] if len(before) else after
        only_adds = len(new) and len(after) == len(before) + len(new)  # fragments of a body were not built as a pair
        if edit.laws_changed:
            self._check_softening(world, after)
        elif only_adds and not edit.contacts and (len(after) <= FEW_BODIES or world.ticks >= self.next_pair_check):
            self._check_softening(world, np.setdiff1d(new, world.query(Debris).entities))
            self.next_pair_check = world.ticks + PAIR_CHECK_PAUSE

    @on(Spline)
    def watch(self, world: World, path: Spline) -> None:
        mass = world.columns.mass
        if self.ledger is not None:
            self.ledger.follow(world, path)
        if self.ledger is None or len(path.times) < 2 or len(mass) != len(path.entities) or not len(mass):
            return
        driven = bool(world.schedule.other_forces)
        is_remote = isinstance(path, RemoteStep)
        if driven or len(mass) <= FEW_BODIES:  # these can start moving and come to rest between two samples
            raise_sizes(self.ledger.sizes, path.positions, path.velocities, mass, driven)
        is_chosen = not adapts(world)
        has_substeps = path.adaptive or len(path.accelerations) > 0
        is_fixed = path.is_one_step and not has_substeps
        self.adaptive = has_substeps or (is_chosen and not is_fixed)
        # Where no pair can be too close, it is not worth fetching a step from a device to name its roughest body.
        is_watched = is_fixed and (not is_remote or (is_chosen and not softening_suffices(world, np.ptp(path.times))))
        for piece in range(len(path.times) - 1 if is_watched else 0):
            self._watch_step(world, path.segment(piece, world.dt), is_chosen)
        if is_chosen and is_fixed:
            unchecked = self.orbits.follow(world, path)
        else:
            unchecked = [UNKNOWN_METHOD] if is_chosen else []
            self.orbits.is_stale = True
        self.unchecked += [what for what in unchecked if what not in self.unchecked]

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            super().__setattr__(name, value)
            if name == "enabled" and not self.enabled:  # it will miss edits, so it must start afresh
                self.ledger = None

    def _interval(self, world: World) -> int:
        if self.every:
            return self.every
        if self.adaptive:
            return BATCHED_IF_FEW if _few_massive(world) else BATCHED_IF_MANY
        return EVERY_IF_FEW if len(world) <= FEW_BODIES else EVERY_IF_MANY

    def _check_softening(self, world: World, among: Ints) -> None:
        if SOFTENING not in self.problems and (rows := undone_pair(world, among)):
            self._warn(world, SOFTENING, advice.about_softening(world, rows))

    def _watch_step(self, world: World, segment: Segment, is_chosen: bool) -> None:
        """An integrator that adapts takes a plain step only where no pair needs more."""
        mass, gravity = world.columns.mass, world.schedule.gravity
        suspect, roughness = close_pairs.roughest_row(segment, mass)
        if roughness > 2 * self.roughness:
            partner = close_pairs.partner_of(segment, mass, gravity.softening, suspect) if gravity else -1
            self.suspects = advice.labels(world, (suspect,) if partner < 0 else (suspect, partner))
            self.roughness = roughness
        if gravity is None or not is_chosen or CLOSE_PAIR in self.problems or softening_suffices(world, segment.span):
            return
        laws = close_pairs.Laws(world.G, gravity.softening)
        if len(mass) ** 2 > close_pairs.PAIRS_EACH_TICK and (world.ticks - 1) % self._interval(world) == 0:
            pairs = close_pairs.all_pairs(segment, mass, laws)
        else:
            pairs = close_pairs.watched_pairs(segment, mass, laws, suspect)
        if len(pairs) and (pair := close_pairs.worst_pair(world, segment, laws, pairs)):
            self._warn(world, CLOSE_PAIR, advice.about_close_pair(world, pair))

    def _keep(self, world: World, ledger: Ledger, reading: Reading) -> None:
        ledger.keep(world, reading)
        self.sample = self._health(world, reading)
        for kind, message in self.sample.problems.items():
            self._warn(world, kind, message)
        self.roughness = 0.0

    def _warn(self, world: World, kind: str, message: str) -> None:
        self.warning, self.problems[kind] = self.warning or message, message
        warn(world, kind, message)

    def _problems(self, world: World, reading: Reading, orbit_errors: tuple[OrbitError, ...]) -> dict[str, str]:
        """Those that it has warned of, and any new ones."""
        problems = self.problems.copy()
        for error, kind in sorted(zip(reading.errors, QUANTITIES, strict=True), reverse=True):
            if error > self.tolerance and kind not in problems:
                problems[kind] = advice.about_error(world, kind, error, self.tolerance, self.suspects, self.adaptive)
        if ORBITS not in problems and (astray := [error for error in orbit_errors if error.share > self.tolerance]):
            problems[ORBITS] = advice.about_orbits(world, astray)
        return problems

    def _unchecked(self, world: World) -> tuple[str, ...]:
        massive = np.count_nonzero(world.columns.mass)
        is_blind = massive < min(2, len(world)) and not len(self.orbits.ids)
        return (*self.unchecked, NO_ENERGY) if is_blind else tuple(self.unchecked)

    def _health(self, world: World, reading: Reading) -> Health:
        totals, errors, orbit_errors = reading.totals, reading.errors, self.orbits.errors(world)
        problems, unchecked = self._problems(world, reading, orbit_errors), self._unchecked(world)
        problem = self.warning or next(iter(problems.values()), "")
        caveat = f"no error found, but not checked: {'; '.join(unchecked)}" if unchecked else ""
        energy, mass = totals.item(ENERGY), float(world.columns.mass.sum())
        center = (totals[MOMENT] + world.time * totals[MOMENTUM]) / mass if mass else np.zeros(3)
        return Health(
            time=world.time,
            ticks=world.ticks,
            energy=energy + reading.declared,
            kinetic=energy - reading.potential,
            potential=reading.potential + reading.declared,
            momentum=_triple(totals[MOMENTUM]),
            angular_momentum=_triple(totals[ANGULAR_MOMENTUM] + spin_momenta(world).sum(axis=0)),
            center_of_mass=_triple(center),
            energy_error=errors[0],
            momentum_error=errors[1],
            angular_momentum_error=errors[2],
            center_of_mass_error=errors[3],
            verdict=problem or caveat or "healthy",
            healthy=not problem,
            problems=problems,
            unchecked=unchecked,
            orbit_errors=orbit_errors,
        )


def _few_massive(world: World) -> bool:
    return bool(np.count_nonzero(world.columns.mass) <= FEW_BODIES)


def _triple(vector: Floats) -> Triple:
    x, y, z = vector.tolist()
    return x, y, z
