"""The public Recording: the engine's, with the ways to look at it."""

from typing import Any

from gravwell.engine.io.notebook import animation, plots, tables
from gravwell.engine.world import recording
from gravwell.engine.world.body import Around


class Recording(recording.Recording):
    """T times of N bodies, which are all that existed at any of them. Index it by name, id or Body."""

    def to_pandas(self, *, elements: bool = False, around: Around | None = None, jacobi: bool = False) -> Any:
        """A data frame with a row for each body and time, and the columns of `--record`.

        Their units are in `attrs["units"]`. `elements`, `around` or `jacobi` adds the columns of `orbits`.
        """
        has_orbits = elements or jacobi or around is not None
        return tables.recording_frame(self, self.orbits(around, jacobi=jacobi) if has_orbits else None)

    def plot(
        self,
        what: str | None = None,
        y: str | None = None,
        *,
        around: Around | None = None,
        only: Around | None = None,
        jacobi: bool = False,
        plane: str = "xy",
        ax: Any = None,
    ) -> Any:
        """Draw the paths, as points where the samples are too far apart to join. Returns the matplotlib Axes.

        `plot("e")` draws one quantity against time. `plot("a", "e")` draws a point for each body at the last time,
        with a across and e up. The quantities and the other arguments are as for `World.plot`.
        """
        if y is not None:
            return plots.scatter_at_end(self, (what, y), around, only, jacobi, ax)
        if what is None:
            return plots.plot_paths(self, around, only, plane, ax)
        return plots.plot_against_time(self, what, around, only, jacobi, ax)

    def animate(
        self,
        *,
        around: Around | None = None,
        only: Around | None = None,
        plane: str = "xy",
        frames: int = 100,
        ax: Any = None,
    ) -> Any:
        """A matplotlib animation of at most `frames` of its times. It plays in a notebook, and has `save`."""
        return animation.animate(self, around, only, plane, frames, ax)

    def __repr__(self) -> str:
        return f"<{tables.describe_recording(self)}>"

    def _repr_html_(self) -> str:
        return tables.recording_table(self)
