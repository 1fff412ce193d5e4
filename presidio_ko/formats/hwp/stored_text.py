"""Text that knows where in its records each character is stored, and can be masked there."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

from presidio_ko.formats.editing import Edit
from presidio_ko.formats.length_masks import mask_of

# In a paragraph these control characters take one 16-bit unit. All others below 32 take eight.
_SHORT_CONTROLS = {0, 10, 13, *range(24, 32)}
_LONG_CONTROL_UNITS = 8
# What a control looks like: a tab, a line break, a hyphen and two fixed spaces. A table, picture,
# note or number (11, 17, 18) keeps the text on its two sides apart.
_CONTROL_SIGNS = {9: "\t", 10: "\n", 24: "-", **dict.fromkeys((11, 17, 18, 30, 31), " ")}
_CONTROL = re.compile("[\0-\x1f]")


class Stretch(NamedTuple):
    """Characters, and the bytes that store them. A sign that stands for a control has none."""

    text: str
    stored: memoryview | None = None

    @classmethod
    def of(cls, stored: memoryview) -> Self:
        """The UTF-16 text in `stored`. Half of a pair reads as one character, as it is one unit."""
        whole = stored[: len(stored) // 2 * 2]
        return cls(str(whole, "utf-16-le", "replace"), whole)


@dataclass(frozen=True, eq=False, repr=False)
class StoredText:
    """Stretches that read as one text."""

    stretches: list[Stretch]

    @property
    def text(self) -> str:
        """All of it."""
        return "".join(stretch.text for stretch in self.stretches)

    def mask(self, edits: Iterable[Edit]) -> bool:
        """Overwrite the values of `edits`, and say whether each replacement was of use.

        Other records count a paragraph's units, so only a replacement of its value's length is.
        """
        starts = [0, *accumulate(len(stretch.text) for stretch in self.stretches)]
        written: dict[int, list[str]] = {}
        all_fit = True
        for edit in edits:
            fits = len(edit.text) == edit.end - edit.start
            all_fit &= fits or not edit.text.strip("■*")
            for position in range(edit.start, edit.end):
                index = bisect_right(starts, position) - 1
                if index not in written:
                    written[index] = list(self.stretches[index].text)
                at = position - starts[index]
                wanted = edit.text[position - edit.start] if fits else ""
                written[index][at] = _in_place_of(written[index][at], wanted)
        for index, characters in written.items():
            if (stored := self.stretches[index].stored) is not None:
                stored[:] = "".join(characters).encode("utf-16-le")
        return all_fit


def paragraph_stretches(payload: memoryview) -> list[Stretch]:
    """The stretches of a paragraph's text record, whose content is `payload`."""
    units = array("H", bytes(payload[: len(payload) // 2 * 2]))
    stretches, start = [], 0
    for at, unit in enumerate(units):
        if unit < 32 and at >= start:
            stretches.append(Stretch.of(payload[2 * start : 2 * at]))
            stretches.append(Stretch(_CONTROL_SIGNS.get(unit, "")))
            start = at + (1 if unit in _SHORT_CONTROLS else _LONG_CONTROL_UNITS)
    stretches.append(Stretch.of(payload[2 * start :]))
    return [stretch for stretch in stretches if stretch.text]


def _in_place_of(character: str, wanted: str) -> str:
    """As many 16-bit units as `character` has: `wanted` if it will do, or else a mask."""
    if character > "\uffff":
        return "**"
    if wanted and wanted <= "\uffff" and not _CONTROL.match(wanted):
        return wanted
    return mask_of(character)
