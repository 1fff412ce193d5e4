"""`presidio-ko compare` on a table."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from presidio_ko.cli.printing import print_table
from presidio_ko.cli.risk import check_sensitive, column_names, table_rows

if TYPE_CHECKING:
    from presidio_ko.policy import Policy


def is_table(path: Path) -> bool:
    """Whether the name of `path` says that it is a table. JSON Lines may be a corpus of texts."""
    from presidio_ko.formats.registry import FORMATS

    return any(FORMATS[name].is_named_by(path) for name in ("csv", "xlsx", "parquet"))


def compare_table(
    path: Path,
    policies: "Mapping[str, Policy]",
    *,
    quasi: list[str] | None,
    sensitive: str | None,
    encoding: str | None,
    **options: Any,
) -> None:
    """Print each policy's k and its loss on the table at `path`.

    Args:
        path: The table's file.
        policies: By the names under which they are printed.
        quasi: The values of `--quasi`. With None, the policies' `k_anonymity` names the columns.
        sensitive: A column whose l-diversity is measured.
        encoding: That of a text file, or None to detect it.
        options: For each `Deidentifier`.
    """
    from presidio_ko.deidentifier import Deidentifier
    from presidio_ko.evaluation.comparison import throwaway_vault
    from presidio_ko.evaluation.table_comparison import by_column, compare_on_table, summary
    from presidio_ko.policy.entries import field_key

    judged = [n for each in policies.values() if each.k_anonymity for n in each.k_anonymity.quasi]
    quasi = column_names(quasi or judged)
    check_sensitive(sensitive, quasi)
    spellings: dict[str, str] = {}
    for name in (*quasi, *filter(None, [sensitive]), *judged):
        spellings.setdefault(field_key(name), name)
    required = list(spellings.values())
    others = sorted({n for each in policies.values() for n in each.named_fields} - spellings.keys())
    with throwaway_vault() as vault:
        outcomes = compare_on_table(
            table_rows(str(path), required, others, encoding=encoding),
            [*required, *others],
            {key: Deidentifier(each, vault=vault, **options) for key, each in policies.items()},
            quasi,
            sensitive,
        )
    print_table(*summary(outcomes, quasi))
    typer.echo("\nBits lost per row, by column:")
    print_table(*by_column(outcomes))
