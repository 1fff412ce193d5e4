"""Anonymize, analyze and restore a file, a folder or a binary stream."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from presidio_ko._support.outputs import atomic_file
from presidio_ko._support.settings import HOW_TO_MAKE_A_VAULT
from presidio_ko._support.version import __version__
from presidio_ko.directory.resolving import fingerprint_of
from presidio_ko.entities import resolve_entities
from presidio_ko.errors import ConfigurationError
from presidio_ko.formats.column_anonymizer import ColumnAnonymizer
from presidio_ko.formats.editors import Analyzer, dry_run_editor
from presidio_ko.formats.pages.tesseract import require_tesseract
from presidio_ko.formats.restoring_editor import RestoringEditor
from presidio_ko.formats.text_streams import checked_encoding
from presidio_ko.operators.rule import Rule
from presidio_ko.runs.guarding import guarded_tasks
from presidio_ko.runs.ledger import Ledger
from presidio_ko.runs.plan import PathOrStream, Task, make_plan
from presidio_ko.runs.report import FileReport, RunReport
from presidio_ko.runs.run import Run
from presidio_ko.runs.scheduling import Schedule
from presidio_ko.spans import Span

if TYPE_CHECKING:
    from presidio_ko.deidentifier import Deidentifier

#: Called after each file, in order, with its report and the number of files in the run.
Progress = Callable[[FileReport, int], object]


def anonymize_files(
    deid: "Deidentifier",
    source: PathOrStream,
    output: PathOrStream | None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    drop_images: bool = False,
    ocr: bool = False,
    same_format: bool = False,
    jobs: int = 1,
    processes: bool = False,
    timeout: float | None = None,
    report: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> RunReport:
    """Write an anonymized copy of each file.

    A file that fails raises nothing: it leaves no output, and is in the report's `failed`.

    Args:
        deid: Decides what is found and what becomes of it.
        source: A file, a folder or a binary stream.
        output: Where to write. With None it is a dry run that only counts.
        format: A format's name, to use in place of the file's suffix.
        encoding: The encoding of text files, or None to detect it.
        drop_images: Remove the pictures of office files, and of a PDF that is written as PDF.
        ocr: Read scans and pictures with Tesseract, and paint over what is found in them.
        same_format: Write PDF and HWP as such. Without it they become text, unless `output` is a
            file name that ends in `.pdf` or `.hwp`.
        jobs: How many files are worked on at once.
        processes: Work in processes and not in threads. A crash then fails one file only.
        timeout: The seconds after which a file is given up as failed. It implies `processes`.
        report: A file to write the report to, as JSON.
        progress: Called after each file with its report and the number of files in the run.
    """
    if ocr:
        require_tesseract()
    schedule = Schedule(jobs, processes, timeout)
    plan = make_plan(source, output, format, same_format)
    report_file = None if report is None else Path(report)
    tasks = guarded_tasks(deid, plan, report_file)
    settings = {**_detection_settings(deid), "dry_run": output is None}
    run = Run(
        deid=deid,
        new_editor=partial(dry_run_editor if output is None else ColumnAnonymizer, deid),
        encoding=encoding and checked_encoding(encoding),
        drop_images=drop_images,
        ocr=ocr,
    )
    if plan.folder:
        deciding = [settings, format, run.encoding, drop_images, _key_fingerprint(deid)]
        # Only when given, so that the ledgers of earlier releases still match.
        deciding += ["ocr"] * ocr + ["same_format"] * same_format
        if deid.directory is not None:
            deciding.append(fingerprint_of(deid.directory))
        run = replace(run, ledger=Ledger(plan.folder, deciding, deid.vault))
    result = _carry_out(run, tasks, settings, schedule, progress)
    if report_file:
        with atomic_file(report_file) as file:
            file.write(f"{result.to_json()}\n".encode())
    return result


def analyze_files(
    deid: "Deidentifier",
    source: PathOrStream,
    *,
    format: str | None = None,
    encoding: str | None = None,
    ocr: bool = False,
    jobs: int = 1,
    processes: bool = False,
    progress: Progress | None = None,
) -> RunReport:
    """Report each file's `findings` and where they stand. Nothing is written or stored.

    Args:
        deid: Decides what is found.
        source: A file, a folder or a binary stream.
        format: A format's name, to use in place of the file's suffix.
        encoding: The encoding of text files, or None to detect it.
        ocr: Read scans and pictures with Tesseract.
        jobs: How many files are worked on at once.
        processes: Work in processes and not in threads. A crash then fails one file only.
        progress: Called after each file with its report and the number of files in the run.
    """
    if ocr:
        require_tesseract()
    run = Run(
        deid=deid,
        ocr=ocr,
        new_editor=partial(Analyzer, deid, listing=True),
        encoding=encoding and checked_encoding(encoding),
    )
    tasks = guarded_tasks(deid, make_plan(source, None, format))
    return _carry_out(run, tasks, _detection_settings(deid), Schedule(jobs, processes), progress)


def restore_files(
    deid: "Deidentifier",
    source: PathOrStream,
    output: PathOrStream,
    *,
    entities: str | Iterable[str] | None = None,
    fix_particles: bool = False,
    format: str | None = None,
    encoding: str | None = None,
    jobs: int = 1,
    processes: bool = False,
    progress: Progress | None = None,
) -> RunReport:
    """Write a copy of each file with the originals in place of the vault's tokens.

    Args:
        deid: Must have the vault that issued the tokens.
        source: A file, a folder or a binary stream.
        output: Where to write.
        entities: Restore only these types. None means all.
        fix_particles: Make a particle after a restored value fit that value, as in 이 or 가.
        format: A format's name, to use in place of the file's suffix.
        encoding: The encoding of text files, or None to detect it.
        jobs: How many files are worked on at once.
        processes: Work in processes and not in threads. A crash then fails one file only.
        progress: Called after each file with its report and the number of files in the run.
    """
    if deid.vault is None:
        raise ConfigurationError(f"Restoring needs a vault. {HOW_TO_MAKE_A_VAULT}")
    deid.vault.require_tenant()
    wanted = None if entities is None else resolve_entities(entities, deid.policy.catalogue)
    run = Run(
        deid=deid,
        new_editor=partial(RestoringEditor, deid, entities=wanted, fix_particles=fix_particles),
        encoding=encoding and checked_encoding(encoding),
        restoring=True,
    )
    tasks = guarded_tasks(deid, make_plan(source, output, format))
    return _carry_out(run, tasks, {"presidio_ko": __version__}, Schedule(jobs, processes), progress)


def _carry_out(
    run: Run,
    tasks: list[Task],
    settings: dict[str, Any],
    schedule: Schedule,
    progress: Progress | None,
) -> RunReport:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    files = []
    with closing(schedule.reports(run, tasks)) as reports:
        for report in reports:
            files.append(report)
            if progress:
                progress(report, len(tasks))
    return RunReport(files=files, settings={"started": started, **settings})


def _detection_settings(deid: "Deidentifier") -> dict[str, Any]:
    from presidio_ko.ner.tagger import load_tagger

    return {
        "presidio_ko": __version__,
        "model": load_tagger(deid.model).version,
        "policy": deid.policy.name,
        "policy_fingerprint": deid.policy.fingerprint,
        "entities": sorted(deid.entities),
    }


def _key_fingerprint(deid: "Deidentifier") -> str | None:
    """A search token, which differs between vaults and tenants and stores nothing."""
    if deid.vault is None:
        return None
    rule = Rule("redact", search_token=True)
    [result] = deid.apply_many(["0"], [[Span(0, 1, "GENERIC_ID", 1)]], rule_for=lambda *_: rule)
    return result.items[0].search_token
