"""A labelled text, and the tags that the network learns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

ENTITY_TYPES = (
    *("PERSON", "LOCATION", "ORGANIZATION", "POSITION", "DATE_OF_BIRTH", "AGE", "SALARY"),
    *("SENSITIVE_ATTRIBUTE", "USER_ID", "SECRET"),
)
TAGS = ("O", *(f"{part}-{entity}" for entity in ENTITY_TYPES for part in "BIES"))


class Piece(NamedTuple):
    """A stretch of text: one entity, or none.

    `maybe` names types that its source does not label, so the loss must not punish them here.
    """

    text: str
    entity: str | None = None
    maybe: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sample:
    pieces: list[Piece] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def parts(self, longest: int) -> Iterator["Sample"]:
        """The sample in parts of at most `longest` characters, cut between pieces if possible."""
        part: list[Piece] = []
        length = 0
        for piece in self.pieces:
            for start in range(0, len(piece.text), longest):
                text = piece.text[start : start + longest]
                if length + len(text) > longest:
                    yield Sample(part)
                    part, length = [], 0
                part.append(piece._replace(text=text) if len(text) < len(piece.text) else piece)
                length += len(text)
        yield Sample(part)

    @classmethod
    def marked(
        cls, text: str, marks: Iterable[tuple[int, int, str]], maybe: tuple[str, ...] = ()
    ) -> "Sample":
        """`text` with an entity at each `(start, end, type)`, in order, and `maybe` elsewhere."""
        pieces, position = [], 0
        for start, end, entity in marks:
            pieces += [Piece(text[position:start], None, maybe), Piece(text[start:end], entity)]
            position = end
        return cls([*pieces, Piece(text[position:], None, maybe)])
