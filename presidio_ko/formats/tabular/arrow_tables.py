"""Edit Arrow's record batches, as Parquet files and Spark give them."""

from functools import partial
from typing import Any

import pyarrow
from pyarrow import compute, types

from presidio_ko.errors import InputError
from presidio_ko.formats.columns import SEARCH_TOKEN_SUFFIX
from presidio_ko.formats.editing import Editor
from presidio_ko.formats.tabular.arrow_types import as_python, edited_field, fitted
from presidio_ko.formats.tabular.groups import Group
from presidio_ko.formats.tabular.typed_table import TypedTable


class ArrowEditor:
    """Edits batches of one schema.

    Args:
        editor: Finds and replaces the values.
        schema: The schema of every batch that `edit` will get.
    """

    def __init__(self, editor: Editor, schema: pyarrow.Schema) -> None:
        self._editor = editor
        self.table = table = TypedTable(editor, [(name,) for name in schema.names])
        self._fields = {
            at: edited_field(schema.field(at), (schema.names[at],), table.columns[at], editor)
            for at in table.remaining
        }
        added = [(schema.names[at] + SEARCH_TOKEN_SUFFIX, "string") for at in table.searchable]
        #: The schema of every batch that `edit` returns.
        self.schema = pyarrow.schema([*self._fields.values(), *added])

    def edit(self, batch: pyarrow.RecordBatch) -> tuple[pyarrow.RecordBatch, list[Group]]:
        """The edited `batch`, and the group of each row if the policy has `k_anonymity`."""
        table, count = self.table, batch.num_rows
        before = {at: _values(batch.column(at)) for at in table.needed}
        after, tokens = table.edit(before, count)
        arrays = []
        for at, field in self._fields.items():
            array = batch.column(at)
            if table.columns[at].keep or (array.type == field.type and before[at] == after[at]):
                arrays.append(array if array.type == field.type else array.cast(field.type))
            else:
                warn = partial(self._warn_of_misfit, at)
                after[at] = [fitted(value, field.type, warn) for value in after[at]]
                arrays.append(_array(after[at], field.type))
        arrays += [pyarrow.array(tokens[at], pyarrow.string()) for at in table.searchable]
        groups = table.groups(after, count) if self._editor.columns.policy.k_anonymity else []
        return pyarrow.RecordBatch.from_arrays(arrays, schema=self.schema), groups

    def _warn_of_misfit(self, at: int) -> None:
        cause = f"Column {at + 1} is not text, and personal values were found in it."
        advice = "Name its type under 'fields' to have them replaced, or 'keep' to leave them."
        if not self._fields[at].nullable:
            raise InputError(f"{cause} {advice}")
        self._editor.warn(f"{cause} They became nulls. {advice}")


def _values(array: pyarrow.Array) -> list[Any]:
    values: list[Any] = array.to_pylist()
    return [as_python(v, array.type) for v in values] if types.is_nested(array.type) else values


def _array(values: list[Any], kind: Any) -> pyarrow.Array:
    if types.is_dictionary(kind):
        return pyarrow.array(values, kind.value_type).dictionary_encode().cast(kind)
    return pyarrow.array(values, kind)


def without_unused_values(array: pyarrow.ChunkedArray) -> Any:
    """`array` with no entry in a dictionary that no row uses. Parquet would store those too."""
    if not types.is_dictionary(array.type):
        has_dictionary = "dictionary<" in str(array.type)
        return pyarrow.array(array.to_pylist(), array.type) if has_dictionary else array
    whole = array.unify_dictionaries().combine_chunks()
    used = whole.indices.drop_null().unique().sort()
    indices = compute.index_in(whole.indices, used).cast(array.type.index_type)
    values = whole.dictionary.take(used)
    return pyarrow.DictionaryArray.from_arrays(indices, values, ordered=array.type.ordered)
