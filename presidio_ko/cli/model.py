"""`presidio-ko model convert` and `presidio-ko model tune`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Work with models.", no_args_is_help=True)


@app.command()
def convert(
    source: Annotated[str, typer.Argument(help="A transformers checkpoint: folder or hub id.")],
    target: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder for the result.")],
    window: Annotated[
        int | None,
        typer.Option(help="Tokens read at once. Default: the most that the model takes."),
    ] = None,
) -> None:
    """Convert a token classifier to weight-only INT8 ONNX, for --model."""
    from presidio_ko.ner.convert import convert_model

    report = convert_model(source, target, window=window)
    typer.echo(
        f"Wrote {target}: {report.size_in_bytes / 1e6:.1f} MB, finds {', '.join(report.entities)}\n"
        f"Agreement with the original: {report.tag_agreement:.2%} of {report.tokens} tokens' tags; "
        f"probabilities differ by {report.largest_probability_gap:.3f} at most"
    )


@app.command()
def tune(
    gold: Annotated[Path, typer.Argument(help="JSON Lines of text and spans, as for evaluate.")],
    target: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder for the result.")],
    steps: Annotated[
        int | None, typer.Option(min=1, help="Training steps. Default: 150, or more for much text.")
    ] = None,
) -> None:
    """Train the bundled model further on your own labelled text, for --model."""
    from rich.console import Console
    from rich.progress import Progress

    from presidio_ko.evaluation.gold import read_labelled
    from presidio_ko.evaluation.tuning_run import tune_model

    documents = read_labelled(gold)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Tuning", total=None)
        result = tune_model(
            documents, target, lambda total: progress.update(task, total=total, advance=1), steps
        )
    typer.echo(
        f"Trained on {result.trained_texts} texts. On the {result.held_out_texts} held out:\n"
        f"{'':<8}{'precision':>10}{'recall':>10}{'F1':>10}{'covered':>10}{'errors':>10}"
    )
    for name, report in (("before", result.before), ("after", result.after)):
        total = report.total
        rates = (total.precision, total.recall, total.f1, report.covered_share)
        typer.echo(f"{name:<8}{''.join(f'{r:>10.3f}' for r in rates)}{len(report.mistakes):>10}")
    if result.labels_not_learnt:
        typer.echo(f"Left to rules and patterns: {', '.join(result.labels_not_learnt)}")
    typer.echo(
        f"Wrote {target}. Its weights can hold what they were trained on: guard it as {gold}."
    )
