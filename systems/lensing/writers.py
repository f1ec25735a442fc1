"""Picture files, from bands of (rows, width, 3) that arrive from the top down."""

import struct
import zlib
from collections.abc import Iterable
from typing import IO

import numpy as np
from numpy.typing import NDArray

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_RGB, _LEFT_DIFFERENCE = 2, 1  # a colour type and a filter type


def write_png(file: IO[bytes], size: tuple[int, int], bands: Iterable[NDArray[np.uint8]]) -> None:
    """A band at a time. Pillow needs the whole picture, which at the size limit is a gigabyte."""

    def chunk(kind: bytes, data: bytes) -> None:
        file.write(struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data)))

    file.write(_SIGNATURE)
    chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, _RGB, 0, 0, 0))
    compressor = zlib.compressobj(strategy=zlib.Z_RLE)
    for band in bands:
        differences = np.diff(band, axis=1, prepend=np.uint8(0)).reshape(len(band), -1)
        chunk(b"IDAT", compressor.compress(np.insert(differences, 0, _LEFT_DIFFERENCE, axis=1).tobytes()))
    chunk(b"IDAT", compressor.flush())
    chunk(b"IEND", b"")


def write_jpeg(file: IO[bytes], size: tuple[int, int], bands: Iterable[NDArray[np.uint8]]) -> None:
    from PIL import Image

    image, top = Image.new("RGB", size), 0
    for band in bands:
        image.paste(Image.fromarray(band), (0, top))
        top += len(band)
    image.save(file, "JPEG", quality=92, subsampling=0)
