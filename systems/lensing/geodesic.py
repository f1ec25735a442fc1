"""Light rays of the Kerr metric, followed backwards from the camera. geodesic.glsl is the same in GLSL.

Carter's (1968) separated equations are differentiated once, which removes their square roots. In Mino time,
with u = 1/r, a unit vector n = (x, y, z) for the angles, and L^2 = eta + lambda^2:

    u''  = (a^2 E^2 - L^2) u + 3 (L^2 + a^2 E^2 - 2 a E lambda) u^2 - 2 a^2 eta u^3
    n''  = -(L^2 + 2 a^2 E^2 z^2) n + a^2 E^2 z e_z
    psi' = a u (a lambda u - 2 E) / (1 - 2 u + a^2 u^2)

The true direction is n turned about z by psi. The photon has unit energy at the camera, not at infinity, so
that E may pass through zero inside the ergosphere. These are nearly harmonic oscillators, so Albrecht's
sixth-order Runge-Kutta-Nystrom method takes a ray past the hole in about seven steps.
"""

import numpy as np
from numpy import float32 as f32

from gravwell.engine.numerics.arrays import Floats32
from gravwell.systems.lensing import bundle as row
from gravwell.systems.lensing.bundle import (
    K1,
    K2,
    K3,
    K4,
    K5,
    LANES,
    PSI,
    Offset,
    Quad,
    U,
    X,
    Y,
    Z,
    add_scaled,
    crossing_at,
    inline_kernel,
    load,
    ray_kernel,
    store,
)
from gravwell.systems.lensing.camera import Viewpoint

STEP = 0.65  # about the angle, in radians, that one step turns through
MAX_STEPS = 1000
GAUSS_NODES = (0.0694318442, 0.3300094782, 0.6699905218, 0.9305681558)  # Gauss-Legendre, from 0 to 1
GAUSS_WEIGHTS = (0.1739274226, 0.3260725774, 0.3260725774, 0.1739274226)

Weights = tuple[float, float, float, float]
Polynomial = tuple[f32, f32, f32, f32, f32, f32]


@ray_kernel
def trace_bundle(
    bundle: Floats32, observer: Viewpoint, step: f32, max_steps: int, solid_from_u: f32, solid_to_u: f32
) -> None:
    """Follow each ray to the hole, the sky, or a crossing of the plane within the solid range of 1/r."""
    _launch(bundle, observer, step)
    for _ in range(max_steps):
        _advance(bundle, observer, step)
        crossing, escaping, flying = _note_events(bundle, observer)
        if crossing:
            _record_crossings(bundle, observer.spin, solid_from_u, solid_to_u)
        if escaping:
            _record_escapes(bundle, observer.spin)
        if not flying:
            break
    _turn_sky(bundle)


@inline_kernel
def redshift(u: f32, a: f32, energy: f32, momentum: f32) -> f32:
    """Frequency at the camera over frequency in gas on a circular orbit that turns with the hole."""
    kepler = u * np.sqrt(u)
    with_hole = momentum if a >= f32(0) else -momentum
    time_dilation = np.sqrt(max(f32(1) - f32(3) * u + f32(2) * abs(a) * kepler, f32(0)))
    return f32(time_dilation / (energy + (abs(a) * energy - with_hole) * kepler))


