"""`pseudonym`: `[인물1]`, `[인물2]`, by first mention in a document."""

import re
from collections import Counter
from collections.abc import Hashable
from typing import Any

from presidio_ko.entities import Catalogue, Entity
from presidio_ko.korean.canonical import canonical, plain
from presidio_ko.operators.base import Context, NoOptions, Strategy

PERSON_LABEL = "인물"
_STAND_IN = re.compile(r"\[([^\[\]\n]{1,40}?)([0-9]{1,9})(?:-\w{1,6})?\]")


class Pseudonym(Strategy[NoOptions]):
    NAME = "pseudonym"
    OPTIONS = NoOptions

    def replace(self, value: str, options: NoOptions, context: Context) -> str:
        return pseudonym(value, context)


class Numbers:
    """The numbers of one document's stand-ins. Each label counts from 1."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, Hashable], int] = {}
        self._last: Counter[str] = Counter()
        self._reserved: set[tuple[str, int]] = set()

    @staticmethod
    def of(scope: dict[Any, Any]) -> "Numbers":
        """The numbers of the document that `scope` belongs to."""
        # The key is a class, so that no key of a scope that came as JSON can be it.
        if Numbers not in scope:
            scope[Numbers] = Numbers()
        numbers: Numbers = scope[Numbers]
        return numbers

    def number(self, label: str, identity: Hashable) -> int:
        """The number of `identity` under `label`: the next free one, if it has none yet."""
        if (label, identity) not in self._given:
            self._last[label] += 1
            while (label, self._last[label]) in self._reserved:
                self._last[label] += 1
            self._given[label, identity] = self._last[label]
        return self._given[label, identity]

    def reserve(self, label: str, number: int) -> None:
        """Never give `number` under `label` from now on."""
        self._reserved.add((label, number))


def reserve_stand_ins(scope: dict[Any, Any], text: str, catalogue: Catalogue) -> None:
    """Skip the number of each stand-in that `text` already holds, since it means somebody else."""
    if "]" in text and (found := _STAND_IN.findall(text)):
        labels = set(map(label_of, catalogue.values()))
        for label, number in found:
            if plain(label) in labels:
                Numbers.of(scope).reserve(plain(label), int(number))


def pseudonym(value: str, context: Context) -> str:
    """The value's numbered stand-in in its document, or the mark where there is no document."""
    if context.scope is None:
        return mark(context.entity)
    label = label_of(context.entity)
    number = Numbers.of(context.scope).number(label, canonical(context.entity_type, value))
    return f"[{label}{number}]"


def mark(entity: Entity) -> str:
    """A stand-in that names the type alone, such as `[이름 보호]`."""
    return f"[{entity.korean_label} 보호]"


def label_of(entity: Entity) -> str:
    """The word before the number in a stand-in of this type."""
    return PERSON_LABEL if entity.name == "PERSON" else entity.korean_label
