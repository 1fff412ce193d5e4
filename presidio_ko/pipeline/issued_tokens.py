"""Keeping a vault's own tokens out of detection, so that anonymizing twice changes nothing."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from presidio_ko._support.splicing import splice
from presidio_ko.spans import Span
from presidio_ko.vault.scanning import Found, Scan, resolve

if TYPE_CHECKING:
    from presidio_ko.vault.vault import Vault

# Stands in for a token during detection. With spaces, a label before the token would attach to the
# word after it. With a masking character such as *, a number beside the token would seem longer.
_FILLER = "¤"


def find_issued_tokens(texts: Sequence[str], vault: "Vault | None") -> list[Sequence[Found]]:
    """For each text, the tokens that `vault` has issued. Look-alikes are left out."""
    # One scan of everything first: most batches hold no token, and cells are many and short.
    if vault is None or not Scan("\n".join(texts)).candidates:
        return [()] * len(texts)
    found = resolve([Scan(text) for text in texts], vault.token_store(create=False))
    return [[each for each in in_text if each.ours] for in_text in found]


def blanked(text: str, tokens: Sequence[Found]) -> str:
    """`text` with each of `tokens` overwritten by filler, so that all offsets stay the same."""
    return splice(text, ((t.start, t.end, _FILLER * (t.end - t.start)) for t in tokens))


def outside(spans: list[Span], tokens: Sequence[Found], text: str) -> list[Span]:
    """Cut `tokens` out of `spans`. Letters or digits that remain beside a token stay a finding."""
    if not tokens:
        return spans
    return [
        piece
        for span in spans
        for piece in _cut(span, tokens)
        if piece == span or any(map(str.isalnum, text[piece.start : piece.end]))
    ]


def _cut(span: Span, tokens: Sequence[Found]) -> Iterator[Span]:
    start = span.start
    index = bisect_right(tokens, start, key=lambda token: token.end)
    while index < len(tokens) and tokens[index].start < span.end:
        yield span._replace(start=start, end=tokens[index].start)
        start = tokens[index].end
        index += 1
    yield span._replace(start=start)
