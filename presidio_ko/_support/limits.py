"""Limits on input, far above real files, so that a hostile one is refused at once."""

from presidio_ko.errors import InputError

#: Of a file that is held in memory.
MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
#: Unpacked over packed size. Small archives are exempt: blank forms pack very well.
MAX_EXPANSION = 200
EXPANSION_EXEMPT_BYTES = 20_000_000
MAX_PARTS = 10_000
MAX_PDF_PAGES = 10_000
MAX_NESTING = 100
#: Of one line of CSV or JSON Lines, of one cell, and of one value in plain text.
MAX_RECORD_CHARACTERS = 10_000_000


def check_size(size: int, advice: str = "Split it.") -> None:
    if size > MAX_BYTES:
        raise InputError(f"It is past the limit of {MAX_BYTES:,} bytes. {advice}")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise too_deep()


def too_deep() -> InputError:
    return InputError(f"Values are nested past the limit of {MAX_NESTING} levels.")
