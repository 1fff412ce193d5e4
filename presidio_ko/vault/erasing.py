"""Erasing values: which tokens a value may have, and what became of each value."""

from collections.abc import Sequence
from typing import NamedTuple

from presidio_ko._support.validation import unknown
from presidio_ko.entities import ENTITIES, describe
from presidio_ko.korean.canonical import plain
from presidio_ko.korean.province_spellings import province_spellings
from presidio_ko.vault.store import TokenStore


class Erasure(NamedTuple):
    #: How many stored originals were deleted.
    erased: int
    #: The indexes of the values that match neither an original nor an earlier erasure.
    unmatched: list[int]


def erase_values(store: TokenStore, values: Sequence[str], entity_type: str | None) -> Erasure:
    """Delete the originals of `values`, under one type or, with None, under every type."""
    types = _types_to_try(store, entity_type)
    tokens_of_values = [
        {
            store.keys.token(each, spelling): each
            for each in types
            for spelling in _spellings(each, value)
        }
        for value in values
    ]
    was_live = store.erase(
        {token: each for tokens in tokens_of_values for token, each in tokens.items()}
    )
    unmatched = [at for at, tokens in enumerate(tokens_of_values) if not was_live.keys() & tokens]
    return Erasure(sum(was_live.values()), unmatched)


def _types_to_try(store: TokenStore, entity_type: str | None) -> set[str]:
    if entity_type is not None and entity_type in ENTITIES:
        return {entity_type}
    # Policies and Presidio's engines store values under types of their own.
    types = {*ENTITIES, *store.entity_types()}
    if entity_type is None:
        return types
    if entity_type not in types:
        raise unknown("entity", entity_type, types)
    return {entity_type}


def _spellings(entity_type: str, value: str) -> list[str]:
    """서울 and 서울특별시 give an address two tokens, which must stay as they are. Both go."""
    is_place = describe(entity_type).fake == "place"
    return province_spellings(plain(value)) if is_place else [value]
