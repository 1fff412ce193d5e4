"""One spelling for each value. Tokens derive from it, so a change here would split identities."""

import re

_MERGED_NAMES = re.compile(r"[가-힣]{3,4}(?:\s+[가-힣]{3,4})+")


def split_names(value: str) -> list[str]:
    """Names and the spaces between them in turn, if all are full names; else the value alone."""
    return re.split(r"(\s+)", value) if _MERGED_NAMES.fullmatch(value) else [value]
