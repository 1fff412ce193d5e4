"""`presidio-ko analyze`, `anonymize` and `restore`."""

import gc
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from presidio_ko.cli import options
from presidio_ko.cli.existing_vault import open_existing
from presidio_ko.errors import ConfigurationError

if TYPE_CHECKING:
    from presidio_ko.deidentifier import Deidentifier
    from presidio_ko.runs.report import FileReport, RunReport

Source = Annotated[
    str, typer.Argument(metavar="[PATH|-]", help="A file or a folder, or - for stdin.")
]
Output = Annotated[
    str | None, typer.Option("-o", "--output", help="A file or a folder. Default: stdout.")
]
Format = Annotated[
    str | None,
    typer.Option(
        "--format",
        help="text, csv, json, jsonl, xlsx, parquet, docx, hwpx, pdf, hwp, png, jpeg, tiff, "
        "html, xml, "
        "eml, mbox, zip, pptx, xls or xlsm. Default: by file name.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        help="Of text files, which are then streamed. Default: UTF-8, UTF-16 or CP949.",
    ),
]
Ocr = Annotated[bool, typer.Option("--ocr", help="Read scans and pictures with Tesseract.")]
Jobs = Annotated[int, typer.Option("--jobs", "-j", min=1, help="Processes to work in.")]


def analyze(
    source: Source = "-",
    model: options.Model = None,
    entities: options.Entities = None,
    policy: options.Policy = None,
    vault: options.Vault = None,
    key_file: options.KeyFile = None,
    tenant: options.Tenant = None,
    directory: options.Directory = None,
    format: Format = None,
    encoding: Encoding = None,
    ocr: Ocr = False,
    jobs: Jobs = 1,
    threads: options.Threads = None,
) -> None:
    """Print a JSON line for each finding: its type, place and score, never its value."""
    from presidio_ko.runs.files import analyze_files

    deid = options.build_deidentifier(
        policy=policy,
        vault=vault,
        key_file=key_file,
        tenant=tenant,
        directory=directory,
        model=model,
        entities=entities,
        threads=threads,
    )
    _claim_stdout(deid, source)
    in_folder = Path(source).is_dir()
    with _progress(source, prints=True) as advance:

        def print_findings(file: "FileReport", total: int) -> None:
            name = {"file": file.name} if in_folder else {}
            for finding in file.findings:
                print(json.dumps({**finding, **name}, ensure_ascii=False))
            file.findings.clear()
            advance(file, total)

        report = analyze_files(
            deid,
            _input(source),
            format=format,
            encoding=encoding,
            ocr=ocr,
            jobs=jobs,
            processes=True,
            progress=print_findings,
        )
    _conclude(report, summary=in_folder)


def anonymize(
    source: Source = "-",
    output: Output = None,
    policy: options.Policy = None,
    vault: options.Vault = None,
    key_file: options.KeyFile = None,
    tenant: options.Tenant = None,
    directory: options.Directory = None,
    model: options.Model = None,
    entities: options.Entities = None,
    format: Format = None,
    encoding: Encoding = None,
    drop_images: Annotated[
        bool, typer.Option("--drop-images", help="Remove images, which only --ocr reads.")
    ] = False,
    ocr: Ocr = False,
    same_format: Annotated[
        bool, typer.Option("--same-format", help="Write PDF and HWP as such, and not as text.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the report, and write no document or token.")
    ] = False,
    report_path: Annotated[
        Path | None, typer.Option("--report", help="Write counts by file and entity, as JSON.")
    ] = None,
    jobs: Jobs = 1,
    timeout: Annotated[
        float | None,
        typer.Option("--timeout", help="Give a file up after so many seconds. Default: never."),
    ] = None,
    threads: options.Threads = None,
) -> None:
    """Replace personal values as the policy says, and keep the format."""
    from presidio_ko.runs.files import anonymize_files

    # By default each batch of rows would start a garbage collection over all that spaCy loaded.
    gc.set_threshold(100_000)
    deid = options.build_deidentifier(
        policy=policy,
        vault=vault,
        key_file=key_file,
        tenant=tenant,
        directory=directory,
        model=model,
        entities=entities,
        threads=threads,
    )
    if dry_run:
        _claim_stdout(deid, source)
    with _progress(source, prints=output in (None, "-")) as advance:
        report = anonymize_files(
            deid,
            _input(source),
            None if dry_run else _output(output),
            format=format,
            encoding=encoding,
            drop_images=drop_images,
            ocr=ocr,
            same_format=same_format,
            timeout=timeout,
            report=report_path,
            jobs=jobs,
            processes=True,
            progress=advance,
        )
    if dry_run and not report_path:
        typer.echo(report.to_json())
    _conclude(report, summary=dry_run or output not in (None, "-"))


