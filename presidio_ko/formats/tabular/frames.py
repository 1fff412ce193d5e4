"""pandas data frames."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy
import pandas

from presidio_ko.errors import InputError
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX, Column
from presidio_ko.formats.editing import Editor
from presidio_ko.formats.tabular.groups import judged_batches
from presidio_ko.formats.tabular.typed_table import TypedTable
from presidio_ko.formats.typed_values import is_missing


def edit_frame(editor: Editor, frame: pandas.DataFrame) -> pandas.DataFrame:
    """A new frame with the cells, the index and the labels of `frame` edited by `editor`."""
    if not isinstance(frame, pandas.DataFrame):
        raise InputError(f"Give a pandas DataFrame, not a {type(frame).__name__}.")
    # An index may hold names or ids, so its levels are treated as further columns.
    index = frame.index
    levels = range(0 if isinstance(index, pandas.RangeIndex) else index.nlevels)
    series = [frame.iloc[:, at] for at in range(frame.shape[1])]
    series += [index.get_level_values(level).to_series() for level in levels]
    series = [each.reset_index(drop=True) for each in series]
    labels = [*frame.columns, *(index.names[level] for level in levels)]

    table = TypedTable(editor, [_path(label) for label in labels])
    values = {at: [_plain(cell) for cell in series[at].tolist()] for at in table.needed}
    result = table.edit(values, len(frame))
    for at in set(table.needed).intersection(table.remaining):
        series[at] = _rebuilt(series[at], values[at], result.values[at], table.columns[at])
    labels = _safe_labels(labels, table)

    in_body = [at for at in table.remaining if at < frame.shape[1]]
    body = [series[at] for at in in_body]
    body += [pandas.Series(result.tokens[at], dtype=object) for at in table.searchable]
    edited = pandas.DataFrame(dict(enumerate(body)), index=pandas.RangeIndex(len(frame)))
    added = [_with_suffix(labels[at], frame.columns.nlevels) for at in table.searchable]
    edited.columns = _columns([*(labels[at] for at in in_body), *added], frame.columns)
    in_index = table.remaining[len(in_body) :]
    if in_index:
        edited = edited.set_index([series[at].rename(labels[at]) for at in in_index])
    elif not levels:
        edited.index = index
    if editor.columns.policy.k_anonymity:
        [(_, stay)] = judged_batches([(None, table.groups(result.values, len(frame)))], editor)
        edited = edited.iloc[numpy.flatnonzero(stay)]
    return _without_unused_categories(edited)


def _path(label: Hashable) -> tuple[str, ...]:
    parts = label if isinstance(label, tuple) else (label,)
    return tuple(str(part) for part in parts if part not in (None, "")) or ("",)


def _plain(cell: Any) -> Any:
    """A list column that came from Arrow holds arrays, at any depth."""
    if isinstance(cell, numpy.datetime64):
        return pandas.Timestamp(cell)
    if isinstance(cell, numpy.ndarray):
        return [_plain(item) for item in (cell if cell.dtype.kind == "M" else cell.tolist())]
    if isinstance(cell, list | set | frozenset):
        return [_plain(item) for item in cell]
    if isinstance(cell, dict):
        return {key: _plain(item) for key, item in cell.items()}
    return str(cell) if isinstance(cell, pandas.Period | pandas.Interval) else cell


def _rebuilt(
    original: pandas.Series, before: Sequence[Any], after: Sequence[Any], column: Column
) -> pandas.Series:
    if all(map(_is_same, before, after)):
        return original
    dtype = original.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        return pandas.Series(after, dtype=object).infer_objects().astype("category")
    if column.rule and column.rule.keeps_type and dtype.kind in "iuf":
        # A removed number needs a type with nulls, and a rounded one may outgrow a small type.
        is_whole = dtype.kind != "f"
        has_nulls = not isinstance(dtype, numpy.dtype) or None in after
        nullable, plain = ("Int64", "int64") if is_whole else ("Float64", "float64")
        wants_nullable = has_nulls if is_whole else not isinstance(dtype, numpy.dtype)
        return pandas.Series(after, dtype=nullable if wants_nullable else plain)
    if dtype.kind in "iufmM" and not (column.rule and column.rule.keeps_type):
        # One type for the whole column, or it could not be saved as Parquet.
        return pandas.Series([None if is_missing(v) else str(v) for v in after], dtype="string")
    is_typed = dtype.kind == "M" or pandas.api.types.is_string_dtype(dtype)
    return pandas.Series(after, dtype=dtype if is_typed else object)


def _is_same(before: Any, after: Any) -> bool:
    return before is after or (isinstance(before, list | tuple | dict) and before == after)


def _safe_labels(labels: Sequence[Hashable], table: TypedTable) -> list[Hashable]:
    parts = [label if isinstance(label, tuple) else (label,) for label in labels]
    texts = list({str(part): None for each in parts for part in each if part is not None})
    new = {old: new for old, new in zip(texts, table.safe_names(texts), strict=True) if old != new}
    edited = [tuple(new.get(str(part), part) for part in each) for each in parts]
    return [
        each if isinstance(label, tuple) else each[0]
        for label, each in zip(labels, edited, strict=True)
    ]


def _with_suffix(label: Hashable, levels: int) -> Hashable:
    name = _path(label)[-1] + SEARCH_TOKEN_SUFFIX
    above = label[:-1] if isinstance(label, tuple) else ("",) * (levels - 1)
    return (*above, name) if levels > 1 else name


def _columns(labels: list[Hashable], like: pandas.Index) -> pandas.Index:
    if isinstance(like, pandas.MultiIndex):
        return pandas.MultiIndex.from_tuples(labels, names=like.names)
    return pandas.Index(labels, name=like.name, tupleize_cols=False)


def _without_unused_categories(frame: pandas.DataFrame) -> pandas.DataFrame:
    """Categories and levels remember values that no row holds, and those were never scanned."""
    for at, dtype in enumerate(frame.dtypes):
        if isinstance(dtype, pandas.CategoricalDtype):
            frame.isetitem(at, frame.iloc[:, at].cat.remove_unused_categories())
    if isinstance(frame.index, pandas.CategoricalIndex):
        frame.index = frame.index.remove_unused_categories()
    elif isinstance(frame.index, pandas.MultiIndex):
        levels = frame.index.to_frame(index=False, allow_duplicates=True)
        levels = _without_unused_categories(levels)
        frame.index = pandas.MultiIndex.from_frame(levels, names=frame.index.names)
    return frame
