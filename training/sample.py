"""A labelled text, and the labels that the model learns."""

from dataclasses import dataclass, field
from typing import NamedTuple

ENTITY_OF_KIND = {
    **dict.fromkeys(["name", "given", "surname", "nick", "foreign", "roman"], "PERSON"),
    **dict.fromkeys(["address", "place", "shop"], "LOCATION"),
    **dict.fromkeys(["company", "agency", "team", "school", "club", "unit"], "ORGANIZATION"),
    "position": "POSITION",
    "birth": "DATE_OF_BIRTH",
    "age": "AGE",
    "salary": "SALARY",
    "sensitive": "SENSITIVE_ATTRIBUTE",
    "userid": "USER_ID",
    "secret": "SECRET",
}
ENTITY_TYPES = tuple(dict.fromkeys(ENTITY_OF_KIND.values()))
TAGS = ("O", *(f"{part}-{entity}" for entity in ENTITY_TYPES for part in "BIES"))
# Kiwi's tags, which the model learns on the side.
PARTS_OF_SPEECH = (
    *("NNG", "NNP", "NNB", "NR", "NP", "VV", "VA", "VX", "VCP", "VCN", "MM", "MAG", "MAJ", "IC"),
    *("JKS", "JKC", "JKG", "JKO", "JKB", "JKV", "JKQ", "JX", "JC", "EP", "EF", "EC", "ETN", "ETM"),
    *("XPN", "XSN", "XSV", "XSA", "XSM", "XR"),
)


class Piece(NamedTuple):
    """A stretch of text: one entity, or none.

    `maybe` names types that its source does not label, so the loss must not punish them here.
    """

    text: str
    entity: str | None = None
    maybe: tuple[str, ...] = ()
    part_of_speech: str | None = None


@dataclass(frozen=True)
class Sample:
    pieces: list[Piece] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def located(self) -> list[tuple[int, int, Piece]]:
        located, start = [], 0
        for piece in self.pieces:
            located.append((start, start + len(piece.text), piece))
            start += len(piece.text)
        return located