def restore(
    source: Source = "-",
    output: Output = None,
    vault: options.Vault = None,
    key_file: options.KeyFile = None,
    tenant: options.Tenant = None,
    entities: Annotated[
        str | None, typer.Option("--entities", help="Types to restore, as A,B. Default: all.")
    ] = None,
    fix_particles: Annotated[
        bool, typer.Option("--fix-particles", help="Make 은/는, 이/가 and so on fit the originals.")
    ] = False,
    format: Format = None,
    encoding: Encoding = None,
    jobs: Jobs = 1,
) -> None:
    """Put the originals back in place of this vault's tokens."""
    from presidio_ko.deidentifier import Deidentifier
    from presidio_ko.runs.files import restore_files

    deid = Deidentifier(vault=open_existing(vault, key_file, tenant))
    with _progress(source, prints=output in (None, "-")) as advance:
        report = restore_files(
            deid,
            _input(source),
            _output(output),
            entities=entities,
            fix_particles=fix_particles,
            format=format,
            encoding=encoding,
            jobs=jobs,
            processes=True,
            progress=advance,
        )
    _conclude(report, summary=output not in (None, "-"))


def _input(source: str) -> str | IO[bytes]:
    return sys.stdin.buffer if source == "-" else _not_blank(source)


def _output(output: str | None) -> str | IO[bytes]:
    return sys.stdout.buffer if output is None or output == "-" else _not_blank(output)


def _claim_stdout(deid: "Deidentifier", source: str) -> None:
    """The shell may have connected stdout to a file that the command reads."""
    from presidio_ko.pipeline.needed_files import guard_for

    guard = guard_for(deid)
    guard.protect([_input(source)], "an input")
    guard.claim(sys.stdout)


def _not_blank(path: str) -> str:
    if not path:  # an unset shell variable would stand for the current folder
        raise ConfigurationError("A path is empty.")
    return path


@contextmanager
def _progress(source: str, *, prints: bool) -> Iterator[Callable[["FileReport", int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    # The bar would draw over results that are printed to the same terminal.
    shown = sys.stderr.isatty() and source != "-" and not (prints and sys.stdout.isatty())
    with Progress(
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not shown,
    ) as progress:
        bar = progress.add_task("", total=None)
        yield lambda _, total: progress.update(bar, total=total, advance=1)


def _conclude(report: "RunReport", *, summary: bool) -> None:
    def say(message: str) -> None:
        typer.echo(message, err=True)

    for file in report.files:
        for warning in file.warnings:
            say(f"warning: {_subject(file)}{warning}")
    for file in report.failed:
        say(f"error: {_subject(file)}{file.error}")
    if summary and (len(report.files) != 1 or not report.failed):
        statuses = [file.status for file in report.files]
        files = ", ".join(f"{statuses.count(s)} {s}" for s in ("done", "unchanged", "failed"))
        counts = ", ".join(f"{entity} {n}" for entity, n in report.counts.items())
        say(f"Files: {files}. Values: {counts or 'none'}.")
    if report.failed:
        raise typer.Exit(1)


def _subject(file: "FileReport") -> str:
    return "stdin: " if file.name == "-" else f"{file.name}: "
