"""Dates and the speed of time, as people say them."""

import math
import re
from dataclasses import dataclass

from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.dates import MONTH_NAMES, calendar_of, is_utc, looks_like_date, parse_epoch
from gravwell.engine.astro.units import Units, describe
from gravwell.engine.errors import SceneError
from gravwell.engine.world.snapshot import Snapshot
from gravwell.systems.ui.widgets.scales import Scale

_DAY, _YEAR = 86400.0, 31557600.0
SECONDS = {
    "nanosecond": 1e-9, "microsecond": 1e-6, "millisecond": 1e-3, "second": 1.0, "minute": 60.0, "hour": 3600.0,
    "day": _DAY, "week": 7 * _DAY, "month": _YEAR / 12, "year": _YEAR,
    "million year": 1e6 * _YEAR, "billion year": 1e9 * _YEAR,
}  # fmt: skip
_LATER_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}


def speed_text(speed: float) -> str:
    return "Max" if math.isinf(speed) else f"{float(f'{speed:.2g}'):,g}\N{MULTIPLICATION SIGN}"


def pace_text(time: float, units: Units) -> str:
    """`2 months a second`, for the simulated time that passes in one."""
    seconds = abs(time) / units.convert("1 s", TIME)
    name = max((name for name, size in SECONDS.items() if 0.975 * size <= seconds), key=SECONDS.__getitem__, default="")
    count = float(f"{seconds / SECONDS[name or 'second']:.2g}")
    count = max(count, 1) if name else count
    if (name, count) == ("second", 1):
        return "real time"
    return f"{count:,g} {name or 'second'}{'s' * (count != 1 or ' ' in name)} a second"


@dataclass(frozen=True)
class Times(Scale):
    """With an epoch they are dates, in the time scale that it was given in: so the scene starts as it says."""

    epoch: float | None = None

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Times":
        return cls(TIME, typical=200 * snapshot.dt, epoch=snapshot.info.epoch if snapshot.units else None)

    def date(self, time: float, units: Units | None) -> str:
        """Such as `29 Dec 2026 18:30 UTC`. Empty without an epoch, and beyond the calendar."""
        if self.epoch is None or units is None:
            return ""
        date = self.epoch + time / units.convert("1 day", TIME)
        utc = is_utc(self.epoch) or is_utc(date)  # as `now` is
        if not (moment := calendar_of(date, utc)):
            return ""
        return f"{moment.day} {MONTH_NAMES[moment.month - 1]} {moment.year:04} {moment:%H:%M} {'UTC' if utc else 'TDB'}"

    def written(self, value: float, units: Units | None) -> str:
        return self.date(value, units) or describe(value, TIME, units)

    def for_typing(self, value: float, units: Units | None) -> str:
        return self.date(value, units) or super().for_typing(value, units)

    def read(self, text: str, shown: float, units: Units | None) -> float:
        """A date or a quantity."""
        if (date := self.read_date(text, shown, units)) is not None:
            assert self.epoch is not None and units
            return (date - self.epoch) * units.convert("1 day", TIME)
        text = re.sub(r"(?i)([\d.]+) *months?$", _in_years, _tidy(text))
        try:
            return super().read(text, shown, units)
        except SceneError as error:
            raise (error if self.epoch is None else _not_understood(text)) from None

    def read_date(self, text: str, shown: float, units: Units | None) -> float | None:
        """A Julian date, or None if the text is no date. A time of day alone is on the day that was shown."""
        text = _tidy(text)
        if self.epoch is None or units is None:
            if looks_like_date(text):
                raise SceneError("this scene has no calendar, since it has no `epoch`; type a time instead")
            return None
        date = _spelled_out(text, on_clock := self.date(shown, units))
        if (later := _LATER_DAYS.get(date.lower())) is not None:
            return parse_epoch("today") + later
        try:
            return parse_epoch(date, is_utc(self.epoch) or on_clock.endswith("UTC")) if looks_like_date(date) else None
        except SceneError:
            raise _not_understood(text) from None


def _tidy(text: str) -> str:
    return " ".join(text[:100].split())


def _not_understood(text: str) -> SceneError:
    return SceneError(f"expected a date such as 29 Dec 2026 18:30, or a time such as 2 year, not {text!r}")


def _in_years(months: re.Match[str]) -> str:
    try:
        return f"{float(months[1]) / 12} year"
    except ValueError:
        return months[0]


def _spelled_out(text: str, shown: str) -> str:
    """The short forms that people type, as a scene would need them."""
    text = re.sub(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? (?=.)", "", text)
    text = re.sub("(?i)midnight", "00:00", re.sub("(?i)noon", "12:00", text))
    if parts := re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(.*)", text):
        (month, day), rest = sorted(map(int, parts.group(1, 2))), parts[4]
        if month != day <= 12:
            raise SceneError(f"{text} could be either of two days: name the month, or put the year first")
        text = f"{parts[3]}-{month}-{day}{rest}"
    text = re.sub(r"(?i)(?<=\d)(st|nd|rd|th)( of)?\b| at(?= \d)", "", text)
    text = re.sub(
        r"(?i)\b(1[0-2]|0?[1-9])(:\d\d)? ?([ap])m\b",
        lambda time: f"{int(time[1]) % 12 + 12 * (time[3] in 'pP'):02}{time[2] or ':00'}",
        text,
    )
    if re.match(r"\d\d?:\d\d", text) and shown:
        return f"{shown.rsplit(' ', 2)[0]} {text}"
    if re.fullmatch(r"\d{4}(-\d\d?)?", text):
        return text + "-01" * (2 - text.count("-"))
    return f"1 {text}" if re.fullmatch(r"[A-Za-z]{3,9} \d{4}", text) else text
