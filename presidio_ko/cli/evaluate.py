"""`presidio-ko evaluate`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from presidio_ko.cli import options
from presidio_ko.entities import resolve_entities
from presidio_ko.evaluation.gold import read_labelled
from presidio_ko.evaluation.scoring import Counts, Report, score


def evaluate(
    gold: Annotated[Path, typer.Argument(help="JSON Lines of text and spans (start, end, label).")],
    labels: Annotated[
        str | None, typer.Option(help="Labels to score, as A,B. Default: those in the file.")
    ] = None,
    errors: Annotated[
        bool, typer.Option("--errors", help="List misses and false hits. This prints the values.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    model: options.Model = None,
    threads: options.Threads = None,
) -> None:
    """Score detection against labelled text, with every entity type on."""
    from presidio_ko.deidentifier import Deidentifier

    documents = read_labelled(gold)
    detector = Deidentifier(
        model=options.given_or_set(model, "MODEL"), entities="all", threads=threads
    )
    report = score(
        documents,
        detector.analyze_many(document.text for document in documents),
        labels=resolve_entities(labels) if labels else None,
    )
    if errors:
        for mistake in report.mistakes:
            typer.echo(json.dumps(mistake._asdict(), ensure_ascii=False))
    if as_json:
        typer.echo(json.dumps(report.figures()))
    else:
        _print_table(report)


def _print_table(report: Report) -> None:
    def row(label: str, counts: Counts) -> str:
        rates = "".join(f"{rate:>10.3f}" for rate in (counts.precision, counts.recall, counts.f1))
        return f"{label:<24}{counts.gold:>7}{rates}\n"

    total = report.total
    sys.stdout.writelines(
        [
            f"{'label':<24}{'gold':>7}{'precision':>10}{'recall':>10}{'F1':>10}\n",
            *(row(label, counts) for label, counts in sorted(report.by_label.items())),
            row("all (micro)", total),
            f"covered: {report.covered_share:.3f} ({report.covered} of {total.gold} spans)\n",
            f"flagged: {report.flagged} of {report.clean_texts} texts without a gold span\n",
        ]
    )
