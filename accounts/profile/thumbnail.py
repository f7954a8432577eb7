"""A script that turns the picture on stdin into a small square WebP on stdout.

It runs in its own process, so that no worker holds a decoded picture in memory. For a picture that
is too large it prints `side` or `pixels` and the limit, and exits with 2.
"""

import sys
from typing import IO

from PIL import AvifImagePlugin, Image, ImageOps

SIDE = 192
MAX_SIDE = 20_000
_MAX_PIXELS = 30_000_000
_MAX_JPEG_PIXELS = 210_000_000
"""A plain JPEG is decoded at an eighth of its size, so any phone's photo fits."""
_MAX_MEMORY_BYTES = 320 * 2**20
_FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "AVIF"]
_SAMPLED_SIDE = 6 * SIDE


class TooLarge(Exception):
    """Holds which limit was passed, and its value."""


def make_thumbnail(file: IO[bytes]) -> Image.Image:
    with Image.open(file, formats=_FORMATS) as image:
        if max(image.size) > MAX_SIDE:
            raise TooLarge("side", MAX_SIDE)
        if image.width * image.height > (limit := _get_max_pixels(image)):
            raise TooLarge("pixels", limit)
        _limit_memory()
        image.draft("RGB", (SIDE, SIDE))
        side = min(image.size)
        left, top = (image.width - side) // 2, (image.height - side) // 2
        centre = (left, top, left + side, top + side)
        # Sampled first, as converting, turning and smoothing would each copy the whole picture.
        square = image.resize((min(side, _SAMPLED_SIDE),) * 2, Image.Resampling.NEAREST, centre)
    square = ImageOps.exif_transpose(square)
    if square.mode == "I;16":  # Pillow would clip 16 bits of grey to white.
        square = square.point(lambda grey: grey / 256)
    return square.convert("RGBA").resize((SIDE, SIDE))


def _get_max_pixels(image: Image.Image) -> int:
    """Return as many pixels as this picture's decoder can hold in about 200 MB."""
    if image.format in ("JPEG", "MPO") and not image.info.get("progressive"):
        return _MAX_JPEG_PIXELS
    return 13_000_000 if image.format in ("WEBP", "AVIF") else _MAX_PIXELS


def _limit_memory() -> None:
    """Cap this process's memory, as a header can hide the real cost of decoding a file."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))


def main() -> int:
    # Pillow refuses twice this many even while it reads a header.
    Image.MAX_IMAGE_PIXELS = _MAX_JPEG_PIXELS // 2
    AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    try:
        make_thumbnail(sys.stdin.buffer).save(sys.stdout.buffer, "WEBP", quality=85)
    except TooLarge as limit:
        print(*limit.args)
        return 2
    except Image.DecompressionBombError:
        print("pixels", _MAX_PIXELS)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
