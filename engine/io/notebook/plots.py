"""Orbits, paths and elements on matplotlib Axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gravwell.components.base.dimensions import ANGLE, LENGTH, MASS, SPEED, TIME
from gravwell.engine.astro.elements import Orbits, state_from_elements
from gravwell.engine.astro.units import Units, describe
from gravwell.engine.errors import SceneError, suggest
from gravwell.engine.io.notebook.optional import require
from gravwell.engine.io.notebook.tables import last_states
from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.engine.world.body import Around
from gravwell.engine.world.markup import ELEMENT_COLUMNS, with_unit
from gravwell.engine.world.orbits import States, barycentres, labels_of, orbits_of, states_of
from gravwell.engine.world.placing import rows_of
from gravwell.engine.world.recording import Recording
from gravwell.engine.world.world import World

MOST_LABELLED = 20
MOST_LINES = 100  # a larger crowd is drawn as points
CROWD = "0.45"
_COORDINATES = dict.fromkeys("xyz", LENGTH) | dict.fromkeys(("vx", "vy", "vz"), SPEED)
_QUANTITIES = {name: dimension for name, dimension in ELEMENT_COLUMNS.items() if name not in ("around", "bound")}
_QUANTITIES |= {"longitude_of_periapsis": ANGLE, "mean_longitude": ANGLE}
_QUANTITIES |= _COORDINATES | {"distance": LENGTH, "speed": SPEED, "mass": MASS}
_STRAY = 0.05  # of a step, as when an arc of 45 degrees lies between samples
_FURTHEST = 1.5  # times its present distance, to which an open orbit is drawn
_OUTLYING = 3  # widths of the middle 90% of a crowd, from its edge
_SHRINKING = 4  # times, by which outliers must widen an axis to be left outside it

Pair = tuple[str | None, str | None]


def plot_world(world: World, around: Around | None, only: Around | None, plane: str, orbits: bool, ax: Any) -> Any:
    states, axes = states_of(world), axes_of(plane)
    rows, centre = _world_rows(world, only, around)
    points = relative(states, rows, centre)[0, :, :3]
    ax = plane_axes(ax, plane, world.units)
    ax.set_title(f"t = {world.describe_time()}")
    earlier = ax.dataLim.frozen()
    marks = _draw_bodies(ax, states, rows, points[:, axes])
    if orbits:
        drawn = list(range(len(rows)) if len(rows) <= MOST_LINES else marks)
        elements = orbits_of(states, rows[drawn], None)
        for column, place in enumerate(drawn):
            if elements.q[0, column] > 0:
                color = marks[place].get_color() if place in marks else CROWD
                ax.plot(*(points[place] + _conic(elements, column))[:, axes].T, color=color, lw=0.8, zorder=1)
    _frame_crowd(ax, points[:, axes], earlier)
    return with_legend(ax, list(marks.values()))


def plot_paths(path: Recording, around: Around | None, only: Around | None, plane: str, ax: Any) -> Any:
    rows, axes = chosen_rows(path, only), axes_of(plane)
    vectors = relative(path.states, rows, centre_rows(path, around))
    ax, points = plane_axes(ax, plane, path.units), vectors[..., axes]
    few, labels = standing_out(path.states, rows)
    crowd = np.delete(points, few, axis=1)
    if len(rows) <= MOST_LINES:
        can_join = _can_join(path.times, np.delete(vectors, few, axis=1))
        _lines(ax, crowd[:, can_join, 0], crowd[:, can_join, 1])
    draw_crowd(ax, crowd[-1])
    marks = []
    for number, (place, label) in enumerate(zip(few, labels, strict=True)):
        last = np.flatnonzero(~np.isnan(points[:, place, 0]))[-1:].tolist()
        marks += ax.plot(*points[:, place].T, "o-", lw=1, ms=5, markevery=last, label=label, **style(number))
        if not _can_join(path.times, vectors[:, [place]])[0]:
            marks[-1].set_linestyle("")
            ax.plot(*points[:, place].T, ".", ms=3, color=marks[-1].get_color())
    return with_legend(ax, marks)


def plot_against_time(
    path: Recording, what: str, around: Around | None, only: Around | None, jacobi: bool, ax: Any
) -> Any:
    rows = chosen_rows(path, only)
    (values,) = _values([what], path.states, rows, centre_rows(path, around), jacobi)
    has_values = np.isfinite(values).any(axis=0)
    rows, values = rows[has_values], values[:, has_values]
    ax = ax or _new_axes()
    ax.set(xlabel=with_unit("time", TIME, path.units), ylabel=with_unit(what, _QUANTITIES[what], path.units))
    few, labels = standing_out(path.states, rows)
    wraps = _QUANTITIES[what] == ANGLE and what != "i"  # a line would cross the plot at each turn
    look = {"ls": "", "marker": ".", "ms": 3} if wraps else {"lw": 1.2}
    crowd = np.delete(values, few, axis=1)
    times = np.broadcast_to(path.times[:, None], crowd.shape)
    if wraps:
        draw_crowd(ax, np.column_stack([times.ravel(), crowd.ravel()]))
    else:
        _lines(ax, times, crowd)
    marks = [
        ax.plot(path.times, values[:, place], label=label, **look, **style(number))[0]
        for number, (place, label) in enumerate(zip(few, labels, strict=True))
    ]
    return with_legend(ax, marks)


def scatter_world(world: World, names: Pair, around: Around | None, only: Around | None, jacobi: bool, ax: Any) -> Any:
    return _scatter(names, states_of(world), *_world_rows(world, only, around), jacobi, world.time, world.units, ax)


def scatter_at_end(
    path: Recording, names: Pair, around: Around | None, only: Around | None, jacobi: bool, ax: Any
) -> Any:
    rows = chosen_rows(path, only)
    return _scatter(names, last_states(path), rows, centre_rows(path, around), jacobi, path.times[-1], path.units, ax)


def _scatter(
    names: Pair,
    states: States,
    rows: Ints,
    centre: Ints | None,
    jacobi: bool,
    time: float,
    units: Units | None,
    ax: Any,
) -> Any:
    """A point for each body that has both quantities, at the one time of `states`."""
    x, y = names
    if x is None or y is None:
        raise SceneError('name two quantities, the first to go across and the second up, as in `plot("a", "e")`')
    points = np.vstack(_values([x, y], states, rows, centre, jacobi)).T
    has_values = np.isfinite(points).all(axis=1)
    ax = ax or _new_axes()
    ax.set(xlabel=with_unit(x, _QUANTITIES[x], units), ylabel=with_unit(y, _QUANTITIES[y], units))
    ax.set_title(f"t = {describe(time, TIME, units)}")
    earlier = ax.dataLim.frozen()
    marks = _draw_bodies(ax, states, rows[has_values], points[has_values])
    _frame_crowd(ax, points[has_values], earlier)
    return with_legend(ax, list(marks.values()))


def _frame_crowd(ax: Any, points: Floats, earlier: Any) -> None:
    """Keep a few far bodies from shrinking a crowd to a dot. `earlier` is the box round what the axes had before."""
    if len(points) <= MOST_LINES:
        return
    low, high = np.quantile(points, [0.05, 0.95], axis=0)
    widths = (high - low).max() if ax.get_aspect() == 1 else high - low
    is_near = np.abs(points - points.clip(low, high)) <= _OUTLYING * widths
    near = points[(is_near | (widths == 0)).all(axis=1)]
    if len(near) and ((np.ptp(points, axis=0) > _SHRINKING * np.maximum(np.ptp(near, axis=0), widths)).any()):
        ax.dataLim.set(earlier)
        ax.update_datalim(near)
        ax.set_title(f"{ax.get_title()} (the furthest bodies lie outside)")


def _draw_bodies(ax: Any, states: States, rows: Ints, points: Floats) -> dict[int, Any]:
    """Returns the marks of those that stand out, by their places among the rows."""
    few, labels = standing_out(states, rows)
    draw_crowd(ax, np.delete(points, few, axis=0))
    return {
        place: ax.plot(*points[place], "o", ms=5, label=label, **style(number))[0]
        for number, (place, label) in enumerate(zip(few.tolist(), labels, strict=True))
    }


def _world_rows(world: World, only: Around | None, around: Around | None) -> tuple[Ints, Ints | None]:
    rows = np.arange(len(world)) if only is None else rows_of(world, only, "only")
    return rows, None if around is None else rows_of(world, around)


def centre_rows(path: Recording, around: Around | None) -> Ints | None:
    return None if around is None else path.rows_of(around)


def chosen_rows(path: Recording, only: Around | None) -> Ints:
    if not len(path.times):
        raise SceneError("this recording is empty: its run stopped before the first of its times")
    return path.states.ids.searchsorted(path.ids) if only is None else path.rows_of(only)


def relative(states: States, rows: Ints, centre: Ints | None) -> Floats:
    """(T, rows, 6)"""
    return states.vectors[:, rows] - (0 if centre is None else barycentres(states, centre)[:, None])


def axes_of(plane: str) -> list[int]:
    if len(plane) != 2 or len(set(plane) & set("xyz")) != 2:
        raise SceneError(f"plane: expected two axes, such as 'xy' or 'xz', not {plane!r}")
    return ["xyz".index(axis) for axis in plane]


def plane_axes(ax: Any, plane: str, units: Units | None) -> Any:
    if ax is None:
        ax = _new_axes()
        ax.set_adjustable("datalim")
    ax.set(xlabel=with_unit(plane[0], LENGTH, units), ylabel=with_unit(plane[1], LENGTH, units), aspect="equal")
    return ax


def standing_out(states: States, rows: Ints) -> tuple[Ints, list[str]]:
    """The places among these rows of the bodies that get a colour and a label: all of a few, or the heaviest named."""
    places = np.arange(len(rows))
    if len(rows) > MOST_LABELLED:
        places = np.flatnonzero(np.isin(states.ids[rows], list(states.names.values())))
        masses = np.nan_to_num(states.masses[:, rows[places]]).max(axis=0)
        if len(places) > MOST_LABELLED:  # of equals, such as massless asteroids, all or none
            places = places[masses > np.sort(masses)[-MOST_LABELLED - 1]]
    return places, list(map(_plain, labels_of(states.names, states.ids[rows[places]])))


def style(number: int) -> dict[str, Any]:
    """The usual cycle has ten colours, so the next ten bodies take their paler twins."""
    return {} if number < 10 else {"color": require("matplotlib").colormaps["tab20"](2 * number % 20 + 1)}


def draw_crowd(ax: Any, points: Floats) -> Any:
    size = float(np.clip(200 / np.sqrt(len(points) + 1), 0.5, 4))
    return ax.plot(*points.T, ".", ms=size, mew=0, color=CROWD, rasterized=True, zorder=1.5)[0] if len(points) else None


def with_legend(ax: Any, marks: Sequence[Any]) -> Any:
    """Beside the plot, where the figure makes room for it."""
    if marks:
        beside = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
        ax.legend(fontsize="small", **(beside if ax.figure.get_layout_engine() else {"loc": "upper right"}))
    return ax


def _can_join(times: Floats, vectors: Floats) -> Bools:
    """For each body: whether its samples are close enough for straight lines to look like its path."""
    spans, velocities = np.diff(times)[:, None, None], vectors[..., 3:]
    error = np.diff(vectors[..., :3], axis=0) - spans * (velocities[1:] + velocities[:-1]) / 2
    is_far = np.linalg.norm(error, axis=-1) > _STRAY * np.linalg.norm(spans * velocities[1:], axis=-1)
    return np.asarray(is_far.sum(axis=0) <= 0.1 * len(times))


def _new_axes() -> Any:
    return require("matplotlib.pyplot").subplots(layout="constrained")[1]


def _lines(ax: Any, x: Floats, y: Floats) -> None:
    """One for each column."""
    if x.size:
        lines = np.stack([x.T, y.T], axis=-1)
        alpha = float(np.clip(5 / np.sqrt(len(lines)), 0.05, 0.7))
        ax.add_collection(require("matplotlib.collections").LineCollection(lines, colors=CROWD, lw=0.6, alpha=alpha))
        ax.autoscale_view()


def _values(names: Sequence[str], states: States, rows: Ints, centre: Ints | None, jacobi: bool) -> list[Floats]:
    """Each (T, rows)."""
    for name in (name for name in names if name not in _QUANTITIES):
        raise SceneError(f"{name!r} cannot be plotted: {suggest(str(name), _QUANTITIES)}")
    vectors = relative(states, rows, centre)
    distance, speed = (np.linalg.norm(part, axis=-1) for part in np.split(vectors, 2, axis=-1))
    plain = dict(zip(_COORDINATES, np.moveaxis(vectors, -1, 0), strict=True))
    plain |= {"distance": distance, "speed": speed, "mass": states.masses[:, rows]}
    orbits = None if plain.keys() >= set(names) else orbits_of(states, rows, centre, jacobi)
    return [plain[name] if name in plain else getattr(orbits, name) for name in names]


def _conic(orbits: Orbits, column: int) -> Floats:
    """Points of an orbit, measured from its body."""
    names = "q", "e", "i", "node", "arg_periapsis", "true_anomaly"
    q, e, i, node, periapsis, now = (getattr(orbits, name)[0, column] for name in names)
    here = state_from_elements(1, q, e, i, node, periapsis, now)[0]
    if e < 1:
        half = np.linspace(-np.pi / 2, np.pi / 2, 361)  # of the eccentric anomaly, which is fair to both ends
        true = 2 * np.arctan2(np.sqrt(1 + e) * np.sin(half), np.sqrt(1 - e) * np.cos(half))
    else:
        true = np.arccos((q * (1 + e) / max(_FURTHEST * np.linalg.norm(here), 4 * q) - 1) / e) * np.linspace(-1, 1, 361)
    return state_from_elements(1, q, e, i, node, periapsis, np.degrees(true))[0] - here


def _plain(name: str) -> str:
    """matplotlib reads mathematics between dollars, and leaves a label with a leading underscore out of legends."""
    text = "".join(char if char.isprintable() else " " for char in name).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text
