"""Suggests the method where it suits, and says what slows it, in words that can be pasted."""

import math
from typing import NamedTuple

import numpy as np

from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.units import describe
from gravwell.engine.ecs.system import key_of
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Ints
from gravwell.engine.platforms import command_line
from gravwell.systems.integration.diagnosis import label
from gravwell.systems.integration.wisdom_holman.suitability import Orbits, natural_step, objection_to_gravity

_LIGHT = 0.01  # of the star's mass, for all planets together; and of the heaviest planet's, for a minor one
_HILL_SPACING = 2 * math.sqrt(3)  # mutual Hill radii, beyond which two circular orbits never meet (Gladman 1993)
_MANY_ORBITS = 10_000
_MOST_CROSSING = 0.1  # of the massless bodies
_MOST_PLANETS = 200  # that are looked at pair by pair
_MOST_REMOVED = 12
_CROWD = 100  # massless bodies, which are then what the run is about
_SLIGHT = "relativity", "bulge"  # forces that real bodies bring unasked


class _Changes(NamedTuple):
    dt: float | None
    switched_off: list[str]
    removed: list[str]

    def in_a_scene(self, world: World) -> str:
        settings = [f"`{key}: false`" for key in self.switched_off]
        if self.dt:
            readable = describe(self.dt, TIME, world.units)
            is_plain = not world.units or readable.endswith(f" {world.units.time}")
            settings.insert(0, f"`dt: {self.dt:g}`" + ("" if is_plain else f" ({readable})"))
        return _listed(settings) + (f", without {_listed(self.removed)}," if self.removed else "")

    def to_paste(self, keeps_method: bool) -> str:
        settings = [] if keeps_method else ["systems.integration.method=wisdom_holman"]
        code = [] if keeps_method else ["world.system('integration').method = 'wisdom_holman'"]
        if self.dt:
            settings.append(f"dt={self.dt:g}")
            code.append(f"world.dt = {self.dt:g}")
        settings += [f"systems.{key}=false" for key in self.switched_off]
        code += [f"world.system({key!r}).enabled = False" for key in self.switched_off]
        code += [f"world.remove({self.removed!r})"] if self.removed else []
        flags = [f"--set {setting}" for setting in settings] + [f"--remove {command_line([n])}" for n in self.removed]
        return f"Add `{' '.join(flags)}` to `gravwell run`, or in Python first do `{'; '.join(code)}`"


def advise(world: World, is_chosen: bool) -> str:
    """A suggestion to use the method if it suits, or else what slows the run."""
    if objection_to_gravity(world) or (everyone := Orbits.of(world)) is None:
        return ""
    is_crowd = np.count_nonzero(world.columns.mass == 0) >= _CROWD
    minor = _minor_planets(world, everyone) if is_crowd else everyone.rows[:0]
    orbits = everyone.without(minor)
    if (step := natural_step(world, orbits)) is None:
        return ""
    pair = _listed([label(world, row) for row in _meeting_planets(world, orbits)])
    changes = _Changes(step, _small_effects(world) if is_crowd else [], [label(world, row) for row in minor.tolist()])
    if is_chosen:
        return _caution(world, pair, step, changes)
    count = abs(world.info.duration or 0) / everyone.period.min()
    if (pair and not is_crowd) or count < _MANY_ORBITS:
        return ""
    if not _is_orderly(world, everyone):
        return _savings(world, changes._replace(dt=None, removed=[]))
    start = f"this run lasts {count:,.0f} orbits round {label(world, orbits.star)}: "
    start += "`integration: {method: wisdom_holman}`"
    if pair:
        return (
            f"{start} would be much faster, without pairs that come as close as {pair}. "
            "Keep only the planets that matter, each with its moons' mass, as in the manual's guide for researchers"
        )
    words = changes.to_paste(keeps_method=False)
    return f"{start} with {changes.in_a_scene(world)} would be much faster, though less exact. {words}"


