"""One epoch's samples: our text with fresh values, a draw of KLUE, and real everyday lines."""

import re
from collections import Counter
from pathlib import Path
from random import Random

from presidio_ko.korean.words import ordinary_words
from training.klue import entity_forms, read_klue
from training.morphemes import Morphemes
from training.real_lines import read_real_lines, read_unlabelled
from training.sample import Piece, Sample
from training.templates import fill, read_templates, written_values
from training.values import Values

_KLUE_PER_EPOCH = 2000
_REAL_LINES_PER_EPOCH = 2500
_UNLABELLED_PER_EPOCH = {"nsmc": 4000, "3i4k": 1500, "stylekqc": 1000, "petitions": 1500}
_NAME_KINDS = ("name", "given", "foreign", "place", "agency", "team", "school", "unit")
_STOP = Piece(".")
_LATIN_WORD = re.compile(r"\b[A-Za-z]{3,16}\b", re.ASCII)
_UNLABELLED_IN_WORDS = ("LOCATION", "ORGANIZATION", "POSITION", "SENSITIVE_ATTRIBUTE")


class Corpus:
    def __init__(self, data: Path) -> None:
        self._lines, self._documents = read_templates()
        self._values = Values(data, written_values(self._lines + self._documents))
        names = entity_forms(data, "PS", "OG", "LC").union(
            *(self._values.pools[kind] for kind in _NAME_KINDS)
        )
        self._morphemes = Morphemes({name for name in names if len(name) > 1})
        self._unlabelled = {name: read_unlabelled(data, name) for name in _UNLABELLED_PER_EPOCH}
        self._klue = read_klue(data)
        docs = (data / "text" / "react-docs.txt").read_text(encoding="utf-8")
        self._latin_words = sorted(
            w for w, n in Counter(_LATIN_WORD.findall(docs)).items() if n > 3
        )
        self._korean_words = sorted(ordinary_words())
        self._corrected, self._plain = read_real_lines(data)

    def epoch(self, random: Random) -> list[Sample]:
        lines = [fill(line, self._values, random) for line in self._lines]
        lines += self._corrected + random.sample(self._plain, _REAL_LINES_PER_EPOCH)
        lines += [self._renamed(s, random) for s in random.sample(self._klue, _KLUE_PER_EPOCH)]
        lines = self._morphemes.analysed(lines, random, swap=0.6)
        for source, count in _UNLABELLED_PER_EPOCH.items():
            texts = random.sample(self._unlabelled[source], count)
            lines += self._morphemes.partly_labelled(texts, random)
        lines += [self._bare_value(random) for _ in range(300)]
        lines += [self._bare_word(random) for _ in range(700)]
        random.shuffle(lines)
        samples = [fill(document, self._values, random) for document in self._documents]
        samples = self._morphemes.analysed(samples, random, swap=0.3)
        samples += _partly_joined([_roughened(line, random) for line in lines], random)
        random.shuffle(samples)
        return samples

    def held_out(self) -> list[Sample]:
        lines, documents = read_templates(held_out=True)
        random = Random(0)
        return [fill(template, self._values, random, fresh=False) for template in lines + documents]

    def _bare_value(self, random: Random) -> Sample:
        """A value with no sentence around it, as a spreadsheet cell holds one."""
        kind = random.choice(["name"] * 4 + ["address", "address", "roman", "team", "school"])
        return fill(f"{{{kind}}}", self._values, random)

    def _bare_word(self, random: Random) -> Sample:
        """A cell or heading that is no name. The list of words has some places and titles in it."""
        word = random.choice(
            [
                *random.sample(self._korean_words, 3),
                random.choice(self._latin_words),
                str(random.randrange(10 ** random.randint(1, 6))).zfill(random.randint(1, 4)),
            ]
        )
        return Sample([Piece(word, None, () if word.isascii() else _UNLABELLED_IN_WORDS)])

    def _renamed(self, sample: Sample, random: Random) -> Sample:
        """News repeats a few famous names, which would be learnt by heart."""
        return Sample(
            [
                piece._replace(text=self._values.replace("name", piece.text, random))
                if piece.entity == "PERSON" and len(piece.text) == 3 and random.random() < 0.3
                else piece
                for piece in sample.pieces
            ]
        )


def _roughened(sample: Sample, random: Random) -> Sample:
    """Now and then without some or all spaces, or without the closing mark, as people type."""
    roll, pieces = random.random(), sample.pieces
    if roll < 0.07:
        kept = 0 if roll < 0.035 else 0.65
        pieces = [
            piece._replace(
                text="".join(c for c in piece.text if c != " " or random.random() < kept)
            )
            for piece in pieces
        ]
    last = pieces[-1]
    if random.random() < 0.15:
        marked = last.entity is None and last.text.endswith((".", "?", "!"))
        pieces = [*pieces[:-1], last._replace(text=last.text[:-1])] if marked else [*pieces, _STOP]
    return Sample(pieces)


def _partly_joined(lines: list[Sample], random: Random) -> list[Sample]:
    """Run some lines together, so that a sentence reads the same deep inside a document."""
    samples = []
    while lines:
        count = random.randint(2, 9) if random.random() < 0.06 else 1
        separator = Piece(random.choice([" ", "\n"]))
        group = [lines.pop() for _ in range(min(count, len(lines)))]
        samples.append(Sample([p for line in group for p in [*line.pieces, separator]][:-1]))
    return samples
