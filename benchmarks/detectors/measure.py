"""Take the measurements."""

import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.detectors.process import NotInstalledError, Process
from benchmarks.detectors.samples import EvalSet, Rounds, Samples, characters
from benchmarks.detectors.systems import BASELINE, OURS, OURS_BATCHED, PEERS
from presidio_ko.evaluation.scoring import Report, score
from presidio_ko.spans import Span


@dataclass(frozen=True)
class Results:
    """Dictionaries are keyed by system name. Speeds are characters per CPU second."""

    versions: dict[str, dict[str, str]]
    missing: dict[str, str]
    sentence_speed: dict[str, float]
    document_speed: dict[str, float]
    accuracy: dict[str, dict[str, Report]]
    peak_bytes: int
    seconds_to_first_result: float
    # Wall-clock time of each way to run the corpus, the one-thread way first.
    corpus_seconds: dict[str, float]


def measure(
    samples: Samples, *, baseline: Path, peers_python: str, model: str | None, starts: int
) -> Results:
    missing = {}
    with ExitStack() as stack:
        _progress("Loading the systems")
        ours = stack.enter_context(Process(OURS, model=model))
        detectors = [ours]
        for peer in PEERS:
            try:
                detectors.append(stack.enter_context(Process(peer, python=peers_python)))
            except NotInstalledError as error:
                missing[peer.name] = str(error)
        timed = [*detectors, stack.enter_context(Process(BASELINE, network=str(baseline)))]
        # Speed comes first: scoring shows the systems the same texts.
        _progress("Timing sentences and long documents")
        sentence_speed = _speeds(timed, samples.sentences)
        document_speed = _speeds(timed, samples.long_documents)
        _progress("Scoring")
        accuracy = {each.name: _accuracy(each, samples.sets) for each in detectors}
    _progress("Timing start-up, and the corpus on two cores")
    return Results(
        versions={each.name: each.versions for each in timed},
        missing=missing,
        sentence_speed=sentence_speed,
        document_speed=document_speed,
        accuracy=accuracy,
        peak_bytes=ours.peak_bytes,
        seconds_to_first_result=median(_seconds_to_first_result(model) for _ in range(starts)),
        corpus_seconds=_corpus_seconds(samples.corpus, model),
    )


def _speeds(processes: Sequence[Process], rounds: Rounds) -> dict[str, float]:
    """The systems take turns, so that a machine's slow spell falls on all of them."""
    seconds = dict.fromkeys((process.name for process in processes), 0.0)
    for texts in rounds:
        for process in processes:
            seconds[process.name] += process.detect(texts).cpu_seconds
    return {name: characters(rounds) / total for name, total in seconds.items()}


def _accuracy(process: Process, sets: Mapping[str, EvalSet]) -> dict[str, Report]:
    reports = {}
    for name, each in sets.items():
        findings = process.detect([document.text for document in each.documents]).findings
        reports[name] = score(each.documents, findings, labels=each.labels)
    return reports


def _seconds_to_first_result(model: str | None) -> float:
    with Process(OURS, model=model) as process:
        return process.seconds_to_first_result


def _corpus_seconds(rounds: Rounds, model: str | None) -> dict[str, float]:
    with ExitStack() as stack:

        def start(threads: int) -> Process:
            return stack.enter_context(Process(OURS_BATCHED, threads=threads, model=model))

        ways = {
            "One thread": [start(1)],
            "Two threads": [start(2)],
            "Two processes": [start(1), start(1)],
        }
        seconds = dict.fromkeys(ways, 0.0)
        for texts in rounds:
            for way, processes in ways.items():
                started = time.perf_counter()
                _detect_in_parallel(processes, texts)
                seconds[way] += time.perf_counter() - started
    return seconds


def _detect_in_parallel(processes: Sequence[Process], texts: Sequence[str]) -> list[list[Span]]:
    """Deal the texts out in turn, and return their findings in the texts' order."""
    count = len(processes)
    with ThreadPoolExecutor(count) as pool:
        replies = list(pool.map(Process.detect, processes, (texts[i::count] for i in range(count))))
    return [replies[i % count].findings[i // count] for i in range(len(texts))]


def _progress(message: str) -> None:
    print(f"{message}...", file=sys.stderr)
