"""Two-body orbital elements, to and from position and velocity. Angles are degrees.

An angle that an orbit leaves undefined is zero: a flat orbit's node, a circle's argument of periapsis.
"""

import math
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike, NDArray

from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.numerics.jit import kernel

_ROUNDING = 1e-14  # below this an orbit counts as circular, flat, parabolic or radial
PEER_MASS_RATIO = 10.0
Number = TypeVar("Number", float, Floats)
Function = TypeVar("Function")


def _also_compiled(function: Function) -> Function:
    """Python calls it as it is, and so one orbit needs no compiler. Kernels can call it too."""
    register_jitable(error_model="numpy")(function)
    return function


@dataclass(frozen=True)
class _Elements(Generic[Number]):
    a: Number
    """The semi-major axis: negative for a hyperbola, and infinite for a parabola."""
    q: Number
    """The distance at periapsis: 0 on a radial orbit."""
    e: Number
    """The eccentricity: 1 on a radial orbit."""
    i: Number
    """The inclination to the xy plane: 180 is clockwise."""
    node: Number
    """The longitude of the ascending node: 0 on a flat orbit."""
    arg_periapsis: Number
    """The argument of periapsis: 0 on a circle, whose anomalies count from the node."""
    mean_anomaly: Number
    """On a parabola it is Barker's D + D^3 / 3, with D = tan(true anomaly / 2)."""
    true_anomaly: Number
    """The angle from periapsis. On an unbound orbit, both anomalies are negative on the way in."""
    period: Number
    """Infinite unless it is bound."""

    @property
    def longitude_of_periapsis(self) -> Number:
        """`node` plus `arg_periapsis`."""
        return (self.node + self.arg_periapsis) % 360

    @property
    def mean_longitude(self) -> Number:
        """The longitude of periapsis plus `mean_anomaly`."""
        return (self.node + self.arg_periapsis + self.mean_anomaly) % 360


@dataclass(frozen=True)
class Orbit(_Elements[float]):
    """A body's osculating elements. Angles are in degrees."""

    bound: bool
    """Whether it is an ellipse."""
    around: str | None
    """What it is measured from, in words."""


@dataclass(frozen=True)
class Orbits(_Elements[Floats]):
    """As Orbit, with an array for each element. Where there is no orbit they are NaN, and `around` is None."""

    bound: NDArray[np.bool_]
    around: NDArray[Any]


def orbit_from_state(position: ArrayLike, velocity: ArrayLike, mu: float, around: str | None = None) -> Orbit:
    """The elements for a state relative to the primary. `mu` is G times both masses."""
    x, y, z = np.asarray(position, dtype=float).tolist()
    vx, vy, vz = np.asarray(velocity, dtype=float).tolist()
    if not (mu > 0 and (x or y or z)):
        cause = "the two bodies are at one place" if mu > 0 else "nothing attracts the body"
        raise SceneError(f"there is no orbit around {around or 'the primary'}: {cause}")
    elements = _elements(x, y, z, vx, vy, vz, mu)
    return Orbit(*elements, bound=0 < elements[0] < math.inf, around=around)


def orbits_from_states(positions: Floats, velocities: Floats, mu: Floats, around: NDArray[Any]) -> Orbits:
    """As `orbit_from_state`, for vectors of (..., 3)."""
    table = np.full((9, *mu.shape), np.nan)
    _fill_elements(np.concatenate([positions, velocities, mu[..., None]], axis=-1).reshape(-1, 7), table.reshape(9, -1))
    around = np.where(np.isnan(table[0]), None, around)  # type: ignore[call-overload]
    return Orbits(*table, bound=(table[0] > 0) & (table[0] < math.inf), around=around)  # type: ignore[misc]


@kernel
def _fill_elements(states: Floats, table: Floats) -> None:
    for row in range(len(states)):
        x, y, z, vx, vy, vz, mu = states[row]
        if mu > 0 and _length(x, y, z) > 0:
            for line, element in enumerate(_elements(x, y, z, vx, vy, vz, mu)):
                table[line, row] = element


@_also_compiled
def _length(x: float, y: float, z: float) -> float:
    return math.hypot(math.hypot(x, y), z)


