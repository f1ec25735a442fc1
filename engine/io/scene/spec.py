"""The keys of a scene file, as models. Systems, components and generators bring their own."""

import codecs
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from gravwell.components.base.dimensions import DENSITY, LENGTH, MASS, SPEED, TIME
from gravwell.components.base.fields import Color, Vector
from gravwell.components.base.model import Model
from gravwell.components.render import Kind
from gravwell.engine.astro.dates import parse_epoch
from gravwell.engine.astro.units import check_unit_name
from gravwell.engine.world.lesson import LessonSpec
from gravwell.engine.world.orbit_spec import Names, OrbitSpec
from gravwell.engine.world.view import CameraSettings, Visuals

FORMAT = 1
STRUCTURE = ("bodies", "systems", "plugins", "extends")
"""The top-level keys that are not `Settings`."""

Date = Annotated[float, BeforeValidator(parse_epoch), WithJsonSchema({"type": ["string", "number"]})]


class UnitNames(Model):
    """What plain numbers mean. A unit that is left out is the SI one."""

    length: Annotated[str, AfterValidator(lambda name: check_unit_name(name, LENGTH))] = "m"
    """Such as `km`, `au`, `kpc` or `Rsun`."""
    time: Annotated[str, AfterValidator(lambda name: check_unit_name(name, TIME))] = "s"
    """Such as `h`, `day`, `year` or `Myr`. A year is 365.25 days."""
    mass: Annotated[str, AfterValidator(lambda name: check_unit_name(name, MASS))] = "kg"
    """Such as `Mearth`, `Mjupiter` or `Msun`."""


class Settings(Model):
    """A gravwell scene."""

    format: int = Field(default=FORMAT, ge=1, le=FORMAT)
    """The version of the scene format. A newer one than this gravwell reads is refused."""
    name: str | None = None
    """The title, in the window and in lists. By default it is the file's name."""
    description: str | None = None
    """A sentence or two, shown with the name."""
    units: UnitNames | None = None
    """What plain numbers mean, in the scene and in all output. They fix G and c."""
    G: float = Field(default=1.0, ge=0)
    """The constant of gravitation, for a scene without units."""
    c: Annotated[float, Field(gt=0)] | None = None
    """The speed of light, for a scene without units. Whatever needs it asks for it."""
    dt: Annotated[float, Field(gt=0), TIME] | None = None
    """Simulated time in one tick. By default it is chosen from the bodies, by a rule that a release may improve.

    It sets the pace of the picture and, only with a fixed-step integrator, the accuracy too.
    """
    duration: Annotated[float, Field(gt=0), TIME] | None = None
    """How much further `run`, `video` and `sweep` go when not told. By default 1,000 ticks."""
    seed: int = Field(default=0, ge=0)
    """All randomness follows from it."""
    epoch: Date | None = None
    """The date of time 0, or `today` or `now`. It is in TDB unless it says UTC or a time zone.

    By default it is the first import's date, or else 2000-01-01 12:00 for most bodies of the catalogue.
    """
    recenter: bool = False
    """Start in the centre-of-mass frame, so that the scene does not drift."""
    camera: CameraSettings = Field(default_factory=CameraSettings)
    """Where the scene is first seen from."""
    visuals: Visuals = Field(default_factory=Visuals)
    """What is drawn, and how."""
    lesson: LessonSpec | None = None
    """Steps of text and questions that the window leads through."""


class RenderSpec(Model):
    """How a body is drawn."""

    color: Color | None = None
    """A name such as gold, "#4488ff" in quotes, or three numbers from 0 to 1."""


class BodySpec(Model):
    """A body, or what all the bodies of a group share."""

    name: str | None = None
    """Unique. Other keys refer to the body, or the group, by it."""
    mass: Annotated[float, Field(ge=0), MASS] | None = None
    """A single body needs one; in a group it is each body's. 0 makes a test particle, which exerts no gravity."""
    radius: Annotated[float, Field(ge=0), LENGTH] | None = None
    """Without this or `density` the body is a point, which is still drawn. Two points never collide."""
    density: Annotated[float, Field(gt=0), DENSITY] | None = None
    """Instead of `radius`, which then follows from the mass."""
    kind: Kind | None = None
    """How it is drawn. By default it is a `planet`, and most generators make particles, which have no trail."""
    position: Annotated[Vector, LENGTH] = (0.0, 0.0, 0.0)
    """Where it starts. Two numbers leave z at 0. It moves a group as one."""
    velocity: Annotated[Vector, SPEED] = (0.0, 0.0, 0.0)
    """How it moves at the start. In a group, it is added to each body's own."""
    orbit: Annotated[OrbitSpec, AfterValidator(OrbitSpec.without_longitudes)] | None = None
    """Instead of `position` and `velocity`. It places the barycentre of the body and its own satellites."""
    render: RenderSpec | None = None
    """Its colour, as in `{color: gold}`."""

    @property
    def gives_motion(self) -> bool:
        return bool(self.orbit or {"position", "velocity"} & self.model_fields_set)

    @model_validator(mode="after")
    def _says_each_thing_once(self) -> Self:
        if self.radius is not None and self.density is not None:
            raise ValueError("give `radius` or `density`, but not both")
        if self.orbit and {"position", "velocity"} & self.model_fields_set:
            raise ValueError("give `orbit`, or `position` and `velocity`, but not both")
        return self


def _text_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding such as cp1252 or utf-16") from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


def _not_empty(names: tuple[str, ...]) -> tuple[str, ...]:
    if not names:
        raise ValueError("name at least one row, or leave this out to take them all")
    return names


class TableSpec(BodySpec):
    """A group with a body for each row of a table."""

    table: str
    """A CSV or TSV file with the columns name, mass, x, y, z, vx, vy, vz and radius, or with orbital elements."""
    around: Names = ()
    """The body that the rows are measured from, or several for their barycentre. Orbital elements need it."""
    epoch: Date | None = None
    """The date of the orbital elements in rows that give none, such as `J2000` for a textbook's planets."""
    select: Annotated[Names, AfterValidator(_not_empty)] | None = None
    """Names, numbers, designations or hosts of the orbits to take. By default, all."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for a file whose numbers, such as 1.234, could be read either way."""
    encoding: Annotated[str, AfterValidator(_text_encoding)] = "utf-8-sig"
    """For a file that is not UTF-8, such as `cp1252` or `utf-16`."""


class HorizonsSpec(BodySpec):
    """One real body, whose motion comes from a file. Other keys replace the file's name, mass and radius."""

    horizons: str
    """A file of vectors or elements from JPL Horizons, with its header. The row nearest to `epoch` is taken."""


class MpcSpec(BodySpec):
    """Real asteroids or comets, as massless points."""

    mpc: str
    """A file of orbits from the Minor Planet Center, in the format of `MPCORB.DAT` or `CometEls.txt`."""
    select: Annotated[Names, AfterValidator(_not_empty)] | None = None
    """Names, numbers or designations of the rows to take, such as `[Vesta, 433]`. By default, all."""


class CatalogSpec(BodySpec):
    """A body of the catalogue, in its true place at the `epoch` unless it is given a `position` or an `orbit`."""

    catalog: str
    """A real body or system, as `gravwell list bodies` names it. Other keys replace its values."""
    moons: bool | None = None
    """Whether what orbits it comes too. By default a star's planets do, and a planet's moons do not."""


FILE_SPECS: dict[str, type[BodySpec]] = {
    "table": TableSpec,
    "horizons": HorizonsSpec,
    "mpc": MpcSpec,
    "catalog": CatalogSpec,
}
