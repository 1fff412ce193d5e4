"""Write the results as Markdown."""

import os
import platform
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks.detectors.measure import Results
from benchmarks.detectors.samples import REGULATIONS, Rounds, Samples, characters
from benchmarks.detectors.systems import BASELINE, OURS

Row = Sequence[str]


def markdown(results: Results, samples: Samples) -> str:
    sections = [
        _table(
            "Accuracy",
            "Exact-match micro F1. Flagged counts texts without a gold span that got a finding.",
            ("Set", "System", "Precision", "Recall", "F1", "Names F1", "Covered", "Flagged"),
            _accuracy_rows(results, samples),
            text_columns=2,
        ),
        _table(
            "False names",
            f"On {_size([_regulations(samples)])} of regulations that name nobody.",
            ("System", "Names found", "Per 100,000 characters"),
            _false_name_rows(results, characters([_regulations(samples)])),
        ),
        _table(
            "Speed",
            "Characters per CPU second on one thread, one call a text. "
            f"Sentences: {_size(samples.sentences)}. "
            f"Long documents: {_size(samples.long_documents)}.",
            ("System", "Sentences", "× baseline", "Long documents", "× baseline"),
            _speed_rows(results),
        ),
        _table(
            "Memory and start-up",
            "Peak resident memory over all texts above; median time from process start.",
            ("System", "Peak memory", "Start to first result"),
            [
                (
                    OURS.name,
                    f"{results.peak_bytes / 1e6:.0f} MB",
                    f"{results.seconds_to_first_result:.1f} s",
                )
            ],
        ),
        _table(
            "Two cores",
            f"`Deidentifier.analyze_many` by the wall clock, once loaded: {_size(samples.corpus)}.",
            ("Run on", "Characters per second", "Gain"),
            _corpus_rows(results, characters(samples.corpus)),
        ),
        _table(
            "Versions",
            f"{_processor()}, {os.cpu_count()} logical cores, Python {platform.python_version()}.",
            ("System", "Packages"),
            _version_rows(results),
            text_columns=2,
        ),
    ]
    return "\n\n".join(sections)


def _accuracy_rows(results: Results, samples: Samples) -> Iterator[Row]:
    for name, each in samples.sets.items():
        if name == REGULATIONS:
            continue
        spans = results.accuracy[OURS.name][name].total.gold
        heading = f"{name} ({len(each.documents):,} texts, {spans:,} values)"
        for system, reports in results.accuracy.items():
            report = reports[name]
            total, names = report.total, report.by_label["PERSON"]
            rates = (total.precision, total.recall, total.f1, names.f1, report.covered_share)
            flagged = _share(report.flagged, report.clean_texts)
            yield heading, system, *(f"{rate:.3f}" for rate in rates), flagged
            heading = ""
        for system in results.missing:
            yield "", system, *["missing"] * 6


def _regulations(samples: Samples) -> list[str]:
    return [document.text for document in samples.sets[REGULATIONS].documents]


def _false_name_rows(results: Results, size: int) -> Iterator[Row]:
    for system, reports in results.accuracy.items():
        count = reports[REGULATIONS].total.predicted
        yield system, f"{count:,}", f"{count / size * 100_000:.1f}"


def _speed_rows(results: Results) -> Iterator[Row]:
    for system in results.sentence_speed:
        row = [system]
        for speed in (results.sentence_speed, results.document_speed):
            row += [f"{speed[system]:,.0f}", f"{speed[system] / speed[BASELINE.name]:.2f}"]
        yield row
    for system in results.missing:
        yield system, *["missing"] * 4


def _corpus_rows(results: Results, size: int) -> Iterator[Row]:
    one_thread = next(iter(results.corpus_seconds.values()))
    for way, seconds in results.corpus_seconds.items():
        yield way, f"{size / seconds:,.0f}", f"{one_thread / seconds:.2f} ×"


def _version_rows(results: Results) -> Iterator[Row]:
    for system, versions in results.versions.items():
        yield system, ", ".join(f"{package} {version}" for package, version in versions.items())
    for system, reason in results.missing.items():
        yield system, f"missing: {reason}"


def _table(title: str, note: str, header: Row, rows: Iterable[Row], text_columns: int = 1) -> str:
    rule = ["---" if column < text_columns else "---:" for column in range(len(header))]
    lines = (f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    return f"## {title}\n\n{note}\n\n" + "\n".join(lines)


def _share(count: int, total: int) -> str:
    return f"{count / total:.1%} ({count:,} of {total:,})" if total else "no clean texts"


def _size(rounds: Rounds) -> str:
    count = sum(map(len, rounds))
    return f"{characters(rounds):,} characters in {count:,} {'text' if count == 1 else 'texts'}"


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    details = cpuinfo.read_text() if cpuinfo.is_file() else ""
    if not (name := re.search(r"^model name\s*: (.+)", details, re.MULTILINE)):
        return platform.processor() or platform.machine()
    # These decide how fast INT8 products run, and a virtual machine's model name hides them.
    flags = sorted(set(re.findall(r"\b(?:avx2|avx(?:512)?_vnni)\b", details)))
    return f"{name[1]} ({', '.join(flags)})" if flags else name[1]
