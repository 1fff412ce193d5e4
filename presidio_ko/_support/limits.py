"""Limits on input, far above real files, so that a hostile one is refused at once."""

import io
from typing import IO

from presidio_ko.errors import InputError

#: The largest file that is read into memory, in bytes.
MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
#: How many times its size an archive may unpack to. Small ones are exempt: blank forms pack well.
MAX_EXPANSION = 200
EXPANSION_EXEMPT_BYTES = 20_000_000
#: The largest row group of a Parquet file, unpacked.
MAX_ROW_GROUP_BYTES = 4_000_000_000
MAX_PARTS = 10_000
#: The most pages of a PDF or a TIFF.
MAX_PAGES = 10_000
#: The largest picture, or page of a TIFF. A4 at 600 dpi has 35 million pixels.
MAX_PIXELS = 80_000_000
#: The longest that one run of Tesseract on one page may take.
MAX_OCR_SECONDS = 300
MAX_NESTING = 100
#: How deep files may lie within files, as a workbook in a ZIP in a mail does at depth 2.
MAX_DEPTH = 8
#: The longest line of CSV or JSON Lines, cell, or value in plain text.
MAX_RECORD_CHARACTERS = 10_000_000


class Allowance:
    """The bytes that one file of `size` bytes may unpack to, over all levels of nesting."""

    def __init__(self, size: int) -> None:
        self._total = min(max(EXPANSION_EXEMPT_BYTES, size * MAX_EXPANSION), MAX_UNPACKED_BYTES)
        self._left = self._total

    def spend(self, size: int) -> None:
        """Take `size` bytes from it, or refuse."""
        if size > self._left:
            raise InputError(
                f"It unpacks past the limit of {self._total:,} bytes for a file of its size."
            )
        self._left -= size


def check_size(size: int, advice: str = "Split it.") -> None:
    if size > MAX_BYTES:
        raise InputError(f"It is past the limit of {MAX_BYTES:,} bytes. {advice}")


def whole(source: IO[bytes]) -> bytes:
    """All of `source`, which can seek, unless it is past the limit."""
    check_size(source.seek(0, io.SEEK_END))
    source.seek(0)
    return source.read()


def check_pages(count: int) -> None:
    """Refuse a document of `count` pages if that is past the limit."""
    if count > MAX_PAGES:
        raise InputError(f"It is past the limit of {MAX_PAGES:,} pages.")


def too_many_pixels() -> InputError:
    """The error for a picture that is too large."""
    return InputError(f"A picture is past the limit of {MAX_PIXELS:,} pixels.")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise too_deep()


def too_deep() -> InputError:
    return InputError(f"Values are nested past the limit of {MAX_NESTING} levels.")
