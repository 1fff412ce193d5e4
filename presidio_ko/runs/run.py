"""The work on one file of a plan. Its failure is reported, and stops no other."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from presidio_ko._support.outputs import atomic_file, atomic_stream, nowhere
from presidio_ko.errors import InputError, ModelError, PresidioKoError
from presidio_ko.formats.editing import Editor, Job
from presidio_ko.formats.editors import Analyzer
from presidio_ko.runs.ledger import Ledger
from presidio_ko.runs.masked_names import masked_name
from presidio_ko.runs.plan import Task, opened
from presidio_ko.runs.report import FileReport
from presidio_ko.runs.table_report import table_report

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

    def report(self, task: Task) -> FileReport:
        """Carry out one task. Only an error that every other file would meet too is raised."""
        name, is_personal = self._name(task)
        try:
            report = self._carry_out(task)
        except (ModelError, BrokenPipeError):
            raise
        except Exception as error:
            return self.failure(task, failure_message(error))
        warn = is_personal and not self.restoring
        named_alike = isinstance(task.target, Path) and task.target.stem == Path(task.name).stem
        warning = _NAME_WARNING if named_alike else "Its name holds personal data."
        return replace(report, name=name, warnings=report.warnings + [warning] * warn)

    def failure(self, task: Task, message: str) -> FileReport:
        """Report a task as failed, and remove an earlier output that would pass for its result."""
        target = task.target
        if self.ledger and isinstance(target, Path) and self.ledger.wrote(task.name, target):
            target.unlink()
        return FileReport(name=self._name(task)[0], status="failed", error=message)

    def _name(self, task: Task) -> tuple[str, bool]:
        is_named = isinstance(task.source, Path)
        return masked_name(self.deid, task.name) if is_named else (task.name, False)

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
            table={} if self.restoring else table_report(self.deid, task.format, editor.table),
        )

    def _output(self, task: Task) -> AbstractContextManager[IO[bytes]]:
        if task.target is None:
            return nowhere()
        if isinstance(task.target, Path):
            return atomic_file(task.target, private=self.restoring)
        if task.format.is_binary and not task.becomes_text and task.target.isatty():
            raise InputError("It is not text, so give a file for the output with -o.")
        return atomic_stream(task.target)


def failure_message(error: Exception) -> str:
    """Why a file failed with `error`, in words that hold nothing of the file."""
    if isinstance(error, PresidioKoError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "Memory ran out. Split the file, or give the run more memory."
    # A parser's own message may quote the file.
    return f"It could not be processed ({type(error).__name__}); it may be damaged."
