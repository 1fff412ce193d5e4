"""Counting fake numbers that have lost their anchors. They cannot restore, and they look real."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from presidio_ko._support.batching import batches
from presidio_ko._support.splicing import splice
from presidio_ko.korean.folding import Folded
from presidio_ko.vault.fake_numbers import Number, numbers_in
from presidio_ko.vault.scanning import Found

if TYPE_CHECKING:
    from presidio_ko.vault.store import TokenStore

_NUMBERS_PER_LOOKUP = 10_000


def count_bare_fakes(
    texts: Sequence[str], found: Sequence[Sequence[Found]], store: "TokenStore"
) -> int:
    """How many numbers in `texts` are the tenant's fakes, leaving out the tokens in `found`."""
    count, counted_to = 0, (0, 0)
    for batch in batches(_numbers_outside(texts, found), lambda _: 0, _NUMBERS_PER_LOOKUP):
        fakes = store.fake_numbers({number.digits for _, number in batch})
        for index, number in batch:
            if number.digits in fakes and (index, number.start) >= counted_to:
                count, counted_to = count + 1, (index, number.end)
    return count


def _numbers_outside(
    texts: Sequence[str], found: Sequence[Sequence[Found]]
) -> Iterator[tuple[int, Number]]:
    for index, (text, tokens) in enumerate(zip(texts, found, strict=True)):
        rest = splice(
            text, [(each.start, each.end, "_" * (each.end - each.start)) for each in tokens]
        )
        # A number before an altered anchor has been counted with that anchor.
        anchors = {each.start for each in tokens if not each.ours and text[each.start] == "_"}
        # Models write other hyphens than they read, and escape them for Markdown, JSON or a URL.
        folded = Folded(rest)
        for number in numbers_in(folded.text):
            if folded.original_span(number.start, number.end)[1] not in anchors:
                yield index, number