@_also_compiled
def _elements(
    x: float, y: float, z: float, vx: float, vy: float, vz: float, mu: float
) -> tuple[float, float, float, float, float, float, float, float, float]:
    r = _length(x, y, z)
    hx, hy, hz = y * vz - z * vy, z * vx - x * vz, x * vy - y * vx
    h, speed = _length(hx, hy, hz), _length(vx, vy, vz)
    if h <= _ROUNDING * r * speed:  # radial: take the least inclined plane through the line
        h = 0.0
        hx, hy, hz = (-x * z, -y * z, x * x + y * y) if x != 0 or y != 0 else (0.0, -1.0, 0.0)

    i = math.atan2(math.hypot(hx, hy), hz)
    node = math.atan2(hx, -hy) if math.sin(i) > _ROUNDING else 0.0
    across = (y * math.cos(node) - x * math.sin(node)) * math.cos(i) + z * math.sin(i)
    latitude = math.atan2(across, x * math.cos(node) + y * math.sin(node))

    radial_speed = (x * vx + y * vy + z * vz) / r
    semi_latus = h * h / mu
    e_cos, e_sin = semi_latus / r - 1, h * radial_speed / mu
    e = math.hypot(e_cos, e_sin)
    e, true = (e, math.atan2(e_sin, e_cos)) if e > _ROUNDING else (0.0, latitude)
    binding = 2 - r * speed**2 / mu  # r / a
    a, e = (r / binding, e) if abs(binding) > _ROUNDING else (math.inf, 1.0)
    mean = _mean_anomaly(true, e, a, r, r * radial_speed / math.sqrt(mu))
    angles = math.degrees(i), _full_turn(node), _full_turn(latitude - true)
    if 0 < a < math.inf:
        return a, semi_latus / (1 + e), e, *angles, _full_turn(mean), _full_turn(true), math.tau * a * math.sqrt(a / mu)
    return a, semi_latus / (1 + e), e, *angles, math.degrees(mean), math.degrees(true), math.inf


def state_from_elements(
    mu: ArrayLike,
    q: ArrayLike,
    e: ArrayLike = 0.0,
    i: ArrayLike = 0.0,
    node: ArrayLike = 0.0,
    arg_periapsis: ArrayLike = 0.0,
    true_anomaly: ArrayLike = 0.0,
) -> tuple[Floats, Floats]:
    """Position and velocity relative to the primary, each (..., 3). The elements may be arrays."""
    gm, periapsis, eccentricity, tilt, ascending, argument, true = np.broadcast_arrays(
        mu, q, e, i, node, arg_periapsis, true_anomaly
    )
    outward, forward = plane_axes(tilt, ascending, argument + true)
    cos_true, sin_true = _cos_sin(true)
    semi_latus = periapsis * (1 + eccentricity)
    closeness = (1 + eccentricity * cos_true)[..., None]  # semi-latus rectum over distance
    speed = np.sqrt(gm / semi_latus)[..., None]
    velocity = speed * ((eccentricity * sin_true)[..., None] * outward + closeness * forward)
    return semi_latus[..., None] / closeness * outward + 0.0, velocity + 0.0  # + 0.0 clears negative zeros


def true_from_mean(mean_anomaly: ArrayLike, e: ArrayLike) -> Floats:
    """Solve Kepler's equation for any conic, to full precision also where e is close to 1."""
    degrees, eccentricity = np.broadcast_arrays(np.asarray(mean_anomaly, float), np.asarray(e, float))
    mean = np.radians(np.where(eccentricity < 1, degrees - 360 * np.round(degrees / 360), degrees))
    half_tangent = np.array(2 * np.sinh(np.arcsinh(1.5 * mean) / 3))  # Barker's equation, for e = 1
    for conic, half_angle in ((eccentricity < 1, np.tan), (eccentricity > 1, np.tanh)):
        if conic.any():
            m, ecc = mean[conic], eccentricity[conic]
            anomaly = np.copysign(_solve_kepler(np.abs(m), ecc), m)
            half_tangent[conic] = np.sqrt((1 + ecc) / np.abs(1 - ecc)) * half_angle(anomaly / 2)
    return np.asarray(np.degrees(2 * np.arctan(half_tangent)))


def dominant_primary(row: int, positions: Floats, velocities: Floats, masses: Floats, G: float) -> int | None:
    """The row of the body that this one orbits, or None for the heaviest body.

    It is the one with the strongest tide, M / r^3, among those at least as heavy: the Sun pulls the Moon
    harder than Earth does, but pulls Earth almost equally. A peer that only passes by comes last.
    """
    primary = int(dominant_primary_over_time(row, positions, velocities, masses, G))
    return None if primary < 0 else primary


