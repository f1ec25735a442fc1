"""How a scene is seen: its `camera:` and `visuals:` keys. Plain data, with no GL."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gravwell.components.base.dimensions import ANGLE, LENGTH
from gravwell.components.base.fields import BodyName, Vector
from gravwell.components.base.model import Model
from gravwell.engine.astro.gazetteer import known_place, places

CENTER_OF_MASS = "center_of_mass"
TICK_RATES = 1e-6, 10_000
BODY_KEYS = "follow", "stand_on", "look_at"  # the camera's keys that name one body
NARROWEST_FOV, WIDEST_FOV = 0.005, 140.0


def _as_list(bodies: Any) -> Any:
    return bodies if isinstance(bodies, list | tuple) else [] if bodies is None else [bodies]


class CameraSettings(Model):
    """Where the camera is. It looks at its target from a distance, in a frame of reference.

    Or it stands on a body and looks at the sky. A body is given by its name or, lacking one, as `#` and its id.
    """

    follow: str | None = None
    """A body, or `center_of_mass`, that the camera moves with."""
    target: Annotated[Vector, LENGTH] = (0.0, 0.0, 0.0)
    """The point looked at, measured from what is followed or else from the frame's origin."""
    distance: Annotated[float, Field(gt=0, le=1e100), LENGTH] | None = None
    """From the camera to the target. By default, it shows all of up to 64 bodies, and nine tenths of more."""
    azimuth: Annotated[float, ANGLE] = 0.0
    """The turn about the z axis. At 0, x points to the right."""
    elevation: Annotated[float, ANGLE] = Field(default=40.0, ge=-90, le=90)
    """The height above the plane. At 90 the camera looks straight down."""
    fov: Annotated[float, ANGLE] = Field(default=45.0, ge=NARROWEST_FOV, le=WIDEST_FOV)
    """The vertical field of view, from 0.005 to 140 degrees. From the ground, it is a telescope's zoom."""
    frame: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = Field(default=(), max_length=2)
    """The frame of reference: one name to centre on a body, or two to rotate with a pair. By default, inertial.

    A rotating one starts at their barycentre, with x from the first to the second and z along their angular momentum.
    """
    stand_on: str | None = None
    """A body on whose ground the camera stands, and with which it turns."""
    place: Annotated[str, AfterValidator(known_place)] | None = None
    """A city or an observatory, such as `Luxor`. It sets `latitude`, `longitude` and, unless given, `stand_on`."""
    latitude: Annotated[float, ANGLE] = Field(default=0.0, ge=-90, le=90)
    """Where it stands, north of the equator: geodetic, as on maps."""
    longitude: Annotated[float, ANGLE] = Field(default=0.0, ge=-360, le=360)
    """Where it stands, east of the prime meridian."""
    look_at: str | None = None
    """A body that it keeps in the middle of the picture, from the ground."""
    heading: Annotated[float, ANGLE] = 180.0
    """Where it looks otherwise: 0 is north, and 90 east."""
    altitude: Annotated[float, ANGLE] = Field(default=15.0, ge=-90, le=90)
    """How far above the horizon it looks."""
    horizon: bool = True
    """Without it there is no ground or daylight, and the view holds still against the stars: z is up, and y north.

    From the ground, trails and orbits are drawn only without it.
    """

    @model_validator(mode="after")
    def _go_to_place(self) -> Self:
        if name := self.place:
            given = dict(zip(("latitude", "longitude"), places()[name], strict=True), stand_on=self.stand_on or "Earth")
            self.__dict__.update(given, place=None)
            self.model_fields_set.update(given)
        return self

    def references(self) -> list[str]:
        """The bodies that it names."""
        return [name for name in (*(getattr(self, key) for key in BODY_KEYS), *self.frame) if name]


