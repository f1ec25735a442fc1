"""Black holes: the CPU tracer against a plain one, and a live frame against a bare shader.

    python benchmarks/black_holes.py [BASELINE.frag]

The view is that of `gravwell trace`: spin 0.97, 80 degrees, 23.3 GM/c^2 away, with a 45 degree field.

The plain tracer is scalar RK4 in float64 and Cartesian coordinates, without spin, in numba on the same threads.
Both tracers read an array of directions and write each ray's outcome, radius, redshift and sky direction.
Errors are the worst of those three over tests/reference/kerr (for the plain tracer, its rows without spin).
The PNG is timed inside this process, and as a whole command with Python's start-up; kernels are cached.

A live frame is everything that the window draws for the `gargantua` scene but the panels, up to glFinish,
with the star behind the hole. It is the median of a run of frames, after the resolution has adapted. A moving
camera changes its elevation, so that every frame traces anew. A bare shader traces one ray a pixel and shades
nothing. Our own is always timed. A second one may be given as BASELINE.frag, which takes `size`, `tn` (the tangent
of half the field) and the 14 floats `P` of `packed_constants`; without that file its rows are left out.
"""

import contextlib
import io
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numba
import numpy as np
from harness import best_seconds, print_table, seconds

import gravwell
from gravwell.cli.trace import command as trace_command
from gravwell.engine.astro.kerr import innermost_stable_radius
from gravwell.engine.gfx.frame import Frame
from gravwell.engine.gfx.offscreen import offscreen_graphics
from gravwell.engine.world.snapshot import take_snapshot
from gravwell.systems.lensing import bundle, geodesic
from gravwell.systems.lensing.camera import Observer
from gravwell.systems.lensing.glsl import DEFINES, struct_uniforms
from gravwell.systems.lensing.rays import trace_to_solid_disk

VIEW, DISK_OUTER, HALF_FIELD = Observer(0.97, 23.333, 80), 10.667, np.tan(np.radians(22.5))
PLAIN_STEP = 0.13  # times r: about the longest that gets the reference rays right to 1e-3
LIVE_SIZE = 1280, 720
ROOT = Path(__file__).parents[1]


@numba.njit(fastmath=True)
def plain_rate(state, momentum_squared):
    x, y, z, vx, vy, vz = state
    pull = -3 * momentum_squared / np.sqrt(x * x + y * y + z * z) ** 5
    return vx, vy, vz, pull * x, pull * y, pull * z


@numba.njit(fastmath=True)
def moved(s, h, k):
    return s[0] + h * k[0], s[1] + h * k[1], s[2] + h * k[2], s[3] + h * k[3], s[4] + h * k[4], s[5] + h * k[5]


@numba.njit(fastmath=True)
def plain_step(state, h, momentum_squared):
    k1 = plain_rate(state, momentum_squared)
    k2 = plain_rate(moved(state, h / 2, k1), momentum_squared)
    k3 = plain_rate(moved(state, h / 2, k2), momentum_squared)
    k4 = plain_rate(moved(state, h, k3), momentum_squared)
    return moved(moved(moved(moved(state, h / 6, k1), h / 3, k2), h / 3, k3), h / 6, k4)


@numba.njit(parallel=True, fastmath=True)
def plain_kernel(looks, distance, inclination, fates, found):
    sine, cosine, lapse = np.sin(inclination), np.cos(inclination), np.sqrt(1 - 2 / distance)
    for ray in numba.prange(len(looks)):
        right, up, inward = looks[ray, 0] / lapse, looks[ray, 1] / lapse, looks[ray, 2]
        velocity = (-inward * sine - up * cosine, right, up * sine - inward * cosine)
        state, r = (distance * sine, 0.0, distance * cosine, *velocity), distance
        momentum_squared, fate = distance**2 * (right**2 + up**2), bundle.CAPTURED
        while r > 2:
            h = PLAIN_STEP * r / np.sqrt(state[3] ** 2 + state[4] ** 2 + state[5] ** 2)
            before, state = state, plain_step(state, h, momentum_squared)
            if before[2] * state[2] < 0:
                hit = plain_step(before, h * before[2] / (before[2] - state[2]), momentum_squared)
                hit = moved(hit, -hit[2] / hit[5], plain_rate(hit, momentum_squared))
                radius = np.hypot(hit[0], hit[1])
                if 6 <= radius <= DISK_OUTER:
                    fate, found[ray, 0] = bundle.STOPPED, radius
                    found[ray, 1] = np.sqrt(1 - 3 / radius) / lapse / (1 + right * distance * sine / radius**1.5)
                    break
            r = np.sqrt(state[0] ** 2 + state[1] ** 2 + state[2] ** 2)
            if r > max(200.0, 10 * np.sqrt(momentum_squared)) and r > distance:
                fate, speed = bundle.ESCAPED, np.sqrt(state[3] ** 2 + state[4] ** 2 + state[5] ** 2)
                found[ray, 2], found[ray, 3], found[ray, 4] = state[3] / speed, state[4] / speed, state[5] / speed
                break
        fates[ray] = fate


def trace_plain(view, looks, fates, found):
    plain_kernel(looks, float(view.distance), np.radians(view.inclination), fates, found)


