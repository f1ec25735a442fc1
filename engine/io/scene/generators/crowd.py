"""What the generators of many similar bodies share: ranges, masses, random speeds and a tilt."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, field_validator, model_validator

from gravwell.components.base.dimensions import ANGLE, LENGTH, MASS, SPEED
from gravwell.engine.astro.elements import plane_axes
from gravwell.engine.limits import Count
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.generator import Bodies, Generator

if TYPE_CHECKING:
    from gravwell.engine.world.world import World


def _both_ends(value: Any) -> Any:
    ends = value if isinstance(value, list | tuple) else (value, value)
    if len(ends) != 2 or any(isinstance(end, bool) for end in ends):
        raise ValueError("expected one number, or a range such as [1, 5]")
    return ends


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= ends[0] <= ends[1]:
        raise ValueError("a range is [least, most], and neither is negative")
    return ends


Range = Annotated[
    tuple[float, float],
    BeforeValidator(_both_ends),
    AfterValidator(_rising),
    WithJsonSchema({"type": ["number", "array"], "items": {"type": "number"}, "minItems": 2, "maxItems": 2}),
]
Distances = Annotated[Range, LENGTH]


class Crowd(Generator):
    default_mass: ClassVar[float] = 1.0

    count: Count
    """How many bodies."""
    mass: Annotated[float, Field(ge=0), MASS] | None = None
    """Of all the bodies together. By default it is 1, but rings and disks are massless."""
    body_mass: Annotated[Range, MASS] | None = None
    """Instead of `mass`: each body's own, drawn evenly from a range."""
    random_speed: Annotated[Range, SPEED] = (0.0, 0.0)
    """A range of speeds, added to the bodies' velocities in random directions."""
    flat: bool = False
    """Keep positions and velocities in one plane."""

    @field_validator("mass", mode="before")
    @classmethod
    def _refuse_range(cls, mass: object) -> object:
        if isinstance(mass, list | tuple):
            raise ValueError("this is the mass of all the bodies together: for a range, write `body_mass`")
        return mass

    @model_validator(mode="after")
    def _one_mass(self) -> Self:
        if self.mass is not None and self.body_mass is not None:
            raise ValueError("give `mass`, the total, or `body_mass`, but not both")
        return self

    def generate(self, world: "World") -> Bodies:
        if self.body_mass:
            masses = world.rng.uniform(*self.body_mass, self.count)
        else:
            total = self.default_mass if self.mass is None else self.mass
            masses = np.full(self.count, total / max(self.count, 1))
        if not self.count:
            return Bodies(mass=masses, position=np.zeros((0, 3)))
        bodies = self._arrange(masses, world)
        if any(self.random_speed):
            speeds = world.rng.uniform(*self.random_speed, (self.count, 1))
            bodies.velocity = np.add(bodies.velocity, speeds * directions(world.rng, self.count, self.flat))
        bodies.position, bodies.velocity = self.turned(bodies.position), self.turned(bodies.velocity)
        return bodies

    def turned(self, vectors: Any) -> Floats:
        """From the generator's own axes to the scene's."""
        return np.asarray(vectors, dtype=float)

    def _arrange(self, masses: Floats, world: "World") -> Bodies:
        raise NotImplementedError


class TiltedCrowd(Crowd):
    i: Annotated[float, ANGLE] = 0.0
    """The tilt of its plane. At 180 it turns clockwise."""
    node: Annotated[float, ANGLE] = 0.0
    """The direction, from the x axis, in which its plane rises through z = 0."""

    def turned(self, vectors: Any) -> Floats:
        first, second = plane_axes(np.asarray(self.i), np.asarray(self.node), np.asarray(0.0))
        # einsum, unlike BLAS, gives the same bits on any number of threads.
        return np.asarray(np.einsum("...j,jk->...k", vectors, [first, second, np.cross(first, second)]))


def directions(rng: np.random.Generator, count: int, flat: bool) -> Floats:
    """Random unit vectors, on the sphere or in the xy plane."""
    z = np.zeros(count) if flat else rng.uniform(-1, 1, count)
    return from_cylindrical(rng.uniform(0, 2 * np.pi, count), np.sqrt(1 - z**2), 0.0, z)


def from_cylindrical(azimuth: Floats, outward: Any, forward: Any, up: Any) -> Floats:
    """Cartesian vectors from their parts along the local axes at each azimuth, in radians."""
    cos, sin = np.cos(azimuth), np.sin(azimuth)
    parts = outward * cos - forward * sin, outward * sin + forward * cos, up + np.zeros_like(azimuth)
    return np.column_stack(parts)


def mean_by_mass(vectors: Floats, masses: Floats) -> Floats:
    """Massless bodies count equally."""
    return np.asarray(np.average(vectors, axis=0, weights=masses if masses.any() else None))


def power_law(rng: np.random.Generator, ends: tuple[float, float], power: float, count: int) -> Floats:
    """Distances between the ends, such that the number inside r grows as r^power."""
    inner, outer = ends
    return np.asarray(outer * rng.uniform((inner / (outer or 1)) ** power, 1, count) ** (1 / power))
