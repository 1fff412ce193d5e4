"""Court rulings with made-up names where the court hid the real ones, and regulations."""

import re
from pathlib import Path
from random import Random

from presidio_ko.ner.learning.samples import ENTITY_TYPES, Piece, Sample
from training.open_labels import NOT_PERSONAL, OpenLabels
from training.real_lines import split
from training.values import Values

_HIDDEN_NAME = re.compile(r"(?<![가-힣○□△])([가-힣](?:○○|□□|△△|○[가-힣]))(?![○□△])")
_HIDDEN_OTHER = re.compile("[○□△▽◇×☆◎]")
_NAMED_COUNSEL = re.compile(r"(변호사\s+)([가-힣]{3})(?=,|\)|\s*$|\s외)")
# The few notices that name somebody do so beside one of these.
_MAY_NAME_SOMEBODY = re.compile(
    r"성\s*명|대표자|보유자|[장사]\s+[가-힣] ?[가-힣] ?[가-힣]\s*$|담당"
)
_CONTEXT = 70
_LONGEST_LINE = 160


class OfficialProse:
    def __init__(self, data: Path, values: Values, open_labels: OpenLabels) -> None:
        self._values, self._open = values, open_labels
        self._rulings = split(data, "rulings")[0]
        self._with_names = [
            number
            for number, line in enumerate(self._rulings)
            if _HIDDEN_NAME.search(line) or _NAMED_COUNSEL.search(line)
        ]
        self._regulations = [
            line for line in split(data, "regulations")[0] if not _MAY_NAME_SOMEBODY.search(line)
        ]

    def ruling_with_names(self, random: Random) -> Sample:
        number = random.choice(self._with_names)
        line = self._rulings[number]
        name = random.choice([*_HIDDEN_NAME.finditer(line), *_NAMED_COUNSEL.finditer(line)])
        text = _excerpt(line, name.start() - _CONTEXT, name.end() + _CONTEXT)
        if len(line) < _CONTEXT and random.random() < 0.7:
            before, after = (
                self._rulings[number - 1],
                self._rulings[(number + 1) % len(self._rulings)],
            )
            text = f"{before[-40:]}\n{text}\n{_excerpt(after, 0, 30)}"
        pieces = []
        parts = _HIDDEN_NAME.split(_NAMED_COUNSEL.sub(r"\1김○○", text))
        for index, part in enumerate(parts):
            if index % 2:
                pieces.append(Piece(self._full_name(part, random), "PERSON"))
            else:
                pieces += self._open.of(part).pieces
        return Sample([_opened(piece) for piece in pieces])

    def ruling(self, random: Random) -> Sample:
        text = _part_of(random.choice(self._rulings), random)
        return Sample([]) if _HIDDEN_OTHER.search(text) else self._open.of(text)

    def regulation(self, random: Random) -> Sample:
        """A stretch of a regulation, which is taught as naming no person."""
        number = random.randrange(len(self._regulations))
        text = "\n".join(self._regulations[number : number + random.choice([1, 1, 3])])
        return self._open.of(_part_of(text, random), NOT_PERSONAL)

    def _full_name(self, hidden: str, random: Random) -> str:
        return hidden if random.random() < 0.05 else self._values.agreeing("name", hidden, random)


def _opened(piece: Piece) -> Piece:
    """What else the court hid, such as ○○ 주식회사, may be anything."""
    hides = piece.entity is None and _HIDDEN_OTHER.search(piece.text)
    return piece._replace(maybe=ENTITY_TYPES) if hides else piece


def _part_of(line: str, random: Random) -> str:
    start = random.randrange(max(1, len(line) - _LONGEST_LINE))
    return _excerpt(line, start, start + _LONGEST_LINE)


def _excerpt(line: str, start: int, end: int) -> str:
    """About `line[start:end]`, widened to whole words."""
    start = line.rfind(" ", 0, max(start, 0)) + 1
    return line[start:end] + line[end:].partition(" ")[0]
