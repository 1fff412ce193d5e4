"""`presidio-ko audit`."""

import json
import sys

import typer

from presidio_ko._support.output_guard import OutputGuard
from presidio_ko.cli import options
from presidio_ko.cli.existing_vault import open_existing

app = typer.Typer(no_args_is_help=True, help="Check and export a vault's audit log.")


@app.command()
def verify(vault: options.Vault = None, key_file: options.KeyFile = None) -> None:
    """Fail if a record was edited, removed or reordered."""
    with open_existing(vault, key_file) as opened:
        typer.echo(f"The audit log is intact: {opened.verify_audit()} record(s).")


@app.command()
def export(vault: options.Vault = None, key_file: options.KeyFile = None) -> None:
    """Print the records of all tenants as JSON Lines, oldest first."""
    with open_existing(vault, key_file) as opened:
        OutputGuard(opened.files).claim(sys.stdout)
        for record in opened.audit_records():
            typer.echo(json.dumps(record, ensure_ascii=False))
