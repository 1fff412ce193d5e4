"""The `presidio-ko` command. Results go to stdout; messages and progress to stderr."""

import sys
from typing import Annotated

import typer

from presidio_ko._support.signals import unwinding_on_signals
from presidio_ko._support.version import __version__
from presidio_ko.cli import (
    audit,
    compare,
    conf,
    documents,
    evaluate,
    gateway,
    keys,
    model,
    risk,
    scan,
    serve,
    vault_commands,
)
from presidio_ko.errors import PresidioKoError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(documents.analyze)
app.command()(documents.anonymize)
app.command()(documents.restore)
app.command()(scan.scan)
app.command()(evaluate.evaluate)
app.command()(compare.compare)
app.command()(risk.risk)
app.add_typer(keys.app, name="keys")
app.add_typer(vault_commands.app, name="vault")
app.add_typer(audit.app, name="audit")
app.add_typer(conf.app, name="conf")
app.add_typer(model.app, name="model")
app.command()(serve.serve)
app.command()(gateway.gateway)
app.add_typer(serve.api_keys_app, name="api-keys")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"presidio-ko {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Find and hide personal data in Korean text, offline."""


def main() -> None:
    try:
        with unwinding_on_signals():
            app(prog_name="presidio-ko")
    except PresidioKoError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        sys.exit(f"error: {error.strerror or type(error).__name__}{where}")
    except Exception as error:
        # A library's message or a traceback may quote the document.
        sys.exit(f"error: unexpected {type(error).__name__}; its message is withheld.")
