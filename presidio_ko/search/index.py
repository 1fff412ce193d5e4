"""Keyword search over anonymized texts, always within a scope that the caller states."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from heapq import nsmallest

from presidio_ko._support.extras import require_extra
from presidio_ko._support.validation import unknown
from presidio_ko.entities import ENTITIES
from presidio_ko.errors import InputError
from presidio_ko.korean.canonical import plain
from presidio_ko.korean.folding import fold
from presidio_ko.korean.particles import PARTICLE
from presidio_ko.results import UNRESOLVED, AnonymizedText

# Marks such as <PERSON> are not indexed, or a query about one person would match everybody.
_LABELS = "|".join(["인물", *(re.escape(fold(each.korean_label)) for each in ENTITIES.values())])
_MARKS = re.compile(
    rf"(?:<(?:{'|'.join(ENTITIES)})>|\[REMOVED\]|\[(?:{_LABELS})(?:[0-9]+| 보호)\]"
    rf"|\[이름:(?P<unit>[^\]]{{1,200}}) 보호\])(?:(?:{PARTICLE})[가-힣]?(?![가-힣]))?"
)
# Tokens, numbers and Latin words are indexed whole, since a part of one means nothing.
_WORD = re.compile(
    r"(?P<token>TOK:[A-Za-z0-9_-]{22}|HMAC:[0-9a-f]{64}|ENC:[A-Za-z0-9_-]{40,})"
    r"|(?P<ascii>[A-Za-z0-9]+)|[^\W_A-Za-z0-9]+"
)


@dataclass(frozen=True, slots=True)
class Hit:
    """A document that a search found, with its BM25 score."""

    document_id: str
    score: float
    #: The anonymized text.
    text: str = field(repr=False)


class SearchIndex:
    """Keyword search (BM25) over anonymized texts.

    The index is held in memory and never changes, so threads may share it.

    Args:
        results: Results of `anonymize`, each with a `document_id` of its own.
    """

    def __init__(self, results: Iterable[AnonymizedText]) -> None:
        require_extra("search", "bm25s")
        from bm25s import BM25

        self._documents: list[tuple[str, str]] = []
        self._position_of: dict[str, int] = {}
        self._positions_with: dict[str, defaultdict[str, set[int]]] = {}
        self._vocabulary: dict[str, int] = {}
        term_ids = []
        for result in results:
            self._add(result)
            term_ids.append(
                [self._vocabulary.setdefault(t, len(self._vocabulary)) for t in _terms(result)]
            )
        # In Lucene's variant a score is above zero exactly if a term is shared.
        self._bm25 = BM25(method="lucene", backend="numpy")
        if self._vocabulary:
            corpus = (term_ids, self._vocabulary)
            self._bm25.index(corpus, create_empty_token=False, show_progress=False)

    def search(
        self,
        query: str | AnonymizedText,
        *,
        allowed_ids: Iterable[str],
        filters: Mapping[str, str | Iterable[str]] | None = None,
        k: int = 5,
    ) -> list[Hit]:
        """The best of the allowed documents that pass every filter and share a term with the query.

        Args:
            query: A string, or a result of `anonymize`, which matches by its search tokens too.
            allowed_ids: The ids of the documents that the caller may see. No other is returned.
            filters: Wanted values by metadata key. A document passes if it has any of them.
            k: The largest number of hits.
        """
        if not isinstance(query, str | AnonymizedText):
            raise InputError("The query must be a string, or a result of anonymize().")
        if not isinstance(k, int) or k < 1:
            raise InputError("'k' must be a whole number, 1 or more.")
        scope = self._scope(allowed_ids, filters)
        term_ids = [self._vocabulary[term] for term in _terms(query) if term in self._vocabulary]
        if not scope or not term_ids:
            return []
        # bm25s's `retrieve` would fill up to k hits with documents from outside the scope.
        scores = self._bm25.get_scores_from_ids(term_ids).tolist()
        best = nsmallest(k, ((-scores[at], at) for at in scope if scores[at] > 0))
        return [Hit(self._documents[at][0], scores[at], self._documents[at][1]) for _, at in best]

    def _add(self, result: AnonymizedText) -> None:
        if not isinstance(result, AnonymizedText) or result.document_id is None:
            raise InputError("Index results of anonymize(text, document_id=...), each with an id.")
        position = len(self._documents)
        if self._position_of.setdefault(result.document_id, position) != position:
            raise InputError(f"Result {position + 1} has the document_id of an earlier one.")
        self._documents.append((result.document_id, result.text))
        for key, values in result.metadata.items():
            if key != UNRESOLVED:
                positions = self._positions_with.setdefault(key, defaultdict(set))
                for value in _values(values):
                    positions[value].add(position)

    def _scope(self, allowed_ids: object, filters: object) -> set[int]:
        """The positions of the documents that are allowed and pass every filter."""
        if isinstance(allowed_ids, str | bytes | Mapping) or not isinstance(allowed_ids, Iterable):
            raise InputError("'allowed_ids' must be a set or list of the ids the caller may see.")
        if not isinstance(filters, Mapping | None):
            raise InputError("'filters' must be a dict, such as {'team': ...}.")
        scope = {self._position_of[each] for each in allowed_ids if each in self._position_of}
        for key, wanted in (filters or {}).items():
            if self._documents and key not in self._positions_with:
                raise unknown("metadata key", key, self._positions_with)
            positions: Mapping[str, set[int]] = self._positions_with.get(key, {})
            scope &= {at for value in _values(wanted) for at in positions.get(value, ())}
        return scope

    def __repr__(self) -> str:
        return f"<SearchIndex of {len(self._documents)} documents>"


def _values(given: object) -> list[str]:
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [plain(str(value)) for value in several if value is not None]


def _terms(source: str | AnonymizedText) -> Iterator[str]:
    text = fold(source if isinstance(source, str) else source.text)
    for match in _WORD.finditer(_MARKS.sub(r" \g<unit> ", text)):
        word = match[0] if match["token"] else match[0].casefold()
        if match.lastgroup or len(word) == 1:
            yield word
        else:
            # Bigrams match a Korean word whatever particle it carries, with no dictionary.
            yield from (word[at : at + 2] for at in range(len(word) - 1))
    if isinstance(source, AnonymizedText):
        yield from (item.search_token for item in source.items if item.search_token)