@inline_kernel
def _launch(bundle: Floats32, observer: Viewpoint, step: f32) -> None:
    a, sin_theta, cos_theta = observer.spin, observer.sin_theta, observer.cos_theta
    for lane in range(LANES):
        right, up, forward = bundle[row.RIGHT + lane], bundle[row.UP + lane], bundle[row.FORWARD + lane]
        normalise = f32(1) / np.sqrt(right * right + up * up + forward * forward)
        eastward, northward = observer.right_scale * right * normalise, observer.up_scale * up * normalise
        inward = observer.forward_scale * forward * normalise
        momentum = -eastward * sin_theta
        energy = observer.lapse + observer.drag * momentum
        swirl = (a * energy) ** 2
        l_squared = eastward**2 + northward**2 - swirl * cos_theta**2
        bundle[row.ENERGY + lane] = energy
        bundle[row.LAMBDA + lane] = momentum
        bundle[row.L_SQUARED + lane] = l_squared
        bundle[row.SWIRL + lane] = swirl
        bundle[row.QUADRATIC + lane] = f32(3) * (l_squared + swirl - f32(2) * a * energy * momentum)
        bundle[row.CUBIC + lane] = f32(2) * a * a * (l_squared - momentum**2)
        bundle[row.LONGEST + lane] = step / np.sqrt(abs(l_squared) + f32(12) * energy**2 + f32(0.01))
        bundle[row.FATE + lane] = row.UNFINISHED
        bundle[row.CROSSED + lane] = 0
        bundle[row.PLACE + PSI + lane] = 0
        store(bundle, row.PLACE + lane, (observer.start_u, sin_theta, f32(0), cos_theta))
        store(bundle, row.VELOCITY + lane, (inward, -northward * cos_theta, eastward, northward * sin_theta))


@inline_kernel
def _advance(bundle: Floats32, observer: Viewpoint, step: f32) -> None:
    """One step. A loop for each stage keeps the chains of dependent arithmetic short."""
    for lane in range(LANES):
        u, speed = bundle[row.PLACE + U + lane], abs(bundle[row.VELOCITY + U + lane])
        h = min(bundle[row.LONGEST + lane], step * (observer.horizon_u - u) / (speed + f32(1e-6)))
        bundle[row.TAKEN + lane] = h if bundle[row.FATE + lane] == f32(row.UNFINISHED) else f32(0)
    _stage(bundle, observer.spin, np.int64(K1), 0.0, (0.0, 0.0, 0.0, 0.0))
    _stage(bundle, observer.spin, np.int64(K2), 1 / 4, (1 / 32, 0.0, 0.0, 0.0))
    _stage(bundle, observer.spin, np.int64(K3), 1 / 2, (-1 / 24, 1 / 6, 0.0, 0.0))
    _stage(bundle, observer.spin, np.int64(K4), 3 / 4, (3 / 32, 1 / 8, 1 / 16, 0.0))
    _stage(bundle, observer.spin, np.int64(K5), 1.0, (0.0, 3 / 7, -1 / 14, 1 / 7))
    for lane in range(LANES):
        place, velocity, h = load(bundle, row.PLACE + lane), load(bundle, row.VELOCITY + lane), bundle[row.TAKEN + lane]
        store(bundle, row.PLACE + lane, _place_ahead(bundle, lane, 1.0, (7 / 90, 24 / 90, 6 / 90, 8 / 90)))
        change = add_scaled(_weighted(bundle, lane, (1.0, 32 / 7, 12 / 7, 32 / 7)), f32(1), load(bundle, K5 + lane))
        store(bundle, row.VELOCITY + lane, add_scaled(velocity, h * f32(7 / 90), change))
        store(bundle, row.LAST_PLACE + lane, place)
        store(bundle, row.LAST_VELOCITY + lane, velocity)
        drags = f32(7) * (bundle[K1 + PSI + lane] + bundle[K5 + PSI + lane]) + f32(12) * bundle[K3 + PSI + lane]
        drags += f32(32) * (bundle[K2 + PSI + lane] + bundle[K4 + PSI + lane])
        bundle[row.LAST_PLACE + PSI + lane] = bundle[row.PLACE + PSI + lane]
        bundle[row.PLACE + PSI + lane] += h * f32(1 / 90) * drags


@inline_kernel
def _stage(bundle: Floats32, a: f32, result: Offset, node: float, weights: Weights) -> None:
    """The equations of motion, part of the way through the step."""
    for lane in range(LANES):
        u, x, y, z = _place_ahead(bundle, lane, node, weights)
        l_squared, swirl = bundle[row.L_SQUARED + lane], bundle[row.SWIRL + lane]
        radial = u * (swirl - l_squared + u * (bundle[row.QUADRATIC + lane] - u * bundle[row.CUBIC + lane]))
        restoring = -l_squared - f32(2) * swirl * z * z
        store(bundle, result + lane, (radial, restoring * x, restoring * y, (restoring + swirl) * z))
        bundle[result + PSI + lane] = _drag(bundle, lane, a, u)


