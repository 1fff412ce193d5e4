"""The shapes of what a vault hands out. Texts keep them for years: never change or narrow one."""

import base64
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from presidio_ko.korean.alternatives import any_of
from presidio_ko.korean.regions import FORMER_PROVINCES, SHORT_PROVINCES

TOKEN_PREFIX = "TOK:"
ENCRYPTED_PREFIX = "ENC:"
HMAC_PREFIX = "HMAC:"
BASE64 = "[A-Za-z0-9_-]"
TOKEN_LENGTH = 22

# A fake is followed by `_` and its anchor. Its few shapes tell a stream how much to hold back.
ANCHOR_LENGTH = 6
HANGUL_FAKE = "[가-힣]{1,10}"
ASCII_FAKE = "[A-Za-z0-9][A-Za-z0-9.@-]{0,31}"
HANJA = "\u4e00-\u9fff\uf900-\ufaff"
HANJA_FAKE = f"[{HANJA}]{{2,4}}"
FAKE_PROVINCE = any_of({*SHORT_PROVINCES.values(), *FORMER_PROVINCES})
FAKE = re.compile(
    f"{HANGUL_FAKE}|{ASCII_FAKE}|{HANJA_FAKE}"
    f"|{FAKE_PROVINCE} {HANGUL_FAKE}(?: {HANGUL_FAKE} [0-9]{{1,3}})?"
)

# An e-mail alias is this prefix, its anchor, `@` and the original's domain.
EMAIL_PREFIX = "user."
EMAIL_ANCHOR_LENGTH = 12
DOMAIN = "[A-Za-z0-9가-힣.-]{1,253}"

AliasKind = Literal["fake", "email"]


@dataclass(slots=True, repr=False)
class Original:
    entity_type: str
    value: str


@dataclass(slots=True, repr=False)
class TokenRequest:
    """A value to store. It comes back as an alias of `kind`, or else as `TOK:` and its token."""

    original: Original
    token: str
    kind: AliasKind | None = None
    #: Yields aliases to try, in a fixed order. Called only if the value has none yet.
    draw: Callable[[], Iterable[str]] = tuple


def anchor_of(kind: AliasKind, alias: str) -> str:
    """The part of an alias by which it is looked up."""
    if kind == "fake":
        return alias[-ANCHOR_LENGTH:]
    return alias.removeprefix(EMAIL_PREFIX)[:EMAIL_ANCHOR_LENGTH]


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def decode(text: str) -> bytes | None:
    """The bytes that `encode` turns into exactly `text`, so that no changed character passes."""
    try:
        data = base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))
    except ValueError:
        return None
    return data if encode(data) == text else None
