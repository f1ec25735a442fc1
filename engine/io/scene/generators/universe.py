"""An invented planetary system. Spacings follow the rules that keep real ones stable."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field

from gravwell.components.base.dimensions import LENGTH, MASS
from gravwell.engine.astro.elements import state_from_elements
from gravwell.engine.io.scene.generators.crowd import mean_by_mass
from gravwell.engine.limits import Count
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.generator import Bodies, Generator

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_SYLLABLES = ("al", "ba", "cor", "den", "e", "fo", "ka", "lu", "mi", "nar", "o", "ri", "sa", "thu", "ve", "zen")
_NUMERALS = ("I", "II", "III")
_HILL_RADII_APART = 10.0  # between neighbouring planets
_BELT_CLEARANCE = 5.0  # Hill radii between a belt and a planet
_SNOW_LINE = 3.5  # times the innermost orbit: giants lie beyond it
# Radii over the innermost orbit, as for the Sun, Earth and Jupiter over Mercury's distance.
_STAR_RADIUS, _EARTH_RADIUS, _GIANT_RADIUS = 1.2e-2, 1.1e-4, 1.2e-3
_EARTH_MASS = 3e-6  # over the star's
_STARS = ((1.0, 0.72, 0.45), (1.0, 0.86, 0.62), (1.0, 0.96, 0.86), (0.8, 0.87, 1.0))
_ROCKS = ((0.72, 0.42, 0.28), (0.3, 0.52, 0.85), (0.85, 0.75, 0.55), (0.4, 0.65, 0.5), (0.62, 0.58, 0.55))
_GIANTS = ((0.85, 0.68, 0.48), (0.9, 0.82, 0.6), (0.55, 0.82, 0.88), (0.35, 0.48, 0.9), (0.75, 0.55, 0.75))
_MOON, _ASTEROID = (0.72, 0.72, 0.72), (0.62, 0.54, 0.46)


class Universe(Generator):
    """A star with named planets, moons and two belts, different for each `seed` of the scene."""

    mass: Annotated[float, Field(gt=0), MASS] = 1.0
    """The mass of the star."""
    scale: Annotated[float, Field(gt=0), LENGTH] = 1.0
    """The size of the innermost orbit."""
    planets: Annotated[int, Field(ge=1, le=12)] | None = None
    """How many planets, up to 12. By default five to eight."""
    moons: bool = True
    """Give the larger planets up to three moons each."""
    asteroids: Count = 400
    """How many massless bodies the two belts share."""

    def generate(self, world: "World") -> Bodies:
        system = _System(world.rng)
        star = "".join(world.rng.choice(_SYLLABLES, 3, replace=False)).title()
        system.add([star], 1.0, _STAR_RADIUS, "star", world.rng.choice(_STARS), np.zeros((2, 1, 3)))
        planets = self.planets or int(world.rng.integers(5, 9))
        belts = system.add_planets(star, planets, self.moons)
        for (inner, outer), count in zip(belts, (self.asteroids // 2, (self.asteroids + 1) // 2), strict=True):
            state = system.states(1.0, world.rng.uniform(inner, outer, count), e=0.03, i=4.0)
            system.add([None] * count, 0.0, 0.0, "particle", _ASTEROID, state)

        masses = np.array(system.masses)
        position, velocity = (part - mean_by_mass(part, masses) for part in np.hstack(system.parts))
        return Bodies(
            name=system.names,
            mass=masses * self.mass,
            position=position * self.scale,
            velocity=velocity * np.sqrt(world.G * self.mass / self.scale),
            radius=np.multiply(system.radii, self.scale),
            kind=system.kinds,
            color=system.colors,
        )


@dataclass
class _System:
    """In units where G, the star's mass and the innermost orbit are 1."""

    rng: np.random.Generator
    names: list[str | None] = field(default_factory=list)
    masses: list[float] = field(default_factory=list)
    radii: list[float] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    colors: list[Any] = field(default_factory=list)
    parts: list[Floats] = field(default_factory=list)  # each holds positions, then velocities

    def add(self, names: list[Any], mass: float, radius: float, kind: str, color: Any, state: Floats) -> None:
        self.names += names
        self.masses += [mass] * len(names)
        self.radii += [radius] * len(names)
        self.kinds += [kind] * len(names)
        self.colors += [color] * len(names)
        self.parts.append(state)

    def states(self, mu: float, a: Any, e: float, i: float) -> Floats:
        """At random places on orbits with at most this eccentricity and inclination."""
        eccentricity, tilt, *angles = self.rng.uniform(0, [e, i, 360, 360, 360], (np.size(a), 5)).T
        return np.array(state_from_elements(mu, a * (1 - eccentricity), eccentricity, tilt, *angles))

    def add_planets(self, star: str, count: int, moons: bool) -> list[tuple[float, float]]:
        """Returns the two ranges of distance that were left clear for belts."""
        belts: list[tuple[float, float]] = []
        a, hill = 1.0, 0.0  # the last planet's orbit, and its Hill radius over that
        for number in range(count):
            giant = a > _SNOW_LINE / 1.5
            mass = 10 ** self.rng.uniform(*((-4.4, -3.3) if giant else (-6.3, -4.9)))
            previous, hill = hill, (mass / 3) ** (1 / 3)
            if giant and not belts:
                belts.append(_belt_beyond(a, previous))
                a = belts[0][1] / (0.95 - _BELT_CLEARANCE * hill)
            elif number:
                a *= max(self.rng.uniform(1.4, 1.7), np.exp(_HILL_RADII_APART * max(hill, previous)))
            state = self.states(1 + mass, a, e=0.05, i=2.5)
            name = f"{star} {chr(ord('b') + number)}"
            color = self.rng.choice(_GIANTS if giant else _ROCKS)
            radius = _GIANT_RADIUS * (mass / 1e-3) ** 0.25 if giant else _rock_radius(mass)
            self.add([name], mass, radius, "planet", color, state)
            if moons and mass > _EARTH_MASS:
                self._add_moons(name, mass, a * hill, state, int(self.rng.integers(1, 4)) if giant else 1)
        outer = _belt_beyond(a, hill)
        return [belts[0] if belts else outer, outer]

    def _add_moons(self, planet: str, mass: float, hill_radius: float, state: Floats, count: int) -> None:
        a = hill_radius * self.rng.uniform(0.2, 0.27)  # prograde moons are lost beyond about 0.4
        for number in reversed(range(count)):
            moon_mass = mass * 10 ** self.rng.uniform(-5, -4)
            around = state + self.states(mass + moon_mass, a, e=0.02, i=3.0)
            self.add([f"{planet} {_NUMERALS[number]}"], moon_mass, _rock_radius(moon_mass), "planet", _MOON, around)
            a /= self.rng.uniform(1.7, 2.0)


def _belt_beyond(a: float, hill: float) -> tuple[float, float]:
    inner = a * (1.15 + _BELT_CLEARANCE * hill)
    return inner, 1.25 * inner


def _rock_radius(mass: float) -> float:
    return float(_EARTH_RADIUS * (mass / _EARTH_MASS) ** 0.3)
