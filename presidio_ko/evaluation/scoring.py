"""Score findings against gold spans.

F1 counts exact matches. A gold span is *covered* if findings of any type hide all its letters and
digits. A text with no gold span is *flagged* if something was found in it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from presidio_ko.evaluation.gold import LabelledText
from presidio_ko.spans import Span

_CONTEXT = 20


@dataclass
class Counts:
    gold: int = 0
    predicted: int = 0
    correct: int = 0

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.gold + self.predicted, 1)

    def figures(self) -> dict[str, float]:
        return {**vars(self), "precision": self.precision, "recall": self.recall, "f1": self.f1}


class Mistake(NamedTuple):
    id: str
    kind: str
    label: str
    start: int
    end: int
    context: str


@dataclass
class Report:
    by_label: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    covered: int = 0
    clean_texts: int = 0
    flagged: int = 0
    mistakes: list[Mistake] = field(default_factory=list, repr=False)

    @property
    def total(self) -> Counts:
        rows = [(c.gold, c.predicted, c.correct) for c in self.by_label.values()]
        return Counts(*map(sum, zip(*rows, strict=True)))

    @property
    def covered_share(self) -> float:
        return self.covered / max(self.total.gold, 1)

    def figures(self) -> dict[str, Any]:
        return {
            **self.total.figures(),
            "covered": self.covered_share,
            "flagged": self.flagged,
            "clean_texts": self.clean_texts,
            "labels": {label: c.figures() for label, c in sorted(self.by_label.items())},
        }


def score(
    documents: Sequence[LabelledText],
    predictions: Iterable[Sequence[Span]],
    *,
    labels: Collection[str] | None = None,
) -> Report:
    """Score the `predictions` for `documents`, which come in the same order.

    Only the types in `labels` count. By default those are the types that the gold spans use, or all
    types if there are no gold spans.
    """
    scored = set(labels or (span.entity_type for d in documents for span in d.spans or ()))
    report = Report()
    for document, found in zip(documents, predictions, strict=True):
        gold, predicted = (
            _joined([s for s in spans if s.entity_type in scored or not scored], document.text)
            for spans in (document.spans or (), found)
        )
        for span in gold:
            report.by_label[span.entity_type].gold += 1
        for span in predicted:
            report.by_label[span.entity_type].predicted += 1
            report.by_label[span.entity_type].correct += span in gold
        exposed = set(uncovered(gold, found, document.text))
        report.covered += len(gold) - len(exposed)
        report.clean_texts += not gold
        report.flagged += bool(predicted and not gold)
        for span in sorted(gold ^ predicted):
            kind = "missed" if span in exposed else "inexact" if span in gold else "false"
            report.mistakes.append(_mistake(document, kind, span))
    return report


def uncovered(gold: Iterable[Span], found: Iterable[Span], text: str) -> list[Span]:
    """The gold spans with a letter or digit outside every found span, of whatever type."""
    hidden = bytearray(len(text))
    for span in found:
        hidden[span.start : span.end] = b"\1" * (span.end - span.start)
    return [s for s in gold if any(text[i].isalnum() and not hidden[i] for i in range(*s[:2]))]


def _joined(spans: list[Span], text: str) -> set[Span]:
    """Join neighbouring parts of an address, since corpora differ on whether it is one span."""
    joined: list[Span] = []
    for span in sorted(spans):
        last = joined[-1] if joined else None
        if (
            last
            and last.entity_type == span.entity_type == "LOCATION"
            and not text[last.end : span.start].strip(" ")
        ):
            joined[-1] = last._replace(end=max(last.end, span.end))
        else:
            joined.append(span._replace(score=1.0))
    return set(joined)


def _mistake(document: LabelledText, kind: str, span: Span) -> Mistake:
    text, (start, end, label, _) = document.text, span
    context = (
        f"{text[max(0, start - _CONTEXT) : start]}«{text[start:end]}»{text[end : end + _CONTEXT]}"
    )
    return Mistake(document.id, kind, label, start, end, context)