@np.errstate(all="ignore")
def dominant_primary_over_time(row: int, positions: Floats, velocities: Floats, masses: Floats, G: float) -> Ints:
    """As `dominant_primary`, with -1 for None. The arrays may have times as their first axis."""
    distance, own = np.linalg.norm(positions - positions[..., row, None, :], axis=-1), masses[..., row, None]
    speed_squared = np.square(velocities - velocities[..., row, None, :]).sum(axis=-1)
    may = (masses >= own) & (masses > 0) & (distance > 0)
    holds = may & ((speed_squared * distance < 2 * G * (masses + own)) | (masses > PEER_MASS_RATIO * own))
    tide = np.where(np.where(holds.any(axis=-1, keepdims=True), holds, may), masses / distance**3, -1)
    return np.where(may.any(axis=-1), tide.argmax(axis=-1), -1)


@_also_compiled
def _mean_anomaly(true: float, e: float, a: float, r: float, sigma: float) -> float:
    """In radians. `sigma` is r . v / sqrt(mu), which stays well defined on a radial orbit."""
    if a == math.inf:
        half_tangent = math.tan(true / 2)
        return half_tangent + half_tangent**3 / 3
    if a < 0:
        e_sinh = sigma / math.sqrt(-a)
        return e_sinh - math.asinh(e_sinh / e)
    if e < 0.5:
        eccentric = math.atan2(math.sqrt(1 - e * e) * math.sin(true), e + math.cos(true))
    else:
        eccentric = math.atan2(sigma / math.sqrt(a), 1 - r / a)
    return eccentric - e * math.sin(eccentric)


def _solve_kepler(mean: Floats, e: Floats) -> Floats:
    """E or H for mean >= 0. The equation is convex, so Newton's method from above cannot overshoot."""
    gap, elliptic = np.abs(1 - e), bool(e[0] < 1)
    sine, sign = (np.sin, -1.0) if elliptic else (np.sinh, 1.0)
    anomaly = np.minimum(mean / gap, np.cbrt(np.pi**2 * mean / np.maximum(e, _ROUNDING)))
    anomaly = np.minimum(anomaly, np.pi if elliptic else np.arcsinh((mean + anomaly) / e))
    for _ in range(50):
        # E - sin E cancels for small E, where its series does not.
        s = sign * anomaly**2
        series = anomaly**3 / 6 * (1 + s / 20 * (1 + s / 42 * (1 + s / 72 * (1 + s / 110 * (1 + s / 156)))))
        excess = np.where(anomaly < 0.3, series, sign * (sine(anomaly) - anomaly))
        step = (gap * anomaly + e * excess - mean) / (gap + 2 * e * sine(anomaly / 2) ** 2)
        anomaly = anomaly - step
        if (np.abs(step) <= 1e-12 * anomaly).all():
            break
    return np.asarray(anomaly)


def plane_axes(i: Floats, node: Floats, latitude: Floats) -> tuple[Floats, Floats]:
    """Unit vectors away from the primary and along the motion, at this angle from the ascending node."""
    (cos_i, sin_i), (cos_node, sin_node) = _cos_sin(i), _cos_sin(node)
    cos_u, sin_u = (part[..., None] for part in _cos_sin(latitude))
    to_node = np.stack([cos_node, sin_node, np.zeros_like(cos_node)], axis=-1)
    to_summit = np.stack([-sin_node * cos_i, cos_node * cos_i, sin_i], axis=-1)
    return cos_u * to_node + sin_u * to_summit, cos_u * to_summit - sin_u * to_node


def _cos_sin(degrees: Floats) -> tuple[Floats, Floats]:
    """Exact at right angles, so that a retrograde flat orbit stays exactly flat."""
    radians = np.radians(degrees)
    return np.where(degrees % 180 == 90, 0.0, np.cos(radians)), np.where(degrees % 180, np.sin(radians), 0.0)


@_also_compiled
def _full_turn(radians: float) -> float:
    """Degrees from 0 up to 360. Rounding just short of a whole turn gives 0."""
    degrees = math.degrees(radians) % 360
    return 0.0 if degrees > 360 - 1e-12 else degrees
