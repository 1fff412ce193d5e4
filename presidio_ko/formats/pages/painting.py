"""Painting boxes over values, with the replacement inside where it fits."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from presidio_ko.formats.pages.geometry import Edges

# Pillow looks for these in the system's font folders. Its own font has no Hangul.
_KOREAN_FONTS = (
    "NotoSansCJK-Regular.ttc",
    "NanumGothic.ttf",
    "malgun.ttf",
    "AppleSDGothicNeo.ttc",
)
# The size of the letters, as a share of the box's height, and the smallest in pixels.
_LARGEST, _SMALLEST, _FEWEST_PIXELS = 0.7, 0.3, 9
_MEASURED_AT = 100


class Cover(NamedTuple):
    """A black box, and what is written in it."""

    edges: Edges
    label: str = ""
    #: Quarter turns, clockwise, of the text that it hides.
    turn: int = 0


def pixels_of(edges: Edges, scale: float) -> tuple[int, int, int, int]:
    """Every pixel that `edges` touch, at `scale` pixels to a unit."""
    left, top, right, bottom = (edge * scale for edge in edges)
    return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)


def paint(image: Image.Image, covers: Iterable[Cover], scale: float = 1.0) -> None:
    """Burn `covers` into `image`, which has `scale` pixels to each unit of their edges."""
    for cover in covers:
        left, top, right, bottom = box = _on(image, pixels_of(cover.edges, scale))
        image.paste("black", box)
        size = (bottom - top, right - left) if cover.turn % 2 else (right - left, bottom - top)
        if letters := _lettering(cover.label, size):
            mask = letters.rotate(-90 * cover.turn, expand=True)
            image.paste("white", box, mask)


def _on(image: Image.Image, box: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    limits = image.size * 2
    left, top, right, bottom = (min(max(0, e), most) for e, most in zip(box, limits, strict=True))
    return left, top, right, bottom


def _lettering(label: str, size: tuple[int, int]) -> Image.Image | None:
    """A mask of `label` in the middle of `size`, unless it cannot be drawn or would be tiny."""
    label = " ".join(label.split())
    if not label.strip("■") or not (label.isascii() or _korean_font()):
        return None
    width, height = size
    fitting = 0.94 * width * _MEASURED_AT / max(1, _font(_MEASURED_AT).getlength(label))
    pixels = int(min(fitting, height * _LARGEST))
    if pixels < max(_FEWEST_PIXELS, height * _SMALLEST):
        return None
    mask = Image.new("L", size)
    ImageDraw.Draw(mask).text((width / 2, height / 2), label, 255, _font(pixels), "mm")
    return mask


@cache
def _korean_font() -> ImageFont.FreeTypeFont | None:
    for name in _KOREAN_FONTS:
        try:
            return ImageFont.truetype(name)
        except OSError:
            continue
    return None


@lru_cache(maxsize=32)
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    korean = _korean_font()
    return korean.font_variant(size=pixels) if korean else ImageFont.load_default(pixels)
