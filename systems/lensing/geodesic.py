"""Light rays of the Kerr metric, followed backwards from the camera. geodesic.glsl is the same in GLSL.

Carter's (1968) separated equations are differentiated once, which removes their square roots. In Mino time,
with u = 1/r, a unit vector n = (x, y, z) for the angles, and L^2 = eta + lambda^2:

    u''  = (a^2 E^2 - L^2) u + 3 (L^2 + a^2 E^2 - 2 a E lambda) u^2 - 2 a^2 eta u^3
    n''  = -(L^2 + 2 a^2 E^2 z^2) n + a^2 E^2 z e_z
    psi' = a u (a lambda u - 2 E) / (1 - 2 u + a^2 u^2)

The true direction is n turned about z by psi. The photon has unit energy at the camera, not at infinity, so
that E may pass through zero inside the ergosphere.

Rays travel in bundles of LANES, in float32, through loops without branches, which compile to SIMD. A bundle
is one flat array of rows: fixed offsets let the compiler prove that the rows do not overlap.
"""

import numpy as np
from numpy import float32 as f32

from gravwell.engine.numerics.arrays import Floats32
from gravwell.engine.numerics.jit import kernel
from gravwell.systems.lensing.camera import Viewpoint

LANES = 64
CROSSINGS = 6  # passages through the disk's plane that are kept; later ones replace the last
STEP = 0.18  # about the angle, in radians, that one step turns through
MAX_STEPS = 1000

UNFINISHED, CAPTURED, ESCAPED, STOPPED = 0, 1, 2, 3

# The rows of a bundle. The caller fills the first three; FATE to CROSSED, and the points, are the results.
RIGHT, UP, FORWARD, FATE, ENERGY, LAMBDA, CROSSED, _L_SQUARED, _LONGEST, _TAKEN, _CROSSING = range(0, 11 * LANES, LANES)
_NOW, _BEFORE = 11 * LANES, 20 * LANES  # states
_FOUND, SKY, FIRST_CROSSING = 29 * LANES, 34 * LANES, 39 * LANES  # points
# The rows of a point, and the further rows of a state.
U, X, Y, Z, PSI, _DU, _DX, _DY, _DZ = range(0, 9 * LANES, LANES)
POINT_SIZE = 5 * LANES
BUNDLE_SIZE = FIRST_CROSSING + CROSSINGS * POINT_SIZE

Vector = tuple[f32, f32, f32, f32]  # u, x, y, z, or their derivatives
Motion = tuple[f32, f32, f32, f32]  # the ray's constants: a, E, lambda, L^2


@kernel(fastmath=True)
def trace_bundle(
    bundle: Floats32, observer: Viewpoint, step: f32, max_steps: int, solid_from_u: f32, solid_to_u: f32
) -> None:
    """Follow each ray to the hole, the sky, or a crossing of the plane within the solid range of 1/r."""
    _launch(bundle, observer, step)
    for _ in range(max_steps):
        crossing, escaping, flying = _advance(bundle, observer, step)
        if crossing:
            _record_crossings(bundle, observer.spin, solid_from_u, solid_to_u)
        if escaping:
            _record_escapes(bundle, observer.spin)
        if not flying:
            break
    _turn_sky(bundle)


@kernel(fastmath=True)
def _launch(bundle: Floats32, observer: Viewpoint, step: f32) -> None:
    a, sin_theta, cos_theta = observer.spin, observer.sin_theta, observer.cos_theta
    for lane in range(LANES):
        right, up, forward = bundle[RIGHT + lane], bundle[UP + lane], bundle[FORWARD + lane]
        normalise = f32(1) / np.sqrt(right * right + up * up + forward * forward)
        eastward, northward = observer.right_scale * right * normalise, observer.up_scale * up * normalise
        momentum = -eastward * sin_theta
        energy = observer.lapse + observer.drag * momentum
        l_squared = eastward**2 + northward**2 - (a * energy * cos_theta) ** 2
        bundle[ENERGY + lane] = energy
        bundle[LAMBDA + lane] = momentum
        bundle[_L_SQUARED + lane] = l_squared
        bundle[_LONGEST + lane] = step / np.sqrt(abs(l_squared) + f32(4) * energy**2 + f32(0.01))
        bundle[FATE + lane] = UNFINISHED
        bundle[CROSSED + lane] = 0
        bundle[_NOW + U + lane] = observer.start_u
        bundle[_NOW + X + lane] = sin_theta
        bundle[_NOW + Y + lane] = 0
        bundle[_NOW + Z + lane] = cos_theta
        bundle[_NOW + PSI + lane] = 0
        bundle[_NOW + _DU + lane] = observer.forward_scale * forward * normalise
        bundle[_NOW + _DX + lane] = -northward * cos_theta
        bundle[_NOW + _DY + lane] = eastward
        bundle[_NOW + _DZ + lane] = northward * sin_theta


