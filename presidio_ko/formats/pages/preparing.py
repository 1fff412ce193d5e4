"""Making a scan or a photo fit for OCR: white paper, level lines and no table rules."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

#: Grey levels below this are ink, once the paper is white.
INK = 170
_STEEPEST_DEGREES = 10
_MOST_STRETCH = 2.5
_MOST_SAMPLES = 40_000
# In levels of grey below the paper: the faintest mark that is no grain, and how dark it is made.
_FAINTEST_INK, _CLEAR_INK = 30, 160
# The following are in pixels, for text that is about 35 pixels high.
_PAPER_TILE = 24
_SHORTEST_RULE, _SHORTEST_UPRIGHT_RULE, _THICKEST_RULE = 160, 45, 12


def with_square_pixels(image: Image.Image) -> Image.Image:
    """`image` in its true proportions. In a standard fax a pixel is twice as tall as wide."""
    across, down = map(float, image.info.get("dpi", (1, 1)))
    stretch = np.clip([down / across, across / down], 1, _MOST_STRETCH)
    width, height = np.rint(stretch * image.size).astype(int).tolist()
    return image.convert("L").resize((width, height), Image.Resampling.BICUBIC)


def on_white_paper(image: Image.Image) -> Image.Image:
    """`image` in grey, dark on white, without the shadows and tints of its background."""
    grey = image.convert("L")
    tiles = grey.reduce(_PAPER_TILE)
    if np.median(np.asarray(tiles)) < np.mean(grey.getextrema()) * 0.6:
        grey, tiles = ImageOps.invert(grey), ImageOps.invert(tiles)
    paper = tiles.filter(ImageFilter.MaxFilter(5)).resize(grey.size, Image.Resampling.BILINEAR)
    levels = np.asarray(grey, np.uint16) * 255 // np.asarray(paper).clip(1)
    return _with_clear_ink(Image.fromarray(levels.clip(0, 255).astype(np.uint8)))


def _with_clear_ink(page: Image.Image) -> Image.Image:
    """`page` with its faint parts darkened, such as pale toner, which would pass for paper."""
    # Halving evens out the grain of a scan.
    depths = 255 - np.asarray(page.reduce(2))
    for axis in (0, 1):
        depths = np.maximum.reduceat(depths, range(0, depths.shape[axis], _PAPER_TILE // 2), axis)
    deepest = np.asarray(Image.fromarray(depths).filter(ImageFilter.MaxFilter(3)), np.float32)
    gains = np.where(deepest < _FAINTEST_INK, 1, _CLEAR_INK / deepest.clip(1, _CLEAR_INK))
    gain = Image.fromarray(gains.astype(np.float32)).resize(page.size, Image.Resampling.BILINEAR)
    darkened = (255 - np.asarray(page)) * np.asarray(gain)
    darkened.round(out=darkened).clip(0, 255, out=darkened)
    return Image.fromarray(255 - darkened.astype(np.uint8))


def skew_of(image: Image.Image) -> float:
    """The degrees, counter-clockwise, by which to turn `image` so that its lines are level."""
    ys, xs = np.nonzero(np.asarray(image) < INK)
    if not len(ys):
        return 0.0
    chosen = np.random.default_rng(0).integers(len(ys), size=_MOST_SAMPLES)
    ys, xs = ys[chosen], xs[chosen]

    def sharpness(degrees: float) -> float:
        """Highest when the ink falls into few rows."""
        rows = np.rint(ys - xs * np.tan(np.radians(degrees))).astype(np.int64)
        return float(np.square(np.bincount(rows - rows.min())).sum())

    best = 0.0
    for reach, step in ((_STEEPEST_DEGREES, 0.5), (0.5, 0.05)):
        offsets = sorted(np.linspace(-reach, reach, round(2 * reach / step) + 1), key=abs)
        best = max((best + float(offset) for offset in offsets), key=sharpness)
    return round(best, 2)


def rules_of(image: Image.Image) -> NDArray[np.bool_]:
    """Where `image` has the lines of tables, which Tesseract would read as letters."""
    ink = np.asarray(image) < INK
    level = np.zeros_like(ink)
    for y, start, end in _runs(ink, _SHORTEST_RULE):
        level[y, start:end] = True
    # A filled bar is no rule: it may hold white letters.
    for x, start, end in _runs(level.T, _THICKEST_RULE):
        level[start:end, x] = False
    rules = _widened(level)
    # A stroke of a large letter is as long as the side of a cell, but joins no two rules.
    upright = np.zeros_like(ink)
    for x, start, end in _runs(ink.T, _SHORTEST_UPRIGHT_RULE):
        joins_rules = rules[start, x] and rules[end - 1, x]
        if joins_rules or end - start > _SHORTEST_RULE:
            upright[start:end, x] = True
    for y, start, end in _runs(upright, _THICKEST_RULE):
        upright[y, start:end] = False
    return rules | _widened(upright)


def _runs(mask: NDArray[np.bool_], shortest: int) -> Iterator[tuple[int, int, int]]:
    """The row, start and end of each stretch of true values that is long enough."""
    rows, changes = np.nonzero(np.diff(mask, prepend=False, append=False))
    rows, starts, ends = rows[::2], changes[::2], changes[1::2]
    long = ends - starts >= shortest
    return zip(rows[long].tolist(), starts[long].tolist(), ends[long].tolist(), strict=True)


def _widened(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    wide = mask.copy()
    for view in (wide, wide.T, wide, wide.T):
        view[1:] |= view[:-1]
        view[:-1] |= view[1:]
    return wide