class Visuals(Model):
    """What is drawn, and how."""

    theme: Literal["dark", "light"] = "dark"
    """Light draws in ink on paper, for projectors and print."""
    color_by: Literal["body", "speed", "mass", "doppler"] = "body"
    """Speed is that in the frame of reference. Doppler is blue towards the camera, and red away from it."""
    exposure: float = Field(default=1.0, ge=0.05, le=8)
    """The brightness of the whole picture."""
    glow: float = Field(default=1.0, ge=0, le=3)
    """How strongly bright things bloom."""
    body_scale: float = Field(default=1.0, ge=0.1, le=10_000)
    """Magnifies the radii of bodies, in the picture only. Black holes keep their size."""
    min_size: float = Field(default=3.0, ge=0.5, le=20)
    """The smallest radius of a planet, in pixels. Stars are a little larger, and those in a crowd smaller."""
    sky: bool = True
    """The bright stars and the Milky Way, in their true places."""
    constellations: bool = False
    """The figures of the constellations."""
    constellation_names: bool = False
    """The names of the constellations."""
    star_names: bool = False
    """Names of the brightest stars, and of more in a narrower view."""
    ecliptic: bool = False
    """The Sun's path among the stars: the xy plane, on the sky."""
    grid: bool = True
    """A rubber sheet that sinks with the gravitational potential."""
    grid_depth: float = Field(default=1.0, ge=0, le=3)
    """How far the sheet sinks."""
    trails: bool = True
    """Where bodies have been, in the frame of reference."""
    trail_width: float = Field(default=1.5, ge=0.5, le=6)
    """The width of trails, in pixels."""
    orbits: bool = False
    """The ellipse that each of up to 40 bound bodies would follow round its primary alone."""
    labels: bool = True
    """Up to 40 names of bodies, heaviest first, where there is room."""
    atmospheres: bool = True
    """The air and clouds of planets. Without them, Venus and Titan show their ground."""
    graticule: bool = False
    """Each globe's axis and equator, with parallels and meridians every 30 degrees."""
    velocity_arrows: bool = False
    """In green: the velocity in the frame of reference, for up to 300 bodies in view."""
    force_arrows: bool = False
    """In orange: the pull of each body on each other, all to one scale, so that pairs are equal and opposite."""
    net_force: bool = True
    """With the force arrows, in violet: the sum of all forces on a body, where that differs from its strongest pull."""
    arrow_scale: float = Field(default=1.0, ge=0.01, le=100)
    """Magnifies velocity and force arrows."""
    subject: BodyName | None = None
    """The body whose orbit is measured, until another is selected. By default, the heaviest that orbits in view."""
    foci: bool = False
    """The two foci of the subject's orbit, and its distance from each."""
    axes: bool = False
    """The major and minor axes of the subject's orbit, with a, b and e."""
    apsides: bool = False
    """The nearest and furthest points of the subject's orbit, with its distance and speed at each."""
    equal_areas: bool = False
    """Wedges that the subject sweeps in equal times from periapsis, with their areas. An open orbit has none."""
    wedges: int = Field(default=8, ge=2, le=24)
    """How many wedges make up the orbit, from 2 to 24."""
    period_chart: bool = False
    """Period against semi-major axis, for all that orbit the subject's primary."""
    energy_bars: bool = False
    """The kinetic, potential and total energy of the subject and its primary, about their barycentre."""
    barycenter: bool = False
    """The centre of mass of all bodies, and that of the subject and its primary."""
    roche_limits: bool = False
    """Where a tide would tear apart the selected body, and the named ones that are nearest to that."""
    lagrange_points: bool = True
    """L1 to L5, in a frame that rotates with a pair."""
    shadow_cones: bool = False
    """The umbra, in violet, and the penumbra, in amber, of the 16 largest planets in the picture."""
    scale_bar: bool = True
    """A length at the distance of the camera's target, or on the ground close below. From the ground, an angle."""
    cells: bool = False
    """The cells of the gravity solver's octree."""
    tick_rate: float = Field(default=60.0, ge=TICK_RATES[0], le=TICK_RATES[1])
    """Ticks a second in the window at 1x. It never changes the result."""


class View(Model):
    """Everything about the picture that a scene or a save holds."""

    camera: CameraSettings = Field(default_factory=CameraSettings)
    visuals: Visuals = Field(default_factory=Visuals)
    speed: float | None = Field(default=1.0, gt=0)
    """Of playback in the window. None is as fast as the machine goes."""
