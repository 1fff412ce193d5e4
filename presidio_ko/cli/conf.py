"""`presidio-ko conf export`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Configure an existing Presidio deployment.", no_args_is_help=True)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the analyzer will read it.")],
    base: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Your analyzer, NLP or recognizer registry YAML, to add Korean to. "
            "Repeat it for each. Default: Korean alone.",
        ),
    ] = None,
    policy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A policy whose patterns the analyzer should find too."),
    ] = None,
) -> None:
    """Write analyzer.yaml for Presidio's analyzer, and print the variables that load it."""
    from presidio_ko.presidio_conf.export import export_configuration

    written = export_configuration(folder, base or [], partial(typer.echo, err=True), policy)
    typer.echo(f"ANALYZER_CONF_FILE={written}")
    typer.echo('GUNICORN_CMD_ARGS="--config python:presidio_ko.gunicorn"')
