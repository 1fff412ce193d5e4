"""The Arrow type of a column after editing, and values fitted to it.

A Parquet file and a Spark job state their types before the first row is read. So a type follows
from the column's name and the policy alone, and never from what is found in it.
"""

from collections.abc import Callable
from typing import Any

import pyarrow
from pyarrow import types

from presidio_ko._support import limits
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX, Column
from presidio_ko.formats.editing import Editor
from presidio_ko.formats.typed_values import text_of

_Path = tuple[str, ...]


def is_list(kind: pyarrow.DataType) -> bool:
    """Whether `kind` is any of Arrow's lists."""
    return any(f(kind) for f in (types.is_list, types.is_large_list, types.is_fixed_size_list))


def is_text(kind: pyarrow.DataType) -> bool:
    """Whether `kind` is any of Arrow's strings."""
    return any(f(kind) for f in (types.is_string, types.is_large_string, types.is_string_view))


def edited_field(
    field: pyarrow.Field, path: _Path, column: Column, editor: Editor
) -> pyarrow.Field:
    """`field` as it is after editing, without its metadata.

    Args:
        field: A column, or a part of a nested one.
        path: Its name, after those of the fields that it is part of.
        column: What the policy and its name say about it.
        editor: Knows the policy.
    """
    limits.check_nesting(len(path))
    kind = _edited_type(field.type, path, column, editor)
    # A date that cannot be shifted, or a number that cannot be rounded, becomes a null.
    may_be_removed = column.rule is not None and column.rule.keeps_type
    return pyarrow.field(field.name, kind, field.nullable or may_be_removed)


def _edited_type(kind: Any, path: _Path, column: Column, editor: Editor) -> pyarrow.DataType:
    if isinstance(kind, pyarrow.BaseExtensionType) and not column.keep:
        inner = _edited_type(kind.storage_type, path, column, editor)
        return kind if inner == kind.storage_type else inner
    if types.is_struct(kind):
        parts = [(each, editor.columns.of(*path, each.name)) for each in kind]
        return pyarrow.struct(
            edited_field(each, (*path, each.name), own, editor)
            for each, own in parts
            if not (own.dropped and editor.applies_table_rules)
        )
    if types.is_map(kind):
        return pyarrow.map_(kind.key_type, edited_field(kind.item_field, path, column, editor))
    if is_list(kind):
        item = edited_field(kind.value_field, path, column, editor)
        if types.is_large_list(kind):
            return pyarrow.large_list(item)
        return pyarrow.list_(item, kind.list_size if types.is_fixed_size_list(kind) else -1)
    if types.is_dictionary(kind):
        if not _is_replaced(column, editor):
            return kind
        values = _edited_type(kind.value_type, path, column, editor)
        return pyarrow.dictionary(pyarrow.int32(), values)
    if is_text(kind) or types.is_boolean(kind) or types.is_null(kind):
        return kind
    if column.rule and column.rule.keeps_type:
        # A rounded number may outgrow a small type.
        is_fraction = types.is_floating(kind) or types.is_decimal(kind)
        return (
            pyarrow.int64()
            if types.is_integer(kind)
            else pyarrow.float64()
            if is_fraction
            else kind
        )
    return pyarrow.string() if _is_replaced(column, editor) else kind


def _is_replaced(column: Column, editor: Editor) -> bool:
    if column.entity is None or column.doubtful:
        return False
    return (column.rule or editor.columns.policy.rule_for(column.entity)).operator != "keep"


def as_python(value: Any, kind: pyarrow.DataType) -> Any:
    """A `value` of type `kind` from `to_pylist`, with its maps as dicts and not as pairs."""
    if value is None or not types.is_nested(kind):
        return value
    if types.is_map(kind):
        return {key: as_python(item, kind.item_type) for key, item in value}
    if types.is_struct(kind):
        return {each.name: as_python(value[each.name], each.type) for each in kind}
    return [as_python(item, kind.value_type) for item in value] if is_list(kind) else value


def fitted(value: Any, kind: pyarrow.DataType, on_misfit: Callable[[], object]) -> Any:
    """An edited `value` as one of type `kind`. Text where a number or date belongs is removed."""
    if value is None:
        return None
    if types.is_dictionary(kind):
        return fitted(value, kind.value_type, on_misfit)
    if isinstance(kind, pyarrow.BaseExtensionType):
        return fitted(value, kind.storage_type, on_misfit)
    if types.is_struct(kind):
        # By position, since a key that looks like a value is renamed in the record.
        names = {each.name for each in kind}
        items = (v for k, v in value.items() if k in names or not k.endswith(SEARCH_TOKEN_SUFFIX))
        return {f.name: fitted(v, f.type, on_misfit) for f, v in zip(kind, items, strict=True)}
    if types.is_map(kind):
        keys = [fitted(key, kind.key_type, on_misfit) for key in value]
        items = (fitted(item, kind.item_type, on_misfit) for item in value.values())
        return [pair for pair in zip(keys, items, strict=True) if pair[0] is not None]
    if is_list(kind):
        return [fitted(item, kind.value_type, on_misfit) for item in value]
    if is_text(kind):
        return value if isinstance(value, str) else text_of(value) or None
    if isinstance(value, str):
        on_misfit()
        return None
    return float(value) if types.is_floating(kind) else value
