"""Find the header of a grid by the names of the columns that a policy or a user asks for."""

import re
from collections.abc import Iterable, Mapping

from presidio_ko.formats.tabular.groups import no_such_column, only_position
from presidio_ko.policy.entries import field_key

_LONGEST_NAME = 200
_DATA = re.compile(r"\d{3}|^\d+$")


class HeaderFinder:
    """Is shown the filled rows of a grid in turn, and knows the header of the latest.

    Titles may stand above the header. It may take two rows, be repeated, or be followed by that
    of another table.

    Args:
        wanted: The names of columns, in any case and spacing.
    """

    def __init__(self, wanted: Iterable[str]) -> None:
        self._wanted = set(map(field_key, wanted))
        #: All names of the current header, by position.
        self.names: dict[int, str] = {}
        #: The wanted names among them, as `field_key` spells them.
        self.keys: dict[int, str] = {}
        self._spellings: set[str] = set()
        #: A row of data has followed the current header.
        self.has_data = False

    def takes(
        self, cells: Mapping[int, str], *, may_be_header: bool = False, may_be_form: bool = False
    ) -> bool:
        """Whether the row is a header. If it is, it becomes the current one.

        Args:
            cells: The row's filled cells by position.
            may_be_header: Other evidence says so, so it is looked at closely even among data.
            may_be_form: Its labels have values beside them, so one wanted name is not enough.
        """
        if self.has_data and not may_be_header and self._spellings.isdisjoint(cells.values()):
            return False
        names = {at: text.strip().rstrip(": ") for at, text in cells.items()}
        if not self._is_header(names, may_be_form):
            self.has_data = bool(self.keys)
            return False
        is_second_row = len(self.names) > 1 and not self.has_data
        self.names = self.names | names if is_second_row else names
        self.keys = self._keys_of(self.names)
        self._spellings = {cells[at] for at in self.keys if at in cells}
        self.has_data = False
        return True

    def is_wanted(self, text: str) -> bool:
        """Whether `text` is one of the wanted names."""
        return bool(self._keys_of({0: text.strip().rstrip(": ")}))

    def position(self, name: str) -> int | None:
        """Where the wanted column `name` stands in the current header, if it has one."""
        return only_position(name, [at for at, key in self.keys.items() if key == field_key(name)])

    def positions(self, names: Iterable[str]) -> list[int]:
        """Where each of `names` stands. Raises `InputError` if the header lacks one."""
        found = []
        for name in names:
            if (at := self.position(name)) is None:
                raise no_such_column(name)
            found.append(at)
        return found

    def _keys_of(self, names: Mapping[int, str]) -> dict[int, str]:
        keys = ((at, field_key(name)) for at, name in names.items() if len(name) <= _LONGEST_NAME)
        return {at: key for at, key in keys if key in self._wanted}

    def _is_header(self, names: dict[int, str], may_be_form: bool) -> bool:
        count = len(self._keys_of(names))
        if self.has_data:
            # A row of data may hold words such as 이메일 too, but seldom two, and seldom no number.
            is_plain = not any(map(_DATA.search, names.values()))
            return names == self.names or (count > 1 and is_plain)
        is_wider = len(names) > len(self.names)
        return count > 1 or (count == 1 and is_wider and not may_be_form)
