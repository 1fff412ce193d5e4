"""The labelled sets, and the fixed samples of them that are timed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from presidio_ko.errors import InputError
from presidio_ko.evaluation.gold import LabelledText, read_gold

DIALOGUE = "KDPII dialogue"
BUSINESS = "Business documents"
HARD_CASES = "Hard cases"
KLUE = "KLUE NER"
_FILES = {DIALOGUE: "kdpii", BUSINESS: "business", HARD_CASES: "hard-cases", KLUE: "klue-ner"}
# KLUE also labels dates, times and quantities, by conventions that are not about PII.
_KLUE_LABELS = frozenset({"PERSON", "LOCATION", "ORGANIZATION"})
# KLUE is no PII set, and whole it would double the time that scoring takes.
_KLUE_TEXTS = 1_000
_LONG_DOCUMENT_CHARACTERS = 5_000

Rounds = list[list[str]]


@dataclass(frozen=True)
class Sizes:
    # None scores every text.
    scored_texts: int | None
    sentences: int
    long_documents: int
    corpus_documents: int
    starts: int


FULL = Sizes(scored_texts=None, sentences=300, long_documents=3, corpus_documents=150, starts=3)
QUICK = Sizes(scored_texts=70, sentences=50, long_documents=1, corpus_documents=30, starts=1)


@dataclass(frozen=True)
class EvalSet:
    documents: list[LabelledText]
    labels: frozenset[str]


@dataclass(frozen=True)
class Samples:
    """No text comes twice in what one system is timed on, so a cache of results gains nothing."""

    sets: dict[str, EvalSet]
    sentences: Rounds
    long_documents: Rounds
    corpus: Rounds


def read_samples(data: Path, sizes: Sizes) -> Samples:
    sets, texts = {}, {}
    for name, stem in _FILES.items():
        path = data / "eval" / f"{stem}.jsonl"
        if not path.is_file():
            raise InputError(f"{path} is missing. Name the folder that holds eval/.")
        documents = read_gold(path)
        Random(0).shuffle(documents)
        labels = frozenset(span.entity_type for d in documents for span in d.spans or ())
        if name == KLUE:
            documents, labels = documents[:_KLUE_TEXTS], _KLUE_LABELS
        sets[name] = EvalSet(documents[: sizes.scored_texts], labels)
        texts[name] = list(dict.fromkeys(document.text for document in documents))
    pairs = zip(texts[DIALOGUE], texts[KLUE], strict=False)
    sentences = [text for pair in pairs for text in pair]
    return Samples(
        sets,
        sentences=_rounds(sentences[: sizes.sentences], 50),
        long_documents=_rounds(_joined(texts[BUSINESS])[: sizes.long_documents], 1),
        corpus=_rounds(texts[BUSINESS][: sizes.corpus_documents], 75),
    )


def characters(rounds: Rounds) -> int:
    return sum(len(text) for texts in rounds for text in texts)


def _joined(texts: Sequence[str]) -> list[str]:
    documents = [""]
    for text in texts:
        if len(documents[-1]) >= _LONG_DOCUMENT_CHARACTERS:
            documents.append("")
        documents[-1] += text + "\n\n"
    return documents


def _rounds(texts: list[str], size: int) -> Rounds:
    return [texts[start : start + size] for start in range(0, len(texts), size)]
