"""Open the vault that command-line options or environment variables name."""

import os
from typing import TYPE_CHECKING

from presidio_ko._support.settings import HOW_TO_MAKE_A_VAULT, read
from presidio_ko.errors import ConfigurationError

if TYPE_CHECKING:
    from presidio_ko.vault.vault import Vault


def open_vault(
    location: str | None = None,
    *,
    key_file: str | os.PathLike[str] | None = None,
    tenant: str | None = None,
    actor: str | None = None,
    create: bool = True,
) -> "Vault | None":
    """The vault that the arguments, or else the variables, name. None if neither names one."""
    location = read("VAULT") if location is None else location
    key_file = read("KEY_FILE") if key_file is None else key_file
    tenant = read("TENANT") if tenant is None else tenant
    if location is None and key_file is None:
        return None
    if location is None or key_file is None:
        raise ConfigurationError(f"A vault and its key file go together. {HOW_TO_MAKE_A_VAULT}")

    from presidio_ko.vault.vault import DEFAULT_TENANT, Vault

    tenant = DEFAULT_TENANT if tenant is None else tenant
    return Vault(location, key_file=key_file, tenant=tenant, actor=actor, create=create)
