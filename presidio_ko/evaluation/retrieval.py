"""Queries with known answers, and how many of those a search still finds."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from presidio_ko._support.text_files import read_text
from presidio_ko.errors import InputError
from presidio_ko.evaluation.corpus import tidied
from presidio_ko.search import Hit

K = 5


@dataclass(frozen=True)
class Query:
    text: str = field(repr=False)
    relevant_ids: frozenset[str]


def read_queries(path: Path, document_ids: Sequence[str]) -> list[Query]:
    known = set(document_ids)
    if len(known) < len(document_ids):
        raise InputError("Two documents have the same id, so a query cannot name them.")
    queries = []
    for number, line in enumerate(read_text(path, "queries file").split("\n"), 1):
        if not line.strip():
            continue
        query = _query(line)
        if query is None:
            raise InputError(
                f"Line {number} of {path} is not a JSON object with a 'query' string and a list "
                "of at least one in 'relevant_ids'."
            )
        if not query.relevant_ids <= known:
            raise InputError(
                f"Line {number} of {path} names an id that no document has. An id is a line's "
                "'id', else its number, or a file's path within the folder, such as hr/memo.txt."
            )
        queries.append(query)
    if not queries:
        raise InputError(f"{path} holds no query.")
    return queries


def recall(hits: Iterable[Hit], relevant_ids: Collection[str]) -> float:
    return sum(hit.document_id in relevant_ids for hit in hits) / len(relevant_ids)


def _query(line: str) -> Query | None:
    try:
        row = json.loads(line)
        text, ids = row["query"], row["relevant_ids"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    if not (isinstance(text, str) and text.strip() and isinstance(ids, list) and ids):
        return None
    return Query(text, frozenset(tidied(str(each)) for each in ids))
