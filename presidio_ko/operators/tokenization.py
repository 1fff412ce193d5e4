"""`deterministic_tokenization`: the same value always becomes the same `TOK:` token."""

from presidio_ko.operators.base import Context, NoOptions, Strategy
from presidio_ko.vault.tokens import Original, TokenRequest


class DeterministicTokenization(Strategy[NoOptions]):
    NAME = "deterministic_tokenization"
    NEEDS_VAULT = True
    OPTIONS = NoOptions

    def replace(self, value: str, options: NoOptions, context: Context) -> TokenRequest:
        token = context.keys.token(context.entity_type, value)
        return TokenRequest(Original(context.entity_type, value), token)
