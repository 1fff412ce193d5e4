"""What `presidio-ko model tune` gains on a new kind of text, and what it costs on the others.

`site_log.txt` is a model-written building-site diary, full of trade jargon and workers' nicknames,
with each made-up name in square brackets. The command gets 200 of its lines; the rest measure it.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.detectors.samples import REGULATIONS, EvalSet, read_sets
from presidio_ko import Deidentifier, Span
from presidio_ko.evaluation.gold import LabelledText
from presidio_ko.evaluation.scoring import Report, score
from presidio_ko.evaluation.tuning_run import tune_model

_GIVEN_LINES = 200
_NAME = re.compile(r"\[(.+?)\]")


def _labelled(line: str) -> LabelledText:
    spans = []
    for number, name in enumerate(_NAME.finditer(line)):
        start = name.start() - 2 * number
        spans.append(Span(start, start + len(name[1]), "PERSON", 1.0))
    return LabelledText("", _NAME.sub(r"\1", line), spans)


def _scored(each: EvalSet, detector: Deidentifier) -> Report:
    findings = detector.analyze_many(document.text for document in each.documents)
    return score(each.documents, findings, labels=each.labels)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tuning", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds eval/ and text/")
    parser.add_argument("--half", choices=["studied", "published"], default="published")
    options = parser.parse_args()
    lines = Path(__file__).with_name("site_log.txt").read_text(encoding="utf-8").splitlines()
    documents = [_labelled(line) for line in Random(0).sample(lines, len(lines))]
    sets = {
        "Site diary": EvalSet(documents[_GIVEN_LINES:], frozenset({"PERSON"})),
        **read_sets(options.data, options.half),
    }
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        tune_model(documents[:_GIVEN_LINES], Path(folder), lambda _: None)
        print(f"Tuning took {time.perf_counter() - started:.0f} s.\n")
        detectors = [Deidentifier(model=model, entities="all") for model in (None, folder)]
        print("| Set | Texts | F1 before | F1 after | Errors before | Errors after |")
        print("|---|--:|--:|--:|--:|--:|")
        for name, each in sets.items():
            reports = [_scored(each, detector) for detector in detectors]
            rates = ["" if name == REGULATIONS else f"{r.total.f1:.3f}" for r in reports]
            errors = [str(len(report.mistakes)) for report in reports]
            print(f"| {' | '.join([name, f'{len(each.documents):,}', *rates, *errors])} |")


if __name__ == "__main__":
    main()
