"""Turn texts into the character network's input: a row of features for each visible character.

White space gets no row. Each character is told what kind of gap stands before and after it, so a
name reads alike in a sentence, spaced out in a form, and down a column.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from presidio_ko.errors import DetectionError
from presidio_ko.ner.morphemes import analyse

Numbers = NDArray[np.int32]

# How many values each feature has. Zero means "not known", so training can hide a feature.
FEATURE_SIZES = {
    "character": 4096,
    "onset_and_vowel": 448,
    "final_consonant": 29,
    "gaps": 50,
    "part_of_speech": 4 * 256,
    "word_class": 2700,
    "rarity": 2 * 16 + 1,
    "given_name": 6 * 6,
    "known_prefix": 3 * 8,
}
_LONGEST_PREFIX = 7
_WORD = re.compile(r"[가-힣]{2,}")
_PLANE = 0x10000
_FIRST_SYLLABLE, _SYLLABLES, _FINALS = 0xAC00, 11172, 28
_CATEGORIES = ("Lu", "Ll", "Lo", "Nd", "No", "Ps", "Pe", "Pi", "Pf", "Po", "Sm", "So")
_SPACES = [code for code in range(0x3001) if chr(code).isspace()]
_EDGE_OF_TEXT = 6


class Characters(NamedTuple):
    """The visible characters of several texts, one text after another."""

    features: Numbers
    # Two rows of the word vectors: the morpheme's, and that of the known word that starts the word.
    words: Numbers
    # How many characters of the same text stand before and after each one.
    room: Numbers
    # Where each character stands in its own text.
    offsets: Numbers
    # Where each text's rows begin, and where the last one's end.
    bounds: Numbers


class Lexicon:
    """The characters, words and given names that a network was trained with."""

    def __init__(self, characters: str, words: Sequence[str], given_names: Sequence[str]) -> None:
        """`given_names` is five strings of two-syllable names, the rarest first."""
        self.characters, self.words, self.given_names = characters, words, given_names
        self.word_rows = {word: row for row, word in enumerate(words, 1)}
        self._character_rows = np.zeros(_PLANE, np.int32)
        self._character_rows[_codes(characters)] = np.arange(1, len(characters) + 1)
        pairs = np.concatenate([_pairs(_codes(names))[::2] for names in given_names])
        ranks = np.repeat(np.arange(1, 6), [len(names) // 2 for names in given_names])
        order = pairs.argsort()
        self._name_pairs, self._name_ranks = pairs[order], ranks[order]

    @classmethod
    def read(cls, path: Path) -> "Lexicon":
        return cls(**json.loads(path.read_bytes()))

    def write(self, path: Path) -> None:
        parts = {name: getattr(self, name) for name in ("characters", "words", "given_names")}
        path.write_text(json.dumps(parts, ensure_ascii=False, separators=(",", ":")), "utf-8")

    def encode(self, texts: Sequence[str]) -> Characters:
        """The network's input for `texts`, of which one at least has a visible character."""
        joined = "\n".join(texts)
        all_codes = _codes(joined)
        is_space, onsets, finals = _character_tables()
        positions = np.flatnonzero(~is_space[all_codes])
        codes = all_codes[positions]
        text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
        bounds = positions.searchsorted(text_starts)
        lengths = bounds[1:] - bounds[:-1]
        before, after = places_in_runs(lengths)
        gaps = _gaps(all_codes, positions)
        gaps[bounds] = _EDGE_OF_TEXT
        *from_dictionary, morpheme_rows = self._dictionary_features(texts, len(codes))
        prefixes, prefix_rows = self._known_prefixes(joined)
        features = [
            self._character_rows[codes],
            onsets[codes],
            finals[codes],
            1 + 7 * gaps[:-1] + gaps[1:],
            *from_dictionary,
            self._given_name_ranks(codes, after),
            prefixes[positions],
        ]
        return Characters(
            _columns(features),
            _columns([morpheme_rows, prefix_rows[positions]]),
            _columns([before, after]),
            (positions - text_starts[:-1].repeat(lengths)).astype(np.int32),
            bounds.astype(np.int32),
        )

    def _dictionary_features(self, texts: Sequence[str], count: int) -> list[Numbers]:
        morphemes = analyse(texts)
        lengths = np.array([len(surface) for surface in morphemes.surfaces])
        if lengths.sum() != count:
            raise DetectionError("The dictionary did not read the whole text.")
        row_of = self.word_rows.get
        rows = np.array([row_of(word) or row_of(word.lower(), 0) for word in morphemes.surfaces])
        before, after = places_in_runs(lengths)
        part_of_speech = np.minimum(morphemes.parts_of_speech, 255).repeat(lengths)
        rarity = np.clip(morphemes.costs // 500 + 2, 0, 15) + 16 * morphemes.unknown
        return [
            4 * part_of_speech + 2 * (before == 0) + (after == 0),
            morphemes.word_classes.repeat(lengths),
            (1 + rarity).repeat(lengths),
            rows.repeat(lengths),
        ]

    def _known_prefixes(self, text: str) -> tuple[Numbers, Numbers]:
        """Mark the longest known word that each word starts with; MeCab cuts new words to bits."""
        marks, rows = [0] * len(text), [0] * len(text)
        for word in _WORD.finditer(text):
            start = word.start()
            for length in range(min(_LONGEST_PREFIX, word.end() - start), 1, -1):
                if row := self.word_rows.get(text[start : start + length]):
                    rows[start : start + length] = [row] * length
                    marks[start : start + length] = _prefix_marks(length)
                    break
        return np.array(marks, np.int32), np.array(rows, np.int32)

    def _given_name_ranks(self, codes: Numbers, after: Numbers) -> Numbers:
        """How common a given name starts at each character, and how common a one ends there."""
        pairs = _pairs(codes)
        nearest = np.minimum(self._name_pairs.searchsorted(pairs), len(self._name_pairs) - 1)
        ranks = np.zeros(len(codes) + 1, np.int32)
        is_name = (self._name_pairs[nearest] == pairs) & (after[:-1] > 0)
        ranks[1:-1] = self._name_ranks[nearest] * is_name
        return 6 * ranks[1:] + ranks[:-1]


def _codes(text: str) -> Numbers:
    """Code points, with all those beyond the basic plane, such as emoji, as one."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)
    return np.minimum(codes, _PLANE - 1)


def _pairs(codes: Numbers) -> NDArray[np.int64]:
    return codes[:-1].astype(np.int64) * _PLANE + codes[1:]


def _columns(columns: Sequence[Numbers]) -> Numbers:
    return np.ascontiguousarray(np.array(columns, np.int32).T)


def places_in_runs(lengths: Numbers) -> tuple[Numbers, Numbers]:
    """With runs of these lengths end to end: how many of its run precede and follow an item."""
    ends = lengths.cumsum().repeat(lengths)
    after = ends - np.arange(1, len(ends) + 1)
    return lengths.repeat(lengths) - after - 1, after


def _gaps(codes: Numbers, positions: NDArray[np.intp]) -> Numbers:
    """The gap before each visible character, and after the last.

    0 is none, 1 a space, 2 several, 3 a tab, 4 a line break and 5 an empty line.
    """
    gaps = np.zeros(len(positions) + 1, np.int32)
    gaps[1:-1] = np.minimum(positions[1:] - positions[:-1] - 1, 2)
    gaps[positions.searchsorted((codes == ord("\t")).nonzero()[0])] = 3
    breaks = positions.searchsorted((codes == ord("\n")).nonzero()[0])
    gaps[breaks] = 4
    gaps[breaks[1:][breaks[1:] == breaks[:-1]]] = 5
    return gaps


@cache
def _prefix_marks(length: int) -> list[int]:
    return [3 * length, *[3 * length + 1] * (length - 2), 3 * length + 2]


@cache
def _character_tables() -> tuple[NDArray[np.bool_], Numbers, Numbers]:
    """By code point: is it white space, its onset and vowel or else its category, its final."""
    is_space = np.zeros(_PLANE, bool)
    is_space[_SPACES] = True
    kinds = {name: number for number, name in enumerate(_CATEGORIES, 401)}
    onsets = np.array([kinds.get(category(chr(code)), 400) for code in range(_PLANE)], np.int32)
    finals = np.zeros(_PLANE, np.int32)
    syllables = np.arange(_SYLLABLES)
    onsets[_FIRST_SYLLABLE + syllables] = 1 + syllables // _FINALS
    finals[_FIRST_SYLLABLE + syllables] = 1 + syllables % _FINALS
    return is_space, onsets, finals
