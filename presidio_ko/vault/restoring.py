"""Putting the originals back: in a text, in nested data, or in a stream."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from presidio_ko._support.splicing import Replacement, splice
from presidio_ko.errors import InputError
from presidio_ko.korean import particles
from presidio_ko.korean.canonical import plain
from presidio_ko.results import RestoredText
from presidio_ko.vault.bare_fakes import count_bare_fakes
from presidio_ko.vault.scanning import Found, Scan, resolve, without_open_escape
from presidio_ko.vault.tokens import Original

if TYPE_CHECKING:
    from presidio_ko.vault.vault import Vault

MAX_CHARACTERS = 100_000_000  # tokens make a text several times as long as it was
MAX_DEPTH = 100
_LARGEST_FAKE = 10**32

T = TypeVar("T")


class Restorer:
    """Restores tokens. The audit record is durable before any original is returned."""

    def __init__(
        self,
        vault: "Vault",
        *,
        entities: Collection[str] | None = None,
        fix_particles: bool = False,
    ) -> None:
        self._vault, self._entities, self._fix_particles = vault, entities, fix_particles

    def restore(self, data: T) -> RestoredText[T]:
        if not isinstance(data, str | Mapping | list | tuple):
            raise InputError(f"Restoring takes a str, a dict or a list, not {type(data).__name__}.")
        texts, numbers = _leaves_of(data)
        store = self._vault.token_store(create=False)
        found = resolve([Scan(text) for text in texts], store)
        write = self._written if isinstance(data, str) else self._written_keeping_json
        written = map(write, texts, found)
        restored = _rebuilt(data, lambda leaf: next(written) if isinstance(leaf, str) else leaf)
        every = [each for in_text in found for each in in_text]
        entity_types = self._entity_types(every)
        unresolved = sum(each.original is None and not each.one_way for each in every)
        unresolved += count_bare_fakes([*texts, *numbers], [*found, *[()] * len(numbers)], store)
        store.record_restore(entity_types)
        return RestoredText(restored, dict(Counter(entity_types)), unresolved)

    def stream(self, chunks: Iterable[str]) -> Iterator[str]:
        held, recorded = "", False
        for chunk, is_last in _marking_the_end(chunks):
            held += chunk
            text = held if is_last else without_open_escape(held)
            scan = Scan(text)
            store = self._vault.token_store(create=False) if scan.candidates else None
            found = resolve([scan], store)[0] if store else []
            cut = len(text) if is_last else self._safe_cut(text, scan.open_from(), found)
            ready = [each for each in found if each.end <= cut]
            if store and (entity_types := self._entity_types(ready)):
                store.record_restore(entity_types)
                recorded = True
            elif is_last and not recorded:
                self._vault.token_store(create=False).record_restore([])
            if piece := self._written(text, ready, end=cut):
                yield piece
            held = held[cut:]

    def _safe_cut(self, text: str, cut: int, found: Sequence[Found]) -> int:
        """The last place up to `cut` that splits neither a token nor a token and its particle."""
        for each in reversed(found):
            if not each.ours or each.start >= cut:
                continue
            end = each.end
            if self._fix_particles and each.original:
                undecided = particles.UNDECIDED.fullmatch(text, end)
                _, end = particles.refit(plain(each.original.value), text, end)
                end = len(text) + 1 if undecided else end
            if end > cut:
                cut = each.start
        return cut

    def _allowed(self, found: Found) -> Original | None:
        original = found.original
        if original and (self._entities is None or original.entity_type in self._entities):
            return original
        return None

    def _entity_types(self, found: Iterable[Found]) -> list[str]:
        return [original.entity_type for each in found if (original := self._allowed(each))]

    def _written(self, text: str, found: Sequence[Found], end: int | None = None) -> str:
        replacements: list[Replacement] = []
        restorable = [(each, original) for each in found if (original := self._allowed(each))]
        limits = [each.start for each, _ in restorable[1:]] + [len(text)]
        for (each, original), limit in zip(restorable, limits, strict=False):
            replacements.append((each.start, each.end, original.value))
            if self._fix_particles:
                particle, after = particles.refit(plain(original.value), text, each.end)
                if after <= limit:  # or else the "particle" begins the next fake name
                    replacements.append((each.end, after, particle))
        return splice(text[:end], replacements)

    def _written_keeping_json(self, text: str, found: Sequence[Found]) -> str:
        """A tool call's arguments are JSON inside a string, which a quote in a value breaks."""
        written = self._written(text, found)
        if written == text or not _is_json(text) or _is_json(written):
            return written
        return self._written(text, [_json_escaped(each) for each in found])


def _json_escaped(found: Found) -> Found:
    if found.original is None:
        return found
    escaped = json.dumps(found.original.value, ensure_ascii=False)[1:-1]
    return found._replace(original=replace(found.original, value=escaped))


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _marking_the_end(chunks: Iterable[str]) -> Iterator[tuple[str, bool]]:
    for chunk in chunks:
        if not isinstance(chunk, str):
            raise InputError(f"A chunk must be a str, not {type(chunk).__name__}.")
        yield chunk, False
    yield "", True


def _leaves_of(data: object) -> tuple[list[str], list[str]]:
    """The strings in `data`, and its numbers as text."""
    texts: list[str] = []
    numbers: list[str] = []
    length = 0

    def collect(leaf: object) -> object:
        nonlocal length
        if isinstance(leaf, str):
            length += len(leaf)
            texts.append(leaf)
        elif isinstance(leaf, int | float) and abs(leaf) < _LARGEST_FAKE:
            numbers.append(str(int(leaf)))
        if length > MAX_CHARACTERS:
            raise InputError(f"The limit for restoring is {MAX_CHARACTERS:,} characters. Split it.")
        return leaf

    _rebuilt(data, collect)
    return texts, numbers


def _rebuilt(data: Any, convert: Callable[[Any], Any], depth: int = 0) -> Any:
    """A copy of `data` with each leaf converted, keys included."""
    if not isinstance(data, Mapping | list | tuple):
        return convert(data)
    if depth == MAX_DEPTH:
        raise InputError(f"The data is nested more than {MAX_DEPTH} deep.")
    if not isinstance(data, Mapping):
        items = [_rebuilt(item, convert, depth + 1) for item in data]
        return items if isinstance(data, list) else tuple(items)
    rebuilt = {
        _rebuilt(key, convert, depth + 1): _rebuilt(value, convert, depth + 1)
        for key, value in data.items()
    }
    if len(rebuilt) < len(data):
        raise InputError("Two keys of one mapping restore to the same value, so one would be lost.")
    return rebuilt
