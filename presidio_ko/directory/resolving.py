"""Find the value that all people of that name share, or why there is none."""

import os
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, runtime_checkable

from presidio_ko.directory.expiry import last_days
from presidio_ko.directory.headers import VALID_UNTIL, cell_value
from presidio_ko.directory.staff_list import StaffList
from presidio_ko.errors import ConfigurationError
from presidio_ko.korean.canonical import canonical, plain

Reason = Literal["unknown", "ambiguous", "blank", "expired", "small_group", "holds_name", "failed"]

HOW_TO_GIVE_A_DIRECTORY = (
    "Pass '--directory staff.csv', set PRESIDIO_KO_DIRECTORY, or in Python give "
    "directory='staff.csv': a CSV or XLSX file with a name column and a team column."
)


@runtime_checkable
class Directory(Protocol):
    """Your own source of staff, such as an HR database, in place of a staff list's file.

    For the `min_group_size` option it also needs `count(column, value) -> int`, which tells how
    many people have that value.
    """

    def lookup(self, name: str, /) -> Sequence[Mapping[str, str]]:
        """One mapping of column names to values for each person of this name.

        Args:
            name: A name as it was found, folded and with no spaces between Hangul syllables.
        """


class Answer(NamedTuple):
    """The directory's value for a name. If there is none, `reason` says why."""

    value: str = ""
    reason: Reason | None = None


def open_directory(source: str | os.PathLike[str] | Directory) -> Directory:
    """Read the staff list at a path. A caller's own directory is returned as it is."""
    if isinstance(source, Directory):
        return source
    if isinstance(source, str | os.PathLike) and str(source).strip():
        return StaffList(Path(source))
    raise ConfigurationError("A directory is a file's path, or an object with lookup(name).")


def fingerprint_of(directory: Directory) -> str:
    """A text that changes whenever the directory's answers may have changed.

    We cannot see into a caller's own object, so it gets a new random fingerprint each time.
    """
    return directory.fingerprint if isinstance(directory, StaffList) else secrets.token_hex()


class Resolver:
    """Looks names up and remembers the answers, so that they are consistent within a batch.

    Make a new one for each batch, since the directory may change.
    """

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._people: dict[str, list[Mapping[str, str]] | Reason] = {}
        self._sizes: dict[tuple[str, str], int] = {}

    def check(self, columns: Iterable[str], min_group_size: int = 1) -> None:
        """Raise `ConfigurationError` if the directory lacks a column, or cannot count a group."""
        for column in columns:
            self._key_of(column)
        if min_group_size > 1 and not hasattr(self._directory, "count"):
            raise ConfigurationError(
                "'min_group_size' needs a directory with count(column, value)."
            )

    def resolve(self, name: str, column: str, min_group_size: int = 1) -> Answer:
        """The value in `column` for `name`, if at least `min_group_size` people have that value."""
        self.check([column], min_group_size)
        try:
            return self._answer(name, column, min_group_size)
        except Exception:  # a caller's directory may raise anything, and quote the name in it
            return Answer(reason="failed")

    def _answer(self, name: str, column: str, min_group_size: int) -> Answer:
        identity, key = canonical("PERSON", name), self._key_of(column)
        if identity not in self._people:
            self._people[identity] = "failed"  # remembered if the next line raises
            self._people[identity] = self._current_people(name)
        people = self._people[identity]
        if isinstance(people, str):
            return Answer(reason=people)
        values = {cell_value(person.get(key)) for person in people}
        if "" in values or len(values) > 1:
            return Answer(reason="blank" if values == {""} else "ambiguous")
        (value,) = values
        if identity in canonical("PERSON", value) or self._is_named_after_somebody(value):
            return Answer(reason="holds_name")
        if min_group_size > 1 and self._size(column, people[0][key]) < min_group_size:
            return Answer(reason="small_group")
        return Answer(value)

    def _current_people(self, name: str) -> list[Mapping[str, str]] | Reason:
        spelling = re.sub("(?<=[가-힣]) (?=[가-힣])", "", " ".join(plain(name).split()))
        people = list(self._directory.lookup(spelling))
        if not people:
            return "unknown"
        written = [cell_value(person.get(VALID_UNTIL)) for person in people]
        days, today = last_days(filter(None, written)), date.today()
        if None in days.values():
            return "failed"
        dated = zip(people, written, strict=True)
        return [
            person for person, until in dated if (days.get(until) or today) >= today
        ] or "expired"

    def _is_named_after_somebody(self, unit: str) -> bool:
        # Only at a word's start: 안전지원팀 is not named after 전지원.
        return isinstance(self._directory, StaffList) and any(
            self._directory.lookup(word[:length])
            for word in re.findall("[가-힣]{3,}", unit)
            for length in (3, 4)
        )

    def _size(self, column: str, value: str) -> int:
        if (column, value) not in self._sizes:
            self._sizes[column, value] = int(self._directory.count(column, value))  # type: ignore[attr-defined]
        return self._sizes[column, value]

    def _key_of(self, column: str) -> str:
        return self._directory.key_of(column) if isinstance(self._directory, StaffList) else column
