"""The mask that stands for a value in a format whose texts cannot change their length."""

import unicodedata


def mask_of(value: str) -> str:
    """A sign for each character of `value`, and about as wide, so that lines break as before."""
    return "".join("■" if unicodedata.east_asian_width(each) in "WF" else "*" for each in value)
