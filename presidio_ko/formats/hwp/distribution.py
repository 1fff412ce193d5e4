"""The cipher of a distribution copy (배포용 문서), whose key is at the start of each section."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

#: The record that holds the key, with its header.
KEY_RECORD_SIZE = 260
_BLOCK = 16


def decrypted(section: bytes) -> bytes:
    """What follows the key record of `section`, in clear."""
    body = section[KEY_RECORD_SIZE:]
    return _cipher(section).decryptor().update(body[: len(body) - len(body) % _BLOCK])


def encrypted(key_record: bytes, parts: list[bytes]) -> bytes:
    """A section of `key_record` and `parts`, so that the copy keeps its protection."""
    body = b"".join(part + bytes(-len(part) % _BLOCK) for part in parts)
    return key_record + _cipher(key_record).encryptor().update(body)


def _cipher(section: bytes) -> Cipher[modes.ECB]:
    scrambled = section[4:KEY_RECORD_SIZE]
    state = int.from_bytes(scrambled[:4], "little")
    start = 4 + state % 16

    def draw() -> int:
        """The next number of Microsoft C's `rand`."""
        nonlocal state
        state = (state * 214013 + 2531011) % 2**32
        return state >> 16

    pad = b""
    while len(pad) < start + _BLOCK:
        pad += bytes([draw() % 256]) * (draw() % 16 + 1)
    key = bytes(scrambled[at] ^ pad[at] for at in range(start, start + _BLOCK))
    return Cipher(algorithms.AES(key), modes.ECB())
