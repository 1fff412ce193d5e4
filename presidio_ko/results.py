"""What `Deidentifier` returns. No `repr` shows text: a kept or missed value may be in it."""

from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

T = TypeVar("T")
#: The one key of `metadata` that is not a directory column.
UNRESOLVED = "unresolved"


@dataclass(frozen=True, slots=True, order=True)
class Item:
    """One replacement. As in Presidio, `start` and `end` count code points of the output."""

    start: int
    end: int
    entity_type: str
    text: str = field(repr=False)
    operator: str
    score: float
    search_token: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class AnonymizedText:
    """An anonymized text, with an account of each replacement."""

    text: str = field(repr=False)
    #: One for each finding, in text order.
    items: list[Item]
    document_id: str | None = None
    #: Private: it is for the caller's own index, and never belongs beside the text.
    metadata: dict[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class RestoredText(Generic[T]):
    """A text or nested data with the originals put back, and how many were."""

    #: The text, or for nested data the same structure, with the originals put back.
    text: T = field(repr=False)
    #: How many values were put back, by entity type.
    restored: dict[str, int]
    #: How many tokens were left as they are, being unknown, foreign, tampered with or erased.
    unresolved: int
