"""The shapes of what a vault hands out. Texts that hold them are kept for years: never change one."""

import base64
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

TOKEN_PREFIX = "TOK:"
TOKEN_LENGTH = 22
ENCRYPTED_PREFIX = "ENC:"
HMAC_PREFIX = "HMAC:"
ANCHOR_LENGTH = 6

AliasKind = Literal["fake", "email"]


@dataclass(slots=True, repr=False)
class TokenRequest:
    """A value to store. It comes back as `TOK:` and its token, or as an alias of `kind`."""

    entity_type: str
    original: str
    token: str
    kind: AliasKind | None = None
    #: Yields aliases to try, in a fixed order. Called only if the value has none yet.
    draw: Callable[[], Iterable[str]] = field(default=tuple)


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def decode(text: str) -> bytes | None:
    """The bytes that `encode` turns into exactly `text`, so that no changed character passes."""
    try:
        data = base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))
    except ValueError:
        return None
    return data if encode(data) == text else None
