"""`presidio-ko vault`."""

from pathlib import Path
from typing import Annotated

import typer

from presidio_ko.cli import options
from presidio_ko.cli.existing_vault import open_existing
from presidio_ko.errors import ConfigurationError, InputError

app = typer.Typer(no_args_is_help=True, help="Erase values or tenants from a vault.")


@app.command()
def erase(
    values: Annotated[
        list[str] | None, typer.Argument(help="Values in any spelling.", show_default=False)
    ] = None,
    from_file: Annotated[
        Path | None,
        typer.Option(
            help="A file with a value on each line, which keeps them out of shell history."
        ),
    ] = None,
    entity: Annotated[str | None, typer.Option(help="Erase only as this type.")] = None,
    whole_tenant: Annotated[
        bool, typer.Option("--whole-tenant", help="Destroy the key and values of --tenant.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before --whole-tenant.")] = False,
    vault: options.Vault = None,
    key_file: options.KeyFile = None,
    tenant: options.Tenant = None,
) -> None:
    """Delete stored originals for good: their tokens never restore again."""
    from presidio_ko._support.text_files import read_values_by_line
    from presidio_ko.vault.erasing import erase_values

    if whole_tenant == bool(values or from_file):
        raise ConfigurationError("Give values or --from-file, or else --whole-tenant.")
    if whole_tenant and (tenant is None or entity):
        raise ConfigurationError("--whole-tenant needs --tenant, and takes no --entity.")
    # Each value goes by its position, since a message must not quote it.
    wanted = {f"value {number}": value for number, value in enumerate(values or (), 1)}
    lines = read_values_by_line(from_file, "list") if from_file else {}
    wanted |= {f"line {number}": value for number, value in lines.items()}
    with open_existing(vault, key_file, tenant) as opened:
        if whole_tenant:
            if not yes:
                typer.confirm(f"Destroy the key and values of '{tenant}'?", abort=True, err=True)
            opened.erase_tenant()
            typer.echo(
                f"Erased the tenant '{tenant}' and destroyed its key. None of its tokens or ENC: "
                "texts restores again, except from an earlier backup of the vault.",
                err=True,
            )
            return
        opened.require_tenant()
        erasure = erase_values(opened.token_store(), list(wanted.values()), entity)
    typer.echo(
        f"Erased {erasure.erased} stored original(s) for {len(wanted)} value(s). ENC: texts carry "
        "their own ciphertext, and end only with the tenant's key (--whole-tenant). Earlier "
        "backups of the vault still hold the originals.",
        err=True,
    )
    if erasure.unmatched:
        places = list(wanted)
        raise InputError(
            f"Nothing matched {', '.join(places[at] for at in erasure.unmatched)}. Check the "
            "spelling, the tenant and --entity. A value is stored as the document had it, such as "
            "an address with its flat number."
        )
