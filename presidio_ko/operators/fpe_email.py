"""`fpe_email`: another address at the same domain. It is a vault alias, not an FF1 cipher."""

import base64
import re
from collections.abc import Iterator
from functools import partial

from presidio_ko.korean.canonical import plain
from presidio_ko.operators.base import Context, NoOptions, Strategy
from presidio_ko.vault.tokens import (
    DOMAIN,
    EMAIL_ANCHOR_LENGTH,
    EMAIL_PREFIX,
    Original,
    TokenRequest,
)

_ADDRESS = re.compile(rf"[^@\s]+@({DOMAIN})")


class FpeEmail(Strategy[NoOptions]):
    NAME = "fpe_email"
    NEEDS_VAULT = True
    OPTIONS = NoOptions

    def replace(self, value: str, options: NoOptions, context: Context) -> TokenRequest | None:
        if not (address := _ADDRESS.fullmatch(plain(value))):
            return None
        token = context.keys.token(context.entity_type, value)
        draw = partial(_aliases, token, address[1].lower())
        return TokenRequest(Original(context.entity_type, value), token, "email", draw)


def _aliases(token: str, domain: str) -> Iterator[str]:
    # Lower case only, since mail systems do not keep case.
    letters = base64.b32encode(base64.urlsafe_b64decode(token + "==")).rstrip(b"=").decode().lower()
    for start in range(len(letters) - EMAIL_ANCHOR_LENGTH):
        yield f"{EMAIL_PREFIX}{letters[start : start + EMAIL_ANCHOR_LENGTH]}@{domain}"
