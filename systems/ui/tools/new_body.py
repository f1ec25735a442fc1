"""The body, ring or cluster that the next click will add."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gravwell.components import Trail
from gravwell.components.base.dimensions import DENSITY, MASS
from gravwell.components.base.fields import Rgb
from gravwell.components.render import Kind
from gravwell.engine.astro.center_of_mass import center_of_mass
from gravwell.engine.astro.spheres import density_of, radius_of
from gravwell.engine.astro.units import Units
from gravwell.engine.gfx.reference import unit
from gravwell.engine.io.catalog import RealBody, spawn_keywords
from gravwell.engine.io.scene.generators import Plummer, Ring
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.world.body import Body
from gravwell.systems.ui.tools.real_body import free_name
from gravwell.systems.ui.widgets.basic import words

Shape = Literal["body", "ring", "cluster"]

# A mass and a density; and, for scenes without units, a mass and a radius over those of the scene's star.
_TYPICAL: dict[Kind, tuple[str, str, float, float]] = {
    "planet": ("1 Mearth", "5514 kg/m^3", 1e-4, 0.3),
    "star": ("1 Msun", "1408 kg/m^3", 1.0, 1.0),
    "neutron_star": ("1.4 Msun", "4e17 kg/m^3", 1.4, 0.15),
    "black_hole": ("10 Msun", "1.8e17 kg/m^3", 5.0, 0.8),
    "particle": ("1e12 kg", "2000 kg/m^3", 1e-9, 0.03),
}
_TICKS_IN_ORBIT = 400  # at a sixth of the camera's distance, round the first star of an empty scene
_LIGHTEST_HOST = "100 Mearth"  # for a planet
_RING_WIDTH = 0.12  # over its radius


@dataclass
class NewBody:
    shape: Shape = "body"
    name: str = ""
    kind: Kind = "planet"
    mass: float = 0.0
    """Of a cluster, all together."""
    density: float = 0.0
    typical_mass: float = 0.0
    color: Rgb | None = None
    circular: bool = True
    count: int = 200
    size: float = 0.0
    """A cluster's core radius, or a real body's radius."""
    width: float | None = None
    """A ring's. By default it is in proportion to the radius."""
    tilt: float = 0.0
    """A ring's, in degrees, about the line from its centre to where it is placed."""
    real: RealBody | None = None
    """The body of the catalogue that it is, if any."""
    chosen: bool = False
    """Until the user chooses, it is a star in an empty scene, a particle round a planet, and else a planet."""
    placing: bool = False
    """Whether the place tool is in hand."""

    @property
    def radius(self) -> float:
        return self.size if self.real else float(radius_of(self.mass, self.density))

    @property
    def noun(self) -> str:
        """With its article."""
        if self.real:
            return self.real.name
        return f"a {self.kind.replace('_', ' ') if self.shape == 'body' else self.shape}"

    def suit(self, frame: WindowFrame) -> None:
        snapshot, rows = frame.snapshot, frame.camera.reference.rows
        host = snapshot.masses[rows[0]] if rows else snapshot.masses.max(initial=0)
        light = snapshot.units and host < snapshot.units.convert(_LIGHTEST_HOST, MASS)
        kind: Kind = "star" if not snapshot.masses.any() else "particle" if light else "planet"
        if not self.density or (not self.chosen and kind != self.kind):
            self.become(kind, frame)

    def become(self, kind: Kind, frame: WindowFrame) -> None:
        """With the mass and density that are typical of a kind."""
        mass, density, mass_ratio, radius_ratio = _TYPICAL[kind]
        self.kind, self.size, self.real = kind, frame.camera.distance / 30, None
        if units := frame.snapshot.units:
            self.mass, self.density = units.convert(mass, MASS), units.convert(density, DENSITY)
        else:
            star_mass, star_radius = _star_of(frame)
            self.mass = mass_ratio * star_mass
            self.density = density_of(self.mass, radius_ratio * star_radius)
        self.typical_mass = self.mass

    def become_real(self, real: RealBody, units: Units) -> None:
        self.real, self.chosen = real, True
        self.kind, self.mass, self.size = real.kind, real.mass_in(units), real.radius_in(units)

    def frozen(self) -> "NewBody":
        """A copy, for the simulation thread."""
        return dataclasses.replace(self)

    def spawn(self, world: World, position: Floats, velocity: Floats) -> Body:
        if self.real:
            components, keywords = spawn_keywords(self.real, world.units)
            keywords |= {"name": free_name(world, self.real.name), "position": position, "velocity": velocity}
            return world.spawn(*components, **keywords)
        return world.spawn(
            Trail(),
            name=free_name(world, self.name.strip() or words(self.kind), may_be_bare=bool(self.name.strip())),
            mass=self.mass,
            radius=self.radius,
            position=position,
            velocity=velocity,
            kind=self.kind,
            color=self.color,
        )

    def spawn_cluster(self, world: World, position: Floats, velocity: Floats) -> Ints:
        stars = Plummer(count=self.count, mass=self.mass, scale=self.size).generate(world)
        return world.spawn_many(
            mass=stars.mass,
            position=position + np.asarray(stars.position),
            velocity=velocity + np.asarray(stars.velocity),
            kind="particle",
            color=self.color,
        )

    def ring_edges(self, radius: float) -> tuple[float, float]:
        """One that is too wide for its radius grows outwards."""
        width = _RING_WIDTH * radius if self.width is None else self.width
        inner = max(radius - width / 2, radius / 10)
        return inner, inner + width

    def ring_axes(self, offset: Floats, up: Floats) -> Floats:
        """Rows x, y and z, with x towards where it is placed."""
        y = unit(np.cross(up, offset), otherwise=unit(np.cross(up, np.roll(up, 1))))
        x, cosine, sine = np.cross(y, up), math.cos(math.radians(self.tilt)), math.sin(math.radians(self.tilt))
        return np.array([x, cosine * y + sine * up, cosine * up - sine * y])

    def spawn_ring(self, world: World, center: Floats, radius: float, axes: Floats) -> Ints:
        """Of test particles, at rest."""
        offsets = np.asarray(Ring(count=self.count, distance=self.ring_edges(radius)).generate(world).position)
        return world.spawn_many(mass=0.0, position=center + offsets @ axes, kind="particle", color=self.color)


