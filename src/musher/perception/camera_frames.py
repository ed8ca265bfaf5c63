"""Turns a camera's frame into a JPEG of a size that suits a reply."""

import io

import numpy as np
from PIL import Image, UnidentifiedImageError

from musher.base.messages import standard

LONGEST_SIDE = 1280
MAX_PIXELS = 50_000_000
QUALITY = 85
# Pillow's mode, and its name for the layout, by ROS's encoding.
_LAYOUTS = {
    "rgb8": ("RGB", "RGB"),
    "bgr8": ("RGB", "BGR"),
    "8UC3": ("RGB", "BGR"),
    "rgba8": ("RGB", "RGBX"),
    "bgra8": ("RGB", "BGRX"),
    "mono8": ("L", "L"),
    "8UC1": ("L", "L"),
}
# The places of Y, U and V in the four bytes of two pixels.
_PACKED_YUV = {"yuv422": (1, 0, 2), "uyvy": (1, 0, 2), "yuv422_yuy2": (0, 1, 3), "yuyv": (0, 1, 3)}


class UnreadableFrameError(Exception):
    """The text says why, for the operator."""


def as_jpeg(frame: standard.Image | standard.CompressedImage) -> bytes:
    """Raises UnreadableFrameError."""
    try:
        if isinstance(frame, standard.CompressedImage):
            image: Image.Image = Image.open(io.BytesIO(frame.data.tobytes()), formats=("JPEG", "PNG"))
            _check_size(*image.size)
        else:
            _check_size(frame.width, frame.height)
            image = _unpacked(frame)
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        jpeg = io.BytesIO()
        image.convert("RGB").save(jpeg, "JPEG", quality=QUALITY)
    except UnidentifiedImageError:
        raise UnreadableFrameError("it is neither a JPEG nor a PNG") from None
    except (OSError, ValueError, Image.DecompressionBombError):
        raise UnreadableFrameError("its data does not fit its size") from None
    return jpeg.getvalue()


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MAX_PIXELS:
        raise UnreadableFrameError(f"it has {width} by {height} pixels, and the limit is {MAX_PIXELS:,} in all")


def _unpacked(frame: standard.Image) -> Image.Image:
    if frame.encoding in _LAYOUTS:
        mode, layout = _LAYOUTS[frame.encoding]
        return Image.frombytes(mode, (frame.width, frame.height), frame.data.tobytes(), "raw", layout, frame.step)
    if frame.encoding in _PACKED_YUV:
        y, u, v = _PACKED_YUV[frame.encoding]
        rows = frame.data.reshape(frame.height, frame.step)[:, : 2 * frame.width]
        planes = rows[:, y::2], np.repeat(rows[:, u::4], 2, axis=1), np.repeat(rows[:, v::4], 2, axis=1)
        return Image.frombytes("YCbCr", (frame.width, frame.height), np.stack(planes, axis=-1).tobytes())
    raise UnreadableFrameError(f"its encoding is {frame.encoding[:40]}; name the camera's colour or compressed topic")
