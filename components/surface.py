from typing import Annotated

from gravwell.components.base.component import Component
from gravwell.components.base.fields import FileName, Mark


class Surface(Component):
    """Wraps a picture round a planet."""

    affects_motion = False

    image: Annotated[FileName, Mark.PICTURE]
    """An equirectangular map such as earth.jpg, with north at the top and longitude 0 in the middle.

    It is JPEG, PNG, WebP, TIFF, GIF or BMP, of up to 32 MB and 16,384 pixels a side.
    """
