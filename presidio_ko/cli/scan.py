"""`presidio-ko scan`."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from presidio_ko.cli import options
from presidio_ko.cli.documents import Encoding, Jobs, Ocr
from presidio_ko.errors import ConfigurationError

if TYPE_CHECKING:
    from presidio_ko.runs.scan.rows import Row, Totals

_SECONDS_BETWEEN_LINES = 10


def scan(
    source: Annotated[str, typer.Argument(metavar="PATH", help="A folder or a file.")],
    entities: options.Entities = None,
    report: Annotated[
        Path | None,
        typer.Option(
            "--report",
            help="Write a .json, .csv, .xlsx or .html report. An interrupted scan then resumes.",
        ),
    ] = None,
    ocr: Ocr = False,
    policy: Annotated[
        str | None, typer.Option("--policy", help="A policy with your own types and lists.")
    ] = None,
    model: options.Model = None,
    encoding: Encoding = None,
    jobs: Jobs = 1,
    timeout: Annotated[
        int, typer.Option("--timeout", min=0, help="Seconds that one file may take. 0 is no limit.")
    ] = 600,
) -> None:
    """Say which files hold personal data, and change nothing.

    Exits with 0 if nothing was found, 3 if something was, and 1 if anything could not be read.
    """
    from presidio_ko.ner.tagger import usable_cores
    from presidio_ko.pipeline.core import Pipeline
    from presidio_ko.runs.scan import drive
    from presidio_ko.runs.scan.rows import listed

    if not source:  # an unset shell variable would stand for the current folder
        raise ConfigurationError("A path is empty.")
    # With the default threshold, the collector goes through all that spaCy loaded again and again.
    gc.set_threshold(100_000)
    # The variables for the policy and the types are not read: they could narrow a scan unseen.
    pipeline = Pipeline(
        policy or "placeholder",
        model=options.given_or_set(model, "MODEL"),
        entities=entities,
        threads=max(usable_cores() // jobs, 1),
    )
    chosen = drive.Options(report=report, encoding=encoding, ocr=ocr, jobs=jobs, seconds=timeout)
    with _progress() as show:

        def finished(row: "Row", totals: "Totals") -> None:
            if report is None and row.status != "clean":
                masked = f"masked {listed(row.masked_counts)}" * bool(row.masked_counts)
                details = filter(None, (listed(row.counts), masked, *row.unread))
                print(f"{row.status}\t{row.name}\t{'; '.join(details)}", flush=True)
            show(totals)

        totals = drive.scan(pipeline, Path(source), chosen, finished)
    if totals.resumed:
        typer.echo(f"Files taken over from the interrupted scan: {totals.resumed:,}.", err=True)
    masked = f" Masked: {listed(totals.masked_counts)}." * bool(totals.masked_counts)
    typer.echo(f"{totals} Values: {listed(totals.counts) or 'none'}.{masked}", err=True)
    raise typer.Exit(totals.exit_code)


@contextmanager
def _progress() -> Iterator[Callable[["Totals"], None]]:
    """One line that is kept up to date on a terminal, and a line now and then in a log.

    It uses no thread, since processes fork while it is shown.
    """
    is_terminal = sys.stderr.isatty()
    pause = 0.2 if is_terminal else _SECONDS_BETWEEN_LINES
    shown = time.monotonic()
    width = 0

    def show(totals: "Totals") -> None:
        nonlocal shown, width
        if time.monotonic() - shown >= pause:
            shown = time.monotonic()
            line = f"{totals.statuses.total():,} read, {totals.statuses['found']:,} found"
            width = len(line)
            print(line, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if is_terminal:
            print(" " * width, end="\r", file=sys.stderr)
