"""An image as its distinct colours and each cell's place among them, which for a map takes one byte a cell."""

import io
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from musher.base.files.documents import InputError

MAX_CELLS = 110_000_000
STRIP = 128  # rows that are worked on at once, since NumPy widens an index to eight bytes


@dataclass(frozen=True, eq=False)
class IndexedImage:
    """`index` has the image's last row first. The others have an entry for each colour."""

    index: NDArray[np.unsignedinteger[Any]]
    colours: NDArray[np.uint8]
    alpha: NDArray[np.uint8]
    shade: NDArray[np.floating[Any]]  # from 0 to 1

    def cells(self, by_colour: NDArray[Any]) -> NDArray[Any]:
        """For each cell, the entry of its colour."""
        cells = np.empty(self.index.shape, by_colour.dtype)
        for row in range(0, len(cells), STRIP):
            cells[row : row + STRIP] = by_colour.take(self.index[row : row + STRIP])
        return cells


def read_indexed(data: bytes, name: str) -> IndexedImage:
    """From the bytes of a PGM, PNG or BMP file."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(io.BytesIO(data), formats=("PPM", "PNG", "BMP"))
            if image.width * image.height > MAX_CELLS:
                raise Image.DecompressionBombError
            return _indexed(image)
    except Image.DecompressionBombError:
        raise InputError(f"has more than the limit of {MAX_CELLS} cells", name) from None
    except (OSError, ValueError, SyntaxError):
        raise InputError("this is not a whole PGM, PNG or BMP image", name) from None


def _indexed(image: Image.Image) -> IndexedImage:
    if image.mode.startswith("I"):  # 16 bits, which Pillow would clip to 8
        shade = np.arange(2**16, dtype=np.float32) / 65535
        grey = np.rint(shade * 255).astype(np.uint8)
        index = np.asarray(image).astype(np.uint16)
        return IndexedImage(index[::-1], np.column_stack([grey] * 3), np.full_like(grey, 255), shade)
    if image.mode in ("L", "P"):
        swatches = image.crop((0, 0, 256, 1))  # which keeps the palette and its transparency
        swatches.putdata(range(256))
        return _with_colours(np.asarray(image), np.asarray(swatches.convert("RGBA"))[0])
    tops = range(0, image.height, STRIP)
    codes = np.unique(np.concatenate([np.unique(_colour_codes(image, top)) for top in tops]))
    index = np.empty((image.height, image.width), np.min_scalar_type(len(codes)))
    for top in tops:
        index[top : top + STRIP] = np.searchsorted(codes, _colour_codes(image, top))
    return _with_colours(index, codes.view(np.uint8).reshape(-1, 4))


def _colour_codes(image: Image.Image, top: int) -> NDArray[np.uint32]:
    strip = image.crop((0, top, image.width, min(top + STRIP, image.height)))
    return np.asarray(strip.convert("RGBA")).view(np.uint32)[..., 0]


def _with_colours(index: NDArray[Any], rgba: NDArray[np.uint8]) -> IndexedImage:
    return IndexedImage(index[::-1], rgba[:, :3], rgba[:, 3], rgba[:, :3].mean(axis=1, dtype=np.float32) / 255)
