"""`presidio-ko model convert`."""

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
