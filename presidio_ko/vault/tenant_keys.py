"""What a tenant's key computes without the database: tokens, HMACs and `ENC:` texts."""

from cryptography.hazmat.primitives.constant_time import bytes_eq

from presidio_ko.entities import ENTITIES
from presidio_ko.korean.canonical import canonical
from presidio_ko.vault.crypto import NONCE_BYTES, TAG_BYTES, Sealer, Signer, from_bytes, to_bytes
from presidio_ko.vault.errors import VaultError
from presidio_ko.vault.tokens import (
    ENCRYPTED_PREFIX,
    HMAC_PREFIX,
    TOKEN_PREFIX,
    Original,
    decode,
    encode,
)

_VERSION = b"\x01"
_HEADER_BYTES = 3
_MAX_PLAINTEXT_BYTES = 0xFFFF
# An HMAC and a search token have no row, so they end in a check by which we know our own.
_HMAC_BYTES, _HMAC_CHECK_BYTES = 24, 8
_SEARCH_BYTES, _SEARCH_CHECK_BYTES = 12, 4


def encrypted_length(first_four: str) -> int | None:
    """How many characters follow `ENC:`, read from the first four. None for another version."""
    header = decode(first_four)
    if header is None or header[:1] != _VERSION:
        return None
    size = _HEADER_BYTES + NONCE_BYTES + int.from_bytes(header[1:]) + TAG_BYTES
    return (size * 4 + 2) // 3


class TenantKeys:
    def __init__(self, tenant: str, key: bytes) -> None:
        self._tenant, self._key = tenant, key
        self._signers: dict[tuple[str, str], Signer] = {}
        self._check = Signer(key, "check")
        self._numbers = Signer(key, "fake-number")
        self._rows = Sealer(key, "rows")
        self._texts = Sealer(key, "encryption")

    def token(self, entity_type: str, value: str) -> str:
        """The 22 characters that stand for `value`, without their prefix."""
        return encode(self._sign("token", entity_type, value)[:16])

    def search_token(self, entity_type: str, value: str) -> str:
        digest = self._sign("search", entity_type, value)[:_SEARCH_BYTES]
        return TOKEN_PREFIX + encode(self._with_check(digest, _SEARCH_CHECK_BYTES))

    def is_search_token(self, token: str) -> bool:
        return self._checks_out(decode(token) or b"", _SEARCH_BYTES, _SEARCH_CHECK_BYTES)

    def number_anchor(self, digits: str) -> str:
        """What a fake number is looked up by without its anchor. No real anchor holds a `#`."""
        return "#" + encode(self._numbers.sign(digits.encode())[:12])

    def hmac(self, entity_type: str, value: str) -> str:
        digest = self._sign("hmac", entity_type, value)[:_HMAC_BYTES]
        return HMAC_PREFIX + self._with_check(digest, _HMAC_CHECK_BYTES).hex()

    def is_hmac(self, hex_digits: str) -> bool:
        return self._checks_out(bytes.fromhex(hex_digits), _HMAC_BYTES, _HMAC_CHECK_BYTES)

    def date_offset(self, subject: str, max_days: int) -> int:
        """The days by which the subject's dates move: at most `max_days` either way, never 0."""
        digest = self._sign("date-offset", "GENERIC_ID", f"{max_days}/{subject}")
        offset = int.from_bytes(digest) % (2 * max_days) - max_days
        return offset + 1 if offset >= 0 else offset

    def encrypt(self, original: Original) -> str | None:
        """An `ENC:` text, or None if the value is too long for the format's length field."""
        plaintext = _packed(original)
        if len(plaintext) > _MAX_PLAINTEXT_BYTES:
            return None
        header = _VERSION + len(plaintext).to_bytes(2)
        return ENCRYPTED_PREFIX + encode(header + self._texts.seal(plaintext, bound_to=header))

    def decrypt(self, body: str) -> Original | None:
        data = decode(body) or b""
        plaintext = self._texts.open(data[_HEADER_BYTES:], bound_to=data[:_HEADER_BYTES])
        return None if plaintext is None else _unpacked(plaintext)

    def seal_original(self, token: str, original: Original) -> bytes:
        return self._rows.seal(_packed(original), bound_to=self._row("original", token))

    def open_original(self, token: str, sealed: bytes) -> Original:
        return _unpacked(self._open_row(sealed, self._row("original", token)))

    def seal_alias(self, token: str, alias: str) -> bytes:
        return self._rows.seal(to_bytes(alias), bound_to=self._row("alias", token))

    def open_alias(self, token: str, sealed: bytes) -> str:
        return from_bytes(self._open_row(sealed, self._row("alias", token)))

    def _row(self, content: str, token: str) -> bytes:
        return to_bytes(f"{content}/{token}/{self._tenant}")

    def _open_row(self, sealed: bytes, row: bytes) -> bytes:
        data = self._rows.open(sealed, bound_to=row)
        if data is None:
            raise VaultError(
                "A row of the vault is damaged or was moved. Recover it from a backup."
            )
        return data

    def _sign(self, purpose: str, entity_type: str, value: str) -> bytes:
        signer = self._signers.get((purpose, entity_type))
        if signer is None:
            signer = Signer(self._key, f"{purpose}/{entity_type}")
            if entity_type in ENTITIES:  # others are not kept: a REST caller can invent any number
                self._signers[purpose, entity_type] = signer
        return signer.sign(to_bytes(canonical(entity_type, value)))

    def _with_check(self, digest: bytes, check_bytes: int) -> bytes:
        return digest + self._check.sign(digest)[:check_bytes]

    def _checks_out(self, data: bytes, digest_bytes: int, check_bytes: int) -> bool:
        return bytes_eq(data, self._with_check(data[:digest_bytes], check_bytes))


def _packed(original: Original) -> bytes:
    return to_bytes(original.entity_type) + b"\xff" + to_bytes(original.value)  # never in UTF-8


def _unpacked(data: bytes) -> Original:
    entity_type, _, value = data.partition(b"\xff")
    return Original(from_bytes(entity_type), from_bytes(value))
