"""The editor that puts originals back."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

from presidio_ko.formats.columns import Columns
from presidio_ko.formats.editing import Edit, Editor, Piece
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.pipeline.issued_tokens import find_issued_tokens
from presidio_ko.policy import Policy
from presidio_ko.spans import Span

_UNRESOLVED = "Tokens that are unknown, foreign, altered or erased stay as they are"


class RestoringEditor(Editor):
    restores = True

    def __init__(
        self, pipeline: Pipeline, *, entities: str | Iterable[str] | None, fix_particles: bool
    ) -> None:
        # With no policy and no entity, no column is kept or gains a search token.
        super().__init__(Columns(Policy(), ()))
        self._pipeline, self._entities, self._fix_particles = pipeline, entities, fix_particles
        self._unresolved = 0

    def find(self, pieces: Sequence[Piece]) -> list[list[Span]]:
        """Where the tokens stand. Their types are only known once they are restored."""
        tokens = find_issued_tokens([piece.text for piece in pieces], self._pipeline.vault)
        return [[Span(token.start, token.end, "", 1.0) for token in own] for own in tokens]

    def replace(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> list[list[Edit]]:
        # Cut before each token, so that each edit is one token and text around it keeps its style.
        cuts = [
            (index, start, piece.text[start:end], token_length)
            for index, (piece, tokens) in enumerate(zip(pieces, findings, strict=True))
            for (start, token_length), (end, _) in pairwise(
                [(0, 0), *((t.start, t.end - t.start) for t in tokens), (len(piece.text), 0)]
            )
            if start < end
        ]
        result = self._pipeline.restore(
            [cut[2] for cut in cuts], entities=self._entities, fix_particles=self._fix_particles
        )
        self.counts.update(result.restored)
        if result.unresolved:
            self._note_unresolved(result.unresolved)
        edits: list[list[Edit]] = [[] for _ in pieces]
        for (index, start, old, token_length), new in zip(cuts, result.text, strict=True):
            if new != old:
                same = _same_ending(old[max(1, token_length) :], new)
                edits[index].append(Edit(start, start + len(old) - same, new[: len(new) - same]))
        return edits

    def _note_unresolved(self, more: int) -> None:
        self._unresolved += more
        self.warnings[:] = [each for each in self.warnings if not each.startswith(_UNRESOLVED)]
        self.warnings.append(f"{_UNRESOLVED} ({self._unresolved}).")


def _same_ending(one: str, other: str) -> int:
    pairs = zip(reversed(one), reversed(other), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
