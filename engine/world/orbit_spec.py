"""The keys of an `orbit`, in a scene or in Python, and the state that they stand for."""

import math
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from gravwell.components.base.dimensions import ANGLE, LENGTH, TIME
from gravwell.components.base.model import Model
from gravwell.engine.astro.elements import state_from_elements, true_from_mean
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats

Angle = Annotated[float, ANGLE]
Names = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda names: names if isinstance(names, list | tuple) else [names]),
    WithJsonSchema({"type": ["string", "number", "array"], "items": {"type": ["string", "number"]}}),
]

NO_ATTRACTION = "orbit: nothing attracts: it needs a mass on either side, and G above 0"


class OrbitSpec(Model):
    """Where the barycentre of a body and its own satellites starts."""

    around: Names = ()
    """A body or a group, or several for their barycentre. Without it, a circular orbit goes round the origin."""
    a: Annotated[float, LENGTH] | None = None
    """The semi-major axis: negative for a hyperbola. Give this, `q` or `period`."""
    q: Annotated[float, Field(gt=0), LENGTH] | None = None
    """Instead of `a`: the distance at periapsis."""
    period: Annotated[float, Field(gt=0), TIME] | None = None
    """Instead of `a`: the time of one turn."""
    e: float = Field(default=0.0, ge=0)
    """The eccentricity. For 1 or more, give `q`."""
    i: Angle = 0.0
    """The inclination. 180 is clockwise."""
    node: Angle = 0.0
    """The longitude of the ascending node."""
    arg_periapsis: Angle = 0.0
    """The argument of periapsis."""
    mean_anomaly: Angle | None = None
    """Where it starts. 0, the default, is periapsis, and a negative angle is on the way in."""
    true_anomaly: Angle | None = None
    """Instead of `mean_anomaly`: the angle from periapsis."""
    longitude_of_periapsis: Angle | None = None
    """Instead of `arg_periapsis`: that plus `node`, as tables of the planets give it."""
    mean_longitude: Angle | None = None
    """Instead of `mean_anomaly`: that plus the longitude of periapsis."""
    circular: bool = False
    """Take the speed from all forces, softening and plugins included."""

    @model_validator(mode="after")
    def _describes_one_conic(self) -> Self:
        if [self.a, self.q, self.period].count(None) != 2:
            raise ValueError("give exactly one of `a`, `q` and `period`")
        starts = [key for key in ("mean_anomaly", "true_anomaly", "mean_longitude") if getattr(self, key) is not None]
        if len(starts) > 1:
            raise ValueError(f"give `{starts[0]}` or `{starts[1]}`, but not both")
        if self.longitude_of_periapsis is not None and "arg_periapsis" in self.model_fields_set:
            raise ValueError("give `arg_periapsis` or `longitude_of_periapsis`, but not both")
        if not (self.around or self.circular):
            raise ValueError("`around` is missing: name the body that this one orbits")
        if self.circular and (self.e or self.period):
            raise ValueError("`circular: true` takes a distance, `a`, and no `e` or `period`")
        if self.period and self.e >= 1:
            raise ValueError("an orbit with e of 1 or more has no period: give `q`")
        if self.a is not None and self.a * (1 - self.e) <= 0:
            raise ValueError("`a` is positive for e below 1 and negative above 1; `q` suits every e")
        return self

    def without_longitudes(self) -> Self:
        """The same orbit, given by `arg_periapsis` and an anomaly."""
        periapsis, anomaly = self.arg_periapsis, self.mean_anomaly
        if self.longitude_of_periapsis is not None:
            periapsis = self.longitude_of_periapsis - self.node
        if self.mean_longitude is not None:
            anomaly = self.mean_longitude - self.node - periapsis
        angles = {"arg_periapsis": periapsis, "mean_anomaly": anomaly}
        return self.model_copy(update=angles | {"longitude_of_periapsis": None, "mean_longitude": None})


@np.errstate(all="ignore")
def kepler_state(orbit: OrbitSpec, mu: float | Floats) -> Floats:
    """(2, ..., 3), from its primaries. The elements, which are without longitudes, may be arrays.

    A circular orbit that gravity does not explain gets any speed.
    """
    a = orbit.a if orbit.period is None else np.cbrt(mu * np.square(orbit.period / math.tau))
    q = np.multiply(np.asarray(a), 1 - orbit.e) if orbit.q is None else orbit.q
    true = np.asarray(0.0 if orbit.true_anomaly is None else orbit.true_anomaly)
    if orbit.mean_anomaly is not None:
        true = true_from_mean(orbit.mean_anomaly, orbit.e)
    if (is_beyond := 1 + orbit.e * np.cos(np.radians(true)) <= 0).any():
        limit = math.degrees(math.acos(-1 / np.broadcast_to(orbit.e, is_beyond.shape)[is_beyond][0]))
        raise SceneError(f"this orbit stays within {limit:.4g} degrees of periapsis")
    return np.array(
        state_from_elements(np.where(mu, mu, 1), q, orbit.e, orbit.i, orbit.node, orbit.arg_periapsis, true)
    )
