"""How much a body warms, and how fast it cools. Every body is taken to be rock."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gravwell.components.base.dimensions import DENSITY, Dimension
from gravwell.components.heat import Heat
from gravwell.components.temperature import Temperature
from gravwell.engine.astro.units import Units, unit_size
from gravwell.engine.numerics.arrays import Floats

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

BOILING = 3500.0  # kelvin. A harder impact boils more rock, and makes it no hotter
_SPECIFIC_HEAT = 1000.0  # J / (kg K)
_DENSITY = 3000.0  # kg / m^3
_STEFAN_BOLTZMANN = 5.670374419e-8  # W / (m^2 K^4)
_SPLASH = 4.0  # melt is thrown this many times as far as the hemisphere that it filled
_EARTH_BINDING = 62_500.0  # the Earth's GM/R over the specific heat, in kelvin
_COOLING = 0.3  # without units: the cooling time of a boiling body, in dynamical times
_TINY = 1e-300


@dataclass(frozen=True)
class Dissipation:
    """Some bodies' motion has turned into heat. Emit it, and `heating` warms each of them evenly."""

    ids: ArrayLike
    """Of the bodies to warm."""
    energy: ArrayLike
    """For each, or the same for all."""


class Melt(NamedTuple):
    """The hot part of each of some bodies."""

    mass: Floats
    kelvin: Floats

    @property
    def content(self) -> Floats:
        """Its energy over the specific heat."""
        return self.mass * self.kelvin

    @classmethod
    def holding(cls, content: Floats, kelvin: Floats, most_mass: Floats) -> "Melt":
        """At this temperature or, if there is too little mass for that, a higher one."""
        kelvin = np.maximum(kelvin, content / np.maximum(most_mass, _TINY))
        return cls(content / np.maximum(kelvin, _TINY), kelvin)

    def mixed(self, other: "Melt", most_mass: Floats) -> "Melt":
        """The temperature is the mean by energy, so a little hot rock is not lost in much that is cold."""
        content = self.content + other.content
        kelvin = self.kelvin + (other.kelvin - self.kelvin) * (other.content / np.maximum(content, _TINY))
        return Melt.holding(content, kelvin, most_mass)

    def where(self, chosen: Any, otherwise: "Melt") -> "Melt":
        return Melt(*(np.where(chosen, *pair) for pair in zip(self, otherwise, strict=True)))


@dataclass(frozen=True)
class Rocks:
    """Some bodies. Without units, each is as hard to warm as the Earth, for its own escape speed."""

    mass: Floats
    radius: Floats
    G: float
    units: Units | None

    @property
    def specific_heat(self) -> Floats:
        """NaN for a body that holds none."""
        if self.units:
            return np.where(self.mass > 0, _constants(self.units)[0], np.nan)
        sized = (self.mass > 0) & (self.radius > 0)
        return (self.G or 1) * self.mass / np.where(sized, self.radius, np.nan) / _EARTH_BINDING

    @property
    def size(self) -> Floats:
        """The radius or, for a point, that of its mass of rock."""
        if not self.units or self.radius.all():
            return self.radius
        return np.where(self.radius > 0, self.radius, np.cbrt(self.mass / (4 / 3 * np.pi * _constants(self.units)[2])))

    @property
    def dynamical_time(self) -> Floats:
        return np.sqrt(self.size**3 / np.maximum((self.G or 1) * self.mass, _TINY))

    def reach(self, melt: Melt) -> Floats:
        """How far from the impact the melt spreads, as a chord in radii. From 2 on, it covers the body."""
        return _SPLASH * np.cbrt(2 * self._share(melt))

    def cover(self, melt: Melt) -> Floats:
        """The share of the surface that it spreads over."""
        return np.minimum(self.reach(melt) ** 2 / 4, 1)

    def cooled(self, melt: Melt, elapsed: Floats) -> Melt:
        """The solution of m c dT/dt = -sigma A T^4, which any number of shorter spans add up to."""
        melt = Melt(np.minimum(melt.mass, self.mass), melt.kelvin)
        thinness = self.cover(melt) / np.maximum(self._share(melt), 1e-30)
        if self.units:
            specific_heat, sigma, _ = _constants(self.units)
            rate = 12 * np.pi * sigma / specific_heat * self.size**2 / np.where(self.mass > 0, self.mass, np.inf)
        else:
            rate = 1 / (_COOLING * BOILING**3 * np.where(self.radius > 0, self.dynamical_time, np.inf))
        return Melt(melt.mass, melt.kelvin / np.cbrt(1 + rate * thinness * melt.kelvin**3 * np.maximum(elapsed, 0)))

    def melts(self, heat: Any, time: ArrayLike) -> tuple[Melt, Melt]:
        """What is all over and what is round the spot, at a time. `heat` has the fields of Heat, as arrays."""
        parts = Melt(heat.mass, heat.kelvin), Melt(heat.spot_mass, heat.spot_kelvin)
        even, spot = (self.cooled(part, time - heat.time) for part in parts)
        return even, spot

    def hottest(self, heat: Any, time: float) -> Floats:
        even, spot = self.melts(heat, time)
        return np.asarray(np.maximum(even.kelvin, spot.kelvin))

    def _share(self, melt: Melt) -> Floats:
        """A body without mass is hot all through."""
        return np.where(self.mass > 0, melt.mass / np.maximum(self.mass, _TINY), melt.kelvin > 0)


def temperatures(world: "World") -> Floats:
    """(N,), in kelvin: the hottest part of each body now, from its Heat and its Temperature. 0 without either."""
    kelvin, hot, steady = np.zeros(len(world)), world.query(Heat), world.query(Temperature)
    if len(hot):
        kelvin[hot.rows] = Rocks(hot.mass, hot.radius, world.G, world.units).hottest(hot[Heat], world.time)
    if len(steady):
        kelvin[steady.rows] = np.maximum(kelvin[steady.rows], steady[Temperature].kelvin)
    return kelvin


@functools.cache
def _constants(units: Units) -> tuple[float, float, float]:
    """The specific heat, Stefan and Boltzmann's constant, and the density."""
    return (
        _SPECIFIC_HEAT * unit_size("J/kg", Dimension(length=2, time=-2), units),
        _STEFAN_BOLTZMANN * unit_size("W/m^2", Dimension(mass=1, time=-3), units),
        _DENSITY * unit_size("kg/m^3", DENSITY, units),
    )
