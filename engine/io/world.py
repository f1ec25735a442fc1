"""The public World: the engine's, with real bodies, recordings, and the ways to show it and to write it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from gravwell.components.render import Kind
from gravwell.engine.errors import SceneError
from gravwell.engine.world import world
from gravwell.engine.world.body import Around, Body
from gravwell.engine.world.control import Stop

if TYPE_CHECKING:
    from gravwell.engine.io.notebook.recording import Recording


class World(world.World):
    """Bodies, the systems that act on them, and time. A new one has no bodies and no systems.

    `dt` is the time in one tick. `units`, such as `{"length": "au", "time": "day", "mass": "Msun"}`, says what plain
    numbers mean, and fixes G and c; without it G is 1 and c is unknown, unless they are given. `seed` starts `rng`.

    `len(world)`, `for body in world`, `world[name or id]` and `name in world` give its bodies, in creation order. Its
    arrays are read-only copies: assign to change them. It belongs to one thread at a time.
    """

    _dt_revision = -1

    def spawn(
        self,
        *components: object,
        name: str | None = None,
        mass: float | str | None = None,
        position: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        radius: float | str | None = None,
        kind: Kind | None = None,
        color: str | Sequence[float] | None = None,
        orbit: Mapping[str, Any] | None = None,
        catalog: str | None = None,
        moons: bool | None = None,
    ) -> Body:
        """Add a body, and return it. What is not given is zero. A world with units takes quantities, as "2 Mearth".

        `orbit` has the keys of a scene's. It is measured from the bodies as they are now, so add primaries first.
        A warning points out angles that look like radians, and a mass or a radius that is absurd for the orbit.
        `catalog` names a real body or system, whose values other keywords replace, and `moons` brings what orbits it.
        Without `orbit` or `position`, that takes its true place on the world's date, and switches `relativity` on.
        """
        given: dict[str, Any] = {"name": name, "mass": mass, "position": position, "velocity": velocity}
        given |= {"radius": radius, "kind": kind, "color": color, "orbit": orbit}
        if catalog is None:
            if moons is not None:
                raise SceneError("`moons` needs `catalog`, as in `spawn(catalog='Jupiter', moons=True)`")
            return super().spawn(*components, **given)
        from gravwell.engine.io.catalog.families import spawn_real

        with self._restructuring("spawn"):
            return spawn_real(self, str(catalog), moons, components, given)

    def record(
        self,
        until: float | str | None = None,
        every: float | str | None = None,
        *,
        times: Iterable[float | str] | None = None,
        only: Around | None = None,
        stop: Stop | None = None,
        progress: bool | None = None,
    ) -> "Recording":
        """As `run`, keeping the bodies' states at these `times`, or now and at each multiple of `every` or `dt`.

        `times` are numbers, quantities or dates, in order. `only` names the bodies or groups to keep; their primaries
        and the 32 heaviest bodies can still be used as `around`. Recording never changes a run.
        """
        from gravwell.engine.io.notebook.recording import Recording
        from gravwell.engine.world.recorder import record, times_of

        return record(Recording, self, times_of(self, until, every, times), only, stop, progress)

    def transits(
        self,
        bodies: Around,
        until: float | str | None = None,
        *,
        around: Around | None = None,
        observer: ArrayLike = (1, 0, 0),
    ) -> Any:
        """As `run`, and gives the mid-times of a body's transits of its primary, or a list of them for several.

        The observer is far away in that direction. A primary without a radius is crossed at every conjunction.
        """
        from gravwell.engine.world.passages import passages

        return passages(self, bodies, around, self.end_time(until), observer)

    def periapses(self, bodies: Around, until: float | str | None = None, *, around: Around | None = None) -> Any:
        """As `run`, and gives the times at which a body is nearest its primary, or a list of them for several."""
        from gravwell.engine.world.passages import passages

        return passages(self, bodies, around, self.end_time(until), None)

    def to_pandas(self, *, elements: bool = False, around: Around | None = None, jacobi: bool = False) -> Any:
        """A data frame with a row for each body, and the columns of `--out`. Their units are in `attrs["units"]`.

        `elements`, `around` or `jacobi` adds the columns of `orbits`.
        """
        from gravwell.engine.io.notebook.tables import world_frame

        has_orbits = elements or jacobi or around is not None
        return world_frame(self, self.orbits(around, jacobi=jacobi) if has_orbits else None)

    def plot(
        self,
        x: str | None = None,
        y: str | None = None,
        *,
        around: Around | None = None,
        only: Around | None = None,
        jacobi: bool = False,
        plane: str = "xy",
        orbits: bool = True,
        ax: Any = None,
    ) -> Any:
        """Draw the bodies in a `plane`, each on its orbit unless `orbits` is false. Returns the matplotlib Axes.

        `plot("a", "e")` draws a point for each body instead, with a across and e up. Either may be an orbital element,
        `x` to `vz`, `distance`, `speed` or `mass`. `around` is what to measure from, `jacobi` gives Jacobi elements,
        `only` names the bodies or groups to draw, and `ax` is Axes of your own.
        """
        from gravwell.engine.io.notebook import plots

        if x is None and y is None:
            return plots.plot_world(self, around, only, plane, orbits, ax)
        return plots.scatter_world(self, (x, y), around, only, jacobi, ax)

    def to_rebound(self) -> Any:
        """A `rebound.Simulation` with its bodies, units, G, softening and time. A warning names what stays behind."""
        from gravwell.engine.io.notebook.rebound import simulation_from

        return simulation_from(self)

    def save(self, path: str | os.PathLike[str], *, trust: bool = False) -> None:
        """Write everything to a `.gwell` file, from which a run resumes bit for bit.

        `trust` agrees to include what the scene took from outside its folder. An earlier file is replaced only by a
        whole one, and a world that could not be opened again is refused.
        """
        from gravwell.engine.io.saves.writer import write_save

        write_save(self, Path(path), trust)

    def export(self, path: str | os.PathLike[str], *, trust: bool = False) -> None:
        """Write it as an editable `.yaml` or `.json` scene, which starts again at time 0. `trust` is as for `save`."""
        from gravwell.engine.io.scene.export import export_scene

        export_scene(self, Path(path), trust)

    def _repr_html_(self) -> str:
        from gravwell.engine.io.notebook.tables import world_table

        return world_table(self)

    def _choose_dt(self) -> None:
        if self.info.automatic_dt and self._dt_revision != self.columns.revision:
            from gravwell.engine.io.scene.timestep import default_dt

            self._dt_revision, self.clock.dt = self.columns.revision, 1.0  # as when a scene is loaded
            self.clock.dt = default_dt(self)
