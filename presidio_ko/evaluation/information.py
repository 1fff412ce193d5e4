"""Measure in bits how much information a policy takes out of a corpus."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import fsum, log2
from typing import NamedTuple


class Replacement(NamedTuple):
    entity_type: str
    original: str
    text: str

    def __repr__(self) -> str:
        return f"<Replacement of {self.entity_type}>"


def token_entropy(texts: Iterable[str]) -> float:
    """The Shannon entropy of the texts' whitespace tokens, pooled."""
    counts = Counter(token for text in texts for token in text.split())
    total = counts.total()
    return fsum(count / total * log2(total / count) for count in counts.values())


def non_uniform_entropy(replacements: Sequence[Replacement]) -> float:
    """H(original | replacement, entity type): the bits lost for each finding, on average."""
    alike = Counter((each.entity_type, each.text) for each in replacements)
    lost = fsum(
        count * log2(alike[each.entity_type, each.text] / count)
        for each, count in Counter(replacements).items()
    )
    return lost / max(len(replacements), 1)


def non_uniform_entropy_by_entity(replacements: Iterable[Replacement]) -> dict[str, float]:
    groups: dict[str, list[Replacement]] = {}
    for each in replacements:
        groups.setdefault(each.entity_type, []).append(each)
    return {entity: non_uniform_entropy(groups[entity]) for entity in sorted(groups)}
