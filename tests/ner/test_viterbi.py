from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from presidio_ko.errors import ModelError
from presidio_ko.ner.viterbi import Decoder
from presidio_ko.ner.windows import cut_windows

BIO = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
BIOES = ["O", "B-PER", "I-PER", "E-PER", "S-PER"]


def decode(tags, rows):
    logits = np.log(np.array([[row.get(tag, 1e-6) for tag in tags] for row in rows], np.float32))
    return [span[:3] for span in Decoder(tags).decode(logits)]


def test_a_span_never_starts_with_inside():
    rows = [{"O": 0.6, "B-PER": 0.4}, {"I-PER": 0.9, "O": 0.1}]
    assert decode(BIO, rows) == [(0, 1, "PER")]


def test_a_span_keeps_one_label():
    rows = [{"B-PER": 0.9, "B-LOC": 0.1}, {"I-LOC": 0.6, "I-PER": 0.4}]
    assert decode(BIO, rows) == [(0, 1, "PER")]


def test_neighbours_stay_apart():
    assert decode(BIO, [{"B-PER": 1}, {"B-PER": 1}]) == [(0, 0, "PER"), (1, 1, "PER")]


def test_a_label_without_a_begin_tag_starts_with_inside():
    assert decode(["O", "I-PER"], [{"O": 1}, {"I-PER": 1}, {"I-PER": 1}]) == [(1, 2, "PER")]


def test_other_schemes_are_refused():
    with pytest.raises(ModelError, match="neither BIO nor BIOES"):
        Decoder(["LABEL_0", "LABEL_1"])


@given(st.integers(0, 10_000), st.integers(1, 5))
def test_bioes_finds_the_best_of_all_well_formed_sequences(seed, length):
    logits = np.random.default_rng(seed).normal(size=(length, 5)).astype(np.float32)
    sequences = [
        parts
        for parts in product("OBIES", repeat=length)
        if all((a in "BI") == (b in "IE") for a, b in pairwise("O" + "".join(parts) + "O"))
    ]
    best = max(sequences, key=lambda s: sum(logits[i, "OBIES".index(p)] for i, p in enumerate(s)))
    spans = list(Decoder(BIOES).decode(logits))
    assert [s.first for s in spans] == [i for i, part in enumerate(best) if part in "BS"]
    assert [s.last for s in spans] == [i for i, part in enumerate(best) if part in "ES"]


@given(st.integers(1, 3000), st.integers(8, 200))
def test_windows_keep_each_position_once_and_away_from_edges(length, size):
    overlap = size // 4
    windows = cut_windows(length, size, overlap)
    assert [i for w in windows for i in range(w.keep_start, w.keep_end)] == list(range(length))
    assert all(0 <= w.start < w.end <= length and w.end - w.start <= size for w in windows)
    for a, b in pairwise(windows):
        assert min(a.end - a.keep_end, b.keep_start - b.start) >= overlap // 2


@given(st.integers(0, 10_000))
def test_a_long_text_is_decoded_as_its_parts_are(seed):
    random, decoder = np.random.default_rng(seed), Decoder(BIOES)
    parts = [random.normal(size=(4, 5)).astype(np.float32) for _ in range(3)]
    outside = np.array([[20, 0, 0, 0, 0]], np.float32)
    whole = np.concatenate([parts[0], outside, parts[1], outside, parts[2]])
    expected = [
        (span.first + 5 * number, span.last + 5 * number)
        for number, part in enumerate(parts)
        for span in decoder.decode(part)
    ]
    assert [span[:2] for span in decoder.decode(whole)] == expected