@inline_kernel
def _drag(bundle: Floats32, lane: int, a: f32, u: f32) -> f32:
    """The rate of psi."""
    dragging = a * u * (a * u * bundle[row.LAMBDA + lane] - f32(2) * bundle[row.ENERGY + lane])
    return f32(dragging / max(f32(1) + u * (a * a * u - f32(2)), f32(1e-6)))


@inline_kernel
def _place_ahead(bundle: Floats32, lane: int, node: float, weights: Weights) -> Quad:
    h = bundle[row.TAKEN + lane]
    drifted = add_scaled(load(bundle, row.PLACE + lane), f32(node) * h, load(bundle, row.VELOCITY + lane))
    return add_scaled(drifted, h * h, _weighted(bundle, lane, weights))


@inline_kernel
def _weighted(bundle: Floats32, lane: int, weights: Weights) -> Quad:
    total = add_scaled((f32(0), f32(0), f32(0), f32(0)), f32(weights[0]), load(bundle, K1 + lane))
    total = add_scaled(total, f32(weights[1]), load(bundle, K2 + lane))
    total = add_scaled(total, f32(weights[2]), load(bundle, K3 + lane))
    return add_scaled(total, f32(weights[3]), load(bundle, K4 + lane))


@inline_kernel
def _note_events(bundle: Floats32, observer: Viewpoint) -> tuple[bool, bool, bool]:
    """Whether, in the last step, any ray crossed the plane, any escaped, and any is still flying."""
    any_crossing = any_escaping = any_flying = False
    for lane in range(LANES):
        u, fate = bundle[row.PLACE + U + lane], bundle[row.FATE + lane]
        flying = fate == f32(row.UNFINISHED)
        crossing = (bundle[row.LAST_PLACE + Z + lane] < f32(0)) != (bundle[row.PLACE + Z + lane] < f32(0))
        escaping = flying & (u <= f32(0))
        captured = flying & (u > observer.photon_orbit_u) & (bundle[row.VELOCITY + U + lane] > f32(0))
        bundle[row.CROSSING + lane] = f32(1) if crossing else f32(0)
        bundle[row.FATE + lane] = f32(row.ESCAPED) if escaping else f32(row.CAPTURED) if captured else fate
        any_crossing |= crossing
        any_escaping |= escaping
        any_flying |= flying & (not escaping) & (not captured)
    return any_crossing, any_escaping, any_flying


@inline_kernel
def _record_crossings(bundle: Floats32, a: f32, solid_from_u: f32, solid_to_u: f32) -> None:
    _find_zeros(bundle, a, Z)
    for lane in range(LANES):
        u = bundle[row.FOUND + U + lane]
        # The step in which a ray escapes runs on past infinity, where a crossing does not count.
        if bundle[row.CROSSING + lane] > f32(0) and u > f32(0):
            kept = crossing_at(min(int(bundle[row.CROSSED + lane]), row.CROSSINGS - 1))
            _keep_found(bundle, lane, kept)
            bundle[row.CROSSED + lane] += f32(1)
            if solid_from_u <= u <= solid_to_u:
                bundle[row.FATE + lane] = row.STOPPED


@inline_kernel
def _record_escapes(bundle: Floats32, a: f32) -> None:
    _find_zeros(bundle, a, U)
    for lane in range(LANES):
        if (bundle[row.TAKEN + lane] > f32(0)) & (bundle[row.PLACE + U + lane] <= f32(0)):
            _keep_found(bundle, lane, np.int64(row.SKY))


@inline_kernel
def _keep_found(bundle: Floats32, lane: int, point: Offset) -> None:
    store(bundle, point + lane, load(bundle, row.FOUND + lane))
    bundle[point + PSI + lane] = bundle[row.FOUND + PSI + lane]


