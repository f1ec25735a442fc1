"""What the shaders share with the CPU tracer: its constants as defines, and its tables as textures."""

import moderngl
import numpy as np

from gravwell.engine.astro.milky_way import TO_GALACTIC
from gravwell.engine.astro.sky import STAR_COUNT, STAR_GROWTH, STAR_SEED
from gravwell.engine.gfx.graphics import Graphics
from gravwell.systems.lensing import bundle, disk, geodesic, sky
from gravwell.systems.lensing.camera import Viewpoint

_SHARED = {
    geodesic: "STEP MAX_STEPS",
    bundle: "UNFINISHED CAPTURED ESCAPED",
    disk: "INNER_KELVIN OUTER_KELVIN COLDEST HOTTEST PALETTE_SIZE RING_GAIN ROUGH_SHARE "
    "STREAK_SPAN STREAK_RANGE HEAT_CONTRAST GLOW_CONTRAST",
    sky: "CHART_SIZE STAR_SIZE STAR_REACH MAX_MAGNIFICATION MILKY_WAY_PEAK",
}

FAN_SIZE = 129, 160  # rays round the hole and outwards, for the traced body

DEFINES: dict[str, object] = {
    **{name: getattr(module, name) for module, names in _SHARED.items() for name in names.split()},
    "FAN_SIZE": f"vec2{FAN_SIZE}",
    "STAR_GROWTH": STAR_GROWTH,
    "GAUSS_NODES": f"vec4{geodesic.GAUSS_NODES}",
    "GAUSS_WEIGHTS": f"vec4{geodesic.GAUSS_WEIGHTS}",
    "STREAK_WAVES": f"vec4{tuple(waves for waves, _ in disk.STREAK_WAVES)}",
    "STREAK_STRENGTHS": f"vec4{disk.STREAK_STRENGTHS}",
}


def struct_uniforms(name: str, values: Viewpoint | disk.DiskProfile) -> dict[str, float]:
    return {f"{name}.{field}": float(value) for field, value in values._asdict().items()}


def disk_textures(graphics: Graphics) -> dict[str, moderngl.Texture]:
    return {
        "palette": graphics.texture(disk.palette()[None].astype(np.float16)),
        "streaks": graphics.texture(disk.streaks(), wraps=(True, True)),
    }


def sky_textures(graphics: Graphics) -> dict[str, moderngl.Texture]:
    chart, table = sky.chart_stars(STAR_COUNT, STAR_SEED, TO_GALACTIC)
    brightness = table[:, 3:].max(axis=1, keepdims=True)
    packed_colour = np.rint(255 * table[:, 3:] / np.maximum(brightness, 1e-9)) @ [65536, 256, 1]
    stars = np.column_stack([table[:, :3] * brightness, packed_colour]).astype(np.float32)
    star_chart = graphics.texture(stars[chart])
    star_chart.filter = moderngl.NEAREST, moderngl.NEAREST
    glow = graphics.texture(sky.milky_way_texels(), wraps=(True, False), mipmaps=True)
    return {"star_chart": star_chart, "glow": glow}
