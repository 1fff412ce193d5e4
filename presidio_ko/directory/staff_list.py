"""A directory that is read from a CSV or XLSX file, once, and held in memory."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache, cached_property
from itertools import chain, zip_longest
from pathlib import Path

from presidio_ko.directory.expiry import last_days
from presidio_ko.directory.grids import Grid, read_grids
from presidio_ko.directory.headers import (
    NAME,
    VALID_UNTIL,
    cell_value,
    find_header,
    header_key,
    is_known_header,
    spellings,
)
from presidio_ko.errors import ConfigurationError
from presidio_ko.korean.canonical import canonical
from presidio_ko.korean.word_list import WordList
from presidio_ko.spreadsheet.rows import Row

# HR tells namesakes apart as 김하늘A, 김하늘2 or 김하늘(영업). Documents call them all 김하늘.
_MARKED_NAMESAKE = re.compile(r"([가-힣]{2,5})[_-]?(?:[a-z]|[0-9]{1,2}|\(.*\))")
_Person = dict[str, str]


class StaffList:
    """The people of one file, each as a dict.

    A person has `name`, perhaps `valid_until` as an ISO date, and the other columns under their
    `header_key`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._columns: set[str] = set()
        self._repeated_columns: set[str] = set()
        self._counts: dict[str, tuple[date, Counter[str]]] = {}
        grids = read_grids(path, _is_header)
        if not grids:
            raise ConfigurationError(
                f"The directory {path} has no header with a 'name' column (이름 or 성명 will do) "
                "and another column beside it."
            )
        # A row that was pasted twice must not make its team seem larger.
        people = {tuple(each.items()): each for grid in grids for each in self._read(grid)}
        self._people = list(people.values())
        if not self._people:
            raise ConfigurationError(f"The directory {path} lists nobody below its header.")
        self._by_name: defaultdict[str, list[_Person]] = defaultdict(list)
        for person in self._people:
            key = canonical("PERSON", person[NAME])
            self._by_name[key].append(person)
            if marked := _MARKED_NAMESAKE.fullmatch(key):
                self._by_name[marked[1]].append(person)

    def lookup(self, name: str) -> Sequence[Mapping[str, str]]:
        return self._by_name.get(canonical("PERSON", name), ())

    def count(self, column: str, value: str) -> int:
        key, today = self.key_of(column), date.today()
        if key not in self._counts or self._counts[key][0] != today:
            self._counts[key] = today, Counter(each.get(key, "") for each in self._current())
        return self._counts[key][1][value]

    def key_of(self, column: str) -> str:
        """The key under which people hold `column`, or an error if the file lacks it."""
        key = find_header(column, self._columns)
        if key is None:
            raise ConfigurationError(
                f"The directory {self.path} has no column '{column}'. Rename its column, or "
                "name that one under 'level' or 'metadata' in the policy."
            )
        if key in self._repeated_columns:
            raise self._repeated(column)
        return key

    @cached_property
    def names(self) -> WordList:
        """All listed names, including those whose rows have expired."""
        names = [*self._by_name, *(each[NAME] for each in self._people)]
        return WordList(name for name in names if sum(map(str.isalpha, name)) > 1)

    @property
    def fingerprint(self) -> str:
        """A SHA-256 of what the list says today, whatever its file's order or encoding."""
        rows = sorted(json.dumps(each, sort_keys=True) for each in self._current())
        return hashlib.sha256(json.dumps([rows, sorted(self._by_name)]).encode()).hexdigest()

    def _current(self) -> Iterator[_Person]:
        today = date.today().isoformat()
        return (each for each in self._people if (each.get(VALID_UNTIL) or today) >= today)

    def _read(self, grid: Grid) -> list[_Person]:
        header, rows = _with_whole_header(grid)
        keys = [header_key(cell) for cell in header.cells]
        self._repeated_columns |= {key for key, times in Counter(keys).items() if times > 1}
        name, expiry = find_header(NAME, keys), find_header(VALID_UNTIL, keys)
        for column, key in ((NAME, name), (VALID_UNTIL, expiry)):
            if key in self._repeated_columns:
                raise self._repeated(column)
        attributes = [k for k in keys if k and k != expiry and k not in spellings(NAME)]
        self._columns.update(attributes)

        value_of = cache(cell_value)  # most cells repeat
        people, row_of_date = [], dict[str, int]()
        for number, cells in rows:
            if any(map(str.strip, cells[len(keys) :])):
                raise ConfigurationError(
                    f"Row {number} of the directory {self.path} has more cells than the header. "
                    "Name every column, and put quotes around a cell that holds the separator."
                )
            row = dict(zip(keys, map(value_of, cells), strict=False))
            if not row.get(name or "") or cells == header.cells:
                continue
            surname = row.get("성", "") if name == "이름" else ""
            person = {NAME: surname + row[name or ""], **{k: row.get(k, "") for k in attributes}}
            if expiry and row.get(expiry):
                person[VALID_UNTIL] = row[expiry]
                row_of_date.setdefault(row[expiry], number)
            people.append(person)
        self._rewrite_dates(people, row_of_date)
        return people

    def _rewrite_dates(self, people: list[_Person], row_of_date: dict[str, int]) -> None:
        days = last_days(row_of_date)
        for person in people:
            if written := person.get(VALID_UNTIL):
                if (day := days[written]) is None:
                    raise ConfigurationError(
                        f"In row {row_of_date[written]} of the directory {self.path}, "
                        "'valid_until' is no date, or its day, month and year could be read in "
                        "another order. Write it as YYYY-MM-DD."
                    )
                person[VALID_UNTIL] = day.isoformat()

    def _repeated(self, column: str) -> ConfigurationError:
        return ConfigurationError(f"The directory {self.path} has two columns '{column}'.")

    def __repr__(self) -> str:
        return f"<StaffList of {len(self._people)} rows>"


def _with_whole_header(grid: Grid) -> Grid:
    """Join a header of two rows, as with 소속 above 본부 and 팀."""
    header, rows = grid
    if (below := next(rows, None)) is None:
        return grid
    pairs = list(zip_longest(header.cells, below.cells, fillvalue=""))
    names = (cell for above, cell in pairs if header_key(above) in spellings(NAME))
    names_nobody = all(header_key(cell) in ("", *spellings(NAME)) for cell in names)
    if names_nobody and any(map(is_known_header, below.cells)):
        return Row(below.number, [cell.strip() or above for above, cell in pairs]), rows
    return header, chain([below], rows)


def _is_header(cells: Sequence[str]) -> bool:
    keys = [header_key(cell) for cell in cells if cell.strip()]
    return len(keys) > 1 and find_header(NAME, keys) is not None
