"""One folded text with its labels, table cells and numbers, read once for all rules."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from presidio_ko.korean.dialogue import answers
from presidio_ko.korean.dictated_numbers import numbers_over_turns
from presidio_ko.korean.digit_runs import Number, written_numbers
from presidio_ko.korean.field_labels import Field, Form, find_fields
from presidio_ko.korean.field_names import NOT_PERSONAL, VERSION
from presidio_ko.korean.loose_digits import loose_numbers
from presidio_ko.korean.program_text import is_in_hash
from presidio_ko.korean.spoken_digits import spoken_numbers
from presidio_ko.korean.spoken_quantities import spoken_quantities
from presidio_ko.korean.table_fields import read_tables

_LONG_NUMBERS = frozenset(
    ("KR_RRN", "KR_FRN", "KR_BRN", "KR_CRN", "KR_DRIVER_LICENSE", "KR_HEALTH_INSURANCE",
     "KR_BANK_ACCOUNT", "CREDIT_CARD", "PHONE_NUMBER")
)  # fmt: skip
_REACH_BEFORE = 40
_REACH_AFTER = 12
_DIGIT = re.compile("[0-9]")
_ANOTHER_VALUE = re.compile(r"[0-9]{4}|[0-9][-.][0-9]|@")
_ANOTHER_FIELD = re.compile(r"[\n:=|\t,]")
_LIST_JOINT = re.compile(r"[\"']?(?:[ ]?[,/·][ ]?|[ ]?(?:및|또는|와|과|이?랑|하고)[ ]|[ ])[\"']?")
_CODE_PREFIX = re.compile(r"(?:[A-Z]{2}[-_]?|[A-Za-z][0-9]{1,8}-|[₩$])$")
_DECIMAL_POINT = re.compile(r"[0-9]\.$")
_HEX_BESIDE = re.compile("[0-9][a-fA-F]|[a-fA-F][0-9]")
_LATIN = re.compile("[A-Za-z]")


class ParsedText:
    """The labels, cells, answers and numbers of a folded text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.has_digits = bool(_DIGIT.search(text))
        self._labels = find_fields(text)
        self._label_ends = [label.label_end for label in self._labels]
        tables = read_tables(text)
        self._fields = {
            label.start: label._replace(form=Form.PROSE)
            if label.start in tables.header_cells
            else label
            for label in self._labels
        }
        for answer in answers(text, self._labels):
            known = self._fields.get(answer.start)
            on_next_line = "\n" in text[answer.label_end : answer.start]
            if known is None or (known.form is Form.PROSE and on_next_line):
                self._fields[answer.start] = answer
        self._fields.update((cell.start, cell) for cell in tables.cells)
        self._fields_by_kind: dict[str, list[Field]] = defaultdict(list)
        for field in self._fields.values():
            self._fields_by_kind[field.kind].append(field)
        self.numbers = list(self._numbers(tables.cell_starts))

    def fields(self, *kinds: str) -> list[Field]:
        """The labels and cells of these kinds."""
        if self._fields_by_kind.keys().isdisjoint(kinds):
            return []
        return [field for kind in kinds for field in self._fields_by_kind.get(kind, ())]

    def label_of(self, start: int) -> str | None:
        """The kind of the field whose value begins exactly at `start`."""
        field = self._fields.get(start)
        return field.kind if field else None

    def is_ruled_out(self, start: int) -> bool:
        """Whether the value at `start` is labelled as an order number, a version or the like."""
        return self.label_of(start) in (NOT_PERSONAL, VERSION)

    def hints(self, start: int, end: int) -> frozenset[str]:
        """The kinds of the nearest label on each side, unless it has a value of its own."""
        if label := self.label_of(start):
            return frozenset((label,))
        return frozenset(filter(None, (self._hint_before(start), self._hint_after(end))))

    def _hint_before(self, start: int) -> str | None:
        index = bisect_right(self._label_ends, start) - 1
        if index < 0 or start - (label := self._labels[index]).label_end > _REACH_BEFORE:
            return None
        if _ANOTHER_VALUE.search(self.text, label.label_end, start):
            return None
        closed = label.form is Form.MARKED and _ANOTHER_FIELD.search(self.text, label.start, start)
        return None if closed else label.kind

    def _hint_after(self, end: int) -> str | None:
        index = bisect_left(self._label_ends, end + 1)
        if index == len(self._labels):
            return None
        label = self._labels[index]
        if not 0 <= label.label_start - end <= _REACH_AFTER or label.form is Form.MARKED:
            return None
        has_own_value = _DIGIT.search(self.text, end, label.start + 2)
        return None if has_own_value or "\n" in self.text[end : label.label_start] else label.kind

    def _numbers(self, cell_starts: set[int]) -> Iterator[Number]:
        text, previous = self.text, None
        readers = [spoken_numbers, spoken_quantities, numbers_over_turns]
        numbers: list[Number] = []
        if self.has_digits:
            numbers += (*written_numbers(text, cell_starts), *loose_numbers(text))
        numbers += (number for read in readers for number in read(text))
        for number in sorted(numbers, key=lambda each: each.start):
            number.label = self.label_of(number.start)
            if number.needs_label and not self._is_joined_by_label(number):
                continue
            if number.label is None and previous and self._continues_list(previous, number):
                number.label = previous.label
            previous = number
            if number.label in (NOT_PERSONAL, VERSION) or self._is_part_of_code(number):
                continue
            number.hints = self.hints(number.start, number.end)
            yield number

    def _is_joined_by_label(self, number: Number) -> bool:
        """A column's name says nothing of the next cell, and a list of short codes is no number."""
        return number.label in _LONG_NUMBERS and self._fields[number.start].form is not Form.CELL

    def _continues_list(self, previous: Number, number: Number) -> bool:
        field = self._fields.get(previous.start)
        return (
            previous.layout == number.layout
            and not (field and field.form is Form.CELL)
            # A mobile number after an order number of the same length is still a mobile number.
            and previous.digits.startswith("01") == number.digits.startswith("01")
            and bool(_LIST_JOINT.fullmatch(self.text, previous.end, number.start))
        )

    def _is_part_of_code(self, number: Number) -> bool:
        """Whether the digits belong to a code (PO-010-2345-6789), a hash or a decimal fraction."""
        if number.label or number.spoken:
            return False
        start, text = number.start, self.text
        if _HEX_BESIDE.search(text, max(0, start - 12), number.end + 12) and is_in_hash(
            text, start, number.end
        ):
            return True
        if prefix := _CODE_PREFIX.search(text, max(0, start - 10), start):
            index = bisect_right(self._label_ends, start) - 1
            after_label = index >= 0 and self._label_ends[index] > prefix.start()
            if after_label:
                return self._labels[index].kind == NOT_PERSONAL
            return not text.endswith(("KB", "NH", "IBK", "SC", "SKT", "KT"), 0, start)
        if not number.grouped and _DECIMAL_POINT.search(text, max(0, start - 2), start):
            return text[start - 2] == "0" or len(number.digits) != 11 or number.digits[:3] != "010"
        touches_latin = _LATIN.match(text[start - 1 : start]) or _LATIN.match(text, number.end)
        return bool(touches_latin) and not number.grouped
