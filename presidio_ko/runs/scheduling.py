"""How the files of a run are shared out: one after another, in threads or in processes."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from presidio_ko._support.outputs import clear_partials
from presidio_ko.errors import ConfigurationError
from presidio_ko.runs.plan import Task
from presidio_ko.runs.report import FileReport
from presidio_ko.runs.run import Run
from presidio_ko.runs.workers import Lost, map_in_processes

_Numbered = tuple[int, Task]


@dataclass(frozen=True)
class Schedule:
    """The arguments of `anonymize_files` that have these names."""

    jobs: int = 1
    processes: bool = False
    timeout: float | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise ConfigurationError("jobs must be 1 or more.")
        if self.timeout is not None and not self.timeout > 0:
            raise ConfigurationError("The timeout must be more than 0 seconds.")

    def reports(self, run: Run, tasks: Sequence[Task]) -> Generator[FileReport]:
        """Carry out the tasks, and yield their reports in the same order."""
        # Only a process can be stopped, so a timeout needs one even for a single file.
        if self.timeout or (self.processes and len(tasks) > 1):
            yield from self._in_processes(run, tasks)
        elif self.jobs == 1 or len(tasks) == 1:
            yield from map(run.report, tasks)
        else:
            pool = ThreadPoolExecutor(self.jobs)
            try:
                yield from pool.map(run.report, tasks)
            finally:
                pool.shutdown(cancel_futures=True)

    def _in_processes(self, run: Run, tasks: Sequence[Task]) -> Generator[FileReport]:
        files = (file for task in tasks for file in (task.source, task.target) if file is not None)
        if not all(isinstance(file, Path) for file in files):
            raise ConfigurationError("A timeout needs files, not stdin or stdout. Give -o.")
        list(run.deid.analyze_many([""]))  # loads the model once, before the forks
        work: Callable[[_Numbered], FileReport] = partial(_report, run)
        results = map_in_processes(work, enumerate(tasks), jobs=self.jobs, seconds=self.timeout)
        early: dict[int, FileReport] = {}
        due = 0
        try:
            with closing(results):
                for (number, task), result in results:
                    early[number] = (
                        run.failure(task, result.cause) if isinstance(result, Lost) else result
                    )
                    while due in early:
                        yield early.pop(due)
                        due += 1
        finally:
            _tidy_after_processes(run, tasks)


def _report(run: Run, numbered: _Numbered) -> FileReport:
    return run.report(numbered[1])


def _tidy_after_processes(run: Run, tasks: Sequence[Task]) -> None:
    """A process that crashed left its unfinished file, and none of them closed the vault."""
    for folder in {task.target.parent for task in tasks if isinstance(task.target, Path)}:
        clear_partials(folder)
    if run.deid.vault is not None:
        run.deid.vault.close()
