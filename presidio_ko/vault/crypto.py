"""The three primitives under the vault: HKDF, HMAC-SHA256 and AES-256-GCM."""

import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hashes, hmac
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

KEY_BYTES = 32
NONCE_BYTES = 12
TAG_BYTES = 16


def new_key() -> bytes:
    return os.urandom(KEY_BYTES)


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")


def _derive(key: bytes, purpose: str) -> bytes:
    info = to_bytes(f"presidio-ko/1/{purpose}")
    return HKDF(hashes.SHA256(), KEY_BYTES, salt=None, info=info).derive(key)


class Signer:
    """HMAC under the key that `key` derives for one purpose."""

    def __init__(self, key: bytes, purpose: str) -> None:
        self._keyed = hmac.HMAC(_derive(key, purpose), hashes.SHA256())

    def sign(self, data: bytes) -> bytes:
        signature = self._keyed.copy()
        signature.update(data)
        return signature.finalize()


class Sealer:
    """Authenticated encryption under the key that `key` derives for one purpose."""

    def __init__(self, key: bytes, purpose: str) -> None:
        self._cipher = AESGCM(_derive(key, purpose))

    def seal(self, data: bytes, *, bound_to: bytes) -> bytes:
        nonce = os.urandom(NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, data, bound_to)

    def open(self, sealed: bytes, *, bound_to: bytes) -> bytes | None:
        """The data, or None if the key, the bytes or what they are bound to differ."""
        if len(sealed) < NONCE_BYTES + TAG_BYTES:
            return None
        try:
            return self._cipher.decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], bound_to)
        except InvalidTag:
            return None
