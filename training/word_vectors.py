"""Word vectors, which give the network the vocabulary that it is too small to learn itself."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from kiwipiepy import Kiwi
from safetensors import safe_open

from presidio_ko.ner.morphemes import analyse

BORROWED_WIDTH = 56
COUNTED_WIDTH = 32
_ANCHORS = 192
_ENGLISH_MODEL = "google-bert/bert-base-cased"
_LEAST_COUNT = 5
_CONTEXT_WORDS = 6000
_CONTEXT_OFFSETS = (-2, -1, 1, 2)
# Where a spelling has several readings, Kiwi's vector is taken from the first of these.
_READINGS = ("NNG", "NNP", "MAG", "XR", "IC", "NP", "NR", "NNB", "VV", "VA")

Vectors = dict[str, torch.Tensor]


def word_vectors(lines: Iterable[str]) -> tuple[list[str], torch.Tensor]:
    """The words, and their vectors after a first row of zeros for an unknown word."""
    borrowed, counted = _from_kiwi() | _from_english_model(), _from_counts(lines)
    words = sorted({*borrowed, *counted})
    table = torch.zeros(len(words) + 1, BORROWED_WIDTH + COUNTED_WIDTH)
    for row, word in enumerate(words, 1):
        table[row, :BORROWED_WIDTH] = borrowed.get(word, 0)
        table[row, BORROWED_WIDTH:] = counted.get(word, 0)
    return words, table


def _from_kiwi() -> Vectors:
    """Kiwi gives only similarities, so its vectors are rebuilt from those to a few anchor words."""
    kiwi = Kiwi(num_workers=1, load_default_dict=False, load_multi_dict=False)
    readings: dict[str, list[int]] = {}
    for morpheme in kiwi.most_similar_morphemes(("사람", "NNG"), top_n=10**6):
        if morpheme.tag.partition("-")[0] in _READINGS and not morpheme.form.isascii():
            readings.setdefault(morpheme.form, []).append(morpheme.id)
    # Morphemes are numbered by frequency, so the least number is the usual reading.
    words, ids = list(readings), [min(each) for each in readings.values()]
    anchors = Random(0).sample(range(len(ids)), _ANCHORS)
    similarity = kiwi.morpheme_similarity
    matrix = torch.tensor([[similarity(id_, ids[a]) for a in anchors] for id_ in ids]).nan_to_num()
    values, axes = torch.linalg.eigh(matrix[anchors])
    strong = values > 1e-3 * values.max()
    vectors = matrix @ axes[:, strong] / values[strong].sqrt()
    return _reduced(words, vectors, BORROWED_WIDTH)


def _from_english_model() -> Vectors:
    vocabulary = hf_hub_download(_ENGLISH_MODEL, "vocab.txt")
    with open(vocabulary, encoding="utf-8") as file:  # noqa: PTH123
        rows = {w: row for row, w in enumerate(file.read().split("\n")) if _is_english(w)}
    with safe_open(hf_hub_download(_ENGLISH_MODEL, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    return _reduced(list(rows), table[list(rows.values())], BORROWED_WIDTH)


def _is_english(word: str) -> bool:
    return len(word) > 1 and word.isascii() and word.isalpha()


def _from_counts(lines: Iterable[str]) -> Vectors:
    """Vectors from which words stand just before and after each word (positive PMI)."""
    tokens = [word for line in lines for word in (*analyse([line]).surfaces, "")]
    words = [
        word
        for word, count in Counter(tokens).most_common()
        if count >= _LEAST_COUNT and (len(word) < 2 or word.isalpha())
    ]
    row_of = {word: row for row, word in enumerate(words)}
    ids = np.array([row_of.get(token, -1) for token in tokens])
    width = _CONTEXT_WORDS * len(_CONTEXT_OFFSETS)
    cells = []
    for number, offset in enumerate(_CONTEXT_OFFSETS):
        context = np.roll(ids, -offset)
        known = (ids >= 0) & (context >= 0) & (context < _CONTEXT_WORDS)
        cells.append(ids[known] * width + number * _CONTEXT_WORDS + context[known])
    unique, counts = np.unique(np.concatenate(cells), return_counts=True)
    rows, columns = np.divmod(unique, width)
    chance = np.bincount(columns, counts) ** 0.75
    pmi = np.log(counts / np.bincount(rows, counts)[rows] / (chance / chance.sum())[columns]).clip(
        0
    )
    pmi /= np.sqrt(np.bincount(rows, pmi**2))[rows] + 1e-6
    matrix = torch.sparse_coo_tensor(
        np.array([rows, columns]),
        pmi.astype(np.float32),
        (len(words), width),
        check_invariants=True,
    )
    left, values, _ = torch.svd_lowrank(matrix, q=2 * COUNTED_WIDTH, niter=3)
    vectors = _reduced(words, left * values, COUNTED_WIDTH)
    del vectors[""]
    return vectors


def _reduced(words: Sequence[str], vectors: torch.Tensor, width: int) -> Vectors:
    """The main axes of `vectors`, evened out half way, with entries of about 1 in size."""
    centred = torch.nn.functional.normalize(vectors)
    centred -= centred.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, -width:] / variances[-width:] ** 0.25
    return dict(zip(words, torch.nn.functional.normalize(reduced) * width**0.5, strict=True))
