"""Find a value again in other pieces: a sheet's name, a link, a note beside its column."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from presidio_ko.entities import describe
from presidio_ko.formats import shapes
from presidio_ko.formats.columns import AUTHOR, Scan
from presidio_ko.formats.editing import Piece
from presidio_ko.korean.folding import Folded, fold
from presidio_ko.korean.words import is_mention
from presidio_ko.recognizers.name_spreading import is_strong_evidence
from presidio_ko.spans import Span, settle

_SCORE = 0.6
_LONGEST_VALUE = 200
# A shorter number or code is as likely to be an amount or a size.
_SHORTEST_NUMBER, _SHORTEST_CODE = 7, 5
_SEPARATORS = re.compile(r"[-. ]")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]{2}")
# In markup, a name spelled like "Title" or an id that equals a size is a coincidence.
_MAY_BE_MARKUP = re.compile(r"[A-Za-z-]+\d{0,2}|\d{1,7}")
#: The most values that are remembered. It bounds the memory that a very large workbook takes.
MOST_VALUES = 500_000


class KnownValues:
    """The values that a document is known to hold."""

    def __init__(self) -> None:
        self._entity_of: dict[str, str] = {}
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)

    def learn(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> None:
        """Remember the values that `findings` mark in `pieces`."""
        for piece, spans in zip(pieces, findings, strict=True):
            if piece.column and piece.column.common:
                continue
            for span in spans:
                value = piece.text[span.start : span.end]
                if not is_strong_evidence(value, span.score):
                    continue
                # A document's author is as often "user" or 관리자 as a person.
                if piece.column is not AUTHOR or shapes.looks_like_a_name(value):
                    self.add(value, span.entity_type)

    def added_to(self, piece: Piece, spans: list[Span]) -> list[Span]:
        """The findings `spans` of `piece`, with the known values that it holds besides."""
        text, column = piece.text, piece.column
        is_markup = column is not None and column.scan is Scan.NONE
        found = {span[:2] for span in spans}
        again = [
            span
            for span in self.find(text)
            if span[:2] not in found
            # Somebody's birthday is another person's first day at work.
            and not (span.entity_type == "DATE_OF_BIRTH" and column and column.label)
            and not (is_markup and _MAY_BE_MARKUP.fullmatch(text, span.start, span.end))
        ]
        return settle([*spans, *again], text) if again else spans

    def add(self, value: str, entity: str) -> None:
        """Remember `value` as one of type `entity`, unless other text could equal it by chance."""
        if describe(entity).opt_in and entity != "ORGANIZATION":
            return  # a rank or an age in another place is no trace of this one
        if len(value) > _LONGEST_VALUE or len(self._entity_of) >= MOST_VALUES:
            return
        value = value if value.isascii() else fold(value)
        bare = _SEPARATORS.sub("", value)
        # A formula compares a phone number without its leading zero, as the sheet stores it.
        other = bare.removeprefix("0") if value == bare and entity == "PHONE_NUMBER" else bare
        for form in (value, other) if bare.isdecimal() else (value,):
            if _is_distinctive(form, bare):
                self._entity_of.setdefault(form, entity)
                self._lengths[form[:2]].add(len(form))

    def find(self, text: str) -> Iterator[Span]:
        """Each place where a known value stands in `text` as a word of its own."""
        if not self._entity_of:
            return
        folded = Folded(text)
        text = folded.text
        for start in range(len(text) - 1):
            for length in self._lengths.get(text[start : start + 2], ()):
                end = start + length
                entity = self._entity_of.get(text[start:end]) if end <= len(text) else None
                if entity and _stands_alone(text, start, end):
                    yield Span(*folded.original_span(start, end), entity, _SCORE)


def _is_distinctive(value: str, bare: str) -> bool:
    if not value.isascii():
        return len(value) > 1
    if bare.isdecimal():
        return len(bare) >= _SHORTEST_NUMBER
    # A login such as "admin" or "center" is also a word of the markup.
    return len(value) >= _SHORTEST_CODE and not (value.isalpha() and value.islower())


def _stands_alone(text: str, start: int, end: int) -> bool:
    if text[start:end].isalpha() and not text[start:end].isascii():
        return is_mention(text, start, end)
    return not any(edge and _ASCII_WORD.match(text, edge - 1) for edge in (start, end))
