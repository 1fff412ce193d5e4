"""The names of members and attachments, which hold values as often as their contents do."""

import re
import unicodedata
from pathlib import PurePosixPath

from presidio_ko.formats.columns import ENTERED
from presidio_ko.formats.editing import Place
from presidio_ko.formats.readings import Reading
from presidio_ko.korean.name_shapes import is_surely_name

_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,7}$")
_HANGUL_WORD = re.compile("[가-힣]+")
# With nothing around them, the model cannot tell "sample1" or "IMG 0042" from a login.
_MACHINE_MADE = re.compile(r"(?:[^A-Z\x80-\U0010ffff]|[A-Z]++(?![a-z]))*+")
_BRACKETS = str.maketrans("<>", "[]")
_NOT_IN_A_NAME = re.compile(r'[\0-\x1f"*/:?\\|]')


class FileName:
    """A path, which is cleaned by editing its `reading`."""

    def __init__(self, path: str, place: Place) -> None:
        # macOS stores Hangul as separate letters.
        self.path = unicodedata.normalize("NFC", path)
        stem = _SUFFIX.sub("", self.path)
        self.reading = Reading(place, ENTERED if _MACHINE_MADE.fullmatch(stem) else None)
        for part in re.finditer("[^/]+", stem):
            self.reading.add_fixed(" / " * bool(self.reading.length))
            offset = self.reading.length
            self.reading.add(part[0].replace("_", " "), *part.span(), _fit_for_a_name)
            self.reading.names += [
                (offset + word.start(), offset + word.end())
                for word in _HANGUL_WORD.finditer(part[0])
                if is_surely_name(word[0])
            ]

    def cleaned(self, suffix: str | None = None) -> str:
        """The path once its reading has been edited, with `suffix` if the format has changed."""
        path = self.reading.result(self.path)
        return str(PurePosixPath(path).with_suffix(suffix)) if suffix else path


def _fit_for_a_name(replacement: str) -> str:
    """Windows allows neither `<PERSON>` nor `김*늘` in a file's name."""
    return _NOT_IN_A_NAME.sub("_", replacement.translate(_BRACKETS))
