"""Constrained Viterbi decoding of BIO and BIOES tags."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from presidio_ko.errors import ModelError

# BILOU is BIOES by other letters.
_PARTS = {"B": "B", "I": "I", "E": "E", "S": "S", "L": "E", "U": "S"}
# A token whose logit of O leads by this much is in no span, so no search goes across it.
_SURELY_OUTSIDE = 7.0


class TokenSpan(NamedTuple):
    first: int
    last: int
    label: str
    score: float


def _parse(tag: str) -> tuple[str, str]:
    if tag == "O":
        return "O", ""
    if tag[:1] not in _PARTS or tag[1:2] not in ("-", "_"):
        raise ModelError(f"The model's tag '{tag}' is neither BIO nor BIOES.")
    return _PARTS[tag[0]], tag[2:]


class Decoder:
    def __init__(self, tags: Sequence[str]) -> None:
        self._tags = [_parse(tag) for tag in tags]
        parts, labels = (np.array(column) for column in zip(*self._tags, strict=True))
        self.labels = frozenset(label for _, label in self._tags if label)
        same_label = labels[:, None] == labels[None, :]
        self._outside = parts == "O"
        is_open = np.isin(parts, ["B", "I"])
        continues = np.isin(parts, ["I", "E"])
        # Under BIOES an open span must go on; under BIO it may stop anywhere.
        self._may_stop = ~is_open if "E" in parts else np.ones(len(tags), bool)
        # A label that has no B tag (CoNLL's first scheme) starts with its I.
        self._may_start = ~continues | ~np.isin(labels, labels[parts == "B"])
        self._allowed = (self._may_stop[:, None] & self._may_start) | (
            is_open[:, None] & continues & same_label
        )
        self._penalty = np.where(self._allowed, 0, -np.inf).astype(np.float32)

    def decode(self, logits: NDArray[np.float32]) -> Iterator[TokenSpan]:
        """The spans of the best well-formed tag sequence. A score is the mean chance of not O."""
        path = self._best_path(logits)
        tagged = np.flatnonzero(~self._outside[path])
        if not len(tagged):
            return
        odds = np.exp(logits[tagged] - logits[tagged].max(axis=1, keepdims=True))
        # Doubt between two types is no reason to leave a value exposed, so it lowers no score.
        scores = odds[:, ~self._outside].sum(axis=1) / odds.sum(axis=1)
        runs: list[list[tuple[int, str, float]]] = []
        for token, score in zip(tagged.tolist(), scores.tolist(), strict=True):
            part, label = self._tags[path[token]]
            if part in "BS" or not runs or runs[-1][-1][:2] != (token - 1, label):
                runs.append([])
            runs[-1].append((token, label, score))
        for run in runs:
            yield TokenSpan(run[0][0], run[-1][0], run[0][1], sum(r[2] for r in run) / len(run))

    def _best_path(self, logits: NDArray[np.float32]) -> NDArray[np.intp]:
        """The best tag of each token, searched anew only where those tags do not fit together."""
        path: NDArray[np.intp] = logits.argmax(axis=1)
        if self._outside[path].all():
            return path
        broken = np.append(~self._allowed[path[:-1], path[1:]], ~self._may_stop[path[-1]])
        broken[0] |= ~self._may_start[path[0]]
        if broken.any():
            outside = logits[:, self._outside].max(axis=1, initial=-np.inf)
            lead = outside - logits[:, ~self._outside].max(axis=1)
            edges = np.concatenate([[-1], np.flatnonzero(lead > _SURELY_OUTSIDE), [len(path)]])
            # A break lies between a token and the next, so after the last edge up to that token.
            for edge in np.unique(edges.searchsorted(np.flatnonzero(broken), side="right")):
                start, end = edges[edge - 1] + 1, edges[edge]
                path[start:end] = self._searched(logits[start:end])
        return path

    def _searched(self, logits: NDArray[np.float32]) -> NDArray[np.intp]:
        path = np.zeros(len(logits), np.intp)
        logits = logits - logits.max(axis=1, keepdims=True)
        best = np.where(self._may_start, logits[0], -np.inf)
        came_from = np.zeros(logits.shape, np.intp)
        every_tag = np.arange(logits.shape[1])
        for token in range(1, len(logits)):
            candidates = best[:, None] + self._penalty
            came_from[token] = candidates.argmax(axis=0)
            best = candidates[came_from[token], every_tag] + logits[token]
        path[-1] = np.where(self._may_stop, best, -np.inf).argmax()
        for token in range(len(logits) - 1, 0, -1):
            path[token - 1] = came_from[token, path[token]]
        return path
