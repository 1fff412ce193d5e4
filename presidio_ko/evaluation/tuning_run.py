"""Tune the bundled model on labelled text, and measure it on a part that is held out."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from presidio_ko._support.extras import require_extra
from presidio_ko.deidentifier import Deidentifier
from presidio_ko.errors import InputError
from presidio_ko.evaluation.gold import LabelledText
from presidio_ko.evaluation.scoring import Report, score
from presidio_ko.korean.folding import fold
from presidio_ko.ner.learning.samples import ENTITY_TYPES, Piece, Sample
from presidio_ko.ner.new_folder import new_model_folder
from presidio_ko.spans import settle

_LEAST_TEXTS = 10
_HELD_OUT_ONE_IN = 5


class Tuning(NamedTuple):
    trained_texts: int
    held_out_texts: int
    # Labels of the file that the model has no tag for. Rules or a policy's patterns find those.
    labels_not_learnt: list[str]
    before: Report
    after: Report


def tune_model(
    documents: Sequence[LabelledText],
    target: Path,
    on_step: Callable[[int], None],
    steps: int | None = None,
) -> Tuning:
    """Write `target`, which must be new or empty, only once the result has loaded and run.

    `on_step` is given the number of all steps after each one.
    """
    require_extra("train", "torch", "onnx")
    from presidio_ko.ner.learning.tuning import steps_for, tune

    # A text that stood on both sides of the split would flatter the result.
    distinct = list({doc.text: doc for doc in documents if doc.text.strip()}.values())
    if len(distinct) < _LEAST_TEXTS:
        raise InputError(
            f"Tuning needs {_LEAST_TEXTS} different texts at least, and there are {len(distinct)}. "
            "Give each paragraph of a long document a line of its own."
        )
    labels = {span.entity_type for document in distinct for span in document.spans or ()}
    if labels and labels.isdisjoint(ENTITY_TYPES):
        raise InputError(f"The model learns only {', '.join(ENTITY_TYPES)}, and no span has one.")
    Random(0).shuffle(distinct)
    cut = len(distinct) // _HELD_OUT_ONE_IN
    held_out, kept = distinct[:cut], distinct[cut:]
    # A type that the file never uses may just not have been labelled, so it is left as it is.
    # A file without any span says that nothing in it is personal data.
    unlabelled = tuple(entity for entity in ENTITY_TYPES if labels and entity not in labels)
    samples = [_sample(document, unlabelled) for document in kept]
    total = steps or steps_for(samples)
    # The weights can hold what they were trained on.
    with new_model_folder(target, private=True) as scratch:
        tune(samples, scratch, total, lambda: on_step(total))
        before, after = (_scored(held_out, model, labels) for model in (None, scratch))
    return Tuning(len(kept), len(held_out), sorted(labels - set(ENTITY_TYPES)), before, after)


def _sample(document: LabelledText, unlabelled: tuple[str, ...]) -> Sample:
    spans = [span for span in document.spans or () if span.entity_type in ENTITY_TYPES]
    marks = [span[:3] for span in settle(spans, document.text)]
    pieces = Sample.marked(document.text, marks, unlabelled).pieces
    return Sample([Piece(fold(text), entity, maybe) for text, entity, maybe in pieces])


def _scored(documents: Sequence[LabelledText], model: Path | None, labels: set[str]) -> Report:
    detector = Deidentifier(model=model, entities="all" if labels else None)
    return score(documents, detector.analyze_many(d.text for d in documents), labels=labels)