@kernel(fastmath=True)
def _advance(bundle: Floats32, observer: Viewpoint, step: f32) -> tuple[bool, bool, bool]:
    """One Runge-Kutta-Nystrom step. Says whether any ray crossed the plane, escaped, or is still flying."""
    any_crossing = any_escaping = any_flying = False
    for lane in range(LANES):
        motion = _motion(bundle, lane, observer.spin)
        start, velocity = _load(bundle, _NOW + U + lane), _load(bundle, _NOW + _DU + lane)
        psi = bundle[_NOW + PSI + lane]
        flying = bundle[FATE + lane] == f32(UNFINISHED)
        near_horizon = f32(2) * step * (observer.horizon_u - start[0]) / (abs(velocity[0]) + f32(1e-6))
        h = min(bundle[_LONGEST + lane], near_horizon) if flying else f32(0)

        k1 = _acceleration(start, motion)
        middle = _add(start, h * f32(0.5), _add(velocity, h * f32(0.25), k1))
        k2 = _acceleration(middle, motion)
        trial = _add(start, h, _add(velocity, h * f32(0.5), k2))
        k3 = _acceleration(trial, motion)
        sixth = h * f32(1 / 6)
        end = _add(start, h, _add(velocity, sixth, _add(k1, f32(2), k2)))
        end_velocity = _add(velocity, sixth, _add(_add(k1, f32(4), k2), f32(1), k3))
        dragging = _drag(start[0], motion) + f32(4) * _drag(middle[0], motion) + _drag(trial[0], motion)

        _store(bundle, _BEFORE + U + lane, start)
        _store(bundle, _BEFORE + _DU + lane, velocity)
        _store(bundle, _NOW + U + lane, end)
        _store(bundle, _NOW + _DU + lane, end_velocity)
        bundle[_BEFORE + PSI + lane] = psi
        bundle[_NOW + PSI + lane] = psi + sixth * dragging
        bundle[_TAKEN + lane] = h

        crossing = (start[3] < f32(0)) != (end[3] < f32(0))
        escaping = flying & (end[0] <= f32(0))
        captured = flying & (end[0] > observer.photon_orbit_u) & (end_velocity[0] > f32(0))
        bundle[_CROSSING + lane] = f32(1) if crossing else f32(0)
        bundle[FATE + lane] = f32(ESCAPED) if escaping else f32(CAPTURED) if captured else bundle[FATE + lane]
        any_crossing |= crossing
        any_escaping |= escaping
        any_flying |= flying & (not escaping) & (not captured)
    return any_crossing, any_escaping, any_flying


@kernel(fastmath=True)
def _record_crossings(bundle: Floats32, a: f32, solid_from_u: f32, solid_to_u: f32) -> None:
    for lane in range(LANES):
        (u, x, y, z), psi = _point_where_zero(bundle, lane, a, Z)
        _store(bundle, _FOUND + lane, (u, x, y, z))
        bundle[_FOUND + PSI + lane] = psi
        # The step in which a ray escapes runs on past infinity, where a crossing does not count.
        crossing = (bundle[_CROSSING + lane] > f32(0)) & (u > f32(0))
        bundle[_CROSSING + lane] = f32(1) if crossing else f32(0)
        stopped = crossing & (u >= solid_from_u) & (u <= solid_to_u)
        bundle[FATE + lane] = f32(STOPPED) if stopped else bundle[FATE + lane]
    for lane in range(LANES):
        if bundle[_CROSSING + lane] > f32(0):
            kept = crossing_at(min(int(bundle[CROSSED + lane]), CROSSINGS - 1))
            _store(bundle, kept + lane, _load(bundle, _FOUND + lane))
            bundle[kept + PSI + lane] = bundle[_FOUND + PSI + lane]
            bundle[CROSSED + lane] += f32(1)


@kernel(fastmath=True)
def _record_escapes(bundle: Floats32, a: f32) -> None:
    for lane in range(LANES):
        point, psi = _point_where_zero(bundle, lane, a, U)
        escaping = (bundle[_TAKEN + lane] > f32(0)) & (bundle[_NOW + U + lane] <= f32(0))
        earlier, earlier_psi = _load(bundle, SKY + lane), bundle[SKY + PSI + lane]
        _store(bundle, SKY + lane, point if escaping else earlier)
        bundle[SKY + PSI + lane] = psi if escaping else earlier_psi


@kernel(fastmath=True)
def _turn_sky(bundle: Floats32) -> None:
    """Turn each sky direction by its psi, and make it a unit vector."""
    for lane in range(LANES):
        _, x, y, z = _load(bundle, SKY + lane)
        sine, cosine = _sine_cosine(bundle[SKY + PSI + lane])
        normalise = f32(1) / np.sqrt(x * x + y * y + z * z + f32(1e-30))
        bundle[SKY + X + lane] = (cosine * x - sine * y) * normalise
        bundle[SKY + Y + lane] = (sine * x + cosine * y) * normalise
        bundle[SKY + Z + lane] = z * normalise


@kernel(fastmath=True, forceinline=True)
def crossing_at(order: int) -> int:
    """Where a bundle keeps the point of its rays' first (0), second, ... passage through the plane."""
    return FIRST_CROSSING + order * POINT_SIZE


