"""A picture, written again from its pixels alone, so that EXIF and all other metadata go."""

import io
from collections.abc import Iterator
from typing import IO, Any

from PIL import ExifTags, Image, ImageOps, ImageStat, JpegImagePlugin, TiffImagePlugin

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Editor, Job, Place
from presidio_ko.formats.pages.document import Block, PagedDocument, PageEdits, warn_of_doubtful
from presidio_ko.formats.pages.geometry import PlacedText
from presidio_ko.formats.pages.ocr import read_picture
from presidio_ko.formats.pages.painting import paint
from presidio_ko.formats.pages.tesseract import require_tesseract

# Pillow knows many more, and hands some of them to other programs.
_KINDS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
_JPEG_QUALITY = 92
_DARKEST_LIGHT_LETTER = 170
# For each level of opacity, whether the pixel is as good as transparent.
_CLEAR = [255] * 16 + [0] * 240
# The EXIF tags that people write: description, artist, copyright, and Windows' title, comment,
# author, keywords and subject, which are UTF-16.
_EXIF_TEXTS = (0x010E, 0x013B, 0x8298, 0x9C9B, 0x9C9C, 0x9C9D, 0x9C9E, 0x9C9F)


class UnreadablePicture(InputError):
    """The bytes are no picture of a kind that is read."""


class Picture(PagedDocument):
    """The pages of a TIFF, or the one page of another picture."""

    def __init__(self, data: bytes, editor: Editor, place: Place = ()) -> None:
        """Read `data` by OCR. `place` says where it is, if it is inside a document."""
        require_tesseract()
        self._data = data
        # Office programs differ on whether they heed the orientation, so there it is left to them.
        self._turns_upright = not place
        sizes: list[tuple[float, float]] = []
        blocks = []
        #: The pages that OCR read with low confidence.
        self.doubtful = []
        for number, page in enumerate(self._pages(), 1):
            reading = read_picture(_on_paper(page))
            sizes.append(page.size)
            blocks.append(Block(reading.text, number, (*place, "page", number, "line", 1)))
            if reading.is_doubtful:
                self.doubtful.append(number)
        blocks += [
            Block(PlacedText.within(text), 0, place or ("part", "properties"))
            for text in _descriptions(self._open())
        ]
        super().__init__(sizes, blocks, editor)

    def image(self, page: int, longest_side: int = 1600) -> Image.Image:
        image = _on_paper(_pixels(self._open(), page - 1, self._turns_upright)).convert("RGB")
        image.thumbnail((longest_side, longest_side))
        return image

    def _open(self) -> Image.Image:
        try:
            return Image.open(io.BytesIO(self._data), formats=_KINDS)
        except Image.DecompressionBombError:
            raise limits.too_many_pixels() from None
        except (OSError, ValueError):
            raise UnreadablePicture("It is damaged, or not a picture.") from None

    def _pages(self) -> Iterator[Image.Image]:
        """The later frames of other kinds are an animation or a preview, and are left out."""
        with self._open() as source:
            count = source.n_frames if isinstance(source, TiffImagePlugin.TiffImageFile) else 1
            limits.check_pages(count)
            for index in range(count):
                yield _pixels(source, index, self._turns_upright)

    def _write_pages(self, target: IO[bytes], pages: list[PageEdits]) -> None:
        source = self._open()
        # A phone's JPEG with a second frame is a kind of its own to Pillow.
        kind = "JPEG" if isinstance(source, JpegImagePlugin.JpegImageFile) else source.format
        output = io.BytesIO()
        # It takes page after page, so that only one is unpacked at a time.
        tiff = TiffImagePlugin.AppendingTiffWriter(output) if kind == "TIFF" else None
        for image, edits in zip(self._pages(), pages, strict=True):
            paint(image, edits.covers())
            image.save(tiff or output, kind, **_options(kind, image))
            if tiff:
                tiff.newFrame()
        target.write(output.getvalue())


def rewrite_picture(job: Job) -> None:
    """Write the picture of `job` with its values painted over."""
    picture = open_picture(job)
    picture.write(job.target, job.editor.edit(picture.pieces))


def rewrite_picture_as_text(job: Job) -> None:
    """Write the cleaned text of the picture of `job`."""
    picture = open_picture(job)
    picture.write_text(job.target, job.editor.edit(picture.pieces))


def open_picture(job: Job) -> Picture:
    """Read the source of `job`, which must allow OCR."""
    if not job.ocr:
        raise InputError("It is a picture, which only OCR can read. Give --ocr.")
    picture = Picture(limits.whole(job.source), job.editor)
    warn_of_doubtful(picture.doubtful, job.editor)
    return picture


def _pixels(source: Image.Image, index: int, upright: bool) -> Image.Image:
    """A frame with no metadata but its resolution, and its orientation unless made `upright`."""
    try:
        source.seek(index)
        if source.width * source.height > limits.MAX_PIXELS:
            raise limits.too_many_pixels()
        image = ImageOps.exif_transpose(source) if upright else source.copy()
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    except InputError:
        raise
    except (OSError, ValueError, EOFError, SyntaxError):
        raise UnreadablePicture("It is damaged, or not a picture.") from None
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 257).convert("L")
    if image.has_transparency_data:
        # A transparent pixel keeps a colour, which may be part of a letter that OCR does not see.
        image = image.convert("RGBA")
        image.paste((255, 255, 255, 0), mask=image.getchannel("A").point(_CLEAR))
    if image.mode not in ("1", "L", "RGB", "RGBA"):
        image = image.convert("RGB")
    dpi = source.info.get("dpi")
    image.info = {"dpi": dpi} if dpi and all(each > 1 for each in dpi) else {}
    if orientation != 1:
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        image.info["exif"] = exif.tobytes()
    return image


def _on_paper(image: Image.Image) -> Image.Image:
    """`image` with its transparent parts filled: in white, or in black if its letters are light."""
    if image.mode != "RGBA":
        return image
    opaque = ImageStat.Stat(image.convert("L"), image.getchannel("A"))
    is_light = opaque.count[0] and opaque.extrema[0][0] > _DARKEST_LIGHT_LETTER
    paper = Image.new("RGBA", image.size, "black" if is_light else "white")
    return Image.alpha_composite(paper, image).convert("RGB")


def _options(kind: str | None, image: Image.Image) -> dict[str, Any]:
    kept = {str(key): value for key, value in image.info.items()}
    if kind == "TIFF":
        return {**kept, "compression": "group4" if image.mode == "1" else "tiff_lzw"}
    return {**kept, "quality": _JPEG_QUALITY}


def _descriptions(source: Image.Image) -> Iterator[str]:
    """What people wrote into the metadata. It is not written back, but a scan must report it."""
    exif = source.getexif()
    for tag in _EXIF_TEXTS:
        value = exif.get(tag)
        if isinstance(value, bytes):
            yield value.decode("utf-16-le", "replace").rstrip("\0")
        elif isinstance(value, str):
            # Pillow reads as Latin-1 what most programs write as UTF-8.
            yield value.encode("latin-1", "replace").decode(errors="replace")
    for key in ("Title", "Author", "Description", "Comment"):
        if isinstance(text := source.info.get(key), str):
            yield text
