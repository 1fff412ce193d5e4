"""Read some named columns of a table file as text, a row at a time. Nothing is scanned."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO

from presidio_ko._support.extras import require_extra
from presidio_ko.errors import InputError
from presidio_ko.formats.columns import Columns
from presidio_ko.formats.delimited_rows import read_rows
from presidio_ko.formats.editing import Job
from presidio_ko.formats.editors import Planner
from presidio_ko.formats.registry import Format
from presidio_ko.formats.tabular.groups import no_such_column
from presidio_ko.formats.tabular.header_finder import HeaderFinder
from presidio_ko.formats.tabular.json_records import read_records, whole_text
from presidio_ko.formats.tabular.record_rules import quasi_values
from presidio_ko.formats.tabular.typed_table import TypedTable
from presidio_ko.formats.text_streams import lines, text_streams
from presidio_ko.formats.typed_values import shown
from presidio_ko.policy.entries import field_key
from presidio_ko.policy.policy import Policy

#: The number of a row's sheet, and its cells in the order of the names that were asked for.
NamedRow = tuple[int, list[str]]

_MOST_ROWS_ABOVE_HEADER = 100
_TOTAL = re.compile(r"(?i)\s*(?:[합총소누] *계|총 *합계?|(?:grand |sub)?total):?\s*")
_WORD = re.compile(r"[^\W\d_]{2}|^\W*[^\W\d_]")


def read_columns(
    source: IO[bytes],
    format: Format,
    names: Sequence[str],
    optional: Sequence[str] = (),
    encoding: str | None = None,
) -> Iterator[NamedRow]:
    """The rows of the table in `source`, with the cells under `names` and then under `optional`.

    Args:
        source: A file that can seek.
        format: CSV, XLSX, JSON, JSON Lines or Parquet.
        names: Columns that the table must have, in any case and spacing.
        optional: Columns whose cells are empty if the table lacks them.
        encoding: That of a text file, or None to detect it.
    """
    if format.table_writer is None:
        raise InputError("It is not a table. Give a CSV, XLSX, JSON or Parquet file.")
    require_extra(format.extra, *format.libraries)
    # The names go into a policy, so that the delimiter which sets them apart is recognized.
    policy = Policy(fields=dict.fromkeys(map(field_key, (*names, *optional)), "keep"))
    job = Job(source, io.BytesIO(), Planner(Columns(policy, ())), encoding)
    read = {"csv": _of_csv, "xlsx": _of_workbook, "parquet": _of_parquet, "json": _of_json}
    return read.get(format.name, _of_json_lines)(job, names, optional)


def _of_csv(job: Job, names: Sequence[str], optional: Sequence[str]) -> Iterator[NamedRow]:
    with text_streams(job) as (reader, _):
        finder, width = HeaderFinder([*names, *optional]), 0

        def checked() -> Iterator[Mapping[int, str]]:
            nonlocal width
            for row, cells in read_rows(reader, job.editor)[1]:
                header = finder.names
                yield cells
                if finder.names is not header:
                    width = len(row.cells)
                elif header and len(row.cells) > width and max(cells, default=0) >= width:
                    raise InputError(
                        f"Line {row.line} has more cells than its header. Put quotes around "
                        "cells that hold the separator."
                    )

        yield from ((1, row) for row in _of_grid(checked(), finder, names, optional))


def _of_workbook(job: Job, names: Sequence[str], optional: Sequence[str]) -> Iterator[NamedRow]:
    from presidio_ko.formats.tabular.sheets import typed_sheets

    is_found, errors = False, []
    for number, sheet in enumerate(typed_sheets(job.source), 1):
        finder = HeaderFinder([*names, *optional])
        grid = (
            {at: text for at, value in row.values.items() if (text := shown(value)).strip()}
            for row in sheet.rows
        )
        has_rows = False
        try:
            for row in _of_grid(grid, finder, names, optional):
                is_found = has_rows = True
                yield number, row
        except InputError as error:
            if has_rows:
                raise
            # A workbook may have notes or a code book beside its table.
            errors.append((-len(finder.keys), number, error))
    if errors and not is_found:
        raise min(errors)[2]


def _of_grid(
    grid: Iterable[Mapping[int, str]],
    finder: HeaderFinder,
    names: Sequence[str],
    optional: Sequence[str],
) -> Iterator[list[str]]:
    positions: list[int | None] | None = None
    has_data, above = False, 0
    for cells in filter(None, grid):
        if finder.takes(cells):
            is_whole = has_data or None not in map(finder.position, names)
            positions = (
                [*finder.positions(names), *map(finder.position, optional)] if is_whole else None
            )
        elif positions is not None:
            has_data = True
            if _is_total(cells, len(finder.names)):
                continue
            yield ["" if at is None else cells.get(at, "") for at in positions]
        elif (above := above + 1) > _MOST_ROWS_ABOVE_HEADER:
            break
    if positions is None:
        raise no_such_column(next(name for name in names if finder.position(name) is None))


def _is_total(cells: Mapping[int, str], width: int) -> bool:
    """Whether the row sums up others, and so would count as a unique person who does not exist.

    "total" is also a kind of operation. So the row must have a gap, and otherwise only figures.
    """
    label, *others = cells.values()
    is_labelled = _TOTAL.fullmatch(label) is not None
    return is_labelled and len(cells) < width and not any(map(_WORD.search, others))


def _of_parquet(job: Job, names: Sequence[str], optional: Sequence[str]) -> Iterator[NamedRow]:
    from presidio_ko.formats.tabular.parquet import open_parquet

    file = open_parquet(job.source)
    table = TypedTable(job.editor, [(name,) for name in file.schema_arrow.names])
    present = set(map(field_key, table.names))
    own = [
        table.names[table.position(name)] if name in names or field_key(name) in present else None
        for name in (*names, *optional)
    ]
    for batch in file.iter_batches(columns=list({*filter(None, own)}), use_threads=False):
        columns = [batch[name].to_pylist() if name else [None] * len(batch) for name in own]
        yield from ((1, list(map(shown, row))) for row in zip(*columns, strict=True))


def _of_json(job: Job, names: Sequence[str], optional: Sequence[str]) -> Iterator[NamedRow]:
    with text_streams(job) as (reader, _):
        records = read_records([whole_text(job, reader)])
        yield from ((1, cells) for _, cells in quasi_values(records, names, optional))


def _of_json_lines(job: Job, names: Sequence[str], optional: Sequence[str]) -> Iterator[NamedRow]:
    with text_streams(job) as (reader, _):
        records = read_records(lines(reader))
        yield from ((1, cells) for _, cells in quasi_values(records, names, optional))
