"""Planets and their moons as JPL has them: a planet's centre, its system's barycentre, and a moon's share of the mass.

JPL's planetary ephemerides, and so the built-in solar system, give one body for a planet with all its moons. An
imported moon is taken out of such a body. Where the scene has the planet alone, the moons locate the barycentre.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gravwell.components.base.dimensions import LENGTH, MASS
from gravwell.engine.astro.units import unit_size
from gravwell.engine.io.formats.ephemeris import GM_SUN
from gravwell.engine.io.scene.groups import Directory, Group, Part, barycentre, total_mass
from gravwell.engine.io.scene.spec import HorizonsSpec
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.world import World


class _Planet(NamedTuple):
    name: str
    gm: float
    system_gm: float
    years: float
    """Its period."""
    partner: str = ""
    """A moon so heavy that the planet's centre and the barycentre are far apart."""


# In the order of their NAIF numbers. GM in km^3/s^2, from NASA/JPL: Horizons for the planets, DE440 for the systems.
_PLANETS = (
    _Planet("Mercury", 22031.868551, 22031.868551, 0.241),
    _Planet("Venus", 324858.592, 324858.592, 0.615),
    _Planet("Earth", 398600.435507, 403503.235625, 1.0, "Moon"),
    _Planet("Mars", 42828.373621, 42828.375816, 1.88),
    _Planet("Jupiter", 126686531.9, 126712764.1, 11.9),
    _Planet("Saturn", 37931206.234, 37940584.842, 29.4),
    _Planet("Uranus", 5793951.257, 5794556.4, 84.0),
    _Planet("Neptune", 6835099.968, 6836527.101, 165.0),
    _Planet("Pluto", 869.326, 975.5, 248.0, "Charon"),
)
_DRIFT = 100.0  # km for each orbit that a planet is carried, mostly for want of relativity: 65 for Mars
_MOST_DRIFT = 0.003  # of a satellite's distance
_SPARE = 0.1  # of the moons' mass, since a file's figure may be above DE440's

Views = Callable[[Part], tuple[Floats, Floats]]
"""A body's mass, (1,), and state, (2, 1, 3), to be changed in place."""


