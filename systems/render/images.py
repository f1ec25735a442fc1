"""Users' pictures of planets, as textures."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from gravwell.engine.errors import SceneError

if TYPE_CHECKING:
    import moderngl

_KEPT = 32
_LARGEST = (4096, 2048)


class SurfaceImages:
    """Keeps the most recently drawn, so that opening scene after scene does not fill the memory."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._textures: dict[bytes, moderngl.Texture] = {}

    def texture(self, name: str, file: bytes | None) -> moderngl.Texture:
        if file is None:
            raise SceneError(f"{name}: this image is not among the world's files; name it in the scene")
        texture = self._textures.pop(file, None) or self._load(name, file)
        self._textures[file] = texture
        if len(self._textures) > _KEPT:
            self._textures.pop(next(iter(self._textures))).release()
        return texture

    def _load(self, name: str, file: bytes) -> moderngl.Texture:
        from PIL import Image

        try:
            image = Image.open(io.BytesIO(file)).convert("RGB")
        except (OSError, Image.DecompressionBombError) as error:
            raise SceneError(f"{name}: cannot read this as a picture; use a PNG or JPEG file") from error
        image.thumbnail(_LARGEST)
        texture = self._context.texture(image.size, 3, image.tobytes())
        texture.repeat_y = False
        texture.build_mipmaps()
        return texture
