"""The orbits in a table of elements: which rows count, and where each puts its body."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gravwell.engine.astro.elements import state_from_elements, true_from_mean
from gravwell.engine.errors import SceneError, suggest
from gravwell.engine.io.formats.tables.cells import TOTAL, error_at
from gravwell.engine.io.formats.tables.columns import first_few
from gravwell.engine.io.formats.tables.date_cells import read_dates
from gravwell.engine.io.formats.tables.element_columns import is_from_jpl
from gravwell.engine.io.formats.tables.element_headings import DATES
from gravwell.engine.io.formats.tables.headings import ANGLES, POSITION, SIZES, VELOCITY
from gravwell.engine.io.formats.tables.table import Table
from gravwell.engine.numerics.arrays import Bools, Floats, Ints

_NEARLY_PARABOLIC = 0.9  # above this e, rounding spoils a and the mean anomaly more than q and tp
_FULL_NAME = re.compile(r"(?:(\d+) (?![A-Z]{2}\d*$)|(\d+[PDI](?:-\w+)?)/)?(.*?) ?(?:\((.*)\))?")
_FROM_SKY = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])  # an edge-on orbit into the xy plane, and us along x


def designations(name: str) -> list[str]:
    """What `433 Eros (A898 PA)`, `1P/Halley` or `C/2020 F3 (NEOWISE)` is also called."""
    parts = _FULL_NAME.fullmatch(name)
    return [name, *filter(None, (*parts.groups(), name.partition(" (")[0]))] if parts else [name]


class OrbitRows:
    """`orbits[column]` has its numbers for the `rows` that are kept, with NaN for those that are not given."""

    def __init__(self, table: Table, has_units: bool) -> None:
        self.table, self.rows = table, np.arange(len(table.lines))
        self.is_archive = any(it.column in SIZES and it.word.startswith("plorb") for it in table.header.headings)
        """From the Exoplanet Archive, whose periods are measured best, and whose angles refer to the sky."""
        self._columns = table.numbers | {name: read_dates(table, name, is_time=not has_units) for name in DATES}
        if not is_from_jpl(table.header):
            a, q, far = self["a"], self["q"], self["apoapsis"]
            self._columns["e"] = _first(self["e"], (far - q) / (far + q), 1 - q / a, far / a - 1)
        self._names = [" ".join(name.split()) for name in table.names] or [""] * len(table.lines)
        self._hosts = [host.strip() for host in table.texts.get("host", [])]

    def __getitem__(self, column: str) -> Floats:
        return self._columns[column][self.rows] if column in self._columns else np.full(len(self.rows), np.nan)

    @property
    def names(self) -> list[str]:
        return [self._names[row] for row in self.rows.tolist()]

    @property
    def lines(self) -> list[int]:
        return [self.table.lines[row] for row in self.rows.tolist()]

    def has(self, *columns: str) -> Bools:
        """For each row, whether it gives any of them."""
        return np.asarray(np.any([~np.isnan(self[column]) for column in columns], axis=0))

    def keep(self, rows: Bools | Ints | list[bool]) -> None:
        self.rows = self.rows[np.asarray(rows)] if len(self.rows) else self.rows

    def choose(self, primaries: Sequence[str], select: Sequence[str] | None) -> None:
        """Keep one sound row for each body that is wanted. A LookupError says what is wrong with `select`."""
        if select is not None:
            self._select(select)
        else:
            self._keep_host(primaries)
        if len(self._hosts_left()) > 1:
            raise LookupError(f"these rows orbit several bodies, {first_few(self._hosts_left())}: give each an entry")
        is_chosen = len(self.rows) < len(self._names)
        # A textbook lists the Sun with its planets, and a spreadsheet adds them up.
        self.keep([name not in primaries and not TOTAL.fullmatch(name) for name in self.names])
        self._drop_damaged(is_chosen)
        if self.is_archive or self.has("epoch").any():
            self._drop_repeats()

    def _hosts_left(self) -> list[str]:
        hosts = (self._hosts[row] for row in self.rows.tolist()) if self._hosts else ()
        return list({host.casefold(): host for host in hosts if host}.values())

    def _keep_host(self, primaries: Sequence[str]) -> None:
        table, hosts, wanted = self.table, self._hosts_left(), {name.casefold() for name in primaries}
        if len(hosts) < 2:
            return
        self.keep([host.casefold() in wanted for host in self._hosts])
        if not len(self.rows):
            message = (
                f"the rows orbit {len(hosts):,} bodies, and none is {primaries[0]!r}: name it as the table does, or "
                f"add `select: NAME` for one of {first_few(hosts)}"
            )
            raise error_at(table.path, table.header.line, table.header.index("host") or 0, message)
        table.notes.append(f"{table.path}: of its {len(hosts):,} hosts, took only the rows of {self._hosts_left()[0]}")

    def _select(self, select: Sequence[str]) -> None:
        path, words = self.table.path, {word.casefold(): word for word in select}
        found: dict[str, list[int]] = {word: [] for word in words}
        for row, name in enumerate(self._names):
            for word in {word.casefold() for word in (*designations(name), *self._hosts[row : row + 1])} & words.keys():
                found[word].append(row)
        for word, rows in found.items():
            names = list(dict.fromkeys(self._names[row] for row in rows))
            if not rows:
                others = (other for name in self._names[:20_000] for other in designations(name))
                damaged = f", unless on line {min(self.table.faults)}, which is damaged" if self.table.faults else ""
                hint = suggest(words[word], [*self._hosts_left(), *others])
                raise LookupError(f"{path} has no {words[word]!r}{damaged}: {hint}")
            if len(names) > 1 and not (self._hosts and self._hosts[rows[0]].casefold() == word):
                raise LookupError(f"{words[word]!r} fits {len(names)} rows of {path}: choose from {first_few(names)}")
        self.keep(np.unique(np.concatenate(list(found.values()))))

    def _drop_damaged(self, is_chosen: bool) -> None:
        """They are named in a warning. If they are the most, the fault is the table's."""
        table, lines = self.table, np.array(self.lines, int)
        unwanted = set(table.lines) - set(self.lines)
        faults = {line: fault for line, fault in table.faults.items() if line not in unwanted}
        for is_wrong, fault in self._flaws():
            faults = dict.fromkeys(lines[is_wrong].tolist(), fault) | faults
        if not faults:
            return
        first = min(faults)
        self.keep(~np.isin(lines, list(faults)))
        if not len(self.rows) or (len(faults) > len(self.rows) and not (self.is_archive or is_chosen)):
            raise error_at(table.path, first, 0, faults[first])
        others_named = first_few([str(line) for line in sorted(faults)[1:]])
        more = f"; so are {len(faults) - 1:,} more, on lines {others_named}" if len(faults) > 2 else ""
        more = f"; so is line {others_named}" if len(faults) == 2 else more
        table.warnings.append(f"{table.path}:{first}:1: {faults[first]}. This row is left out{more}")

    def _flaws(self) -> list[tuple[Bools, str]]:
        e = np.nan_to_num(self["e"], posinf=np.inf)
        a, q, period = (self[name] for name in SIZES)
        has_a, has_period = np.isfinite(a) & (a != 0) & (e != 1), (period > 0) & (period < np.inf) & (e < 1)
        flaws = [
            (~self.has(*SIZES), "none of a, q and period is given"),
            (e < 0, "e is negative"),
            (q <= 0, "q must be above 0"),
            ((a < 0) & (e < 1), "a is negative, as for a hyperbola, but e is below 1"),
            ((e == 1) & ~self.has("q"), "an orbit with e = 1 needs q"),
            (~(has_a | has_period | (q > 0)), "a or the period must be above 0, and only an orbit with e < 1 has one"),
            ((self["i"] < -90) | (self["i"] > 180), "i is not from 0 to 180 degrees"),
            (1 + e * np.cos(np.radians(self["true_anomaly"] % 360)) <= 0, "this orbit never has that true anomaly"),
        ]
        amounts = ("mass", "gm", "radius", "diameter")
        flaws += [(self[name] < 0, f"{name} is negative") for name in amounts]
        flaws += [(np.isinf(self[name]), f"{name} is infinite") for name in ("q", "e", *ANGLES, *amounts)]
        if is_from_jpl(self.table.header):  # it leaves none of these out
            always = self._columns.keys() & {"e", "i", "node", "arg_periapsis"}
            flaws += [(~self.has(name), f"{name} is empty") for name in sorted(always)]
        return flaws

    def _drop_repeats(self) -> None:
        """Of a body's rows, the default one counts, or else the latest, or else the fullest."""
        names, flags = self.names, self.table.texts.get("is_default")
        if len(set(names)) == len(names):
            return
        is_default = [bool(flags and re.fullmatch(r"\s*1([.,]0*)?\s*", flags[row])) for row in self.rows.tolist()]
        filled = np.sum([self.has(column) for column in self._columns], axis=0)
        best: dict[str | int, int] = {}
        for row in np.lexsort((-filled, -np.nan_to_num(self["epoch"]), np.logical_not(is_default))).tolist():
            best.setdefault(names[row] or row, row)
        kept, lines = sorted(best.values()), self.lines
        if repeated := dict.fromkeys(names[row] for row in np.setdiff1d(np.arange(len(names)), kept).tolist()):
            taken = first_few([f"{name} is from line {lines[best[name]]}" for name in repeated])
            rule = "default" if any(is_default) else "latest" if self.has("epoch").any() else "fullest"
            self.table.notes.append(f"{self.table.path}: of rows with one name, the {rule} counts: {taken}")
        self.keep(np.array(kept))

    def fill(self, column: str, value: float) -> None:
        self._columns[column] = np.nan_to_num(self._columns[column], nan=value)

    def masses(self, G: float) -> Floats:
        return _first(self["gm"] / G, self["mass"], 0.0)

    def radii(self) -> Floats:
        return _first(self["radius"], self["diameter"] / 2, 0.0)

    def as_positions(self, states: Floats, mass: Floats) -> Table:
        """The rows that are kept, as a table of positions would give them."""
        numbers = dict(zip((*POSITION, *VELOCITY), (*states[0].T, *states[1].T), strict=True))
        numbers |= {"mass": mass, "radius": self.radii()}
        colors = [self.table.colors[row] for row in self.rows.tolist()] if self.table.colors else []
        return replace(self.table, names=self.names, colors=colors, numbers=numbers, lines=self.lines)

    def periapsis(self, mu: Floats) -> Floats:
        e = np.nan_to_num(self["e"])
        from_a = np.abs(self["a"] * (1 - e))  # some tables give a hyperbola's as positive
        from_period = np.cbrt(mu * np.square(self["period"].clip(0) / math.tau)) * (1 - e)
        comet = np.where(e > _NEARLY_PARABOLIC, self["q"], np.nan)
        sizes = (from_period, from_a, self["q"]) if self.is_archive else (comet, from_a, self["q"], from_period)
        return _first(*(np.where((size > 0) & (size < np.inf), size, np.nan) for size in sizes))

    def states(self, mu: Floats, dates: Floats, day: float, drift: Floats) -> Floats:
        """(2, N, 3) at these dates, then moved on along the orbit by `drift` days. `day` is in the scene's units."""
        e, node, q = np.nan_to_num(self["e"]), np.nan_to_num(self["node"]), self.periapsis(mu)
        argument = _first(self["arg_periapsis"], self["longitude_of_periapsis"] - node, 0.0)
        rate = np.degrees(np.sqrt(mu / q**3 * np.where(e == 1, 0.5, np.abs(1 - e) ** 3))) * day
        timed = _first(
            rate * (dates - self["periapsis_time"]),
            rate * (dates - self["transit_time"]) + _mean_from_true(90 - argument, e),
        )
        given = _first(
            self["mean_anomaly"], self["mean_longitude"] - node - argument, _mean_from_true(self["true_anomaly"], e)
        )
        # An anomaly without a date of its own says less than a time of periapsis.
        is_timed = (e > _NEARLY_PARABOLIC) | ~self.has("epoch")
        mean = _first(np.where(is_timed, timed, given), given, timed, 0.0) + rate * drift
        i = _first(self["i"], self._usual_inclination())
        state = np.array(state_from_elements(mu, q, e, i, node, argument, true_from_mean(mean, e)))
        return state @ _FROM_SKY.T if self.is_archive else state

    def _usual_inclination(self) -> float:
        """A planet that has not been seen to transit is taken to lie in the plane of the others."""
        if not self.is_archive:
            return 0.0
        return float(np.nanmedian(self["i"])) if self.has("i").any() else 90.0

    def error(self, column: str, message: str) -> SceneError:
        header = self.table.header
        return error_at(self.table.path, header.line, (column and header.index(column)) or 0, message)


def _first(*choices: Floats | float) -> Floats:
    """For each row, the first that is not NaN."""
    result = np.asarray(choices[0])
    for choice in choices[1:]:
        result = np.where(np.isnan(result), choice, result)
    return result


def _mean_from_true(true_anomaly: Floats, e: Floats) -> Floats:
    """In degrees, for any conic: the inverse of `true_from_mean`."""
    half_tangent = np.tan(np.radians(true_anomaly) / 2)
    scaled = np.sqrt(np.abs(1 - e) / (1 + e)) * half_tangent
    eccentric, hyperbolic = 2 * np.arctan(scaled), 2 * np.arctanh(np.where(e > 1, scaled, 0))
    means = eccentric - e * np.sin(eccentric), e * np.sinh(hyperbolic) - hyperbolic
    return np.asarray(np.degrees(np.select([e < 1, e > 1], means, half_tangent + half_tangent**3 / 3)))
