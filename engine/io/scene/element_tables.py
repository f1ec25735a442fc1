"""The bodies of a table of orbital elements, measured from their primary at their own dates."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.components.base.dimensions import LENGTH, MASS, SPEED, TIME
from gravwell.engine.astro.dates import format_epoch
from gravwell.engine.astro.radians import look_like_radians
from gravwell.engine.astro.units import describe, unit_size
from gravwell.engine.io.formats.document import Node
from gravwell.engine.io.formats.ephemeris import Ephemeris
from gravwell.engine.io.formats.tables import DATES, OrbitRows, Table, designations, first_few
from gravwell.engine.io.scene.groups import Directory, Part, total_mass
from gravwell.engine.io.scene.spec import TableSpec
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.world import World

_FURTHEST = 200 * 365.25  # days that a row is carried through the scene: JPL's comets go back 2,000 years
_FASTEST = 0.3  # of c, at periapsis: only a wrong unit makes most rows faster
_MISMATCH, _WRONG_UNIT = 1.15, 3.0  # between the period and that which `a` implies
_SAME_ORBIT = 0.3  # in the vectors of angular momentum and eccentricity, which a flyby may have changed
_MOST_PLANETS = 100  # more massless rows than this are drawn as particles
_PHASES = ("mean_anomaly", "true_anomaly", "mean_longitude", "periapsis_time", "transit_time")


class Rows(NamedTuple):
    """In the scene's units."""

    table: Table
    """Only the rows that are kept, with the columns of a table of positions."""
    is_particle: np.ndarray
    ephemeris: Ephemeris | None
    """If they have dates."""


@np.errstate(all="ignore")
def table_rows(
    table: Table, node: Node, spec: TableSpec, directory: Directory, epoch: float | None, world: World
) -> Rows:
    """A table of positions is left as it is."""
    if not table.header.has_elements:
        for key in (key for key in ("epoch", "select") if getattr(spec, key) is not None):
            raise node.value[key].error(f"{key}: this is for orbital elements, and {table.path} gives positions")
        return Rows(table, np.zeros(len(table.lines), bool), None)
    orbits = OrbitRows(table, has_units=world.units is not None)
    if not spec.around:
        hosts = first_few(list(dict.fromkeys(table.texts.get("host", [])))) or "Sun"
        raise orbits.error(
            "",
            "this is a table of orbital elements, which needs the body that they go round: add `around: NAME` beside "
            f"`table`, and list that body ({hosts}) with its mass",
        )
    primaries = [directory.find(name, node.value["around"]) for name in spec.around]
    if not (central := total_mass(primaries)) * world.G:
        raise node.value["around"].error(f"around: {spec.around[0]} attracts nothing: it needs a mass, and G above 0")
    if spec.epoch is not None and world.units is None:
        raise node.value["epoch"].error("epoch: a date needs a scene with `units`")
    try:
        orbits.choose(spec.around, spec.select)
    except LookupError as error:
        raise node.value.get("select", node).error(f"select: {error}") from None
    if spec.epoch is not None:
        orbits.fill("epoch", spec.epoch)

    mass = orbits.masses(world.G) if spec.mass is None else np.full(len(orbits.rows), spec.mass)
    mu = world.G * (central + mass)
    if len(mass):
        _check_units(orbits, mu, mass if spec.mass is None else 0 * mass, primaries, spec.around[0], world)
        _note_what_is_missing(orbits, spec, epoch)
    if epoch is None and world.units:
        epoch = next((_commonest(orbits[column]) for column in DATES if orbits.has(column).any()), None)
    states, dates = _states(orbits, mu, epoch, world)

    is_new = ~_is_in_scene(orbits, states, mu, primaries, directory)
    orbits.keep(is_new)
    mass, states, dates = mass[is_new], states[:, is_new], dates[is_new]
    kept = orbits.as_positions(states, mass)
    is_particle = (mass == 0) & (len(mass) > _MOST_PLANETS)
    if world.units is None or np.isnan(dates).all():
        return Rows(kept, is_particle, None)
    km, km_per_second = unit_size("km", LENGTH, world.units), unit_size("km/s", SPEED, world.units)
    names = [name or f"line {line}" for name, line in zip(kept.names, kept.lines, strict=True)]
    file = Ephemeris(
        table.path, spec.around[0], names, kept.lines, dates, states[0] / km, states[1] / km_per_second, epoch=epoch
    )
    return Rows(kept, is_particle, file)


def _states(orbits: OrbitRows, mu: Floats, epoch: float | None, world: World) -> tuple[Floats, Floats]:
    """With their dates, which are NaN if nothing is dated. A row without a date holds at the scene's epoch."""
    own = orbits["epoch"]
    if world.units is None:  # its times are the scene's, and its rows go on alone to time 0
        return orbits.states(mu, np.nan_to_num(own), 1.0, -np.nan_to_num(own)), own * np.nan
    if epoch is None or not orbits.has(*DATES).any():
        return orbits.states(mu, own, 1.0, np.zeros(len(own))), own
    own = np.nan_to_num(own, nan=epoch)
    dates = own.clip(epoch - _FURTHEST, epoch + _FURTHEST)
    if far := np.count_nonzero(dates != own):
        orbits.table.notes.append(
            f"{orbits.table.path}: the rows dated over 200 years from {format_epoch(epoch)} ({far:,}) "
            "follow fixed orbits until then, so their places are rough"
        )
    return orbits.states(mu, own, unit_size("day", TIME, world.units), dates - own), dates


