"""File names as messages and reports may show them."""

import re
from typing import TYPE_CHECKING

from presidio_ko.formats.editing import Edit, edited
from presidio_ko.korean.folding import fold
from presidio_ko.korean.name_shapes import is_surely_name
from presidio_ko.spans import Span, settle

if TYPE_CHECKING:
    from presidio_ko.deidentifier import Deidentifier

_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,7}$")
# A stem such as "sample1" looks like a login. It is left, so that a failed file can be found.
_COMMON_STEM = re.compile(r"[a-z]+\d{0,2}")
_WORD = re.compile("[가-힣]+")


def masked_name(deid: "Deidentifier", name: str) -> tuple[str, bool]:
    """The name with placeholders for its findings, whatever the policy, and whether it has any."""
    name = fold(name)
    text = _SUFFIX.sub("", name).replace("_", " ").replace("/", "\n")
    spans = [
        span
        for span in next(deid.analyze_many([text]))
        if not _COMMON_STEM.fullmatch(text, span.start, span.end)
    ]
    if "PERSON" in deid.entities:
        # The model finds few names in a file's name, which is no sentence, so shapes count too.
        spans += [
            Span(*word.span(), "PERSON", 0.5)
            for word in _WORD.finditer(text)
            if is_surely_name(word[0]) and word[0] not in deid.policy.allow
        ]
    edits = [Edit(span.start, span.end, f"<{span.entity_type}>") for span in settle(spans, text)]
    # A control character in a name must not reach a terminal.
    return "".join(c if c.isprintable() else "?" for c in edited(name, edits)), bool(edits)
