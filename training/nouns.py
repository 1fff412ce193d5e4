"""Common nouns, swapped into our text so that the model learns a word as well as its position."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path
from random import Random

from presidio_ko.korean.hangul import final_class
from training.sample import Piece, Sample

_OBJECT = re.compile(r"(?<![가-힣])([가-힣]{2,4})[을를] ")
_NOUN_POSITION = re.compile(
    r"(?<!\S)[가-힣]{2,4}?(?=(?:[은는이가을를도]|이?랑|이야|이?에요|에서?)?(?![가-힣]))"
)
# Nobody checked the list, so it has some of these in it.
_UNLABELLED = ("LOCATION", "POSITION", "SENSITIVE_ATTRIBUTE")


class Nouns:
    def __init__(self, data: Path, names: Collection[str]) -> None:
        counts = Counter[str]()
        for path in sorted((data / "text").glob("*.txt")):
            counts.update(_OBJECT.findall(path.read_text(encoding="utf-8")))
        with (data / "train" / "entity-forms.tsv").open(encoding="utf-8") as file:
            forms = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            proper = {row["form"] for row in forms if row["label"].startswith(("PS", "OG", "LC"))}
        self._all = {noun for noun, count in counts.items() if count >= 2} - proper - set(names)
        self._by_final = defaultdict(list)
        for noun in sorted(self._all):
            self._by_final[final_class(noun)] += [noun] * min(3, counts[noun].bit_length() - 1)

    def swapped_into(self, sample: Sample, random: Random) -> Sample:
        """The sample with some of its common nouns replaced by others."""
        pieces = []
        for piece in sample.pieces:
            position = 0
            for noun in () if piece.entity else _NOUN_POSITION.finditer(piece.text):
                # At the start of a piece stands the particle of the entity before it.
                stands_alone = noun.start() or not pieces
                if stands_alone and noun[0] in self._all and random.random() < 0.5:
                    other = random.choice(self._by_final[final_class(noun[0])])
                    pieces += [
                        piece._replace(text=piece.text[position : noun.start()]),
                        Piece(other, None, _UNLABELLED),
                    ]
                    position = noun.end()
            pieces.append(piece._replace(text=piece.text[position:]))
        return Sample(pieces)
