"""A script that turns the picture on stdin into a square one on stdout.

Its argument is `avatar` or `logo` for a small WebP, or `icon` for a large PNG.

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
_ICON_SIDE = 512
_PAPER = "#fffaf0"


class TooLarge(Exception):
    """Holds which limit was passed, and its value."""


def make_thumbnail(file: IO[bytes], side: int = SIDE, crop: bool = True) -> Image.Image:
    """Return the picture as a square: its centre, or without `crop` all of it, padded."""
    with Image.open(file, formats=_FORMATS) as image:
        if max(image.size) > MAX_SIDE:
            raise TooLarge("side", MAX_SIDE)
        if image.width * image.height > (limit := _get_max_pixels(image)):
            raise TooLarge("pixels", limit)
        _limit_memory()
        image.draft("RGB", (side, side))
        width, height = (min(image.size),) * 2 if crop else image.size
        left, top = (image.width - width) // 2, (image.height - height) // 2
        # Sampled first, as converting, turning and smoothing would each copy the whole picture.
        scale = min(1, _SAMPLED_SIDE / max(width, height))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        part = image.resize(size, Image.Resampling.NEAREST, (left, top, left + width, top + height))
    part = ImageOps.exif_transpose(part)
    if part.mode == "I;16":  # Pillow would clip 16 bits of grey to white.
        part = part.point(lambda grey: grey / 256)
    return _centre_on_square(part.convert("RGBA"), max(size)).resize((side, side))


def make_icon(file: IO[bytes]) -> Image.Image:
    """Return the picture on paper, with the margin that a phone may cut off an icon."""
    logo = make_thumbnail(file, _ICON_SIDE * 3 // 4, crop=False)
    return _centre_on_square(logo, _ICON_SIDE, _PAPER).convert("RGB")


def _centre_on_square(picture: Image.Image, side: int, colour: str = "#0000") -> Image.Image:
    square = Image.new("RGBA", (side, side), colour)
    square.alpha_composite(picture, ((side - picture.width) // 2, (side - picture.height) // 2))
    return square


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
        if sys.argv[1:] == ["icon"]:
            make_icon(sys.stdin.buffer).save(sys.stdout.buffer, "PNG")
        else:
            picture = make_thumbnail(sys.stdin.buffer, crop=sys.argv[1:] != ["logo"])
            picture.save(sys.stdout.buffer, "WEBP", quality=85)
    except TooLarge as limit:
        print(*limit.args)
        return 2
    except Image.DecompressionBombError:
        print("pixels", _MAX_PIXELS)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
