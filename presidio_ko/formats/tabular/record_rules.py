"""What `drop`, `date_shift` and `k_anonymity` need of a record: its fields, found by name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from presidio_ko.errors import InputError
from presidio_ko.formats.columns import Columns
from presidio_ko.formats.editing import Editor, Piece
from presidio_ko.formats.tabular.groups import Group, group_of, no_such_column, quasi_columns
from presidio_ko.formats.typed_values import SCALARS, shown, text_of
from presidio_ko.policy.entries import field_key

Record = Mapping[Any, Any]
ABSENT = object()


def field_value(record: Record, name: str) -> Any:
    """The value of the field `name`, which may be a path such as `patient.id`, or `ABSENT`."""
    wanted = field_key(name)
    for key, value in record.items():
        own = field_key(str(key))
        if own == wanted:
            return value
        if isinstance(value, Mapping) and wanted.startswith(f"{own}."):
            return field_value(value, wanted[len(own) + 1 :])
    return ABSENT


class PrunedRecord:
    """A record without its dropped fields.

    Args:
        record: It is not changed.
        columns: Says which fields are dropped.
        outer: The row that the record is a part of, if any. Subjects are looked for there too.
    """

    def __init__(self, record: Record, columns: Columns, outer: Record) -> None:
        self._columns = columns
        #: The dropped values. They are still read, so that a name is known where a note repeats it.
        self.dropped: list[Piece] = []
        #: For each remaining key and scalar in turn, the objects around it, the nearest first.
        self._around: list[Sequence[Record]] = []
        self.record = self._pruned(record, (), (outer,))

    def with_subjects(self, pieces: Sequence[Piece]) -> list[Piece]:
        """`pieces`, one for each key and scalar of `record`, each with the subject it needs."""
        return [with_subject(*pair) for pair in zip(pieces, self._around, strict=True)]

    def _pruned(self, value: Any, path: tuple[str, ...], around: Sequence[Record]) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(self._pruned(item, path, around) for item in value)
        if not isinstance(value, Mapping):
            self._around.append(around)
            return value
        kept, around = {}, (value, *around)
        for key, item in value.items():
            column = self._columns.of(*path, str(key))
            if column.dropped:
                self.dropped.append(
                    Piece(text_of(item) if isinstance(item, SCALARS) else "", (), column)
                )
            else:
                self._around.append(around)
                kept[key] = self._pruned(item, (*path, str(key)), around)
        return kept


def with_subject(piece: Piece, around: Sequence[Record]) -> Piece:
    """`piece` with the subject that its rule needs, from the first of `around` that has one."""
    name = piece.column and piece.column.rule and piece.column.rule.subject_field
    if not name:
        return piece
    values = (field_value(each, name) for each in around)
    subject = next((value for value in values if value is not ABSENT), None)
    return piece._replace(subject=text_of(subject) if isinstance(subject, SCALARS) else "")


def quasi_values(
    records: Iterable[Record], names: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[Record, list[str]]]:
    """Each of `records` with its cells under `names` and then under `optional`.

    One of `names` that no record has is an error.
    """
    unseen: set[str] | None = None
    for record in records:
        values = [field_value(record, name) for name in names]
        absent = {name for name, value in zip(names, values, strict=True) if value is ABSENT}
        unseen = absent if unseen is None else unseen & absent
        if any(isinstance(value, Mapping | list | tuple) for value in values):
            raise InputError(
                "A quasi-identifier holds several values. Give one record for each row, as "
                "pandas does with orient='records'."
            )
        values += [field_value(record, name) for name in optional]
        yield record, ["" if value is ABSENT else shown(value) for value in values]
    if unseen:
        raise no_such_column(min(unseen))


def grouped(records: Iterable[Record], editor: Editor) -> Iterator[tuple[Any, Group]]:
    """Each of the anonymized `records` with its group under the policy of `editor`."""
    names = quasi_columns(editor)
    if not names:
        return ((record, b"") for record in records)
    return ((record, group_of(cells)) for record, cells in quasi_values(records, names))
