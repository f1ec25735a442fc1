"""Settling which columns of a table are read and in what units, and refusing a header that would lose something."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from gravwell.components.base.dimensions import Dimension
from gravwell.engine.astro.elements import Orbit
from gravwell.engine.astro.units import Units, unit_size
from gravwell.engine.errors import SceneError, suggest
from gravwell.engine.io.formats.table_writer import BODY_COLUMNS
from gravwell.engine.io.formats.tables.cells import error_at
from gravwell.engine.io.formats.tables.header import Header
from gravwell.engine.io.formats.tables.headings import DIMENSIONS, POSITION, VELOCITY, Heading
from gravwell.engine.io.formats.tables.remarks import StatedUnit, stated_units

_OWN_OUTPUT = {"", "id", "time", *(element.name.replace("_", "") for element in fields(Orbit))}
_NO_UNIT = re.compile(
    r"none|unitless|dimensionless|-|(n-?body|code)( units)?|mass|length|length\W+time\W*1?|", re.IGNORECASE
)


@dataclass(frozen=True)
class Column:
    name: str
    index: int
    dimension: Dimension
    scale: float


class Columns:
    """`numbers` are the columns of numbers that are read, and `bare` those that are left in the scene's units."""

    _VECTORS: Sequence[Sequence[str]] = (POSITION, VELOCITY, ("mass",), ("radius",))

    def __init__(self, path: Path, header: Header, units: Units | None, required: Sequence[str]) -> None:
        self._path, self._header, self._units = path, header, units
        self._indices = header.number_columns
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._check_required(required)
        for index, heading in enumerate(header.headings):
            if heading.column not in ("", "label", "id", "color") and header.index(heading.column) != index:
                raise self._error(index, f"there are two columns called {heading.column!r}: keep one")
        texts = {heading.text.lower() for heading in header.headings if not (heading.column or heading.is_time)}
        ignored = {*texts, *(text.replace("_", " ") for text in texts)} - {""}
        self._remarked = [it for line, text in header.remarks for it in stated_units(line, text, ignored)]
        self.bare: list[str] = []
        scales = {name: scale for vector in self._VECTORS for name, scale in self._scales(vector).items()}
        self.numbers = [Column(name, index, DIMENSIONS[name], scales[name]) for name, index in self._indices.items()]
        self._report(scales)

    def _report(self, scales: dict[str, float]) -> None:
        if self._units and scales["x"] != 1 and (bare := [name for name in self.bare if name != "mass"]):
            self.warnings.append(self._about_bare(bare, self._units))
        for index, heading in enumerate(self._header.headings):
            if not heading.column and heading.word not in _OWN_OUTPUT:
                self._ignore(index, heading)

    def _about_bare(self, names: list[str], units: Units) -> str:
        read_as = ", ".join(f"{name} in {units.label(DIMENSIONS[name])}" for name in names)
        return str(self._error(self._indices[names[0]], f"no unit is given, so this reads {read_as}"))

    def _check_required(self, required: Sequence[str]) -> None:
        if missing := [name for name in required if name not in self._indices]:
            raise self._error(0, _missing_message(missing, self._header.headings))
        self._check_velocities()

    def _check_velocities(self) -> None:
        """Bodies never start at rest because the heading of their velocity was not understood."""
        absent = [name for name in VELOCITY if name not in self._indices]
        unread = {
            index: repr(it.text)
            for index, it in enumerate(self._header.headings)
            if not it.column and (it.is_motion if len(absent) == 3 else it.axis_of_velocity in absent)
        }
        if unread:
            raise self._error(
                min(unread),
                f"the velocity in {', '.join(unread.values())} cannot be read: give it along the axes, under headings "
                "such as `vx (km/s)`, `vy (km/s)` and `vz (km/s)`. If it is no velocity, rename or delete it",
            )

    def _scales(self, vector: Sequence[str]) -> dict[str, float]:
        """An axis without a unit has that of the other axes, or else the one that the comments state."""
        names, given = [name for name in vector if name in self._indices], self._header.units
        scales = {name: self._size(name, *given[name]) for name in names if name in given}
        bare = [name for name in names if name not in given]
        if not bare:
            return scales
        if len(set(scales.values())) > 1:
            message = f"{bare[0]} has no unit, and the other axes differ in theirs: add one to its heading"
            raise self._error(self._indices[bare[0]], message)
        scale = next(iter(scales.values()), None) or self._stated_scale(vector[0], bare[0])
        if scale is None:
            self.bare += bare
        return scales | dict.fromkeys(bare, scale or 1.0)

    def _stated_scale(self, vector: str, name: str) -> float | None:
        stated = self._stated(vector)
        loose = [it for it in self._remarked if not it.column and it.dimension == DIMENSIONS[name]]
        if vector == "radius":  # the positions' unit may or may not be meant for it too
            loose += self._stated("x")
        if not (found := stated or loose):
            return None
        first = found[0]
        if self._units is None:
            message = f"{first.unit} is not applied to {name}, since the scene has no `units`"
            self.warnings.append(str(error_at(self._path, first.line, 0, message)))
            return None
        sizes = {self._size(name, it.line, it.unit): it.unit for it in found}
        is_clear = stated or 1.0 in sizes or all(it.column for it in loose)
        if len(sizes) > 1 or not is_clear:
            units = " or ".join(sizes.values())
            message = f"this line mentions {first.unit}, and {name} has no unit. If it is in {units}, say so in its "
            raise error_at(self._path, first.line, 0, f"{message}heading, as in `{name} ({first.unit})`")
        (size,) = sizes
        if size != 1:
            self.notes.append(
                str(error_at(self._path, first.line, 0, f"{name} is read in {first.unit}, as stated here"))
            )
        return size

    def _stated(self, vector: str) -> list[StatedUnit]:
        stated = [it for it in self._remarked if it.column == vector]
        if stated or vector != "vx":
            return stated
        lengths, times = self._stated("x")[:2], self._stated("time")[:2]
        return [it._replace(unit=f"{it.unit}/({time.unit})") for it in lengths for time in times]

    def _size(self, name: str, line: int, unit: str) -> float:
        if _NO_UNIT.fullmatch(unit):
            return 1.0
        try:
            heading = self._header.headings[self._indices[name]].text
            if re.search(r"_mpc(_|$)", heading):
                raise SceneError(f"{heading!r} may be in megaparsecs or milliparsecs: write `{name} (Mpc)` or the like")
            return unit_size(unit, DIMENSIONS[name], self._units)
        except SceneError as error:
            raise error_at(self._path, line, self._indices[name], f"{name}: {error}") from None

    def _ignore(self, index: int, heading: Heading) -> None:
        if self.bare and re.fullmatch(r".*units?", heading.word) and not heading.word.startswith("time"):
            message = f"units are not read from the column {heading.text!r}: put them in the headings or beside"
            raise self._error(index, f"{message} the numbers, as in `x (km)` or `3 km`")
        # It may be a misspelling of a column that is absent, whose values would then be lost.
        absent = [column for column in BODY_COLUMNS if self._header.index(column) is None]
        advice = f": {suggest(heading.word, absent)}" if absent else ""
        if heading.may_be_time:
            advice = ": the rows are taken to hold when the scene starts"
        elif "radius" in absent and re.match(r"r$|rad(?!ial)|diam|size", heading.word):
            advice = ": did you mean 'radius'?"
        elif "z" in absent and re.match(r"z[\W_]", heading.text, re.IGNORECASE):
            advice = ": did you mean 'z'?"
        is_doubtful = "did you mean" in advice or not (heading.may_be_time or {"vx", "vy"} <= self._indices.keys())
        message = str(self._error(index, f"column {heading.text!r} is ignored{advice}"))
        (self.warnings if is_doubtful else self.notes).append(message)

    def _error(self, index: int, message: str) -> SceneError:
        return error_at(self._path, self._header.line, index, message)


def _missing_message(missing: list[str], headings: list[Heading]) -> str:
    lack = f"lacks the column{'s' * (len(missing) > 1)} {', '.join(missing)}"
    elements = [heading.text for heading in headings if heading.is_element]
    if "x" in missing and len(elements) > 1:
        return (
            f"this is a table of orbital elements ({first_few(elements)}), but no column gives the orbits' size: "
            "call one `a`, `q` or `period`"
        )
    remedy = " Without positions, give each `orbit` in columns such as a, e and i."
    if missing == ["mass"]:
        remedy = " Or give one mass for all in the entry, such as `mass: 0`."
    texts = first_few([heading.text for heading in headings])
    return f"the table {lack}. It has {texts}; a full header is {','.join(BODY_COLUMNS)}.{remedy}"


def first_few(texts: list[str]) -> str:
    return ", ".join(texts[:8]) + ", ..." * (len(texts) > 8)
