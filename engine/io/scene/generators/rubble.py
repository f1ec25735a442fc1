"""A rubble pile: equal spheres that their own gravity holds together."""

import math
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from gravwell.components.base.dimensions import DENSITY, LENGTH, MASS, TIME
from gravwell.components.base.fields import Vector
from gravwell.engine.astro.spheres import radius_of
from gravwell.engine.ecs.system import scene_name
from gravwell.engine.limits import Count
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.world.generator import Bodies, Generator
from gravwell.engine.world.registry import is_built_in

if TYPE_CHECKING:
    from gravwell.engine.io.world import World

_ROCK = 0.62, 0.57, 0.52  # sRGB


class RubblePile(Generator):
    """A settled ball of equal spheres, for `collision: {mode: soft}`, which a scene that names no mode then gets.

    The spheres are in order from the centre, so the camera can follow the first.
    """

    count: Count
    """How many spheres."""
    mass: Annotated[float, Field(gt=0), MASS] | None = None
    """Of the whole pile. Give two of `mass`, `radius` and `density`; by default the first two are 1."""
    radius: Annotated[float, Field(gt=0), LENGTH] | None = None
    """Of the whole pile: that of a ball with its volume."""
    density: Annotated[float, Field(gt=0), DENSITY] | None = None
    """Of the whole pile, with its voids."""
    rotation_period: Annotated[float, Field(gt=0), TIME] | None = None
    """Turns the pile like a solid, once in this time. It starts as flattened as that makes it."""
    pole: Vector = (0.0, 0.0, 1.0)
    """The direction about which it turns anticlockwise."""

    @field_validator("pole")
    @classmethod
    def _refuse_zero_pole(cls, pole: Vector) -> Vector:
        if not any(pole):
            raise ValueError("the pole needs a direction, such as [0, 0, 1]")
        return pole

    @model_validator(mode="after")
    def _refuse_all_three(self) -> Self:
        if self.mass and self.radius and self.density:
            raise ValueError("give two of `mass`, `radius` and `density`, and the third follows")
        return self

    def generate(self, world: "World") -> Bodies:
        from gravwell.engine.physics.soft.settling import settled_pile  # its kernels would slow every start

        if not self.count:
            return Bodies(mass=0, position=np.zeros((0, 3)))
        radius = self.radius or (float(radius_of(self.mass, self.density)) if self.mass and self.density else 1.0)
        mass = self.mass or (4 / 3 * math.pi * radius**3 * self.density if self.density else 1.0)
        spin = 2 * math.pi / (self.rotation_period or math.inf)
        position, size = settled_pile(world, self.count, mass, radius, spin, _soft_overlap(world))
        position = np.einsum("ij,jk->ik", position, axes := _axes_about(self.pole))
        shades = world.rng.uniform(0.8, 1.15, (self.count, 1)) * _ROCK
        velocity = np.cross(spin * axes[2], position)
        each = mass / self.count
        return Bodies(position=position, velocity=velocity, mass=each, radius=size, kind="planet", color=shades)


def _soft_overlap(world: "World") -> float | None:
    """A scene that chooses no mode gets the one that a pile needs."""
    rules = (rule for rule in world.schedule.contact_rules if is_built_in(type(rule)))
    collision: Any = next((rule for rule in rules if scene_name(type(rule)) == "collision"), None)
    if collision is None:
        return None
    if "mode" not in collision.model_fields_set:
        collision.mode = "soft"
    elif collision.mode != "soft":
        world.warn(f"a rubble pile needs `collision: {{mode: soft}}`, and will not last with `{collision.mode}`")
    return float(collision.overlap)


def _axes_about(pole: Vector) -> Floats:
    """Rows, of which the last is along the pole."""
    z = np.array(pole) / math.hypot(*pole)
    y = np.cross(z, (1, 0, 0) if abs(z[0]) < 0.9 else (0, 1, 0))
    y /= math.hypot(*y)
    return np.array([np.cross(y, z), y, z])
