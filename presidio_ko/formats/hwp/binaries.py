"""The pictures and embedded objects of an HWP file.

Records refer to them by number, so one that must go is replaced by a blank one.
"""

import io
import re
import struct

from PIL import Image

from presidio_ko.formats.editing import Job
from presidio_ko.formats.hwp.compound_file import compound_file
from presidio_ko.formats.hwp.container import Container, Flags, deflated
from presidio_ko.formats.hwp.record_tree import Record, Tag, every
from presidio_ko.formats.nested.members import survey_object, with_allowance

_NAME = re.compile(r"BinData/BIN([0-9A-Fa-f]{4})\.([A-Za-z]{1,4})")
_PICTURES = ("png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "emf", "wmf")
# What bits 4 and 5 of a binary's record say of its compression. With 0 it is as the file's.
_IS_COMPRESSED = {1: True, 2: False}


class Binaries:
    """The streams under BinData."""

    def __init__(self, container: Container, settings: list[Record], job: Job) -> None:
        """Take them from `container`. Its `settings` say which of them are compressed."""
        #: The pictures that stay, by the name of their stream.
        self.pictures: dict[str, bytes] = {}
        self._blanks: dict[str, bytes] = {}
        self._compressed: set[str] = set()
        modes = {
            each.number(2): each.number(0) >> 4 & 3
            for each in every(settings)
            if each.tag == Tag.BIN_DATA and each.number(0) & 0xF
        }
        objects = 0
        for name, data in container.streams.items():
            if not (match := _NAME.fullmatch(name)):
                objects += name.startswith("BinData/")
                continue
            mode, suffix = modes.get(int(match[1], 16), 0), match[2].lower()
            if _IS_COMPRESSED.get(mode, Flags.COMPRESSED in container.flags):
                self._compressed.add(name)
            if suffix not in _PICTURES:
                self._blanks[name] = _blank_object()
                if job.editor.surveys:
                    content = container.inflated(data) if name in self._compressed else data
                    survey_object(with_allowance(job), len(self._blanks), name, content)
                else:
                    objects += 1
            elif job.drop_images:
                self._blanks[name] = _blank_picture(suffix)
            else:
                self.pictures[name] = container.inflated(data) if name in self._compressed else data
        if objects:
            job.editor.unread(f"Embedded objects were not read, and are left out ({objects}).")

    def stored(self) -> dict[str, bytes]:
        """The streams as they go into a file."""
        return {
            name: b"".join(deflated(data)) if name in self._compressed else data
            for name, data in (self.pictures | self._blanks).items()
        }


def _blank_object() -> bytes:
    """An object is a compound file of its own, after its length."""
    empty = compound_file({})
    return struct.pack("<I", len(empty)) + empty


def _blank_picture(suffix: str) -> bytes:
    kind = Image.registered_extensions()[f".{suffix}"]
    picture = io.BytesIO()
    # Pillow writes no metafiles.
    Image.new("RGB", (1, 1), "white").save(picture, "PNG" if kind == "WMF" else kind)
    return picture.getvalue()
