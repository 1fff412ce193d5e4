"""`hmac_sha256`: a keyed digest that can be matched and never restored."""

from presidio_ko.operators.base import Context, NoOptions, Strategy


class HmacSha256(Strategy[NoOptions]):
    NAME = "hmac_sha256"
    NEEDS_VAULT = True
    OPTIONS = NoOptions

    def replace(self, value: str, options: NoOptions, context: Context) -> str:
        return context.keys.hmac(context.entity_type, value)
