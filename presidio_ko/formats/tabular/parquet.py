"""Parquet files, read and written a row group at a time."""

import json
from collections.abc import Iterator, Sequence
from typing import IO, Any

import pyarrow
from pyarrow import parquet

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.tabular.arrow_tables import ArrowEditor, without_unused_values
from presidio_ko.formats.tabular.groups import Group, judged_batches

_BATCH_ROWS = 2_000
# What one edited row group may hold before it is written as several.
_GROUP_BYTES = 128_000_000
_CODECS = ("snappy", "gzip", "brotli", "zstd", "lz4")
_OF_ARROW_AND_PANDAS = {b"ARROW:schema", b"pandas"}


def open_parquet(source: IO[bytes]) -> parquet.ParquetFile:
    """`source` as a Parquet file. Raises `InputError` if it is none, or is past a limit."""
    try:
        file = parquet.ParquetFile(source)
    except (pyarrow.ArrowException, OSError):
        raise InputError("It is not a Parquet file, or it is damaged or encrypted.") from None
    for at in range(file.num_row_groups):
        if file.metadata.row_group(at).total_byte_size > limits.MAX_ROW_GROUP_BYTES:
            raise InputError(
                f"A row group unpacks to more than the limit of {limits.MAX_ROW_GROUP_BYTES:,} "
                "bytes. Save the file with smaller row groups."
            )
    return file


def rewrite_parquet(job: Job) -> None:
    """Rewrite the Parquet file of `job`. Its statistics are computed anew."""
    file, editor = open_parquet(job.source), job.editor
    arrow = ArrowEditor(editor, file.schema_arrow)
    if not arrow.schema.names:
        raise InputError("The policy drops every column.")
    names = arrow.table.safe_names(arrow.schema.names)
    schema = pyarrow.schema(f.with_name(n) for f, n in zip(arrow.schema, names, strict=True))
    schema = schema.with_metadata(_pandas_metadata(file.schema_arrow, arrow.schema, names))
    if set(file.metadata.metadata or ()) - _OF_ARROW_AND_PANDAS:
        editor.unread("The file's own key-value metadata was not read, and is left out.")

    parts = _edited_row_groups(file, arrow)
    tables: Iterator[pyarrow.Table] = (table for table, _ in parts)
    if editor.applies_table_rules and editor.columns.policy.k_anonymity:
        tables = (table.filter(stay) for table, stay in judged_batches(parts, editor))
    with parquet.ParquetWriter(job.target, schema, compression=_codec(file)) as writer:
        for table in filter(len, tables):
            columns = [without_unused_values(column) for column in table.columns]
            writer.write_table(pyarrow.table(columns, schema=schema), row_group_size=len(table))


def _edited_row_groups(
    file: parquet.ParquetFile, arrow: ArrowEditor
) -> Iterator[tuple[pyarrow.Table, list[Group]]]:
    for at in range(file.num_row_groups):
        done, groups, size = [], [], 0
        for batch in file.iter_batches(_BATCH_ROWS, row_groups=[at], use_threads=False):
            edited, own = arrow.edit(batch)
            done.append(edited)
            groups += own
            size += edited.nbytes
            if size > _GROUP_BYTES:
                yield pyarrow.Table.from_batches(done), groups
                done, groups, size = [], [], 0
        if done:
            yield pyarrow.Table.from_batches(done), groups


def _codec(file: parquet.ParquetFile) -> str:
    if not file.num_row_groups:
        return "snappy"
    name = file.metadata.row_group(0).column(0).compression.lower()
    return "none" if name == "uncompressed" else name if name in _CODECS else "snappy"


def _pandas_metadata(
    before: pyarrow.Schema, after: pyarrow.Schema, names: Sequence[str]
) -> dict[str, str]:
    """What pandas needs to restore the index and the dtypes, and nothing else that it stored.

    Its own entry also holds `DataFrame.attrs` and the old names, which may be personal.
    """
    old = before.pandas_metadata
    if not old:
        return {}
    described = {each.get("field_name"): each for each in old["columns"]}
    columns: list[dict[str, Any]] = []
    for field, name in zip(after, names, strict=True):
        entry = {"pandas_type": "object", "numpy_type": "object", "metadata": None}
        known = described.get(field.name)
        if known and before.field(field.name).type == field.type:
            entry = {key: known[key] for key in entry}
        is_unnamed = known is not None and known["name"] is None
        columns.append({"name": None if is_unnamed else name, "field_name": name, **entry})
    renamed = dict(zip(after.names, names, strict=True))
    index = [renamed[n] for n in old["index_columns"] if isinstance(n, str) and n in renamed]
    return {
        "pandas": json.dumps({"index_columns": index, "column_indexes": [], "columns": columns})
    }
