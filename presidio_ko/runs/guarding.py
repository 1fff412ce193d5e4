"""Checking a plan against the files that its run needs, before anything is written."""

from dataclasses import replace
from pathlib import Path

from presidio_ko._support.output_guard import OutputGuard
from presidio_ko._support.outputs import clear_partials
from presidio_ko.errors import ConfigurationError
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.pipeline.needed_files import guard_for
from presidio_ko.runs.ledger import LEDGER_NAME
from presidio_ko.runs.plan import Plan, Task


def guarded_tasks(pipeline: Pipeline, plan: Plan, report: Path | None = None) -> list[Task]:
    """The plan's tasks, once no output would replace an input, a needed file or another output."""
    guard = guard_for(pipeline)
    guard.protect((task.source for task in plan.tasks), "an input")
    for task in plan.tasks:
        # A file that is refused writes nothing, so its output's name is free for another.
        guard.claim(None if task.refusal else task.target)
    if plan.folder:
        guard.claim(plan.folder / LEDGER_NAME, "the folder's ledger")
        guard.claim(plan.folder, "the output folder")
        clear_partials(plan.folder, recursive=True)
    if report and report.exists() and not report.is_file():
        raise ConfigurationError("The report's name is taken by a folder or a device.")
    guard.claim(report, "the report")
    # A key must not be copied into an output, and closing a vault's file drops SQLite's locks.
    secret = OutputGuard(pipeline.vault.files if pipeline.vault else None)
    return [
        replace(task, refusal=f"It is {role}. Keep it apart from documents.")
        if (role := secret.role_of(task.source))
        else task
        for task in plan.tasks
    ]
