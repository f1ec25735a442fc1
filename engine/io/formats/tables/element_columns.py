"""The columns of a table of orbital elements, and the units that its source leaves unsaid."""

import difflib
import re
from collections.abc import Sequence

from gravwell.components.base.dimensions import ANGLE, LENGTH, TIME
from gravwell.engine.io.formats.tables.columns import Columns, first_few
from gravwell.engine.io.formats.tables.header import Header
from gravwell.engine.io.formats.tables.headings import ANGLES, DIMENSIONS, Heading, measures

_JPL_WORDS = {"fullname", "pdes", "spkid", "epochcal", "tpcal", "pery"}
_JPL_UNITS = {"a": "au", "q": "au", "apoapsis": "au", "period": "day", "diameter": "km", "gm": "km^3/s^2"}
_SUBJECTS = {"a": "x", "period": "time", "diameter": "radius"}  # as remarks call them
_PERHAPS_ANGLE = re.compile(r".*(anom|node|arg|long|incl|omega).*|t|t0|tau|pi|π|theta|θ")
_NO_ELEMENT = re.compile(r"err|sig|lim|rate|dot|tilt|obliq|precess|^(gal|ecl|st|sy)")
_LONG_NAMES = {"eccentricity": "e", "inclination": "i", "epoch": "epoch", "mass": "mass", "radius": "radius"}
_ALTERNATIVES = (
    ("i",),
    ("node",),
    ("arg_periapsis", "longitude_of_periapsis"),
    ("mean_anomaly", "true_anomaly", "mean_longitude", "periapsis_time", "transit_time"),
)


def is_from_jpl(header: Header) -> bool:
    """Whether it has a field name that only the small-body database uses. Horizons has OM and MA, in any units."""
    return any(heading.word in _JPL_WORDS or heading.text in ("om", "ma") for heading in header.headings)


class ElementColumns(Columns):
    _VECTORS = (("a", "q", "apoapsis"), ("period",), ("e",), ANGLES, ("mass",), ("gm",), ("radius",), ("diameter",))

    def _check_required(self, required: Sequence[str]) -> None:
        """A body is never put elsewhere on its orbit because the heading of an angle was not understood."""
        header = self._header
        absent = [names[0] for names in _ALTERNATIVES if all(header.index(name) is None for name in names)]
        for index, heading in enumerate(header.headings):
            follows_angle = index > 0 and header.headings[index - 1].column in ANGLES
            if heading.text == "m" and follows_angle and "mean_anomaly" in absent:
                raise self._error(index, "'m' may be the mass or the mean anomaly: call it mass or mean_anomaly")
            if heading.column:
                continue
            for word in difflib.get_close_matches(heading.word, _LONG_NAMES, n=1, cutoff=0.85):
                if header.index(_LONG_NAMES[word]) is None and not _NO_ELEMENT.search(heading.word):
                    raise self._error(index, f"{heading.text!r} is not a known element: did you mean {word!r}?")
            if absent and _may_be_element(heading):
                raise self._error(
                    index,
                    f"{heading.text!r} is not a known element: call it one of period, tp, {', '.join(ANGLES)}. "
                    "If it is none of these, rename or delete it",
                )

    def _stated_scale(self, vector: str, name: str) -> float | None:
        if name in ANGLES:
            return self._angle_scale(name)
        if name in _JPL_UNITS and is_from_jpl(self._header):
            return self._size(name, self._header.line, _JPL_UNITS[name])
        return 1.0 if name == "e" else super()._stated_scale(_SUBJECTS.get(vector, vector), name)

    def _angle_scale(self, name: str) -> float:
        for line, text in self._header.remarks:
            if re.search(r"(?i)\bradians?\b|(\bin |[(\[])rad\b", text):
                if any(re.search(r"(?i)\bdeg(rees?)?\b", remark) for _, remark in self._header.remarks):
                    message = f"line {line} mentions radians, and {name} has no unit: add (deg) or (rad) to its heading"
                    raise self._error(self._indices[name], message)
                self.notes.append(f"{self._path}:{line}:1: angles are read in radians, as stated here")
                return self._size(name, line, "rad")
        return 1.0

    def _report(self, scales: dict[str, float]) -> None:
        stated = any(scales[name] != 1 for name in scales if DIMENSIONS[name] in (LENGTH, TIME))
        if self._units and self.bare:
            (self.warnings if stated else self.notes).append(self._about_bare(self.bare, self._units))
        ignored = {index: it for index, it in enumerate(self._header.headings) if it.text and not it.column}
        is_archive = is_from_jpl(self._header) or any(it.text.startswith("pl_") for it in self._header.headings)
        if ignored and not is_archive:  # which have dozens
            texts = first_few([repr(heading.text) for heading in ignored.values()])
            is_doubtful = any(map(_may_be_element, ignored.values()))
            message = str(self._error(min(ignored), f"these columns are ignored: {texts}"))
            (self.warnings if is_doubtful else self.notes).append(message)


def _may_be_element(heading: Heading) -> bool:
    if _NO_ELEMENT.search(heading.word) or heading.text.startswith("pl_"):
        return False
    is_dated = measures(heading.unit, TIME) or "JD" in heading.unit.upper()
    return bool(_PERHAPS_ANGLE.fullmatch(heading.word)) and (
        not heading.unit or is_dated or measures(heading.unit, ANGLE)
    )