class PlanetarySystem:
    """The `host` is the scene's body for the planet. `old` are the groups that are in place already."""

    def __init__(
        self, planet: _Planet, host: Part, moons: list[Part], old: Sequence[Group], has_marker: bool, world: World
    ) -> None:
        self.planet, self.host, self.moons, self.world = planet, host, moons, world
        self._gm = unit_size("Msun", MASS, world.units) / GM_SUN
        taken = (moon for moon in moons if moon.group.ephemeris or (moon.group.real and planet.name != "Earth"))
        held = total_mass([host, *(moon for moon in taken if moon.group in old)]) / self._gm
        has_system_mass = abs(held - planet.system_gm) < (planet.system_gm - planet.gm) / 2
        file = host.group.ephemeris
        self.is_whole = self.is_barycentre(file.names[0]) if file else has_system_mass
        """The host stands for the whole system, less the moons that have been taken out."""
        self.is_known = not self.is_whole and (has_marker or bool(file and self.is_barycentre(file.centre)))
        """The files give both the planet and the barycentre, so neither needs locating."""

    @property
    def members(self) -> list[Part]:
        return [self.host, *self.moons]

    def is_barycentre(self, name: str) -> bool:
        return name in _barycentre_names(self.planet)

    def centre(self, name: str) -> list[Part]:
        """The bodies whose barycentre a file means by this name, or none if it lies outside the system."""
        if self.is_barycentre(name):
            return [] if self.is_known else self.members
        if name == self.planet.name:
            return [self.host]
        return [moon for moon in self.moons if name in _names(moon)][:1]

    def shifts(self, part: Part) -> bool:
        """Whether it moves when a moon joins: it hangs on the one of planet and barycentre that is being located."""
        for _ in self.members:  # a moon may be measured from another
            if part == self.host or part.group.real:
                return self.is_whole
            name = part.group.ephemeris.centre if part.group.ephemeris else ""
            if self.is_barycentre(name):
                return not (self.is_whole or self.is_known)
            if not self.centre(name):
                break
            part = self.centre(name)[0]
        return False

    def join(self, moon: Part, present: Sequence[Part], views: Views, *, as_read: bool) -> None:
        """Add a moon to the members that are `present`. It was placed as if it had no effect on its centre."""
        (mass, state), (host_mass, host_state) = views(moon), views(self.host)
        shifting = [views(part) for part in present if self.shifts(part)]
        follows = self.shifts(moon)
        file = moon.group.ephemeris
        taken = min(mass[0], self._moons_within(host_mass[0])) if self.is_whole else mass[0]
        true_mass = file.gm * self._gm if file and file.gm else taken  # the entry may give another
        if self.is_whole:
            # The barycentre stays, and the planet recoils from it.
            before = sum(other[0] for other, _ in shifting)
            rest = before - taken
            if as_read and not follows and true_mass < before:
                state[:] = host_state + (state - host_state) * (before / (before - true_mass) * rest / (rest + mass))
            shift = (host_state - state) * (mass / (rest + mass * follows))
            host_mass -= taken
        else:
            # The planet stays, and the barycentre moves towards the moon.
            fixed = sum(views(part)[0][0] for part in present if not self.shifts(part))
            if not (fixed and (shifting or follows)):
                return
            everyone = [views(part) for part in present]
            centre = sum(weight * place for weight, place in everyone) / sum(weight for weight, _ in everyone)
            if as_read and follows:
                state[:] = centre + (state - centre) * ((fixed + true_mass) / (fixed + mass))
            shift = (state - centre) * (mass / (fixed + mass * (not follows)))
        for _, place in [*shifting, (mass, state)] if follows else shifting:
            place += shift

    def check(self, group: Group, epoch: float) -> None:
        """Warn if a placed import is measured from a point that the scene cannot locate well enough."""
        file, name = group.ephemeris, self.planet.name
        if not (file and isinstance(group.spec, HorizonsSpec)) or group is self.host.group:
            return
        partner = self.planet.partner
        if self.is_barycentre(file.names[0]):
            if group.mass.any():
                self.world.warn(f"{file.path} is the whole system of {name}, which the scene has already: keep one")
        elif not (self.centre(file.centre) or self.is_barycentre(file.centre)):
            if self._is_astray(group, abs(file.dates[0] - self._date_of_host(epoch))):
                self.world.warn(
                    f"{file.path} is measured from {file.centre}, and the scene's {name} is not exact enough for a "
                    f"body so near it: ask Horizons for {name} as the centre"
                )
        elif partner and not self.is_known and not any(partner in _names(moon) for moon in self.moons):
            point = f"{name}'s barycentre"
            lacking, known = (name, point) if self.is_whole else (point, name)
            if self.is_barycentre(file.centre) != self.is_whole and file.centre.startswith(name):
                self.world.warn(
                    f"{file.path} is measured from {file.centre}, but without {partner} the scene cannot locate "
                    f"{lacking}: add {partner}, or ask Horizons for {known} as the centre"
                )

    def _moons_within(self, host_mass: float) -> float:
        """The most that can be taken out. What an entry gives a moon beyond that is invented, and so is added."""
        least = self.planet.gm - _SPARE * (self.planet.system_gm - self.planet.gm)
        return max(host_mass - least * self._gm, 0.0)

    def _date_of_host(self, epoch: float) -> float:
        file = self.host.group.ephemeris
        return float(file.dates[self.host.rows][0]) if file else epoch - self.host.group.days_carried

    def _is_astray(self, group: Group, days: float) -> bool:
        distance, speed = np.linalg.norm(group.state[:, 0] - barycentre([self.host]), axis=1)
        drift = _DRIFT * unit_size("km", LENGTH, self.world.units) * days / 365.25 / self.planet.years
        is_moon = any(moon.group is group for moon in self.moons)
        escapes = speed * math.sqrt(distance) > math.sqrt(2 * self.world.G * total_mass(self.members))
        return bool(drift > _MOST_DRIFT * distance or (is_moon and escapes and not self.host.group.ephemeris))


def find_systems(
    imports: Sequence[Group], placed: Sequence[Group], directory: Directory, world: World
) -> list[PlanetarySystem]:
    """One for each planet that the scene has, by name."""
    if not any(isinstance(group.spec, HorizonsSpec) for group in imports):
        return []  # and spare a whole catalogue the search for names
    systems = []
    files = [(group, group.ephemeris) for group in (*placed, *imports) if group.ephemeris]
    for number, planet in enumerate(_PLANETS, 1):
        points = [part for name in _barycentre_names(planet) if (part := _one_body(directory, name))]
        host = _one_body(directory, planet.name) or next((part for part in points if total_mass([part])), None)
        if host:
            moons = [Part(group, slice(0, 1)) for group, file in files if file.moon_of == number]
            moons += [Part(group, slice(0, 1)) for group in placed if _is_real_moon(group, planet)]
            partner = _one_body(directory, planet.partner) if planet.partner else None
            moons += [partner] if partner and partner not in moons else []
            moons = [moon for moon in moons if moon != host]
            systems.append(PlanetarySystem(planet, host, moons, placed, bool(points), world))
    return systems


def _is_real_moon(group: Group, planet: _Planet) -> bool:
    real = group.real
    return bool(real and real.in_true_place and real.body.parent and real.body.parent.name == planet.name)


def _barycentre_names(planet: _Planet) -> list[str]:
    return [f"{planet.name} Barycenter", *(["Earth-Moon Barycenter"] if planet.name == "Earth" else [])]


def _one_body(directory: Directory, name: str) -> Part | None:
    part = directory.find_any_case(name)
    return part if part and part.rows.start is not None else None


def _names(part: Part) -> list[str]:
    """In the scene and in its file, as Horizons writes them."""
    group, rows = part
    return [
        name.title() for name in (*group.names[rows], *(group.ephemeris.names[rows] if group.ephemeris else ())) if name
    ]
