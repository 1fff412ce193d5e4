"""The labelled sets, and the fixed samples of them that are timed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks.detectors.official_prose import filled_rulings, regulations
from presidio_ko.errors import InputError
from presidio_ko.evaluation.gold import LabelledText, read_gold

DIALOGUE = "KDPII dialogue"
NEWS = "Names in news"
REVIEWS = "Names in film reviews"
RULINGS = "Names in court rulings"
BUSINESS = "Business documents"
HARD_CASES = "Hard cases"
NOISY = "Noisy text"
REGULATIONS = "Regulations"
# These sets label only names, or label the rest by conventions that are not about personal data.
_NAMES_ONLY = (NEWS, REVIEWS, RULINGS, REGULATIONS)
# Errors are read on the even rows of a set alone, so that the odd rows can be published.
HALVES = {"studied": 0, "published": 1}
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


FULL = Sizes(scored_texts=None, sentences=300, long_documents=3, corpus_documents=300, starts=3)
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


def read_sets(data: Path, half: str = "published") -> dict[str, EvalSet]:
    def rows(stem: str) -> list[LabelledText]:
        path = data / "eval" / f"{stem}.jsonl"
        if not path.is_file():
            raise InputError(f"{path} is missing. Name the folder that holds eval/ and text/.")
        return read_gold(path)[HALVES[half] :: 2]

    klue = rows("klue-ner")
    documents = {
        DIALOGUE: rows("kdpii"),
        NEWS: [document for document in klue if document.id.endswith("wikitree")],
        REVIEWS: [document for document in klue if document.id.endswith("nsmc")],
        RULINGS: filled_rulings(data)[HALVES[half] :: 2],
        BUSINESS: rows("business"),
        HARD_CASES: rows("hard-cases"),
        NOISY: rows("noisy-cases"),
        REGULATIONS: regulations(data)[HALVES[half] :: 2],
    }
    return {
        name: EvalSet(each, frozenset({"PERSON"} if name in _NAMES_ONLY else _labels(each)))
        for name, each in documents.items()
    }


def _labels(documents: list[LabelledText]) -> set[str]:
    return {span.entity_type for document in documents for span in document.spans or ()}


def read_samples(data: Path, sizes: Sizes, half: str) -> Samples:
    sets, texts = {}, {}
    for name, whole in read_sets(data, half).items():
        documents = Random(0).sample(whole.documents, len(whole.documents))
        sets[name] = EvalSet(documents[: sizes.scored_texts], whole.labels)
        texts[name] = list(dict.fromkeys(document.text for document in documents))
    pairs = zip(texts[DIALOGUE], texts[NEWS], strict=False)
    sentences = [text for pair in pairs for text in pair]
    return Samples(
        sets,
        sentences=_rounds(sentences[: sizes.sentences], 50),
        long_documents=_rounds(_joined(texts[BUSINESS])[: sizes.long_documents], 1),
        corpus=_rounds(texts[BUSINESS][: sizes.corpus_documents], 150),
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
