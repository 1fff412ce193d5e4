"""Samples as packed batches of one fixed shape, with the tags that each token may take."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

import torch
from tokenizers import Tokenizer

from training.backbone import WINDOW
from training.sample import PARTS_OF_SPEECH, TAGS, Sample

ROWS = 8
TOKENS_PER_BATCH = ROWS * WINDOW
_ANY_TAG = (True,) * len(TAGS)
# A part of speech, and whether the token begins its morpheme.
MORPHEME_TAGS = 2 * len(PARTS_OF_SPEECH)
NO_MORPHEME_TAG = -100


class _Token(NamedTuple):
    id: int
    allowed_tags: tuple[bool, ...] = _ANY_TAG
    morpheme_tag: int = NO_MORPHEME_TAG


class Batch(NamedTuple):
    inputs: dict[str, torch.Tensor]
    allowed_tags: torch.Tensor
    morpheme_tags: torch.Tensor


def pack(samples: Iterable[Sample], tokenizer: Tokenizer) -> Iterator[Batch]:
    """Several samples share a row; positions and the attention mask keep them apart."""
    open_rows: list[list[list[_Token]]] = []
    for sample in samples:
        for window in _windows(sample, tokenizer):
            row = next((r for r in open_rows if _length(r) + len(window) <= WINDOW), None)
            if row is None:
                open_rows.append(row := [])
            row.append(window)
            if len(open_rows) > 2 * ROWS:
                yield _batch(open_rows[:ROWS])
                del open_rows[:ROWS]
    yield _batch(open_rows)


def _length(row: list[list[_Token]]) -> int:
    return sum(map(len, row))


@cache
def _allowed(tag: str, maybe: tuple[str, ...]) -> tuple[bool, ...]:
    return tuple(other == tag or other[2:] in maybe for other in TAGS)


def _morpheme_tag(part_of_speech: str | None, *, begins: bool) -> int:
    return 2 * PARTS_OF_SPEECH.index(part_of_speech) + begins if part_of_speech else NO_MORPHEME_TAG


def _windows(sample: Sample, tokenizer: Tokenizer) -> Iterator[list[_Token]]:
    encoding = tokenizer.encode(sample.text, add_special_tokens=False)
    ends = [end for _, end, _ in sample.located()]
    owners = [bisect_right(ends, start) for start, _ in encoding.offsets]
    targets = []
    for owner, run in groupby(owners):
        piece, count = sample.pieces[owner], len(list(run))
        parts = "S" if count == 1 else "B" + "I" * (count - 2) + "E"
        targets += [
            (
                _allowed(f"{part}-{piece.entity}" if piece.entity else "O", piece.maybe),
                _morpheme_tag(piece.part_of_speech, begins=part in "BS"),
            )
            for part in parts
        ]
    tokens = [_Token(id_, *target) for id_, target in zip(encoding.ids, targets, strict=True)]
    first, last = (_Token(tokenizer.token_to_id(token)) for token in ("<s>", "</s>"))
    for start in range(0, len(tokens), WINDOW - 2):
        yield [first, *tokens[start : start + WINDOW - 2], last]


def _batch(rows: list[list[list[_Token]]]) -> Batch:
    padded = [[*row, [_Token(1)] * (WINDOW - _length(row))] for row in rows]
    owner = torch.tensor([[n for n, window in enumerate(row) for _ in window] for row in padded])
    return Batch(
        {
            "input_ids": torch.tensor([[t.id for w in row for t in w] for row in padded]),
            "position_ids": torch.tensor(
                [[p for w in row for p in range(len(w))] for row in padded]
            ),
            "attention_mask": owner[:, :, None] == owner[:, None, :],
        },
        torch.tensor([[t.allowed_tags for w in row for t in w] for row in padded]),
        torch.tensor([[t.morpheme_tag for w in row for t in w] for row in padded]),
    )