@inline_kernel
def _find_zeros(bundle: Floats32, a: f32, coordinate: int) -> None:
    """The points in the last step at which one coordinate passed through zero."""
    for lane in range(LANES):
        path = _quintic(bundle, coordinate + lane, bundle[row.TAKEN + lane])
        fall = bundle[row.LAST_PLACE + coordinate + lane] - bundle[row.PLACE + coordinate + lane]
        slope = f32(1) / (fall if fall != f32(0) else f32(1))
        t = path[0] * slope
        for _ in range(3):
            t = min(max(t + _evaluate(path, t) * slope, f32(0)), f32(1))
        bundle[row.FOUND + PSI + lane] = t
    for lane in range(LANES):
        h, t = bundle[row.TAKEN + lane], bundle[row.FOUND + PSI + lane]
        u, x = _evaluate(_quintic(bundle, U + lane, h), t), _evaluate(_quintic(bundle, X + lane, h), t)
        y, z = _evaluate(_quintic(bundle, Y + lane, h), t), _evaluate(_quintic(bundle, Z + lane, h), t)
        store(bundle, row.FOUND + lane, (u, x, y, z))
        # Psi has a pole at the horizon, which the rest of the step may come close to: integrate, not interpolate.
        path, drags = _quintic(bundle, U + lane, h), f32(0)
        for node in range(4):
            drags += f32(GAUSS_WEIGHTS[node]) * _drag(bundle, lane, a, _evaluate(path, t * f32(GAUSS_NODES[node])))
        bundle[row.FOUND + PSI + lane] = bundle[row.LAST_PLACE + PSI + lane] + t * h * drags


@inline_kernel
def _quintic(bundle: Floats32, at: int, h: f32) -> Polynomial:
    """Hermite's polynomial for a coordinate, from its value, velocity and acceleration at both ends of the step."""
    first, slope, curve = bundle[row.LAST_PLACE + at], h * bundle[row.LAST_VELOCITY + at], h * h * bundle[K1 + at]
    value_gap = bundle[row.PLACE + at] - first - slope - f32(0.5) * curve
    slope_gap = h * bundle[row.VELOCITY + at] - slope - curve
    curve_gap = h * h * bundle[K5 + at] - curve
    third = f32(10) * value_gap - f32(4) * slope_gap + f32(0.5) * curve_gap
    fourth = f32(7) * slope_gap - f32(15) * value_gap - curve_gap
    return first, slope, f32(0.5) * curve, third, fourth, value_gap - third - fourth


@inline_kernel
def _evaluate(c: Polynomial, t: f32) -> f32:
    return c[0] + t * (c[1] + t * (c[2] + t * (c[3] + t * (c[4] + t * c[5]))))


@inline_kernel
def _turn_sky(bundle: Floats32) -> None:
    """Turn each sky direction by its psi, and make it a unit vector."""
    for lane in range(LANES):
        _, x, y, z = load(bundle, row.SKY + lane)
        sine, cosine = _sine_cosine(bundle[row.SKY + PSI + lane])
        normalise = f32(1) / np.sqrt(x * x + y * y + z * z + f32(1e-30))
        bundle[row.SKY + X + lane] = (cosine * x - sine * y) * normalise
        bundle[row.SKY + Y + lane] = (sine * x + cosine * y) * normalise
        bundle[row.SKY + Z + lane] = z * normalise


@inline_kernel
def _sine_cosine(angle: f32) -> tuple[f32, f32]:
    """Taylor series of the half angle: a call to the maths library would stop the loop being vectorised."""
    half = f32(0.5) * angle - f32(np.pi) * np.floor(angle * f32(0.5 / np.pi) + f32(0.5))
    sine = cosine = f32(1)
    for n in (10, 8, 6, 4, 2):
        sine = f32(1) - sine * half * half * f32(1 / (n * (n + 1)))
        cosine = f32(1) - cosine * half * half * f32(1 / (n * (n - 1)))
    sine *= half
    return f32(2) * sine * cosine, cosine * cosine - sine * sine
