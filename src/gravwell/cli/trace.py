"""`gravwell trace`: a picture of a black hole, ray traced on the CPU."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from gravwell.cli.options import PictureOption, SizeOption, option, parse_size
from gravwell.cli.progress import progress_bar
from gravwell.cli.terminal import say
from gravwell.engine.astro.kerr import clamp_spin
from gravwell.engine.astro.sky import STAR_COUNT
from gravwell.engine.errors import SceneError, suggest
from gravwell.engine.io.formats.pictures import check_picture_name, write_bands
from gravwell.engine.io.output import check_output
from gravwell.engine.numerics.arrays import Pixels
from gravwell.systems.lensing.still import PRESETS, Still, Tracer


def _of_preset(metavar: str, meaning: str, default: object) -> Any:
    """An option whose default a preset may change, so that it has to be None here."""
    return option(metavar, f"{meaning}  [default: {default}]", show_default=False)


def command(
    out: PictureOption = Path("blackhole.png"),
    preset: Annotated[str, option("NAME", f"One of {', '.join(PRESETS)}. Other options override it.")] = "gargantua",
    mass: Annotated[float, option("LENGTH", "GM/c^2, in the unit of every length here.")] = Still.mass,
    spin: Annotated[
        float | None,
        _of_preset("N", "From -0.998 to 0.998. Negative turns the hole and its gas the other way.", Still.spin),
    ] = None,
    distance: Annotated[
        float, option("LENGTH", "From the hole to the camera, which may be anywhere outside the horizon.")
    ] = Still.distance,
    inclination: Annotated[
        float | None,
        _of_preset("DEGREES", "From the spin axis, 0 to 180. At 90 the disk's near side vanishes.", Still.inclination),
    ] = None,
    azimuth: Annotated[
        float, option("DEGREES", "Round the axis. Behind the hole is Virgo at 90, and the Milky Way's middle at 180.")
    ] = Still.azimuth,
    fov: Annotated[float | None, _of_preset("DEGREES", "The vertical field of view, up to 170.", Still.fov)] = None,
    disk: Annotated[bool, option("", "Without the disk, there are only the shadow and the sky.")] = True,
    disk_inner: Annotated[
        float | None,
        _of_preset("LENGTH", "Where the disk starts, outside the prograde photon orbit.", "the innermost stable orbit"),
    ] = None,
    disk_outer: Annotated[float, option("LENGTH", "Where the disk has faded out.")] = Still.disk_outer,
    stars: Annotated[
        int | None, _of_preset("N", "How many of the brightest stars, up to 100,000.", f"{STAR_COUNT}, or 0 with --sky")
    ] = None,
    seed: Annotated[int, option("N", f"Places the made-up stars, beyond the {STAR_COUNT} real ones.")] = Still.seed,
    sky: Annotated[
        Path | None,
        option(
            "FILE",
            "An equirectangular panorama, in place of the Milky Way. Its top is the spin axis, and from the equator "
            "its middle lies behind the hole.",
        ),
    ] = None,
    size: SizeOption = "1920x1080",
    samples: Annotated[
        int, option("N", "Rays for each pixel of the photon ring, the shadow's edge or a disk seen edge on.")
    ] = Still.samples,
    max_steps: Annotated[int, option("N", "A ray that needs more is black. Most need under ten.")] = Still.max_steps,
    exposure: Annotated[float, option("N", "Multiplies the light.")] = Still.exposure,
    bloom: Annotated[float, option("N", "Multiplies the glow round bright things.")] = Still.bloom,
) -> None:
    """Ray trace a picture of a spinning black hole, with no OpenGL."""
    if preset not in PRESETS:
        raise SceneError(f"--preset: no preset {preset!r}; {suggest(preset, PRESETS)}")
    check_picture_name(out)
    if spin is not None and math.isfinite(spin) and spin != clamp_spin(spin):
        say(f"note: the spin is clamped from {spin:g} to {clamp_spin(spin)}, the most that a disk can give a hole")
        spin = clamp_spin(spin)
    chosen = {"spin": spin, "inclination": inclination, "fov": fov, "disk_inner": disk_inner}
    view: dict[str, Any] = PRESETS[preset] | {name: value for name, value in chosen.items() if value is not None}
    still = Still(
        **view,
        mass=mass,
        distance=distance,
        azimuth=azimuth,
        disk=disk,
        disk_outer=disk_outer,
        stars=stars,
        seed=seed,
        sky=sky,
        size=parse_size(size),
        samples=samples,
        max_steps=max_steps,
        exposure=exposure,
        bloom=bloom,
    )
    check_output(out, [sky] if sky else [])
    write_bands(out, still.size, _with_progress(Tracer(still).bands(), still.size[1]))
    say(f"Wrote {out}")


def _with_progress(bands: Iterator[Pixels], height: int) -> Iterator[Pixels]:
    with progress_bar("Tracing") as show_progress:
        rows = 0
        for band in bands:
            rows += len(band)
            show_progress(rows / height)
            yield band
