"""The vault's errors."""

from presidio_ko.errors import PresidioKoError


class VaultError(PresidioKoError):
    """The vault cannot be opened, read or written, or what it holds was changed."""


class WrongKeyError(VaultError):
    """The master key is not the one that this vault is under."""
