"""Opening the vault for the commands that administer one."""

import getpass
from pathlib import Path
from typing import TYPE_CHECKING

from presidio_ko.errors import ConfigurationError
from presidio_ko.vault.opening import open_vault

if TYPE_CHECKING:
    from presidio_ko.vault.vault import Vault


def open_existing(
    location: str | None, key_file: Path | None, tenant: str | None = None
) -> "Vault":
    """The vault that the options or the variables name. A mistyped path makes no new one."""
    vault = open_vault(
        location, key_file=key_file, tenant=tenant, actor=command_line_actor(), create=False
    )
    if vault is None:
        raise ConfigurationError(
            "Give --vault and --key-file, or set PRESIDIO_KO_VAULT and PRESIDIO_KO_KEY_FILE."
        )
    return vault


def command_line_actor() -> str:
    """Who the audit log names for a command."""
    try:
        return f"cli:{getpass.getuser()}"
    except (KeyError, OSError):  # a container may run as a user without a name
        return "cli"
