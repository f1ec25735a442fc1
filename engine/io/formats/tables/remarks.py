"""The units that a table's titles and comments state, as in `# positions in km` or `Units: au, yr, Msun`."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from gravwell.components.base.dimensions import LENGTH, MASS, SPEED, TIME, Dimension
from gravwell.engine.io.formats.tables.headings import measures, usual_unit

_SUBJECTS = {
    "x": r"[xyz]|xyz|pos|positions?|coordinates?|distances?|lengths?",
    "vx": r"v_?[xyz]?|vel|velocity|velocities|speeds?",
    "mass": r"m|mass|masses",
    "radius": r"radius|radii",
    "time": r"t|times?",
}
_COLUMN_FOR = {LENGTH: "x", SPEED: "vx", MASS: "mass", TIME: "time"}
_SYSTEMS = {r"\b(SI|MKS)\b": "m, kg, s", r"\b(cgs|CGS)\b": "cm, g, s", r"\bKM-S\b": "km, s", r"\bAU-D\b": "au, d",
            r"\bKM-D\b": "km, d"}  # fmt: skip
_TOKEN = re.compile(r'[,;:=()\[\]|"]|[^\s,;:=()\[\]|"#]+')
_BEFORE_A_UNIT = {"in", "of", ":", "=", "(", "["}
_LONGEST_UNIT = 4  # words


class StatedUnit(NamedTuple):
    line: int
    unit: str
    dimension: Dimension
    column: str
    """`x` and `vx` stand for their vectors. It is empty where the text does not say what has this unit."""


def stated_units(line: int, text: str, ignored: Collection[str]) -> list[StatedUnit]:
    """A unit that follows one of the `ignored` headings, which are in lower case, is that column's and is left out."""
    text = text[:500]
    is_list = bool(re.search(r"(?i)(?<!astronomical )\bunits?\b|^\W*(?-i:SI|MKS|cgs)\W*$", text))
    if is_list or re.search(r"\bin (SI|MKS|cgs|CGS)\b", text):
        for system, units in _SYSTEMS.items():
            text, count = re.subn(system, f", {units},", text)
            is_list |= bool(count)
    tokens = [token.rstrip(".") for token in _TOKEN.findall(text)]
    return [StatedUnit(line, *found) for found in _scan(tokens, is_list, ignored)]


def _scan(tokens: list[str], is_list: bool, ignored: Collection[str]) -> Iterator[tuple[str, Dimension, str]]:
    subjects: list[str] = []
    index, is_after_unit, is_ignored = 0, False, False
    while index < len(tokens):
        before = tokens[index - 1].lower() if index else ""
        is_of = before == "of" and tokens[index - 2].lower() not in ("unit", "units")
        may_be_unit = (before in _BEFORE_A_UNIT and not is_of) or (is_list and not before[-1:].isdigit())
        may_be_unit |= is_after_unit and before in (",", "and")
        if may_be_unit and (found := _unit_at(tokens, index, subjects)):
            unit, dimension, index = found
            named = [it for it in subjects if it == _COLUMN_FOR[dimension] or (it, dimension) == ("radius", LENGTH)]
            for column in named or ([] if is_ignored else [_COLUMN_FOR[dimension] if is_list else ""]):
                yield unit, dimension, column
            is_ignored = False
            subjects, is_after_unit = [it for it in subjects if it not in named], True
            continue
        word = tokens[index].lower()
        is_ignored |= word in ignored or f"{before} {word}" in ignored
        if not (is_ignored and re.match("dist|length|speed|veloc", word)):  # as in `plx: gives the distance [pc]`
            subjects += [it for it, words in _SUBJECTS.items() if re.fullmatch(words, word)]
        is_after_unit &= tokens[index] in (",", "and")
        index += 1


def _unit_at(tokens: list[str], start: int, subjects: list[str]) -> tuple[str, Dimension, int] | None:
    """The longest unit that starts here, and where it ends."""
    if re.fullmatch(r"[A-Z]|[ct]|[\d.]+", tokens[start]) and not (tokens[start] == "c" and "vx" in subjects):
        return None  # G = c = 1, or a quantity
    for end in range(min(start + _LONGEST_UNIT, len(tokens)), start, -1):
        if end == start + 1 and len(tokens[start]) == 1 and "".join(tokens[end : end + 1]) in ("in", *"=:(["):
            return None  # the m of `m in kg`
        unit = usual_unit(" ".join(tokens[start:end]), "")
        for dimension in (SPEED, LENGTH, MASS, TIME):
            if re.search(r"[^\W\d]", unit) and measures(unit, dimension):
                return unit, dimension, end
    return None
