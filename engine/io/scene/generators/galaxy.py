"""A spiral galaxy: an exponential disk, a bulge and a dark halo."""

from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from gravwell.components.base.dimensions import LENGTH
from gravwell.engine.io.scene.generators import equilibrium
from gravwell.engine.io.scene.generators.crowd import Distances, TiltedCrowd, directions, from_cylindrical, mean_by_mass
from gravwell.engine.io.scene.generators.equilibrium import RADII, Profile
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.generator import Bodies

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

# Hernquist's scale radius and the radius of a Gaussian taper, in disk scale lengths.
_BULGE, _HALO = (0.25, 3.0), (5.0, 12.0)
_HALO_BODY_WEIGHT = 6.0  # unseen bodies are heavier, so that most of the count goes to stars
_OLD_STARS, _YOUNG_STARS, _DARK = (1.0, 0.8, 0.55), (0.5, 0.68, 1.0), (0.06, 0.05, 0.1)
_ARM_PITCH = np.radians(22)


class Galaxy(TiltedCrowd):
    """An exponential disk with a bulge and a dark halo, in equilibrium with the scene's softening.

    A softening of about a tenth of `scale` suits it. Its first spiral arms are in its colours only.
    """

    scale: Annotated[float, Field(gt=0), LENGTH] = 1.0
    """The disk's density falls by e in this distance. The halo reaches about 25 times as far."""
    bulge_fraction: float = Field(default=0.05, ge=0, le=1)
    """The bulge's share of the mass."""
    halo_fraction: float = Field(default=0.8, ge=0, le=1)
    """The halo's share of the mass. The disk has what is left, and grows a bar if that is much."""
    scale_height: Annotated[float, Field(gt=0), LENGTH] | None = None
    """The disk's density falls as sech^2 of the height over this. By default it is 0.15 times `scale`."""
    toomre_q: float = Field(default=1.5, ge=0, le=5)
    """The disk's random motion. Below 1 it breaks into clumps; above 2 it grows no spiral arms."""
    distance: Distances | None = None
    """The range of distances that the disk covers. By default, all."""

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if self.bulge_fraction + self.halo_fraction > 1:
            raise ValueError("`bulge_fraction` and `halo_fraction` can be 1 at most together")
        if not 0.01 <= self._thickness <= 1:
            raise ValueError("`scale_height` must lie between 0.01 and 1 times `scale`")
        if self.mass == 0 or self.body_mass == (0, 0):
            raise ValueError("a galaxy needs a `mass`")
        if self._disk_shape().sum() < 1e-6:
            raise ValueError("`distance` must be a range that holds some of the disk, such as 0 to 5 times `scale`")
        return self

    @property
    def _thickness(self) -> float:
        return self.scale_height / self.scale if self.scale_height else 0.15

    def _arrange(self, masses: Floats, world: "World") -> Bodies:
        rng, total = world.rng, masses.sum()
        fractions = [self.bulge_fraction, self.halo_fraction]
        shares = np.array([1 - sum(fractions), *fractions]).clip(0)
        weights = shares / [1, 1, 1 if self.body_mass else _HALO_BODY_WEIGHT]
        counts = np.diff(np.rint(np.cumsum([0, *weights]) / weights.sum() * self.count)).astype(int)
        shares *= counts > 0
        shares /= shares.sum()
        if not self.body_mass:
            masses = np.repeat(total * shares / np.maximum(counts, 1), counts)

        shapes = self._disk_shape(), _tapered_hernquist(*_BULGE), _tapered_hernquist(*_HALO)
        disk, bulge, halo = map(Profile.of, shares, shapes)
        spheres = Profile(bulge.per_log_radius + halo.per_log_radius)
        softening = world.schedule.softening / self.scale
        if self.flat:
            in_plane = mean = disk.ring_potential(softening) + spheres.ring_potential(softening)
            vertical = np.zeros_like(RADII)
        else:
            background = spheres.sphere_potential(softening)
            in_plane = background + disk.disk_potential(self._thickness, softening)
            mean = background + disk.sphere_potential(softening)
            vertical = equilibrium.vertical_dispersion(disk, self._thickness, softening, background)

        parts = [
            self._disk(rng, counts[0], disk, in_plane, vertical),
            self._sphere(rng, counts[1], bulge, mean),
            self._sphere(rng, counts[2], halo, mean),
        ]
        position, velocity = np.concatenate(parts, axis=1)
        color = np.repeat([_OLD_STARS, _OLD_STARS, _DARK], counts, axis=0)
        color[: counts[0]] = _disk_colors(*position[: counts[0], :2].T)
        velocity = (velocity - mean_by_mass(velocity, masses)) * np.sqrt(world.G * total / self.scale)
        return Bodies(mass=masses, position=position * self.scale, velocity=velocity, color=color)

    def _disk_shape(self) -> Floats:
        inner, outer = np.divide(self.distance or (0, np.inf), self.scale)
        return np.asarray(RADII**2 * np.exp(-RADII) * ((inner <= RADII) & (outer >= RADII)))

    def _disk(self, rng: np.random.Generator, count: int, disk: Profile, potential: Floats, vertical: Floats) -> Floats:
        radius, azimuth = disk.draw(rng, count), rng.uniform(0, 2 * np.pi, count)
        height = 0.0 if self.flat else rng.logistic(0, self._thickness / 2, count)  # a sech^2 layer
        tables = (*equilibrium.disk_motion(disk, potential, self.toomre_q), vertical)
        rotation, *dispersions = (np.interp(radius, RADII, table) for table in tables)
        outward, forward, up = rng.normal(0, dispersions)
        position = from_cylindrical(azimuth, radius, 0.0, height)
        return np.array([position, from_cylindrical(azimuth, outward, rotation + forward, up)])

    def _sphere(self, rng: np.random.Generator, count: int, part: Profile, potential: Floats) -> Floats:
        """Bodies come in mirrored pairs, so that chance does not push the sphere off the disk's centre."""
        pairs = (count + 1) // 2
        radius = part.draw(rng, pairs)
        if self.flat:
            speed = rng.rayleigh(np.interp(radius, RADII, equilibrium.flat_dispersion(part, potential)))
        else:
            speed = equilibrium.isotropic_speeds(rng, radius, part, potential)
        half = np.array([size[:, None] * directions(rng, pairs, self.flat) for size in (radius, speed)])
        return np.concatenate([half, -half], axis=1)[:, :count]


def _tapered_hernquist(scale: float, taper: float) -> Floats:
    return RADII**2 / (RADII + scale) ** 3 * np.exp(-((RADII / taper) ** 2))


def _disk_colors(x: Floats, y: Floats) -> Floats:
    """Younger outwards, and brighter along two trailing arms. The arms are light only: the mass stays smooth."""
    radius = np.hypot(x, y)
    youth = np.clip(radius / 2.5, 0, 1)[:, None]
    arm = np.cos(np.arctan2(y, x) + np.log(radius + 0.3) / np.tan(_ARM_PITCH))[:, None] ** 4
    hue = _OLD_STARS + youth * np.subtract(_YOUNG_STARS, _OLD_STARS)
    return np.asarray(hue * (1 - 0.5 * np.minimum(2 * youth, 1) * (1 - arm)))
