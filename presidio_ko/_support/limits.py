"""Limits on input, far above real files, so that a hostile one is refused at once."""

from presidio_ko.errors import InputError

#: The largest file that is read into memory, in bytes.
MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
#: How many times its size an archive may unpack to. Small ones are exempt: blank forms pack well.
MAX_EXPANSION = 200
EXPANSION_EXEMPT_BYTES = 20_000_000
MAX_PARTS = 10_000
MAX_PDF_PAGES = 10_000
MAX_NESTING = 100
#: The longest line of CSV or JSON Lines, cell, or value in plain text.
MAX_RECORD_CHARACTERS = 10_000_000


def check_size(size: int, advice: str = "Split it.") -> None:
    if size > MAX_BYTES:
        raise InputError(f"It is past the limit of {MAX_BYTES:,} bytes. {advice}")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise too_deep()


def too_deep() -> InputError:
    return InputError(f"Values are nested past the limit of {MAX_NESTING} levels.")
