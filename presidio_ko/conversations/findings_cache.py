"""Findings of texts that were seen before, so that a history is not scanned again each turn."""

import copy
import secrets
import threading
from collections import OrderedDict
from collections.abc import Sequence
from hashlib import blake2b
from typing import Self

from presidio_ko.spans import Span

#: The findings of each piece of one passage.
Findings = Sequence[Sequence[Span]]
#: A passage, each of its pieces and each finding take one place, of under 200 bytes.
CAPACITY = 250_000


class _Entries:
    def __init__(self, capacity: int) -> None:
        self.by_digest: OrderedDict[bytes, Findings] = OrderedDict()
        self.room = capacity
        self.lock = threading.Lock()


class FindingsCache:
    """Offsets and types by a keyed hash of the text. It holds no text and no value.

    The key is random and never leaves the process, so nobody can test a guess against a digest.
    What was used longest ago is dropped first. One cache serves one `Deidentifier`.
    """

    def __init__(self, capacity: int = CAPACITY) -> None:
        self._key = secrets.token_bytes(32)
        self._capacity = capacity
        self._entries = _Entries(capacity)

    def of_caller(self, credential: str) -> Self:
        """A view for one caller, who then cannot tell by timing what another has sent."""
        view = copy.copy(self)
        view._key = self.digest(credential)
        return view

    def digest(self, *texts: str) -> bytes:
        """The name under which the findings that depend on `texts` are kept."""
        hasher = blake2b(key=self._key, digest_size=32)
        for text in texts:
            hasher.update(f"{len(text)}:{text}".encode(errors="surrogatepass"))
        return hasher.digest()

    def get(self, digest: bytes) -> Findings | None:
        """The findings under `digest`, or None if they were never stored or have been dropped."""
        entries = self._entries
        with entries.lock:
            if (findings := entries.by_digest.get(digest)) is not None:
                entries.by_digest.move_to_end(digest)
            return findings

    def put(self, digest: bytes, findings: Findings) -> None:
        """Keep `findings` under `digest`, unless they alone would fill the cache."""
        entries, size = self._entries, _size(findings)
        with entries.lock:
            if size > self._capacity or digest in entries.by_digest:
                return
            entries.by_digest[digest] = tuple(map(tuple, findings))
            entries.room -= size
            while entries.room < 0:
                entries.room += _size(entries.by_digest.popitem(last=False)[1])


def _size(findings: Findings) -> int:
    return 1 + len(findings) + sum(map(len, findings))
