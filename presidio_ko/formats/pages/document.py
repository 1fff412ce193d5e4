"""A document of pages: its texts, where each character stands, and what to paint over."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import IO, NamedTuple

from PIL import Image

from presidio_ko.errors import InputError
from presidio_ko.formats.columns import Column
from presidio_ko.formats.editing import Edit, Editor, Piece, Place, edited
from presidio_ko.formats.pages.cells import with_row_ends_marked, with_rows_on_one_line
from presidio_ko.formats.pages.geometry import Box, PlacedText, with_margin
from presidio_ko.formats.pages.page_breaks import with_halves_joined
from presidio_ko.formats.pages.painting import Cover
from presidio_ko.formats.pages.wrapping import breaks_inside_values

_MOST_PAGES_NAMED = 20


@dataclass(frozen=True, eq=False, repr=False)
class Block:
    """One text of a document: a page's own, what OCR read on it, a form field or a comment."""

    placed: PlacedText
    #: From 1, or 0 for a text that is on no page, such as the title.
    page: int
    place: Place
    column: Column | None = None
    #: Whether its characters are on the page as they are, each where its edges say.
    is_shown: bool = True
    #: Put before it in plain text: the name of a form field.
    label: str = ""

    @property
    def is_running_text(self) -> bool:
        """Whether it is a page's text in lines, rather than one value."""
        return self.place[-2] == "line"


class EditedBlock(NamedTuple):
    """A block, with the edits of its text."""

    block: Block
    edits: Sequence[Edit]


@dataclass(repr=False)
class PageEdits:
    """All that is to change on one page."""

    blocks: list[EditedBlock] = field(default_factory=list)
    drawn: list[Cover] = field(default_factory=list)

    def covers(self) -> list[Cover]:
        """The boxes of the edits, and those that a person drew."""
        covers = [
            cover
            for block, edits in self.blocks
            for edit in edits
            for cover in covers_of(edit, block.placed)
        ]
        return covers + self.drawn


class PagedDocument(ABC):
    """A PDF or a picture that has been read. It is held in memory, and holds the originals."""

    def __init__(self, sizes: list[tuple[float, float]], blocks: list[Block], editor: Editor):
        #: The width and height of each page as it is shown, in the units of a `Box`.
        self.sizes = sizes
        self._editor = editor
        self._blocks = _unwrapped(blocks, editor)
        if len(blocks) == 1:
            # Found values are searched for again only among several pieces, and a lone page
            # must not keep a number that it has once with a label and once without.
            self._blocks.append(Block(PlacedText.of([]), 0, ("part", "properties")))
        #: What detection reads. Findings and edits are given in the same order.
        self.pieces = [
            Piece(each.placed.text, each.place, each.column, 0 if each.is_running_text else None)
            for each in self._blocks
        ]

    def boxes(self, index: int, start: int, end: int) -> list[Box]:
        """Where the characters from `start` to `end` of piece `index` are: a box for each line."""
        block = self._blocks[index]
        covers = covers_of(Edit(start, end, ""), block.placed)
        return [Box(block.page, *cover.edges) for cover in covers]

    @abstractmethod
    def image(self, page: int, longest_side: int = 1600) -> Image.Image:
        """The original of `page`, counted from 1, at no more than `longest_side` pixels."""

    def write(
        self, target: IO[bytes], edits: Iterable[Sequence[Edit]], drawn: Iterable[Box] = ()
    ) -> None:
        """Write the document to `target` in its own format.

        `edits` has a list for each piece. `drawn` are further boxes to paint over.
        """
        pages = [PageEdits() for _ in self.sizes]
        for block, of_block in zip(self._blocks, edits, strict=True):
            if block.page:
                pages[block.page - 1].blocks.append(EditedBlock(block, of_block))
        for page, left, top, right, bottom in drawn:
            if not (1 <= page <= len(pages) and left < right and top < bottom):
                raise InputError("A drawn box is empty, or on a page that does not exist.")
            pages[page - 1].drawn.append(Cover((left, top, right, bottom)))
        self._write_pages(target, pages)

    def write_text(self, target: IO[bytes], edits: Iterable[Sequence[Edit]]) -> None:
        """Write the pages to `target` as UTF-8 text. `edits` has a list for each piece."""
        pages: defaultdict[int, list[str]] = defaultdict(list)
        for block, of_block in zip(self._blocks, edits, strict=True):
            # The tabs were put there for detection alone.
            text = edited(block.placed.text.replace("\t", " "), of_block)
            if text:
                pages[block.page].append(f"{block.label}: {text}" if block.label else text)
        for page in range(1, len(self.sizes) + 1):
            target.write(("\n".join(pages[page]) + "\n\n").encode(errors="replace"))

    @abstractmethod
    def _write_pages(self, target: IO[bytes], pages: list[PageEdits]) -> None: ...


def covers_of(edit: Edit, placed: PlacedText) -> list[Cover]:
    """A box for each line of `placed` that `edit` touches. The longest shows the replacement."""
    lines = placed.lines(edit.start, edit.end)
    covers = [Cover(with_margin(edges, turn), "", turn) for edges, turn in lines]
    longest = max(covers, key=_length, default=None)
    return [each._replace(label=edit.text) if each is longest else each for each in covers]


def listed(pages: Sequence[int]) -> str:
    """The numbers of `pages`, for a message."""
    more = len(pages) - _MOST_PAGES_NAMED
    named = ", ".join(map(str, pages[:_MOST_PAGES_NAMED]))
    return f"{named} and {more:,} more" if more > 0 else named


def warn_of_doubtful(pages: Sequence[int], editor: Editor) -> None:
    """Tell `editor` of the `pages` that OCR read with low confidence, if there are any."""
    if pages:
        editor.unread(f"OCR had low confidence, so values may remain, on pages: {listed(pages)}.")


def _length(cover: Cover) -> float:
    along = cover.turn % 2
    return cover.edges[along + 2] - cover.edges[along]


def _unwrapped(blocks: list[Block], editor: Editor) -> list[Block]:
    """`blocks`, with the values, rows and pages that the layout broke put together again."""
    running = [block for block in blocks if block.is_running_text]
    texts = [with_row_ends_marked(block.placed).text for block in running]
    mended = {
        block: with_rows_on_one_line(block.placed.without(breaks))
        for block, breaks in zip(running, breaks_inside_values(texts, editor), strict=True)
    }
    longest: dict[int, Block] = {}
    for block in sorted(running, key=lambda block: (block.page, len(block.placed.text))):
        longest[block.page] = block
    joined = with_halves_joined([mended[block] for block in longest.values()], editor)
    mended.update(zip(longest.values(), joined, strict=True))
    return [replace(block, placed=mended.get(block, block.placed)) for block in blocks]
