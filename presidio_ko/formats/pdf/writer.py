"""A new PDF of page pictures under invisible text. It holds nothing but what is written here.

PDFium would keep every picture unpacked until the file is saved, so pages are written one by one.
Section numbers are those of ISO 32000-1.
"""

import io
import zlib
from collections.abc import Sequence
from typing import IO

import numpy as np
from PIL import Image

from presidio_ko.formats.pdf.text_layer import Run

_CATALOG, _PAGES, _FONTS, _GLYPH = 1, 2, 3, 4
# A Type 3 font (9.6.5) needs no font file, and has one byte for a character. Readers treat the
# codes up to 32 as spaces or controls, so these are not used.
_CODES = range(33, 256)
_MOST_MAPPINGS_IN_A_SECTION = 100
_DESCENT = 0.2
_JPEG_QUALITY = 85
# For each quarter turn: the way that text runs, and its up, in a PDF's coordinates.
_DIRECTIONS = (((1, 0), (0, 1)), ((0, -1), (1, 0)), ((-1, 0), (0, -1)), ((0, 1), (-1, 0)))


class PdfWriter:
    """Takes pages in turn, and must then be finished."""

    def __init__(self, target: IO[bytes]) -> None:
        self._target = target
        self._written = 0
        self._offsets: dict[int, int] = {}
        self._last_object = _GLYPH
        self._pages: list[int] = []
        #: Each character's place among all, in the order of their first use.
        self._characters: dict[str, int] = {}
        self._write(b"%PDF-1.4\n%\xff\xff\xff\xff\n")

    def add_page(
        self, size: tuple[float, float], image: Image.Image, runs: Sequence[Run], *, lossy: bool
    ) -> None:
        """Add a page of `size` points that shows `image`, as a JPEG if `lossy`, under `runs`."""
        width, height = size
        shown = [f"q {width:.3f} 0 0 {height:.3f} 0 0 cm /Page Do Q BT 3 Tr"]
        shown += [self._shown(run, height) for run in runs]
        content = self._packed("", " \n".join([*shown, "ET"]).encode())
        page = self._object(
            f"<</Type/Page/Parent {_PAGES} 0 R/MediaBox[0 0 {width:.3f} {height:.3f}]"
            f"/Resources<</Font {_FONTS} 0 R/XObject<</Page {self._picture(image, lossy)} 0 R>>>>"
            f"/Contents {content} 0 R>>"
        )
        self._pages.append(page)

    def finish(self) -> None:
        """Write the fonts, the tree of pages and the table of objects."""
        characters = list(self._characters)
        starts = range(0, len(characters), len(_CODES))
        fonts = [self._font(characters[start : start + len(_CODES)]) for start in starts]
        self._object(f"<<{''.join(f'/F{n} {at} 0 R' for n, at in enumerate(fonts))}>>", _FONTS)
        self._stream("", b"1000 0 0 -200 1000 800 d1", _GLYPH)
        kids = " ".join(f"{page} 0 R" for page in self._pages)
        self._object(f"<</Type/Pages/Count {len(self._pages)}/Kids[{kids}]>>", _PAGES)
        self._object(f"<</Type/Catalog/Pages {_PAGES} 0 R>>", _CATALOG)
        count = self._last_object + 1
        rows = "".join(f"{self._offsets[number]:010} 00000 n \n" for number in range(1, count))
        self._write(
            f"xref\n0 {count}\n0000000000 65535 f \n{rows}"
            f"trailer\n<</Size {count}/Root {_CATALOG} 0 R>>\n"
            f"startxref\n{self._written}\n%%EOF\n".encode()
        )

    def _shown(self, run: Run, page_height: float) -> str:
        """The operators that stretch a run over its edges. A space after it sticks out."""
        left, top, right, bottom = run.edges
        centre = np.array([(left + right) / 2, page_height - (top + bottom) / 2])
        length, height = (right - left, bottom - top)[:: -1 if run.turn % 2 else 1]
        along, up = np.array(_DIRECTIONS[run.turn])
        origin = centre - along * length / 2 - up * height * (0.5 - _DESCENT)
        step = length / max(1, len(run.text.rstrip()))
        matrix = " ".join(f"{each:.3f}" for each in (*along * step, *up * height, *origin))
        operators, current = [f"{matrix} Tm"], None
        for character in run.text:
            index = self._characters.setdefault(character, len(self._characters))
            font, code = divmod(index, len(_CODES))
            if font != current:
                operators.append(f"{'' if current is None else '>Tj'} /F{font} 1 Tf <")
                current = font
            operators.append(f"{_CODES[code]:02x}")
        return "".join(operators) + ">Tj"

    def _font(self, characters: list[str]) -> int:
        """A font whose one glyph is empty, and whose map (9.10.3) says what each code means."""
        mappings = [
            f"<{code:02x}> <{character.encode('utf-16-be', 'replace').hex()}>\n"
            for code, character in zip(_CODES, characters, strict=False)
        ]
        sections = (
            mappings[start : start + _MOST_MAPPINGS_IN_A_SECTION]
            for start in range(0, len(mappings), _MOST_MAPPINGS_IN_A_SECTION)
        )
        meanings = (
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
            "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
            "1 begincodespacerange <00> <ff> endcodespacerange\n"
            + "".join(f"{len(each)} beginbfchar\n{''.join(each)}endbfchar\n" for each in sections)
            + "endcmap CMapName currentdict /CMap defineresource pop end end"
        )
        count, first = len(characters), _CODES[0]
        return self._object(
            "<</Type/Font/Subtype/Type3/FontBBox[0 -200 1000 800]/FontMatrix[.001 0 0 .001 0 0]"
            f"/CharProcs<</blank {_GLYPH} 0 R>>/Encoding<</Differences[{first}{'/blank' * count}]>>"
            f"/FirstChar {first}/LastChar {first + count - 1}/Widths[{'1000 ' * count}]"
            f"/Resources<<>>/ToUnicode {self._packed('', meanings.encode())} 0 R>>"
        )

    def _picture(self, image: Image.Image, lossy: bool) -> int:
        red, green, blue = (band.tobytes() for band in image.split())
        is_grey = red == green == blue
        image = image.getchannel(0) if is_grey else image
        entries = (
            f"/Type/XObject/Subtype/Image/Width {image.width}/Height {image.height}"
            f"/ColorSpace/Device{'Gray' if is_grey else 'RGB'}/BitsPerComponent 8"
        )
        if not lossy:
            return self._packed(entries, image.tobytes())
        jpeg = io.BytesIO()
        image.save(jpeg, "JPEG", quality=_JPEG_QUALITY)
        return self._stream(f"{entries}/Filter/DCTDecode", jpeg.getvalue())

    def _packed(self, entries: str, data: bytes) -> int:
        return self._stream(f"{entries}/Filter/FlateDecode", zlib.compress(data))

    def _stream(self, entries: str, data: bytes, number: int | None = None) -> int:
        dictionary = f"<<{entries}/Length {len(data)}>>"
        return self._object(dictionary, number, b"\nstream\n" + data + b"\nendstream")

    def _object(self, dictionary: str, number: int | None = None, stream: bytes = b"") -> int:
        if number is None:
            number = self._last_object = self._last_object + 1
        self._offsets[number] = self._written
        self._write(f"{number} 0 obj\n{dictionary}".encode() + stream + b"\nendobj\n")
        return number

    def _write(self, data: bytes) -> None:
        self._target.write(data)
        self._written += len(data)
