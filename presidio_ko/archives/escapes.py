"""The `_xHHHH_` escapes in the text of Office XML."""

import re

from presidio_ko.archives.archive import Element

# How Office writes a character that XML cannot hold, such as _x000D_ for a carriage return.
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")


def unescaped_text(element: Element) -> str:
    """The text of `element`, with each escape turned into its character."""
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), element.text or "")
