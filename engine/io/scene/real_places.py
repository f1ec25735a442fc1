"""Putting the catalogue's bodies in their true places, with each planet and its moons counted once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from gravwell.components import Spin
from gravwell.components.base.dimensions import LENGTH
from gravwell.engine.astro.time_scales import J2000
from gravwell.engine.astro.units import Units
from gravwell.engine.errors import SceneError
from gravwell.engine.io.catalog.bodies import RealBody, real_bodies
from gravwell.engine.io.catalog.components import spin_of
from gravwell.engine.io.catalog.places import earth_moon_barycentre, own_date, state_at
from gravwell.engine.io.catalog.spawning import holds_moons
from gravwell.engine.io.formats.ephemeris import SUN
from gravwell.engine.io.scene.groups import Directory, Group, Part, barycentre, total_mass
from gravwell.engine.io.scene.real_entries import RealEntry
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.world import World

_REACH = "0.5 au"  # no planet holds a moon further out than about this
_MOST_NAMED = 3
_QUICK_DAYS = 105 * 365.25  # from J2000


def default_epoch(groups: Sequence[Group]) -> float | None:
    """For a scene that has none."""
    dates = [own_date(_real(group).body) for group in groups if group.in_true_place]
    return next((date for date in dates if date != J2000), J2000) if dates else None


def note_estimates(groups: Sequence[Group], world: World) -> None:
    real = (group for group in groups if group.real and group.spec.mass is None)
    if names := [_real(group).name for group in real if "mass" in _real(group).body.estimates]:
        more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
        world.note(f"the catalogue has only an estimate of the mass of {', '.join(names[:_MOST_NAMED])}{more}")


class RealPlaces:
    """Making it sets the states and masses of the `new` groups. `finish` follows, once orbits are known."""

    def __init__(
        self, new: Sequence[Group], old: Sequence[Group], directory: Directory, epoch: float | None, world: World
    ) -> None:
        self.new, self.directory, self.world = new, directory, world
        self.real = [group for group in (*old, *new) if group.real]
        self.moons: dict[tuple[str, RealBody], list[Part]] = defaultdict(list)  # by their host, and what that is
        self.offsets: dict[Group, Floats] = {}
        self.units, self.date = world.units or Units(), J2000
        self.go_to(J2000 if epoch is None else epoch)
        if self.real:
            self._take_moons_out()

    def go_to(self, date: float) -> None:
        self.date = date
        if abs(date - J2000) > _QUICK_DAYS and any(map(_is_far_moon, self.new)):
            self.world.note("moons are stored from 1900 to 2100, and carrying them further can take a second a year")
        for group in sorted((g for g in self.new if g.real), key=lambda group: len(_real(group).body.ancestors)):
            try:
                self._turn(group)
                if group.in_true_place:
                    self._place(group)
            except SceneError as error:
                advice = "change `epoch`, or give it an `orbit` or a `position`"
                raise group.at("catalog").error(f"{error}: {advice}") from None
        self._centre_system()

    def finish(self, orbits: Mapping[Group, Floats]) -> None:
        """A planet recoils from its moons, so that their barycentre stays on its true path."""
        offsets = {**orbits, **self.offsets}
        for (name, planet), moons in self.moons.items():
            host, others = self.directory.find(name, moons[0].group.entry), map(self._named, planet.satellites)
            family = [host, *moons, *(part for part in others if part and part.group not in self.new)]
            shift = sum(total_mass([moon]) * offsets[moon.group] for moon in moons) / (total_mass(family) or 1)
            for group, rows in family:
                if group is host.group or not (group.around and group in self.new):
                    group.state[:, rows] -= np.asarray(shift)[:, None]
        for group in (group for group in self.new if group.in_true_place):
            given = np.array([group.spec.position, group.spec.velocity])
            group.state[:, 0] = np.where(np.asarray(_real(group).replaced), given, group.state[:, 0])

    def _turn(self, group: Group) -> None:
        """To the date of time 0, which is later if the group is yet to be carried."""
        spin = next((component for component in group.components if isinstance(component, Spin)), None)
        given = group.at("spin").value if "spin" in group.entry.value else None
        given = given.keys() if isinstance(given, dict) else set()
        date = self.world.info.epoch or self.date
        if spin is None or "pole" in given:
            return
        if true := spin_of(_real(group).body, self.units, date, in_true_place=group.in_true_place):
            tilt = spin.tilt
            spin.pole, spin.meridian = true.pole, spin.meridian if "meridian" in given else true.meridian
            if "tilt" in given:  # it leans the way that it really does, so the seasons keep their dates
                spin.tilt = tilt

    def _place(self, group: Group) -> None:
        real = _real(group)
        body = real.body
        state = state_at(body, self.date, self.units)
        real.is_barycentre = bool(body.system_gm) or (body.name == "Earth" and not self._has_true_moon(group))
        if real.is_barycentre and body.name == "Earth":
            state = earth_moon_barycentre(body, self.date, self.units)
        ancestor, primary = self._primary(body, real.host)
        if body.parent and ancestor is not body.parent:
            self._tell_of_missing(body.parent, group)
        if ancestor and primary:
            self.offsets[group] = state - state_at(ancestor, self.date, self.units)
        real.is_absolute = not primary or (primary.group in self.new and _is_absolute(primary.group))
        if real.is_absolute or not primary:
            group.state[:, 0] = group.origin[:] = state
        else:
            group.state[:, 0], group.origin[:], group.around = self.offsets[group], 0, (_name(primary),)

    def _tell_of_missing(self, parent: RealBody, group: Group) -> None:
        """A planet with its moons makes a scene by itself, and so does one star of several."""
        if parent.kind == _real(group).body.kind == "star":
            return
        advice = f"this scene has no {parent.name} to orbit: add `- catalog: {parent.name}`"
        if parent.name != SUN:
            self.world.warn(f"{group.entry.where}: {advice}", key=advice)
        elif advice not in self.world.notes and all(_real(g).body.parent is not _real(group).body for g in self.real):
            self.world.note(advice)

    def _has_true_moon(self, earth: Group) -> bool:
        """One with an `orbit` has no true place for the Earth to be true to."""
        moons = [group for group in self.real if _real(group).body.name == "Moon" and self._host(group) is earth]
        moons += [group for group in self.new if group.ephemeris and group.ephemeris.names == ["Moon"]]
        typed = self.directory.get("Moon")
        moons += [typed.group] if typed and not typed.group.real else []
        return any(not moon.spec.orbit for moon in moons)

    def _host(self, group: Group) -> Group | None:
        primary = self._primary(_real(group).body, _real(group).host)[1]
        return primary.group if primary else None

    def _primary(self, body: RealBody, host: str | None = None) -> tuple[RealBody, Part] | tuple[None, None]:
        """The nearest of its ancestors that the scene has, from the catalogue or by name."""
        if host and (part := self.directory.get(host)):
            return body.ancestors[0], part
        return next(((real, part) for real in body.ancestors if (part := self._named(real))), (None, None))

    def _named(self, body: RealBody) -> Part | None:
        parts = (self.directory.get(name) for name in (body.name, body.name.lower(), *body.other_names))
        copies = (Part(group, slice(0, 1)) for group in self.real if _real(group).body is body)
        return next(filter(None, parts), None) or next(copies, None)

    def _centre_system(self) -> None:
        """Another star's system has its barycentre at the origin, so only one system can do without a place."""
        placed = [group for group in self.real if _is_absolute(group)]
        for group in placed:
            if _real(group).body.root is not _real(placed[0]).body.root:
                raise group.entry.error(
                    f"{_real(group).name} and {_real(placed[0]).name} belong to different systems, and both would "
                    "be at the origin: give one a `position` or an `orbit`"
                )
        placed = [group for group in placed if group in self.new and _real(group).body.root.name != SUN]
        if placed:
            centre = barycentre([Part(group) for group in placed])
            for group in placed:
                group.move(-centre)

    def _take_moons_out(self) -> None:
        """Those of the catalogue, and any body with a moon's name that is typed beside a planet of the catalogue."""
        real = [group for group in self.new if group.real]
        real.sort(key=lambda group: not group.in_true_place)  # before any copy
        found = [(Part(group, slice(0, 1)), _real(group).body) for group in real]
        for body in real_bodies().values():
            if body.category == "moon" and (part := self._named(body)) and part.group in self.new:
                found += [] if part.group.real or part.group.ephemeris else [(part, body)]
        taken: set[tuple[Group, RealBody]] = set()
        for moon, body in ((moon, body) for moon, body in found if body.category == "moon"):
            planet, host = self._primary(body, moon.group.real.host if moon.group.real else None)
            if not (host and planet and planet is body.parent and self._is_beside(moon, host)):
                continue
            if (host.group, body) in taken or not self._holds(host, planet, moon, taken):
                continue
            taken.add((host.group, body))
            if planet.system_gm and not (host.group.real and host.group.spec.mass is not None):
                host.group.mass[host.rows] -= min(total_mass([moon]), body.mass_in(self.units))
            if (moon.group.spec.orbit or moon.group.in_true_place) and not host.group.spec.orbit:
                self.moons[_name(host), planet].append(moon)

    def _holds(self, host: Part, planet: RealBody, moon: Part, taken: set[tuple[Group, RealBody]]) -> bool:
        if host.group.real:
            return host.group.real.is_barycentre
        gone = [body for body in planet.satellites if (host.group, body) in taken or self._is_earlier(body)]
        mass = sum(body.mass_in(self.units) for body in gone)
        return bool(moon.group.real) and holds_moons(planet, total_mass([host]), mass, self.units)

    def _is_earlier(self, body: RealBody) -> bool:
        part = self._named(body)
        return bool(part and part.group not in self.new)

    def _is_beside(self, moon: Part, host: Part) -> bool:
        if moon.group.spec.orbit:
            return len(moon.group) == 1 and moon.group.around == (_name(host),)
        distance = np.linalg.norm(barycentre([moon])[0] - barycentre([host])[0])
        return moon.group.in_true_place or bool(distance < self.units.convert(_REACH, LENGTH))


def _real(group: Group) -> RealEntry:
    assert group.real
    return group.real


def _is_far_moon(group: Group) -> bool:
    """Ours comes with the planets."""
    return group.in_true_place and _real(group).body.category == "moon" and _real(group).body.name != "Moon"


def _is_absolute(group: Group) -> bool:
    return bool(group.real and group.real.is_absolute)


def _name(body: Part) -> str:
    return str(body.group.names[body.rows][0])
