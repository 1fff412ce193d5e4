"""`presidio-ko keys`."""

from pathlib import Path
from typing import Annotated

import typer

from presidio_ko._support import settings
from presidio_ko._support.output_guard import OutputGuard
from presidio_ko.cli import options
from presidio_ko.cli.existing_vault import open_existing
from presidio_ko.errors import ConfigurationError

app = typer.Typer(no_args_is_help=True, help="Make and rotate master keys.")


@app.command()
def new(
    file: Annotated[Path, typer.Argument(help="Where to write it. Never overwritten.")],
) -> None:
    """Write a new master key that only you can read."""
    from presidio_ko.vault.master_key import write_key_file

    write_key_file(file)
    typer.echo(
        f"Wrote {file}. Back it up, apart from the vault: without it nothing restores.", err=True
    )


@app.command()
def rotate(
    new_key_file: Annotated[
        Path, typer.Option("--new-key-file", help="The new master key. Made if it does not exist.")
    ],
    vault: options.Vault = None,
    key_file: options.KeyFile = None,
) -> None:
    """Put the vault under a new master key. No token changes. If interrupted, run it again."""
    from presidio_ko.vault.errors import WrongKeyError
    from presidio_ko.vault.master_key import write_key_file

    try:
        opened = open_existing(vault, key_file)
    except WrongKeyError:
        if not new_key_file.exists():
            raise
        # An earlier run got as far as its commit. Repeating it finishes the clean-up after that.
        opened = open_existing(vault, new_key_file)
    with opened:
        if not new_key_file.exists():
            OutputGuard(opened.files).claim(new_key_file, "the new key")
            write_key_file(new_key_file)
        elif new_key_file.samefile(key_file or settings.read("KEY_FILE") or ""):
            raise ConfigurationError("--new-key-file is the current key file. Give another name.")
        opened.rotate_key(key_file=new_key_file)
    typer.echo(
        f"The vault is under {new_key_file}. Restart its users with that key. Keep the old key "
        "only as long as you keep backups made under it.",
        err=True,
    )