def _commonest(dates: Floats) -> float:
    """Or the first, if none repeats."""
    values, firsts, counts = np.unique(dates[~np.isnan(dates)], return_index=True, return_counts=True)
    return float(values[np.lexsort((firsts, -counts))[0]])


def _check_units(orbits: OrbitRows, mu: Floats, mass: Floats, primaries: list[Part], name: str, world: World) -> None:
    """A column without a unit is read in the scene's. That is refused where it makes nonsense."""
    bare, units, q = orbits.table.bare, world.units, orbits.periapsis(mu)

    def refuse(columns: tuple[str, ...], result: str, example: str) -> None:
        for column in (column for column in columns if column in bare and units):
            cause = f"{column} has no unit, so it is read in the scene's, and then {result}"
            raise orbits.error(column, f"{cause}: put its unit in the heading, as in `{column} ({example})`")

    size = next(column for column in ("a", "q", "period") if orbits.has(column).any())
    surface = max(float(group.radius[rows].max(initial=0)) for group, rows in primaries)
    is_inside = np.median(q) < surface or np.median(mu / q) > (_FASTEST * (world.c or math.inf)) ** 2
    if is_inside and (size == "period" or (units and units.length.lower() != "au")):  # comets do dive into the Sun
        refuse((size,), f"the orbits lie inside {name}", "year" if size == "period" else "au")
    if mass.max() > (central := total_mass(primaries)):
        refuse(("mass", "gm"), f"a row outweighs {name}", "Mearth" if "mass" in bare else "km^3/s^2")
    if (orbits.radii() > q).any():
        refuse(("radius", "diameter"), "a body is larger than its orbit", "km")

    for column in ("node", "arg_periapsis", "mean_anomaly", "true_anomaly"):
        if look_like_radians(orbits[column]):
            message = f"{column} looks like radians, but is read as degrees: add (rad) to the heading of each angle"
            orbits.table.warnings.append(str(orbits.error(column, message)))
            break

    axis = np.where(orbits.has("a"), orbits["a"], orbits["q"] / (1 - np.nan_to_num(orbits["e"])))
    ratios = math.tau * np.sqrt(axis**3 / mu) / orbits["period"]
    if len(ratios := ratios[(ratios > 0) & (ratios < np.inf)]):
        ratio = float(np.median(ratios))
        if max(ratio, 1 / ratio) > _WRONG_UNIT:
            refuse(("period",), "it does not suit the orbits' size", "year")
            refuse(("a", "q"), "it does not suit the periods", "au")
        if max(ratio, 1 / ratio) > _MISMATCH:
            implied, actual = (describe(value, MASS, units) for value in (central * ratio**2, central))
            kept = "periods" if orbits.is_archive else "sizes"
            message = f"the orbits' sizes and periods need {implied}, but {name} has {actual}: the {kept} are kept"
            orbits.table.warnings.append(str(orbits.error("period", message)))


def _note_what_is_missing(orbits: OrbitRows, spec: TableSpec, epoch: float | None) -> None:
    table, count = orbits.table, len(orbits.rows)

    def note(lacks: np.ndarray, message: str) -> None:
        if lacking := np.count_nonzero(lacks):
            which = "no row gives" if lacking == count else f"{lacking:,} of {count:,} rows lack"
            table.notes.append(f"{table.path}: {which} {message}")

    note(~orbits.has(*_PHASES), "a place on the orbit, so they start at periapsis")
    if spec.mass is None and ({"mass", "gm"} & table.numbers.keys() or orbits.is_archive):
        note(~orbits.has("mass", "gm"), "a mass, so they pull on nothing")
    if epoch is not None:
        is_undated = orbits.has(*_PHASES) & ~orbits.has(*DATES)
        note(is_undated, "a date, so they hold at the scene's epoch: for another, add `epoch` beside `table`")


def _is_in_scene(
    orbits: OrbitRows, states: Floats, mu: Floats, primaries: list[Part], directory: Directory
) -> np.ndarray:
    """JPL lists Pluto, which the scene may have. But the asteroid Europa is no moon, so orbits are compared too."""
    known, names = directory.single_bodies(), orbits.names
    is_twin = np.zeros(len(names), bool)
    words = {word for name in known for word in name.replace("/", " ").split()}
    for row, name in enumerate(names):
        if words.isdisjoint(name.replace("/", " ").split()):
            continue
        for group, rows in (known[word] for word in designations(name) if word in known):
            state = group.state[:, rows][:, 0]
            if not group.ephemeris:  # an import is still measured from its centre
                state = state - primaries[0].group.state[:, primaries[0].rows][:, 0]
            (h, e), (other_h, other_e) = _shape(states[:, row], mu[row]), _shape(state, mu[row])
            is_twin[row] |= math.hypot(math.dist(h, other_h) / math.hypot(*h), math.dist(e, other_e)) < _SAME_ORBIT
    if is_twin.any():
        twins = first_few([names[row] for row in np.flatnonzero(is_twin)])
        orbits.table.notes.append(f"{orbits.table.path}: left out {twins}, which the scene has already")
    return is_twin


def _shape(state: Floats, mu: float) -> tuple[Floats, Floats]:
    """The vectors of angular momentum and eccentricity."""
    position, velocity = state
    h = np.cross(position, velocity)
    return h, np.cross(velocity, h) / mu - position / np.linalg.norm(position)