def trace_ours(view, looks, fates, found):
    trace_to_solid_disk(looks, view, geodesic.STEP, (innermost_stable_radius(view.spin), DISK_OUTER), fates, found)


def results_for(looks):
    return np.empty(len(looks), np.int8), np.empty((len(looks), 5), np.float32)


def worst_error(tracer, spins):
    table = np.genfromtxt(
        ROOT / "tests/reference/kerr/kerr_rays.csv", delimiter=",", names=True, dtype=None, encoding="utf-8"
    )
    worst = 0.0
    for row in table[np.isin(table["spin"], spins) & (table["outcome"] != "captured")]:
        looks = np.float32([[row["dir_right"], row["dir_up"], row["dir_forward"]]])
        fates, found = results_for(looks)
        tracer(Observer(row["spin"], row["r_camera"], row["inclination_deg"]), looks, fates, found)
        expected = [row[name] for name in ("r_hit", "g", "sky_x", "sky_y", "sky_z")]
        worst = max(worst, np.nanmax(np.abs(found[0] - expected)))
    return worst


def still_rows():
    right, up = np.meshgrid(np.arange(1920) - 959.5, 539.5 - np.arange(1080))
    looks = np.stack([right, up, np.full_like(up, 540 / HALF_FIELD)], axis=-1).reshape(-1, 3)
    looks = np.float32(looks / np.linalg.norm(looks, axis=1, keepdims=True))
    results = results_for(looks)
    plain = best_seconds(lambda: trace_plain(VIEW, looks, *results), repeats=2)
    ours = best_seconds(lambda: trace_ours(VIEW, looks, *results))
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        out = Path(folder) / "hole.png"
        png = best_seconds(lambda: trace_command(out), repeats=2)
        command = [sys.executable, "-m", "gravwell", "trace", "-o", out]
        whole = best_seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats=2)
    errors = f"{worst_error(trace_ours, [0, 0.5, 0.97, 0.998]):.1e} against {worst_error(trace_plain, [0]):.1e}"
    for work, time, error in (
        ("1080p geometry", ours, errors),
        ("1080p anti-aliased PNG", png, ""),
        ("The same, as a whole command", whole, ""),
    ):
        yield work, f"{time * 1e3:.0f} ms", f"{plain * 1e3:.0f} ms", f"{plain / time:.1f}x", error


def packed_constants(view):
    at = view.viewpoint()
    camera = at.start_u, at.sin_theta, at.cos_theta, at.right_scale, at.up_scale, at.forward_scale, at.lapse, at.drag
    disk = 1 / innermost_stable_radius(view.spin), 1 / DISK_OUTER
    return np.float32([at.spin, *camera, *disk, at.photon_orbit_u, 0.2, at.horizon_u])


def bare_seconds(graphics, shader, **uniforms):
    graphics.target("bare", LIVE_SIZE, "f4").clear()
    graphics.configure(blend=False)

    def draw():
        shader.fill(size=LIVE_SIZE, tn=HALF_FIELD, **uniforms)
        graphics.context.finish()

    return median_seconds(draw)


def live_seconds(graphics, turn):
    world = gravwell.load("gargantua")
    snapshot, view = take_snapshot(world), world.view.clone()
    view.camera.distance = 35

    def draw():
        view.camera.elevation += turn
        target = graphics.target("live", LIVE_SIZE, "f1").framebuffer
        frame = Frame(snapshot, view, graphics, target, LIVE_SIZE, clock=1.0, interactive=True, moving=bool(turn))
        for system in snapshot.frame_systems:
            system.process(frame)
        graphics.context.finish()

    return median_seconds(draw)


def median_seconds(draw):
    return statistics.median([seconds(draw) for _ in range(40)][20:])


def live_rows(graphics, baseline):
    ours = graphics.screen_shader(ROOT / "tests/systems/lensing/solid_disk.frag", DEFINES)
    solid_u = 1 / DISK_OUTER, 1 / innermost_stable_radius(VIEW.spin)
    peers = {"ours": bare_seconds(graphics, ours, solid_u=solid_u, **struct_uniforms("observer", VIEW.viewpoint()))}
    if baseline:
        peers["baseline"] = bare_seconds(graphics, graphics.screen_shader(baseline), P=packed_constants(VIEW))
    for work, turn in ("Live 720p frame, camera moving", 0.02), ("Live 720p frame, at rest", 0):
        time = live_seconds(graphics, turn)
        for peer, bare in peers.items():
            yield work, f"{time * 1e3:.0f} ms", f"{peer}, {bare * 1e3:.0f} ms", f"{time / bare:.2f}x"


def main(baseline=None):
    print_table(["Work", "gravwell", "Plain RK4 geometry", "Speed-up", "Worst error"], list(still_rows()))
    graphics = offscreen_graphics()
    with graphics.context:
        rows = list(live_rows(graphics, baseline and Path(baseline)))
        print(graphics.context.info["GL_RENDERER"], "\n")
    print_table(["Work", "gravwell", "Bare shader", "Cost"], rows)
    if not baseline:
        print("The rows against a baseline shader are left out, because none was named.")


if __name__ == "__main__":
    main(*sys.argv[1:])
