"""A row of a table. It stands apart so that CSV can be read without the `files` extra."""

from collections.abc import Sequence
from typing import NamedTuple


class Row(NamedTuple):
    number: int
    cells: Sequence[str]
