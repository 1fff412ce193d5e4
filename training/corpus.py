"""One epoch's samples: our text with fresh values, labelled public sets, and real lines."""

import re
from collections.abc import Callable
from pathlib import Path
from random import Random

import torch

from presidio_ko.korean.words import ordinary_words
from presidio_ko.ner.learning.samples import Piece, Sample
from training.klue import entity_forms, read_klue
from training.official_prose import OfficialProse
from training.open_labels import NOT_PERSONAL, OpenLabels
from training.public_sets import read_kdpii, read_multiconer
from training.real_lines import read_partly_labelled, read_real_lines, read_unlabelled
from training.tables import Tables
from training.templates import fill, read_templates, written_values
from training.values import Values
from training.word_swaps import WordSwaps

_KLUE_PER_EPOCH = 13000
_KDPII_REPEATS = 6
_UNLABELLED_PER_EPOCH = {
    "nsmc": 2500,
    "3i4k": 4000,
    "stylekqc": 1000,
    "petitions": 1200,
    "assistant": 2000,
}
_NAME_KINDS = ("name", "given", "foreign", "place", "agency", "team", "school", "unit")
_KIND_OF_ENTITY = {"PERSON": "nick", "ORGANIZATION": "club", "USER_ID": "userid"}
_STOP = Piece(".")
_KOREAN_NAME = re.compile(
    "[김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하][가-힣]{2}"
)


class Corpus:
    def __init__(self, data: Path, words: list[str], vectors: torch.Tensor) -> None:
        self._lines, self._documents = read_templates()
        self.values = Values(data, written_values(self._lines + self._documents))
        forms = entity_forms(data, "PS", "OG", "LC").union(
            *(self.values.pools[kind] for kind in _NAME_KINDS)
        )
        names = {name for name in forms if len(name) > 1}
        self._open = OpenLabels(names)
        self._swaps = WordSwaps(words, vectors, self.values.pools["term"], names)
        self.values.nouns = [noun for noun in self._swaps.nouns if len(noun) < 4]
        everyday = sorted(ordinary_words() - names - self.values.known_names())
        self._tables = Tables(self.values, self._swaps.nouns, everyday)
        self._official = OfficialProse(data, self.values, self._open)
        self._unlabelled = {name: read_unlabelled(data, name) for name in _UNLABELLED_PER_EPOCH}
        self._manual = read_unlabelled(data, "react-docs")
        self._klue, self._kdpii = read_klue(data), read_kdpii(data)
        self._encyclopaedia = list(map(self._open.around, read_multiconer(data)))
        self._partly_labelled = list(map(self._open.around, read_partly_labelled(data)))
        self._corrected, self._plain = read_real_lines(data)

    def epoch(self, random: Random) -> list[Sample]:
        lines = [fill(line, self.values, random) for line in self._lines]
        lines += [self._refilled(sample, random) for sample in self._kdpii * _KDPII_REPEATS]
        lines = [self._swapped(line, 0.5, random) for line in lines]
        real = self._corrected + random.sample(self._klue, _KLUE_PER_EPOCH)
        lines += [self._swapped(self._renamed(s, random), 0.2, random) for s in real]
        lines += [self._renamed(s, random) for s in random.sample(self._partly_labelled, 6000)]
        lines += random.sample(self._plain, 5000) + random.sample(self._encyclopaedia, 1200)
        for source, count in _UNLABELLED_PER_EPOCH.items():
            lines += map(self._open.of, random.sample(self._unlabelled[source], count))
        lines += [self._open.of(text, NOT_PERSONAL) for text in random.sample(self._manual, 900)]
        random.shuffle(lines)
        samples = _partly_joined([_roughened(line, random) for line in lines], random)
        samples += [
            self._swapped(fill(document, self.values, random), 0.4, random)
            for document in self._documents
        ]
        generators: dict[Callable[[Random], Sample], int] = {
            self._official.ruling_with_names: 1000,
            self._official.ruling: 500,
            self._official.regulation: 2500,
            self._tables.table: 1200,
            self._tables.listing: 600,
            self._tables.lone_cell: 3000,
            self._tables.signature: 300,
        }
        samples += [make(random) for make, count in generators.items() for _ in range(count)]
        random.shuffle(samples)
        return samples

    def held_out(self) -> list[Sample]:
        lines, documents = read_templates(held_out=True)
        random = Random(0)
        return [fill(template, self.values, random, fresh=False) for template in lines + documents]

    def rehearsal(self, random: Random) -> list[str]:
        """Our own text with fresh values, which the wheel carries for `model tune`."""
        templates = random.sample(self._lines, 11000) + random.sample(self._documents, 500)
        samples = [self._swapped(fill(t, self.values, random), 0.5, random) for t in templates]
        samples += [self._tables.table(random) for _ in range(400)]
        samples += [self._tables.lone_cell(random) for _ in range(1000)]
        return [sample.text for sample in random.sample(samples, len(samples))]

    def _swapped(self, sample: Sample, chance: float, random: Random) -> Sample:
        return self._swaps.swapped(sample, 0.4, random) if random.random() < chance else sample

    def _refilled(self, sample: Sample, random: Random) -> Sample:
        """The KDPII sample is small, so its sentences are also used with other values."""
        return Sample(
            [
                piece._replace(text=self.values.replace(kind, piece.text, random))
                if (kind := _KIND_OF_ENTITY.get(piece.entity or "")) and random.random() < 0.65
                else piece
                for piece in sample.pieces
            ]
        )

    def _renamed(self, sample: Sample, random: Random) -> Sample:
        """News repeats a few famous names, which would be learnt by heart."""
        return Sample(
            [
                piece._replace(text=self.values.agreeing(_kind(piece.text), piece.text, random))
                if piece.entity == "PERSON" and not piece.text.isascii() and random.random() < 0.3
                else piece
                for piece in sample.pieces
            ]
        )


def _kind(name: str) -> str:
    if _KOREAN_NAME.fullmatch(name):
        return "name"
    return {1: "surname", 2: "given"}.get(len(name), "foreign")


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
        count = random.randint(2, 9) if random.random() < 0.05 else 1
        separator = Piece(random.choice([" ", " ", "\n", "\n", "\n\n"]))
        group = [lines.pop() for _ in range(min(count, len(lines)))]
        samples.append(Sample([p for line in group for p in [*line.pieces, separator]][:-1]))
    return samples
