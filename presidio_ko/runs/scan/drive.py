"""One scan of a folder, from the walk to the rows in order of risk."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from presidio_ko._support.output_guard import OutputGuard
from presidio_ko._support.version import __version__
from presidio_ko.errors import ConfigurationError
from presidio_ko.formats.pages.tesseract import require_tesseract
from presidio_ko.formats.text_streams import checked_encoding
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.pipeline.needed_files import guard_for
from presidio_ko.runs.scan.file_scanner import FileScanner, Target
from presidio_ko.runs.scan.journal import Journal, open_journal
from presidio_ko.runs.scan.reports import check_report_name, is_report, write_report
from presidio_ko.runs.scan.rows import Report, Row, Totals
from presidio_ko.runs.scan.shown_paths import shown_path
from presidio_ko.runs.scan.walking import Entry, walk
from presidio_ko.runs.workers import Lost, map_in_processes

#: The types that the bundled model finds. All others are found by rules alone.
NEED_THE_MODEL = frozenset(
    """PERSON LOCATION USER_ID SECRET DATE_OF_BIRTH ORGANIZATION POSITION AGE SALARY
    SENSITIVE_ATTRIBUTE""".split()  # noqa: SIM905
)
_REPORT, _PROGRESS = "the report", "the scan's progress file"


@dataclass(frozen=True, kw_only=True)
class Options:
    """How a scan reads, and where it writes."""

    #: The report's file. The progress of the scan is kept beside it.
    report: Path | None = None
    encoding: str | None = None
    ocr: bool = False
    jobs: int = 1
    #: How long one file may take, or None for no limit.
    seconds: float | None = None


def scan(
    pipeline: Pipeline, top: Path, options: Options, progress: Callable[[Row, Totals], object]
) -> Totals:
    """Read every file at or below `top`, and write the report that `options` name.

    Args:
        pipeline: Decides what is found.
        top: A folder or a file.
        options: How to read, and where to write.
        progress: Called with each file's row and the totals so far, as files are finished.
    """
    encoding = options.encoding and checked_encoding(options.encoding)
    if options.ocr:
        require_tesseract()
    guard = guard_for(pipeline)
    journal_path = _claim(options.report, top, guard) if options.report else None
    pipeline, settings = _loaded(pipeline)
    settings |= {"ocr": options.ocr, "encoding": encoding}
    totals = Totals()

    def count(row: Row) -> None:
        totals.add(row)
        progress(row, totals)

    def to_read(journal: Journal) -> Iterator[Target]:
        for entry in walk(top):
            if options.report and _is_ours(entry, guard):
                continue
            name = shown_path(entry.name)
            stamp = _stamp(entry, name, settings)
            if entry.cause:
                journal.add(row := Row(name, unread=[entry.cause]), None)
                count(row)
            elif earlier := journal.take_over(stamp):
                totals.resumed += 1
                count(earlier)
            else:
                yield Target(entry.path, name, stamp)

    scanner = FileScanner(pipeline, encoding, options.ocr)
    with open_journal(journal_path, pipeline.policy.catalogue) as journal:
        results = map_in_processes(
            scanner, to_read(journal), jobs=options.jobs, seconds=options.seconds
        )
        with closing(results):
            for target, result in results:
                row = (
                    Row(target.name, unread=[result.cause]) if isinstance(result, Lost) else result
                )
                # The cause may have passed by the next run, as a lock or a lack of time does.
                journal.add(row, None if row.unread else target.stamp)
                count(row)
        if options.report:
            report = Report(settings, totals, journal.rows(), pipeline.policy.catalogue)
            write_report(report, options.report)
    return totals


def _loaded(pipeline: Pipeline) -> tuple[Pipeline, dict[str, Any]]:
    """The pipeline to use, loaded before the processes fork, and all that decides its findings."""
    model = None
    if pipeline.model is None and NEED_THE_MODEL.isdisjoint(pipeline.entities):
        pipeline = pipeline.without_model()
    else:
        from presidio_ko.ner.tagger import load_tagger

        model = load_tagger(pipeline.model).version
    list(pipeline.analyze_many([""]))
    return pipeline, {
        "presidio_ko": __version__,
        "model": model,
        "policy": pipeline.policy.name,
        "policy_fingerprint": pipeline.policy.fingerprint,
        "entities": sorted(pipeline.entities),
    }


def _claim(report: Path, top: Path, guard: OutputGuard) -> Path:
    """Reserve the report and the journal beside it, and give the journal's path."""
    check_report_name(report)
    if report.is_dir():
        raise ConfigurationError("The report's name is taken by a folder.")
    if report.exists() and report.resolve().is_relative_to(top.resolve()):
        _check_is_report(report)
    guard.claim(report, _REPORT)
    journal = report.with_name(f".{report.name}.progress")
    guard.claim(journal, _PROGRESS)
    guard.protect([f"{journal}-journal"], _PROGRESS)
    return journal


def _is_ours(entry: Entry, guard: OutputGuard) -> bool:
    """Whether it is a file that this scan writes. A link in the folder may lead to the report."""
    role = guard.role_of(entry.path)
    if role == _REPORT and entry.status:
        _check_is_report(entry.path)
    return role in (_REPORT, _PROGRESS)


def _check_is_report(path: Path) -> None:
    if not is_report(path):
        raise ConfigurationError("The report would replace an input. Give it another name.")


def _stamp(entry: Entry, name: str, settings: dict[str, Any]) -> str | None:
    """A digest that changes with the file and with the settings.

    A number in a path could be guessed from a digest, so only the shown name goes into it. The
    inode tells equal ones apart.
    """
    status = entry.status
    if status is None or ("*" in name and not status.st_ino):
        return None
    facts = [settings, name, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()