@kernel(fastmath=True, forceinline=True)
def redshift(u: f32, a: f32, energy: f32, momentum: f32) -> f32:
    """Frequency at the camera over frequency in gas on a circular orbit that turns with the hole."""
    kepler = u * np.sqrt(u)
    with_hole = momentum if a >= f32(0) else -momentum
    time_dilation = np.sqrt(max(f32(1) - f32(3) * u + f32(2) * abs(a) * kepler, f32(0)))
    return f32(time_dilation / (energy + (abs(a) * energy - with_hole) * kepler))


@kernel(fastmath=True, forceinline=True)
def _acceleration(point: Vector, motion: Motion) -> Vector:
    u, x, y, z = point
    a, energy, momentum, l_squared = motion
    swirl = (a * energy) ** 2
    cubic = f32(2) * a * a * (l_squared - momentum * momentum)
    quadratic = f32(3) * (l_squared + swirl - f32(2) * a * energy * momentum)
    stiffness = l_squared + f32(2) * swirl * z * z
    radial = u * (swirl - l_squared + u * (quadratic - cubic * u))
    return radial, -stiffness * x, -stiffness * y, (swirl - stiffness) * z


@kernel(fastmath=True, forceinline=True)
def _drag(u: f32, motion: Motion) -> f32:
    a, energy, momentum, _ = motion
    return a * u * (a * momentum * u - f32(2) * energy) / max(f32(1) + u * (a * a * u - f32(2)), f32(1e-6))


@kernel(fastmath=True, forceinline=True)
def _point_where_zero(bundle: Floats32, lane: int, a: f32, row: int) -> tuple[Vector, f32]:
    """The point in the last step, and its psi, at which one coordinate passed through zero."""
    before, now = bundle[_BEFORE + row + lane], bundle[_NOW + row + lane]
    slope = f32(1) / (before - now if before != now else f32(1))
    t = before * slope
    t += _interpolate(bundle, lane, row, t) * slope
    t += _interpolate(bundle, lane, row, t) * slope
    u, x = _interpolate(bundle, lane, U, t), _interpolate(bundle, lane, X, t)
    y, z = _interpolate(bundle, lane, Y, t), _interpolate(bundle, lane, Z, t)
    h, motion = bundle[_TAKEN + lane], _motion(bundle, lane, a)
    first_rate, last_rate = _drag(bundle[_BEFORE + U + lane], motion), _drag(bundle[_NOW + U + lane], motion)
    psi = _hermite(bundle[_BEFORE + PSI + lane], h * first_rate, bundle[_NOW + PSI + lane], h * last_rate, t)
    return (u, x, y, z), psi


@kernel(fastmath=True, forceinline=True)
def _interpolate(bundle: Floats32, lane: int, row: int, t: f32) -> f32:
    h, before, now = bundle[_TAKEN + lane], _BEFORE + row + lane, _NOW + row + lane
    return _hermite(bundle[before], h * bundle[before + _DU], bundle[now], h * bundle[now + _DU], t)


@kernel(fastmath=True, forceinline=True)
def _hermite(first: f32, first_slope: f32, last: f32, last_slope: f32, t: f32) -> f32:
    change = last - first
    cubic = first_slope + last_slope - f32(2) * change
    return first + t * (first_slope + t * (change - first_slope - cubic + t * cubic))


@kernel(fastmath=True, forceinline=True)
def _sine_cosine(angle: f32) -> tuple[f32, f32]:
    """Taylor series of the half angle: a call to the maths library would stop the loop being vectorised."""
    half = f32(0.5) * angle - f32(np.pi) * np.floor(angle * f32(0.5 / np.pi) + f32(0.5))
    sine = cosine = f32(1)
    for n in (10, 8, 6, 4, 2):
        sine = f32(1) - sine * half * half * f32(1 / (n * (n + 1)))
        cosine = f32(1) - cosine * half * half * f32(1 / (n * (n - 1)))
    sine *= half
    return f32(2) * sine * cosine, cosine * cosine - sine * sine


@kernel(fastmath=True, forceinline=True)
def _motion(bundle: Floats32, lane: int, a: f32) -> Motion:
    return a, bundle[ENERGY + lane], bundle[LAMBDA + lane], bundle[_L_SQUARED + lane]


@kernel(fastmath=True, forceinline=True)
def _add(base: Vector, scale: f32, by: Vector) -> Vector:
    return base[0] + scale * by[0], base[1] + scale * by[1], base[2] + scale * by[2], base[3] + scale * by[3]


@kernel(fastmath=True, forceinline=True)
def _load(bundle: Floats32, at: int) -> Vector:
    return bundle[at + U], bundle[at + X], bundle[at + Y], bundle[at + Z]


@kernel(fastmath=True, forceinline=True)
def _store(bundle: Floats32, at: int, vector: Vector) -> None:
    bundle[at + U], bundle[at + X], bundle[at + Y], bundle[at + Z] = vector
