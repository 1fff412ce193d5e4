"""Which vault an operator in a Presidio engine may use.

In a stock REST app the params are request JSON, so they count only if they hold a `Vault` object,
which no request can carry.
"""

import threading
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from presidio_ko._support import settings
from presidio_ko.errors import ConfigurationError
from presidio_ko.vault.opening import open_vault

if TYPE_CHECKING:
    from presidio_ko.vault.vault import Vault

_opening = threading.Lock()


def vault_for(params: Mapping[str, Any]) -> "Vault":
    """The vault in `params`, or else the one that the environment names.

    That one is opened on first use, so a server that forks never shares a connection.
    """
    from presidio_ko.vault.vault import Vault

    if "vault" in params:
        if not isinstance(vault := params["vault"], Vault):
            raise ConfigurationError(
                "'vault' must be a presidio_ko.Vault object. Parameters cannot name a database."
            )
        return vault
    with _opening:
        return _open(settings.read("VAULT"), settings.read("KEY_FILE"), settings.read("TENANT"))


@lru_cache(maxsize=1)
def _open(location: str | None, key_file: str | None, tenant: str | None) -> "Vault":
    vault = open_vault(location, key_file=key_file, tenant=tenant)
    if vault is None:
        raise ConfigurationError(f"This operator needs a vault. {settings.HOW_TO_MAKE_A_VAULT}")
    return vault
