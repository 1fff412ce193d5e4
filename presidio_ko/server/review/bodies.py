"""What the page sends. The browser keeps the document, and sends it again with each request."""

from typing import Annotated, NamedTuple, TypeVar

from pydantic import BaseModel, Field, ValidationError

from presidio_ko.errors import PresidioKoError
from presidio_ko.server.fields import Name, StrictRequest, at_most
from presidio_ko.spans import Span

#: The most that one document may hold, its markup included. The browser must hold all of it.
MAX_CHARACTERS = 2_000_000
MAX_PIECES = 200_000
MAX_FINDINGS = 30_000
MAX_PAGES = 200
MAX_PASTED_CHARACTERS = 100_000
#: How many times a format may search the same text, as it does for values that break over lines.
MOST_READINGS = 4
#: The most values, and the most boxes, that a reviewer may add to one document.
MAX_ADDED = 2_000

M = TypeVar("M", bound=BaseModel)


class Refusal(PresidioKoError):
    """Ends a request with `status`. For most other errors an archive only leaves out one member."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Finding(NamedTuple):
    """A value to hide. `piece` is the position of its text among those that were listed."""

    piece: int
    start: int
    end: int
    entity_type: Name


class Shown(NamedTuple):
    """A replacement as the preview showed it."""

    piece: int
    start: int
    end: int
    text: str


class Document(StrictRequest):
    """How to read the bytes that follow."""

    #: A file's name, which says its format. None is pasted text, in UTF-8.
    name: Annotated[str, Field(min_length=1, max_length=1_000)] | None = None
    ocr: bool = False
    drop_images: bool = False


class Reviewed(Document):
    """A document with the findings as the reviewer left them."""

    #: None is the server's own policy.
    preset: Name | None
    #: These three are as the reading gave them.
    stamp: str
    digest: str
    trials: Annotated[list[list[Span]], at_most(MOST_READINGS * MAX_PIECES)]
    findings: Annotated[list[Finding], at_most(2 * MAX_FINDINGS)]
    #: Drawn by hand: a page's number, and the left, top, right and bottom edge.
    boxes: Annotated[list[tuple[int, float, float, float, float]], at_most(MAX_ADDED)]
    #: The preview that is approved. None asks for a preview, which stores nothing.
    shown: Annotated[list[Shown], at_most(2 * MAX_FINDINGS)] | None = None


class WordSearch(StrictRequest):
    """Values that the reviewer added, and the texts in which to look for them."""

    values: Annotated[list[str], at_most(MAX_ADDED)]
    texts: Annotated[list[str], at_most(MAX_PIECES)]
    #: The positions of the texts that are a file's markup.
    markup: Annotated[set[int], Field(max_length=MAX_PIECES)]


def max_file_bytes(max_body_bytes: int) -> int:
    """The largest file that leaves room for its findings in a body of `max_body_bytes`."""
    return max_body_bytes * 7 // 10


def unpacked(body: bytes, model: type[M]) -> tuple[M, bytes]:
    """A body's first line as `model`, and the document's bytes, which follow that line."""
    # Not multipart: Starlette would spool a large part to disk.
    head, _, data = body.partition(b"\n")
    try:
        return model.model_validate_json(head), data
    except ValidationError:  # its message would quote the body
        raise Refusal(422, "The request is not as the review page sends it.") from None


def check_limit(amount: int, limit: int, unit: str) -> None:
    """Refuse a document that has more than `limit` of `unit`."""
    if amount > limit:
        raise Refusal(413, f"It is past the page's limit of {limit:,} {unit}.")


def changed_since_shown() -> Refusal:
    """The refusal for a request whose result would not be the one that the reviewer saw."""
    return Refusal(409, "The server's settings changed since this was shown.")
