"""Samples as batches, with some features hidden so that the network leans on no single one."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch

from presidio_ko.ner.features import FEATURE_SIZES, Characters, Lexicon, places_in_runs
from presidio_ko.ner.learning.samples import TAGS, Sample

# Batches are padded to one size, since torch prepares its kernels anew for each size.
BATCH_CHARACTERS = 4096
_COLUMN = {name: column for column, name in enumerate(FEATURE_SIZES)}
_FROM_DICTIONARY = [_COLUMN[name] for name in ("part_of_speech", "word_class", "rarity")]
_HIDE_CHARACTER, _HIDE_VECTORS, _HIDE_DICTIONARY, _HIDE_GIVEN_NAME = 0.06, 0.15, 0.06, 0.15


class Batch(NamedTuple):
    features: torch.Tensor
    words: torch.Tensor
    room: torch.Tensor
    # For each character, which tags count as right. Padding allows them all.
    allowed_tags: torch.Tensor


def batches(
    samples: Iterable[Sample], lexicon: Lexicon, noise: np.random.Generator | None
) -> Iterator[Batch]:
    """Several samples to a batch. With `noise`, features are hidden at random."""
    group: list[Sample] = []
    length = 0
    for sample in (part for whole in samples for part in whole.parts(BATCH_CHARACTERS // 2)):
        size = _visible_length(sample.text)
        if group and length + size > BATCH_CHARACTERS:
            yield _batch(group, lexicon, noise)
            group, length = [], 0
        if size:
            group.append(sample)
            length += size
    if group:
        yield _batch(group, lexicon, noise)


def _visible_length(text: str) -> int:
    return len("".join(text.split()))


def _batch(samples: Sequence[Sample], lexicon: Lexicon, noise: np.random.Generator | None) -> Batch:
    characters = lexicon.encode([sample.text for sample in samples])
    if noise:
        _hide_features(characters, noise)
    pieces = [piece for sample in samples for piece in sample.pieces]
    lengths = np.array([_visible_length(piece.text) for piece in pieces])
    before, after = places_in_runs(lengths)
    by_piece = np.array([_allowed_tags(piece.entity, piece.maybe) for piece in pieces])
    allowed = by_piece[np.arange(len(pieces)).repeat(lengths), 2 * (before == 0) + (after == 0)]
    inputs = (characters.features, characters.words, characters.room)
    features, words, room = (_padded(rows, 0).long() for rows in inputs)
    return Batch(features, words, room, _padded(allowed, 1))


def _padded(rows: np.ndarray, value: int) -> torch.Tensor:
    margins = ((0, BATCH_CHARACTERS - len(rows)), (0, 0))
    return torch.from_numpy(np.pad(rows, margins, constant_values=value))


@cache
def _allowed_tags(entity: str | None, maybe: tuple[str, ...]) -> np.ndarray:
    """The right tags inside a piece, at its end, at its beginning, and if it is one character."""
    own = [f"{part}-{entity}" if entity else "O" for part in "IEBS"]
    return np.array([[tag == right or tag[2:] in maybe for tag in TAGS] for right in own])


def _hide_features(characters: Characters, noise: np.random.Generator) -> None:
    features = characters.features
    # A word's features are hidden together, or its other characters would give them away.
    word = np.cumsum((features[:, _COLUMN["gaps"]] - 1) // 7 > 0)

    def some_words(share: float) -> np.ndarray:
        return (noise.random(int(word[-1]) + 1) < share)[word]

    features[noise.random(len(features)) < _HIDE_CHARACTER, _COLUMN["character"]] = 0
    features[some_words(_HIDE_GIVEN_NAME), _COLUMN["given_name"]] = 0
    features[np.ix_(some_words(_HIDE_DICTIONARY), np.array(_FROM_DICTIONARY))] = 0
    without_vectors = some_words(_HIDE_VECTORS)
    characters.words[without_vectors] = 0
    features[without_vectors, _COLUMN["known_prefix"]] = 0
