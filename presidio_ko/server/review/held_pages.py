"""Opened PDFs and pictures, held in memory for a short time so that OCR runs only once.

The page sends the file with every request, so a document that is no longer held is read again.
"""

import hashlib
import threading
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from presidio_ko.formats.editing import Editor
from presidio_ko.server.review.uploads import Upload

if TYPE_CHECKING:
    from presidio_ko.formats.pages.document import PagedDocument

#: How long a document is held after it was read.
HELD_SECONDS = 300
_MOST_HELD = 8


@dataclass(frozen=True, repr=False)
class Opened:
    """A document, and the editor that gets its warnings."""

    document: "PagedDocument"
    editor: Editor
    #: Taken while it is written, since writing adds warnings.
    lock: threading.Lock = field(default_factory=threading.Lock)


class HeldPages:
    """The last few documents, each known by its bytes and by how it was read."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[Opened, threading.Timer]] = {}
        self._lock = threading.RLock()

    @staticmethod
    def key(upload: Upload, stamp: str) -> str:
        """What `upload` is held under, when read with the settings that have `stamp`."""
        content = hashlib.sha256(upload.data).hexdigest()
        return f"{content} {upload.options.ocr} {upload.options.drop_images} {stamp}"

    def get(self, key: str) -> Opened | None:
        """The document under `key`, if it is still held."""
        held = self._held.get(key)
        return held[0] if held else None

    def hold(self, key: str, opened: Opened) -> Opened:
        """Keep `opened` under `key` for `HELD_SECONDS`, and return it."""
        timer = threading.Timer(HELD_SECONDS, self.release, [key])
        timer.daemon = True
        with self._lock:
            self.release(key)
            if len(self._held) >= _MOST_HELD:
                self.release(next(iter(self._held)))
            self._held[key] = opened, timer
            timer.start()
        return opened

    def release(self, key: str) -> None:
        """Forget the document under `key`, if there is one."""
        with self._lock:
            if held := self._held.pop(key, None):
                held[1].cancel()
