"""What covers a globe: a map or made-up ground, and clouds. A spin too quick to follow smears them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.components import Looks, Surface
from gravwell.components.base.dimensions import MASS
from gravwell.engine.astro.units import unit_size
from gravwell.engine.errors import SceneError
from gravwell.engine.io.formats.maps import read_map
from gravwell.systems.render.colors import linear, scattered
from gravwell.systems.render.planets.looks import GAS, MADE_UP, OCEAN, REAL, ROCK
from gravwell.systems.render.planets.real_maps import map_file, real_map
from gravwell.systems.render.planets.textures import cached_textures

if TYPE_CHECKING:
    import moderngl
    from PIL.Image import Image

    from gravwell.components.looks import RealWorld
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.numerics.arrays import Floats, Ints
    from gravwell.engine.world.snapshot import Snapshot
    from gravwell.systems.render.planets.looks import Look

_SHARP_BELOW = 3 / 360  # turns from one frame to the next
_GIANT_IN_EARTHS = 8.0
_EARTH_SEA = "#3c78e6"
_OVERCAST_CONTRAST = 0.22


@dataclass(frozen=True)
class Material:
    """For surface.glsl."""

    defines: dict[str, int]
    uniforms: dict[str, Any]
    credit: str = ""


def styles_of(snapshot: Snapshot, rows: Ints, colors: Floats) -> Floats:
    """Giants are gas; other planets have oceans if they are blue or green."""
    red, green, blue = colors.T
    if snapshot.units:
        gas = snapshot.masses[rows] > _GIANT_IN_EARTHS * unit_size("Mearth", MASS, snapshot.units)
    else:
        gas = snapshot.ids[rows] % 4 >= 2
    return np.select([gas, np.maximum(green, blue) > 2 * red], [GAS, OCEAN], ROCK).astype(float)


def look_of(frame: Frame, body: int, style: int) -> tuple[RealWorld | None, Look]:
    """While colours show speed or mass, every surface is made up."""
    looks = frame.snapshot.having(Looks).get(body) if frame.visuals.color_by == "body" else None
    return (looks.like, REAL[looks.like]) if looks else (None, MADE_UP[style])


def material(frame: Frame, body: int, world: RealWorld | None, look: Look, tint: Floats, from_above: bool) -> Material:
    """A user's own image is shown as it is. Clouds are seen only from above."""
    if image := _own_image(frame, body):
        return Material({"MAPPED": 1, "CLOUDED": 0}, {"image": image, "has_seas": False})
    is_cloudy = frame.visuals.atmospheres and from_above
    color = look.color or (world and _EARTH_SEA)
    uniforms = {
        "ground_color": tuple((linear(color) if color else tint).tolist()),
        "seed": 40 * scattered(list(REAL).index(world) if world else body),
        "contrast": look.contrast,
        "cratering": look.cratering,
        "ice_edge": look.ice_edge,
    }
    if is_cloudy and look.overcast:
        uniforms |= {"ground_color": tuple(linear(look.overcast).tolist()), "contrast": _OVERCAST_CONTRAST}
        return Material({"MAPPED": 0, "CLOUDED": 0, "STYLE": GAS}, uniforms)
    clouds = {"CLOUDED": int(is_cloudy and look.style == OCEAN)}
    if world and (image := _real_image(frame, world)):
        uniforms |= {"image": image, "has_seas": look.style == OCEAN}
        return Material({"MAPPED": 1} | clouds, uniforms, f"Map of {world}: {look.credit}")
    return Material({"MAPPED": 0, "STYLE": look.style} | clouds, uniforms)


def smeared(frame: Frame, sharp: Material, turns: float, pixels: float) -> Material:
    """Over twice the turn between frames: any pattern that could seem to run backwards is then past its first null."""
    if turns <= _SHARP_BELOW:
        return Material(sharp.defines | {"SMEARED": 0}, sharp.uniforms, sharp.credit)
    width = 1024 if pixels > 150 else 256
    key = width, *sharp.defines.items(), *sharp.uniforms.items()
    textures = cached_textures(frame.graphics, "smears", key, lambda: _sums(frame, sharp, width))
    smear = min(max(2.04 * (turns - _SHARP_BELOW), 1 / width), 1.0)
    return Material({"MAPPED": 1, "CLOUDED": 0, "SMEARED": 1}, {**textures, "smear": smear}, sharp.credit)


def _sums(frame: Frame, sharp: Material, width: int) -> dict[str, moderngl.Texture]:
    """With the integral along each parallel, a mean over any span of longitude takes two samples."""
    graphics, current = frame.graphics, frame.context.fbo
    target = graphics.target("unwrapped", (width, width // 2), "f4")
    target.clear()
    graphics.configure(blend=False)
    graphics.screen_shader("render/planets/unwrap.frag", sharp.defines).fill(**sharp.uniforms, pixels=width / math.tau)
    albedo = np.frombuffer(target.texture.read(), np.float32).reshape(-1, width, 4)
    current.use()
    means = albedo.mean(axis=1, keepdims=True)
    excess = (albedo - means) / width
    sums = excess.cumsum(axis=1) - excess / 2
    return {"sums": _map(frame, sums), "means": _map(frame, means)}


def _own_image(frame: Frame, body: int) -> moderngl.Texture | None:
    if (surface := frame.snapshot.having(Surface).get(body)) is None:
        return None
    name, file = surface.image, frame.snapshot.files.get(surface.image)
    try:
        if file is None:
            raise SceneError(f"{name}: this image is not in `world.files`; a scene that names it puts it there")
        textures = cached_textures(frame.graphics, "maps", file, lambda: {"image": _map(frame, read_map(name, file))})
    except SceneError:
        if not frame.interactive:  # in the window, a name that is being typed must not stop the picture
            raise
        return None
    return textures["image"]


def _real_image(frame: Frame, world: RealWorld) -> moderngl.Texture | None:
    file = map_file(world)
    return frame.graphics.resource(file, lambda: _map(frame, real_map(world, file))) if file else None


def _map(frame: Frame, texels: Image | Floats) -> moderngl.Texture:
    """Equirectangular, so it wraps round in longitude."""
    return frame.graphics.texture(np.asarray(texels), wraps=(True, False), mipmaps=True)
