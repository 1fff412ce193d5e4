"""`k_anonymity`: leave out the rows that too few others agree with."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import compress
from typing import TypeVar

from presidio_ko._support.batching import batches
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Editor
from presidio_ko.korean.canonical import plain

T = TypeVar("T")
#: Stands for a row's quasi-identifiers. None is for a row that is no data, such as a header.
Group = bytes | None


def group_of(cells: Iterable[str]) -> bytes:
    """A digest of a row's quasi-identifier `cells`, so that long cells take no more memory."""
    joined = "\0".join(map(plain, cells))
    return blake2b(joined.encode(errors="surrogatepass"), digest_size=16).digest()


def quasi_columns(editor: Editor) -> list[str]:
    """The columns that the policy of `editor` groups by. A dropped one tells no rows apart."""
    columns, wanted = editor.columns, editor.columns.policy.k_anonymity
    names = wanted.quasi if wanted and editor.applies_table_rules else ()
    return [name for name in names if not columns.of(name).dropped]


def no_such_column(name: str) -> InputError:
    """The error for a column that the user asked for by `name` and that the table lacks."""
    return InputError(
        f"The table has no column '{name}'. Case and spacing do not matter, but the rest of the "
        "name must be as in the header."
    )


def only_position(name: str, found: Sequence[int]) -> int | None:
    """The one position at which the column `name` was `found`, if any. Several are an error."""
    if len(found) > 1:
        raise InputError(f"Several columns are called '{name}'. Rename all but one.")
    return found[0] if found else None


def judged_batches(
    parts: Iterable[tuple[T, Sequence[Group]]], editor: Editor
) -> Iterator[tuple[T, list[bool]]]:
    """Each part of a table, with whether each of its rows stays.

    No row can be judged before the last is read, so the parts wait in a nameless temporary file.

    Args:
        parts: Anonymized rows in any form that pickles, each with the groups of those rows.
        editor: Its policy has `k_anonymity`. It takes the counts and the warning.
    """
    assert editor.columns.policy.k_anonymity
    k, sizes, count = editor.columns.policy.k_anonymity.k, Counter[Group](), 0
    with tempfile.TemporaryFile() as waiting:
        for part in parts:
            sizes.update(part[1])
            pickle.dump(part, waiting)
            count += 1
        del sizes[None]
        _count(sizes, k, editor)
        waiting.seek(0)
        for _ in range(count):
            rows, groups = pickle.load(waiting)
            yield rows, [group is None or sizes[group] >= k for group in groups]


def judged_rows(rows: Iterable[tuple[T, Group]], editor: Editor) -> Iterator[T]:
    """Those of `rows` that stay under the policy of `editor`, which may have no `k_anonymity`."""
    if not (editor.applies_table_rules and editor.columns.policy.k_anonymity):
        yield from (row for row, _ in rows)
        return
    parts = (
        ([row for row, _ in batch], [group for _, group in batch])
        for batch in batches(rows, lambda _: 0)
    )
    for part, stay in judged_batches(parts, editor):
        yield from compress(part, stay)


def _count(sizes: Counter[Group], k: int, editor: Editor) -> None:
    account, left_out = editor.table, sum(size for size in sizes.values() if size < k)
    account.rows += sizes.total()
    account.rows_left_out += left_out
    staying = {size for size in (*set(sizes.values()), account.smallest_group or 0) if size >= k}
    account.smallest_group = min(staying, default=None)
    if left_out:
        editor.warn(
            f"k_anonymity left out {left_out:,} of {sizes.total():,} rows, "
            f"which were in groups of fewer than {k}."
        )
