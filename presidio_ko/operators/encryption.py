"""`encryption`: an `ENC:` text that carries the exact value and differs every time."""

from presidio_ko.operators.base import Context, NoOptions, Strategy
from presidio_ko.vault.tokens import Original


class Encryption(Strategy[NoOptions]):
    NAME = "encryption"
    NEEDS_VAULT = True
    OPTIONS = NoOptions

    def replace(self, value: str, options: NoOptions, context: Context) -> str | None:
        return context.keys.encrypt(Original(context.entity_type, value))
