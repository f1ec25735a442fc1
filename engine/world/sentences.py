"""Events, put into words."""

import functools

from gravwell.components.base.dimensions import ENERGY, LENGTH, SPEED, TIME
from gravwell.engine.astro.units import Units, describe, unit_size
from gravwell.engine.physics.events import Breakup, ContactEvent
from gravwell.engine.physics.notice import Notice
from gravwell.engine.world.info import SceneInfo

_TONNE_OF_TNT = 4.184e9  # joules
_CHICXULUB = 1e14 * _TONNE_OF_TNT  # the usual round figure: estimates run from 1e23 to 1e25 J
_SUN = 3.828e26  # watts: the IAU's nominal luminosity
_TNT = (1e-3, "kilogram"), (1.0, "tonne"), (1e3, "kiloton"), (1e6, "megaton")
_SPANS = (1.0, "second"), (60.0, "minute"), (3600.0, "hour"), (86_400.0, "day"), (31_557_600.0, "year")
_LARGE = (1.0, ""), (1e6, " million"), (1e9, " billion"), (1e12, " trillion")

_WORDING = {
    "merge": "{b} hit {a} at {speed}, and is now part of it",
    "erode": "{b} hit {a} at {speed}, and blasted part of it away",
    "shatter": "{b} hit {a} at {speed}, and shattered it",
    "hit_and_run": "{b} grazed {a} at {speed}, and flew on",
    "bounce": "{b} bounced off {a} at {speed}",
    "absorb": "{b} fell into {a} at {speed}",
    "escape": "{b} left by the boundary at {speed}",
    "tide": "{b} was torn apart by the tide of {a}",
    "explosion": "{b} exploded",
    "close_pass": "{b} passed {distance} from the centre of {a}, at {speed}",
    "capture": "{b} has been captured by {a}",
    "departure": "{b} has left {a}",
    "ejection": "{b} is fast enough to leave the system",
}
_RELEASING = "merge", "erode", "shatter", "hit_and_run", "explosion"


@functools.lru_cache(maxsize=256)  # the log is written out in every frame
def sentence(event: ContactEvent | Notice, units: Units | None) -> str:
    a, b = (f"the {name}" if name in ("Sun", "Earth", "Moon") else name for name in event.names)
    wording = _WORDING.get(event.outcome, "{b} met {a} at {speed}: {outcome}")
    distance = describe(event.distance, LENGTH, units) if isinstance(event, Notice) else ""
    speed, outcome = describe(event.speed, SPEED, units), event.outcome.replace("_", " ")
    speed = speed if units else f"a speed of {speed}"  # a bare number would read as a time
    text = wording.format(a=a, b=b, speed=speed, distance=distance, outcome=outcome)
    text = f"T{text[1:]}" if b != event.names[1] else text
    if isinstance(event, Notice):
        return f"{text}."
    if pieces := len(getattr(event, "debris", ())):
        text += f". {pieces:,} {'pieces' if pieces > 1 else 'piece'} flew off"
    energy = event.energy_lost + (event.energy if isinstance(event, Breakup) else 0.0)
    if event.outcome not in _RELEASING or not energy > 0:
        return f"{text}."
    if units is None:
        return f"{text}. That released an energy of {energy:.3g}."
    joules = energy / unit_size("J", ENERGY, units)
    return f"{text}. That released {_number(joules, 1e6)} J: {in_familiar_terms(joules)}."


def has_name(event: ContactEvent | Notice, place: int) -> bool:
    """Whether its first body, or its second, is called by more than its id."""
    return bool(event.ids[place]) and event.names[place] != f"#{event.ids[place]}"


def when(time: float, info: SceneInfo, units: Units | None) -> str:
    return info.date_of(time, units) or f"t = {describe(time, TIME, units)}"


def in_familiar_terms(joules: float) -> str:
    explosive = f"{_counted(joules / _TONNE_OF_TNT, _TNT)} of TNT"
    if joules < _CHICXULUB / 100:
        return explosive
    dinosaurs = f"{_number(joules / _CHICXULUB)} times Chicxulub, the impact that killed the dinosaurs"
    if joules < _SUN:
        return f"{explosive}, or {dinosaurs}"
    sunlight = f"all of the Sun's light for {_counted(joules / _SUN, _SPANS)}"
    return f"{sunlight}, or {dinosaurs}" if joules < 1e12 * _CHICXULUB else sunlight


def _counted(value: float, ladder: tuple[tuple[float, str], ...]) -> str:
    size, noun = max((rung for rung in ladder if rung[0] <= value), default=ladder[0])
    number = _number(value / size)
    return f"{number} {noun}{'s' * (number != '1')}"


def _number(value: float, most_in_words: float = 1e15) -> str:
    """To two figures."""
    value = float(f"{value:.2g}")
    if not 1e-3 <= value < most_in_words:
        return f"{value:.2g}".replace("e+", "e")
    size, word = max((rung for rung in _LARGE if rung[0] <= value), default=_LARGE[0])
    return f"{value / size:,g}{word}"
