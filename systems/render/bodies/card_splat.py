"""Sums the light of a crowd that is on the card, from the buffers that move it. Only the image comes back."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gravwell.engine.gfx.card import CardArray
from gravwell.engine.numerics.arrays import Floats, Floats32
from gravwell.systems.render.bodies.splat import TILE, Projection, Specks, brightness_of, linear

_MOST_LEVELS = 4096  # for a light of 1, unless a pixel that holds every body would then overflow


class CardSplat:
    """Called as `splat` is, for every body. Their lights stay on the card until one changes."""

    def __init__(self) -> None:
        self._looks: list[NDArray[Any]] = []

    def __call__(
        self, positions: CardArray, specks: Specks, projection: Projection, image: Floats32, tiles: Floats
    ) -> None:
        ids, kinds, skipped, _, colors, default_colors = specks
        eye, to_view, focal_length, nearest, farthest, blockers = projection
        card = positions.card
        looks: list[NDArray[Any]] = [ids, kinds, skipped, colors.view(np.uint32)]  # as bits, since NaN equals nothing
        if not (self._looks and all(map(np.array_equal, looks, self._looks))):
            shades = default_colors[kinds, ids % default_colors.shape[1]]
            lights = linear(np.where(np.isnan(colors), shades, colors)) * (brightness_of(ids) * ~skipped)[:, None]
            self._lights, self._looks = card.upload(lights.astype(np.float32)), [look.copy() for look in looks]
            self._levels = min(_MOST_LEVELS, 2**30 / (1 + float(lights.sum(axis=0).max())))

        def add_up() -> None:
            sums, counts = card.zeros(image.shape, np.float32), card.zeros(tiles.shape, np.uint32)
            scale = float(np.linalg.norm(to_view[0]))
            inputs: dict[str, Any] = {"image": sums, "tiles": counts, "tile": TILE, "levels": self._levels}
            inputs |= {"eye": tuple(eye), "to_view": to_view / scale, "per_distance": scale, "size": image.shape[1::-1]}
            inputs |= {"focal_length": focal_length, "nearest": nearest, "farthest": min(farthest, 1e38)}
            inputs |= {"blockers": card.upload(blockers.astype(np.float32)), "blocker_count": len(blockers)}
            card.run(
                "render/bodies/splat.comp", len(ids), {"ADDS": 1}, position=positions, lights=self._lights, **inputs
            )
            card.run("render/bodies/splat.comp", image.size, {"ADDS": 0}, **inputs)
            image[:], tiles[:] = sums.read(), counts.read() / self._levels

        card.call(add_up)
