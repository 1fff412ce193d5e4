"""Carrying out a plan. One file's failure is reported and stops no other."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from presidio_ko._support.outputs import atomic_file, atomic_stream, nowhere
from presidio_ko.errors import ConfigurationError, InputError, ModelError, PresidioKoError
from presidio_ko.formats.editing import Editor, Job
from presidio_ko.formats.editors import Analyzer
from presidio_ko.runs.ledger import Ledger
from presidio_ko.runs.masked_names import masked_name
from presidio_ko.runs.plan import Task, opened
from presidio_ko.runs.report import FileReport

if TYPE_CHECKING:
    from presidio_ko.deidentifier import Deidentifier

_NAME_WARNING = "Its name holds personal data, and so does the output's. Rename it."


@dataclass(frozen=True, kw_only=True)
class Run:
    deid: "Deidentifier"
    new_editor: Callable[[], Editor]
    encoding: str | None = None
    drop_images: bool = False
    ocr: bool = False
    #: Outputs hold originals, so only their owner may read them.
    restoring: bool = False
    ledger: Ledger | None = None

    def reports(self, tasks: list[Task], jobs: int) -> Iterator[FileReport]:
        if jobs < 1:
            raise ConfigurationError("jobs must be 1 or more.")
        if jobs == 1:
            yield from map(self._report, tasks)
            return
        pool = ThreadPoolExecutor(jobs)
        try:
            yield from pool.map(self._report, tasks)
        finally:
            pool.shutdown(cancel_futures=True)

    def _report(self, task: Task) -> FileReport:
        is_named = isinstance(task.source, Path)
        name, is_personal = masked_name(self.deid, task.name) if is_named else (task.name, False)
        try:
            report = self._carry_out(task)
        except (ModelError, BrokenPipeError):
            raise
        except Exception as error:
            self._remove_stale_output(task)
            return FileReport(name=name, status="failed", error=_message(error))
        warn = is_personal and not self.restoring
        named_alike = isinstance(task.target, Path) and task.target.stem == Path(task.name).stem
        warning = _NAME_WARNING if named_alike else "Its name holds personal data."
        return replace(report, name=name, warnings=report.warnings + [warning] * warn)

    def _carry_out(self, task: Task) -> FileReport:
        if task.refusal:
            raise InputError(task.refusal)
        source, target, ledger = task.source, task.target, self.ledger
        if not (ledger and isinstance(source, Path) and isinstance(target, Path)):
            return self._rewrite(task)
        job = ledger.job(source)
        if earlier := ledger.unchanged(task.name, job, target):
            return FileReport(name="", status="unchanged", **earlier)
        report = self._rewrite(task)
        ledger.record(task.name, job, target, report)
        return report

    def _rewrite(self, task: Task) -> FileReport:
        if self.restoring and (task.format.becomes_text or task.format.is_picture):
            raise InputError("It cannot be restored. Restore the .txt file that was made from it.")
        editor = self.new_editor()
        with opened(task.source) as source, self._output(task) as target:
            job = Job(source, target, editor, self.encoding, self.drop_images)
            task.format.rewrite(replace(job, ocr=self.ocr, same_format=task.same_format))
        if task.becomes_text and task.target is not None:
            editor.warn(f"{task.format.name.upper()} is written as plain text (.txt).")
        return FileReport(
            name="",
            status="done",
            counts=dict(sorted(editor.counts.items())),
            warnings=editor.warnings,
            findings=editor.findings if isinstance(editor, Analyzer) else [],
        )

    def _output(self, task: Task) -> AbstractContextManager[IO[bytes]]:
        if task.target is None:
            return nowhere()
        if isinstance(task.target, Path):
            return atomic_file(task.target, private=self.restoring)
        if task.format.is_binary and not task.becomes_text and task.target.isatty():
            raise InputError("It is not text, so give a file for the output with -o.")
        return atomic_stream(task.target)

    def _remove_stale_output(self, task: Task) -> None:
        """What an earlier run made of it would pass for the result of this one."""
        target = task.target
        if self.ledger and isinstance(target, Path) and self.ledger.wrote(task.name, target):
            target.unlink()


def _message(error: Exception) -> str:
    if isinstance(error, PresidioKoError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."

    # A parser's own message may quote the file.
    return f"It could not be processed ({type(error).__name__}); it may be damaged."
