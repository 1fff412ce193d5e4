"""Samples as packed batches of one fixed shape, with the tags that each token may take."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

import torch
from tokenizers import Tokenizer

from training.backbone import WINDOW
from training.sample import TAGS, Sample

ROWS = 6
TOKENS_PER_BATCH = ROWS * WINDOW
_ANY_TAG = (True,) * len(TAGS)

_Token = tuple[int, tuple[bool, ...]]


class Batch(NamedTuple):
    inputs: dict[str, torch.Tensor]
    allowed_tags: torch.Tensor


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


def _windows(sample: Sample, tokenizer: Tokenizer) -> Iterator[list[_Token]]:
    encoding = tokenizer.encode(sample.text, add_special_tokens=False)
    ends = [end for _, end, _ in sample.located()]
    owners = [bisect_right(ends, start) for start, _ in encoding.offsets]
    allowed = []
    for owner, run in groupby(owners):
        piece, count = sample.pieces[owner], len(list(run))
        parts = "S" if count == 1 else "B" + "I" * (count - 2) + "E"
        allowed += [
            _allowed(f"{part}-{piece.entity}" if piece.entity else "O", piece.maybe)
            for part in parts
        ]
    tokens = list(zip(encoding.ids, allowed, strict=True))
    first, last = ((tokenizer.token_to_id(token), _ANY_TAG) for token in ("<s>", "</s>"))
    for start in range(0, len(tokens), WINDOW - 2):
        yield [first, *tokens[start : start + WINDOW - 2], last]


def _batch(rows: list[list[list[_Token]]]) -> Batch:
    padded = [[*row, [(1, _ANY_TAG)] * (WINDOW - _length(row))] for row in rows]
    owner = torch.tensor([[n for n, window in enumerate(row) for _ in window] for row in padded])
    return Batch(
        {
            "input_ids": torch.tensor([[id_ for w in row for id_, _ in w] for row in padded]),
            "position_ids": torch.tensor(
                [[p for w in row for p in range(len(w))] for row in padded]
            ),
            "attention_mask": owner[:, :, None] == owner[:, None, :],
        },
        torch.tensor([[tags for w in row for _, tags in w] for row in padded]),
    )