def barycentre(world: World, ids: Ints) -> tuple[Floats, Floats, Floats]:
    """The position and velocity of those that still exist, and every body's share of their mass."""
    masses = world.masses * np.isin(world.entities, ids)
    return center_of_mass(masses, world.positions), center_of_mass(masses, world.velocities), masses


def put_on_circles(world: World, ids: Ints, around: Ints, normal: Floats, together: bool = False) -> None:
    """Give bodies the velocity of a circular orbit under all of the scene's forces, each or all together."""
    center, drift, masses = barycentre(world, around)
    positions, velocities, rows = world.positions, world.velocities.copy(), world.entities.searchsorted(ids)
    pulls = world.acceleration_at(world.time, positions, velocities)
    offset, pull = positions[rows] - center, pulls[rows] - center_of_mass(masses, pulls)
    if together:
        offset, pull = (center_of_mass(world.masses[rows], vectors)[None] for vectors in (offset, pull))
    speed = np.sqrt(np.maximum(-(pull * offset).sum(axis=1, keepdims=True), 0))
    rest = center_of_mass(world.masses[rows], velocities[rows])
    velocities[rows] += drift - rest + speed * unit(np.cross(normal, offset))
    world.velocities = velocities


def _star_of(frame: WindowFrame) -> tuple[float, float]:
    snapshot, distance = frame.snapshot, frame.session.status.home.distance or frame.camera.distance
    if snapshot.masses.any():
        row = snapshot.masses.argmax()
        mass = max(snapshot.masses[row], snapshot.masses.sum() / 20)  # one star of a galaxy would do nothing
        return float(mass), float(snapshot.radii[row] or distance / 100)
    rate = math.tau / (_TICKS_IN_ORBIT * snapshot.dt)
    return float(f"{rate**2 * (distance / 6) ** 3 / (snapshot.G or 1):.1g}"), distance / 60
