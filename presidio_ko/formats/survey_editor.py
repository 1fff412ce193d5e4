"""The editor of `scan`: it counts full and masked values, and notes where the first ones stand."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from presidio_ko.formats.editing import Edit, Piece
from presidio_ko.formats.editors import Analyzer, line_breaks
from presidio_ko.korean.folding import fold
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.spans import Span

_PLACES = 5
_MASK_SIGN = re.compile(r"[*●○■□◯◎•×#]")
# A letter is a mask only in a run among digits, or in a Hangul name: 900101-1XXXXXX, 김OO.
_MASK_LETTERS = re.compile(r"[\d -]++[xX]{3,}+[\dxX -]*+|[가-힣]++[OoXx0]++[가-힣]?")
# These may hold any sign, so they are masked only if a run of stars stands in them.
_FREE_FORM = ("SECRET", "URL", "USER_ID", "LOCATION")
_STARS = re.compile(r"[*●○■]{3}|○○")
# What stands in a cell beside its value, as in "900101-1234567*", hides nothing.
_DIGITS_OF_A_FULL_VALUE = {"KR_RRN": 13, "KR_FRN": 13, "CREDIT_CARD": 16, "PHONE_NUMBER": 11}


class Surveyor(Analyzer):
    """Keeps an account of one file whose size does not grow with the number of findings."""

    surveys = True

    def __init__(self, pipeline: Pipeline, shown: Callable[[str], str]) -> None:
        """`shown` gives the name of a member or attachment as a report may show it."""
        super().__init__(pipeline, listing=False)
        self._shown = shown
        self.masked_counts: Counter[str] = Counter()
        self._full_places: list[str] = []
        self._masked_places: list[str] = []

    @property
    def places(self) -> list[str]:
        """Where the first values stand, full ones before masked ones."""
        return list(dict.fromkeys(self._full_places + self._masked_places))[:_PLACES]

    def replace(self, pieces: Sequence[Piece], findings: Sequence[list[Span]]) -> list[list[Edit]]:
        for piece, spans in zip(pieces, findings, strict=True):
            for span in spans:
                masked = is_masked(piece.text[span.start : span.end], span.entity_type)
                (self.masked_counts if masked else self.counts)[span.entity_type] += 1
                places = self._masked_places if masked else self._full_places
                if len(places) < _PLACES:
                    kind = span.entity_type + " (masked)" * masked
                    places.append(f"{kind}: {self._place(piece, span)}")
        return [[] for _ in pieces]

    def _place(self, piece: Piece, span: Span) -> str:
        place = list(piece.place)
        if piece.offset is not None:
            place[-1] = int(place[-1]) + line_breaks(piece.text[: span.start])
        steps = (f"{name} {value}" for name, value in zip(place[::2], place[1::2], strict=True))
        return ", ".join([*self.within, *steps])

    def _label(self, kind: str, number: int, name: str) -> str:
        return f"{kind} {number} ({self._shown(name)})" if name else f"{kind} {number}"


def is_masked(value: str, entity: str) -> bool:
    """Whether somebody has already hidden a part of `value`, a finding of the type `entity`."""
    value = value if value.isascii() else fold(value)
    if entity in _FREE_FORM:
        return _STARS.search(value) is not None
    if sum(map(str.isdigit, value)) >= _DIGITS_OF_A_FULL_VALUE.get(entity, len(value) + 1):
        return False
    return bool(_MASK_SIGN.search(value) or _MASK_LETTERS.fullmatch(value))
