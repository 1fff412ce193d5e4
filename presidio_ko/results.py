"""What `Deidentifier` returns. No `repr` shows text: a kept or missed value may be in it."""

from dataclasses import dataclass, field
from typing import Any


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
    text: str = field(repr=False)
    #: One for each finding, in text order.
    items: list[Item]
    document_id: str | None = None
    #: Private: it is for the caller's own index, and never belongs beside the text.
    metadata: dict[str, Any] = field(default_factory=dict, repr=False)
