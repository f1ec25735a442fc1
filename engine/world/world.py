"""World: bodies, the systems that act on them, and time.

Most of its methods are in mixins, one to a subject. Their `self` is a World, which mypy allows only with `misc` off.
"""

import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gravwell.components import BlackHole, Spin
from gravwell.engine.astro.units import Units, quantity
from gravwell.engine.ecs.commands import Commands
from gravwell.engine.ecs.context import EsperContext
from gravwell.engine.ecs.entities import Entities
from gravwell.engine.ecs.system import System
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics import force
from gravwell.engine.physics.columns import HANDLES, Columns
from gravwell.engine.physics.external import TOTALS
from gravwell.engine.physics.force import Force
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.physics.schedule import PhysicsSchedule
from gravwell.engine.world import state, tick
from gravwell.engine.world.black_holes import complete_holes, update_horizons, updating_horizons
from gravwell.engine.world.bodies import BodiesMixin
from gravwell.engine.world.constants import ConstantsMixin
from gravwell.engine.world.control import RunMixin
from gravwell.engine.world.dispatch import EventsMixin
from gravwell.engine.world.info import SceneInfo
from gravwell.engine.world.log import LogMixin
from gravwell.engine.world.mistakes import WrongNamesMixin
from gravwell.engine.world.needed_systems import add_needed_systems
from gravwell.engine.world.registry import BUILT_IN
from gravwell.engine.world.renaming import follow_renames
from gravwell.engine.world.scheduling import SystemsMixin
from gravwell.engine.world.short_runs import ShortRuns
from gravwell.engine.world.spins import keeping_orientation
from gravwell.engine.world.view import View


class World(BodiesMixin, SystemsMixin, RunMixin, ConstantsMixin, EventsMixin, LogMixin, WrongNamesMixin):
    """Bodies, the systems that act on them, and time. Users get the subclass in `engine/io/world.py`."""

    rng: np.random.Generator
    """The seeded NumPy generator, which is saved with the world."""
    commands: Commands
    """Where a running system queues spawns, removals and changes of components."""
    view: View
    """`view.camera` and `view.visuals` are the scene's keys of those names."""
    partial: Any
    """The result so far of the latest `record`, `transits` or `periapses` that Ctrl-C or an error cut short."""

    def __init__(
        self,
        dt: float | str = 0.01,
        *,
        G: float | None = None,
        c: float | None = None,
        units: Units | Mapping[str, str] | None = None,
        seed: int = 0,
    ) -> None:
        ConstantsMixin.__init__(self, dt, G, c, units)
        EventsMixin.__init__(self)
        LogMixin.__init__(self)
        self.rng = np.random.default_rng(seed)
        self.commands = Commands()
        self.view = View()
        self.partial = None
        self.info = SceneInfo(seed=int(seed) if isinstance(seed, int | np.integer) else 0)
        self.files: dict[str, bytes] = {}
        self.sources: list[Path] = []
        """The files that it was loaded from: the scene first."""
        self.registry = BUILT_IN
        self.direction = 1
        self.external = np.zeros(TOTALS)
        """What forces other than gravity have added so far; see `TOTALS`."""
        self._running: System | None = None
        self._active_depth = 0
        self._checked_revision = -1
        self._short_runs: ShortRuns | None = None
        self._path: Spline | None = None
        self._shown: tuple[int, Floats] | None = None
        """The accelerations that users see after an edit, and the revision of the columns that they are for."""

        owner = weakref.proxy(self)  # its systems and tables must not keep it alive
        self._context = EsperContext()
        self._columns = columns = Columns()
        self._entities = entities = Entities(
            columns, HANDLES, columns.outdate_forces, lambda text, dimension: quantity(text, dimension, owner.units)
        )
        self.schedule = PhysicsSchedule(columns, entities.convert)
        columns.after_resize = partial(update_horizons, owner)
        entities.around_assignment[BlackHole] = partial(updating_horizons, owner)
        entities.around_assignment[Spin] = partial(keeping_orientation, owner)
        with self._context:
            entities.sync()
        weakref.finalize(self, _release, self._context, entities, self.schedule).atexit = False

    def __repr__(self) -> str:
        return f"<World {self.info.name!r}: {len(self):,} bodies at t = {self.describe_time()}>"

    def copy(self) -> Self:
        """An independent world that goes on exactly as this one would. Handlers given to `on` stay behind.

        `copy.deepcopy` and `pickle` give the same.
        """
        return state.world_from(type(self), state.capture(self), self.sources)

    def __reduce__(self) -> tuple[Any, ...]:
        return state.world_from, (type(self), state.capture(self), self.sources)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    @property
    def inputs(self) -> list[Path]:
        """Every file that it was loaded from, plugins included."""
        return [*self.sources, *self.registry.code_files]

    # For integrators and COLLIDE systems

    @property
    def edited(self) -> bool:
        """For integrators: whether anything else has changed bodies or forces since the last `advance`."""
        return self._columns.edited

    def acceleration_at(
        self,
        time: float,
        position: Floats,
        velocity: Floats,
        rows: ArrayLike | None = None,
        *,
        using: Sequence[Force] | None = None,
    ) -> Floats:
        """The accelerations of all bodies, or of these `rows`, in a trial state. The world is left as it is.

        They come from all its forces, or from those in `using`.
        """
        forces = self.schedule.forces if using is None else using
        return force.evaluate(self, forces, time, position, velocity, rows)

    @property
    def path(self) -> Spline:
        """For COLLIDE systems: the stretch of motion just made. With many bodies, it may store only its ends."""
        self._finish_short_runs()
        if self._path and self._columns.edited and self._path.source and not self._path.source.is_lasting:
            self._path.source = None  # it may ask this world, which is no longer the one it knew
        return self._path or tick.still_path(self, self.time)

    # Keeping in step with esper

    @contextmanager
    def active(self) -> Iterator[Self]:
        """`with world.active():` points plain esper calls at this world. Systems run inside this already."""
        with self._context:
            self._active_depth += 1
            try:
                yield self
            finally:
                self._catch_up()
                self._active_depth -= 1

    @property
    def columns(self) -> Columns:
        self._catch_up()
        return self._columns

    def _catch_up(self) -> None:
        if self._active_depth and self._running is None:
            with self._context:
                self._sync()

    def _sync(self) -> None:
        names = self._entities.names
        if self._entities.sync():
            follow_renames(self, names)
            complete_holes(self)
            add_needed_systems(self)

    @contextmanager
    def _restructuring(self, command: str) -> Iterator[None]:
        if self._running is not None:
            raise SceneError(f"bodies cannot change shape under a running system: use world.commands.{command}")
        with self._context:
            self._sync()
            yield


def _release(context: EsperContext, entities: Entities, schedule: PhysicsSchedule) -> None:
    schedule.replace_all([])
    entities.release_tables()
    context.delete()
