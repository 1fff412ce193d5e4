"""The tokens and fakes that a vault's operators gave to the values of one conversation."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from presidio_ko.conversations.literals import Literals
from presidio_ko.vault.tokens import ANCHOR_LENGTH, Original

#: The operators whose result stands for one value. A mask or a range stands for many.
RESTORABLE_OPERATORS = ("deterministic_tokenization", "encryption", "faker_rewrite", "fpe_email")
_FAKE_AND_ANCHOR = re.compile(rf"(?!TOK:)(.+)_.{{{ANCHOR_LENGTH}}}")
_LONG_NUMBER = re.compile(r"[0-9](?:-?[0-9]){8,}")
_ANOTHER_ANCHOR = re.compile(r"\\{0,2}_")


class Aliases:
    """Finds each alias as it was issued, as Markdown escapes it, and without its anchor."""

    def __init__(self) -> None:
        # With each original, whether the spelling is a fake that has lost its anchor.
        self._literals: Literals[tuple[Original | None, bool]] = Literals()
        self._sorted: list[str] = []
        self._longest = 0

    def add(self, alias: str, operator: str, original: Original, *, restores: bool) -> None:
        """Take note that `operator` made `alias` of `original`."""
        meaning = original if restores else None
        for underscore in ("_", "\\_", "\\\\_"):
            self._literals.add(alias.replace("_", underscore), (meaning, False))
        fake = _FAKE_AND_ANCHOR.fullmatch(alias) if operator == "faker_rewrite" else None
        # A model tidies the anchor away, and a payment would then go to the fake account.
        if fake and (original.entity_type == "PERSON" or _LONG_NUMBER.fullmatch(fake[1])):
            for bare in {fake[1], fake[1].replace("-", "")}:
                known = self._literals.meanings.get(bare)
                if known and known[0] is not meaning:
                    self._literals.meanings[bare] = (None, True)  # two values drew one fake
                self._literals.add(bare, (meaning, True))
        self._longest = max(self._longest, len(alias) + 2 * alias.count("_"))

    def find(
        self, text: str, *, whole_only: bool = False
    ) -> Iterator[tuple[int, int, Original | None]]:
        """The start, end and original of each alias in `text`. They may overlap."""
        for start, end, (original, is_bare) in self._literals.find(text):
            if not is_bare:
                yield start, end, original
            elif not whole_only and not _ANOTHER_ANCHOR.match(text, end):
                in_longer_number = text[start].isdigit() and (
                    text[start - 1 : start].isdigit() or text[end : end + 1].isdigit()
                )
                if not in_longer_number:
                    yield start, end, original

    def open_from(self, text: str, start: int) -> int:
        """Where an alias may have begun that more text would complete; else the text's length."""
        if len(self._sorted) != len(self._literals.meanings):
            self._sorted = sorted(self._literals.meanings)
        for position in range(max(start, len(text) - self._longest), len(text)):
            index = bisect_left(self._sorted, text[position:])
            if index < len(self._sorted) and self._sorted[index].startswith(text[position:]):
                return position
        return len(text)
