"""The PRESIDIO_KO_* environment variables, read in one place.

Only entry points that cannot be given arguments read them: the command line, the server, and
recognizers and operators that a stock Presidio builds. `Deidentifier`, `Policy` and `Vault` do not.
"""

import os
from typing import Literal

from presidio_ko.errors import ConfigurationError

Name = Literal[
    "MODEL", "ENTITIES", "POLICY", "VAULT", "KEY_FILE", "TENANT", "DIRECTORY", "API_KEYS"
]

HOW_TO_MAKE_A_VAULT = (
    "Make a key with 'presidio-ko keys new master.key', then pass "
    "'--vault vault.db --key-file master.key', set PRESIDIO_KO_VAULT and PRESIDIO_KO_KEY_FILE, "
    "or in Python give vault=Vault('vault.db', key_file='master.key')."
)


def read(name: Name) -> str | None:
    """The value of PRESIDIO_KO_<name>, or None if it is not set."""
    value = os.environ.get(f"PRESIDIO_KO_{name}")
    # A blank is usually a shell variable that was never filled in. Taking the default instead
    # would quietly pick another tenant, policy or model.
    if value is not None and not value.strip():
        raise ConfigurationError(f"PRESIDIO_KO_{name} is set but empty. Fill it in or unset it.")
    return value and value.strip()


def restoring_allowed() -> bool:
    """Whether a `DeanonymizeEngine` may restore with the vault that the environment names."""
    value = os.environ.get("PRESIDIO_KO_ALLOW_RESTORE", "").strip().lower()
    if value not in ("", "0", "false", "1", "true"):
        raise ConfigurationError("PRESIDIO_KO_ALLOW_RESTORE must be 'true' or 'false'.")
    return value in ("1", "true")