def _caution(world: World, pair: str, step: float, changes: _Changes) -> str:
    if pair:
        return f"{pair} can come close, and while they are, wisdom_holman is slower than `auto`"
    if world.dt > 2.5 * step:
        start = "wisdom_holman needs substeps at this dt:"
        return f"{start} {changes.in_a_scene(world)} would be faster. {changes.to_paste(keeps_method=True)}"
    return _savings(world, changes if changes.removed else changes._replace(dt=None))


def _savings(world: World, changes: _Changes) -> str:
    """What speeds a crowd up under the method that it has."""
    if not (changes.switched_off or changes.removed):
        return ""
    start = "where such small effects do not matter,"
    return f"{start} {changes.in_a_scene(world)} would be several times faster. {changes.to_paste(keeps_method=True)}"


def _small_effects(world: World) -> list[str]:
    """The systems that cost a crowd most, and change it least. Bodies with a radius are tested pair by pair."""
    is_sized = np.count_nonzero(world.columns.radius[world.columns.mass == 0]) >= _CROWD
    keys = map(key_of, (*world.schedule.other_forces, *world.schedule.contact_rules))
    return [key for key in keys if key in _SLIGHT or (is_sized and key == "collision")]


def _minor_planets(world: World, orbits: Orbits) -> Ints:
    """The rows of those too light to matter to a crowd, if without them the method is much faster."""
    mass, position, none = world.columns.mass, world.columns.position, orbits.rows[:0]
    planets = orbits.rows[mass[orbits.rows] > 0]
    is_minor = mass[planets] < _LIGHT * mass[planets].max(initial=0)
    minor, major = planets[is_minor], planets[~is_minor]
    if not 0 < len(minor) <= _MOST_REMOVED or not _is_orderly(world, orbits):
        return none
    distance = np.linalg.norm(position[major] - position[orbits.star], axis=1)
    hill = np.cbrt(mass[major] / (3 * mass[orbits.star])) * distance
    has_moons = (np.linalg.norm(position[minor, None] - position[major], axis=2) < hill).any()
    # To remove a moon would change its planet's orbit, and a body without a name is hard to remove.
    if has_moons or not all(world[body].name for body in world.entities[minor].tolist()):
        return none
    steps = natural_step(world, orbits) or 0, natural_step(world, orbits.without(minor)) or 0
    return minor if _meeting_planets(world, orbits) or steps[1] > 2 * steps[0] else none


def _is_orderly(world: World, orbits: Orbits) -> bool:
    """Whether the planets are few and light, and few massless bodies cross their ranges of distance."""
    mass = world.columns.mass[orbits.rows]
    if np.count_nonzero(mass) >= _MOST_PLANETS or mass.sum() > _LIGHT * world.columns.mass[orbits.star]:
        return False
    near, far = orbits.pericentre[mass == 0], orbits.apocentre[mass == 0]
    crosses = np.zeros(len(near), bool)
    for pericentre, apocentre in zip(orbits.pericentre[mass > 0], orbits.apocentre[mass > 0], strict=True):
        crosses |= (near < apocentre) & (far > pericentre)
    return bool(crosses.sum() <= _MOST_CROSSING * len(near))


def _meeting_planets(world: World, orbits: Orbits) -> list[int]:
    """The rows of the first two whose ranges of distance come within a few Hill radii, as a moon's and its planet's."""
    mass = world.columns.mass[orbits.rows] / world.columns.mass[orbits.star]
    planets = np.flatnonzero(mass)
    planets = planets[orbits.pericentre[planets].argsort()]
    inner, outer = planets[:-1], planets[1:]
    hill = np.cbrt((mass[inner] + mass[outer]) / 3) * orbits.pericentre[outer]
    meeting = np.flatnonzero(orbits.pericentre[outer] - orbits.apocentre[inner] < _HILL_SPACING * hill)
    return sorted(orbits.rows[[*inner[meeting[:1]], *outer[meeting[:1]]]].tolist())


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
