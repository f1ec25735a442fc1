"""A cache of textures that are slow to make. It is bounded, so that opening scene after scene fills no memory."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import moderngl

    from gravwell.engine.gfx.graphics import Graphics

MOST_CACHED = 32  # of each kind, and so the most globes in a frame


def cached_textures(
    graphics: Graphics, kind: str, key: Hashable, make: Callable[[], dict[str, moderngl.Texture]]
) -> dict[str, moderngl.Texture]:
    """Textures by the names of their uniforms. The least recently used are released."""
    store: dict[Hashable, dict[str, moderngl.Texture]] = graphics.resource((cached_textures, kind), dict)
    store[key] = textures = store.pop(key, None) or make()
    if len(store) > MOST_CACHED:
        for texture in store.pop(next(iter(store))).values():
            texture.release()
    return textures
