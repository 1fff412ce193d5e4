"""`presidio-ko risk`."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from presidio_ko.cli.printing import print_table, printable
from presidio_ko.errors import ConfigurationError, InputError

if TYPE_CHECKING:
    from presidio_ko.evaluation.risk import Risk
    from presidio_ko.formats.tabular.column_values import NamedRow

Sensitive = Annotated[
    str | None, Option(help="A column, such as a diagnosis, whose l-diversity is measured.")
]
Encoding = Annotated[
    str | None, Option(help="Of a text table, which is then streamed. Default: detected.")
]


def risk(
    table: Annotated[
        str, typer.Argument(help="A CSV, XLSX, JSON or Parquet file, or - for stdin.")
    ],
    quasi: Annotated[
        list[str], Option(help="The columns that an outsider may know of a person, as A,B.")
    ],
    sensitive: Sensitive = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    format: Annotated[
        str | None, Option(help="csv, xlsx, json, jsonl or parquet. Default: by file name.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Measure how easily a table's rows are singled out. It prints figures, and no cell."""
    from presidio_ko.evaluation.risk import measure_risk

    names = column_names(quasi)
    check_sensitive(sensitive, names)
    wanted = names if sensitive is None else [*names, sensitive]
    rows = table_rows(table, wanted, format=format, encoding=encoding)
    result = measure_risk(rows, names, sensitive is not None)
    if as_json:
        typer.echo(json.dumps(result.to_dict(), ensure_ascii=False, indent=2))
    else:
        _print(result)


def column_names(options: Sequence[str]) -> list[str]:
    """The names in the comma-separated `options`, each once."""
    from presidio_ko.policy.entries import field_key

    names = (name.strip() for option in options for name in option.split(","))
    distinct = list({field_key(name): name for name in names if name}.values())
    if not distinct:
        raise ConfigurationError("Name the quasi-identifiers, as in --quasi 나이,성별,주소.")
    return distinct


def check_sensitive(sensitive: str | None, quasi: Sequence[str]) -> None:
    """Refuse a `sensitive` column that is also in `quasi`, since its l would always be 1."""
    from presidio_ko.policy.entries import field_key

    if sensitive is not None and field_key(sensitive) in map(field_key, quasi):
        raise ConfigurationError("The sensitive column is also a quasi-identifier. Choose one.")


def table_rows(
    path: str,
    names: Sequence[str],
    optional: Sequence[str] = (),
    *,
    format: str | None = None,
    encoding: str | None = None,
) -> "Iterator[NamedRow]":
    """What `read_columns` gives for the file at `path`, or for stdin, which is CSV by default."""
    from presidio_ko.formats.registry import format_named, format_of
    from presidio_ko.formats.tabular.column_values import read_columns
    from presidio_ko.runs.plan import opened

    if path != "-" and (not Path(path).exists() or Path(path).is_dir()):
        raise InputError("There is no file at the table's path.")
    known = format_named(format or "csv") if format or path == "-" else format_of(Path(path))
    with opened(sys.stdin.buffer if path == "-" else Path(path)) as source:
        # Tab-separated exports from Excel are named .txt.
        known = format_named("csv") if known.name == "text" else known
        yield from read_columns(source, known, names, optional, encoding)


def _print(result: "Risk") -> None:
    grouping = result.grouping

    def of_rows(label: str, count: int) -> list[str]:
        return [label, f"{count:,} ({count / grouping.rows:.1%})"]

    print_table(
        ["rows", f"{grouping.rows:,}"],
        [
            ["groups", f"{grouping.groups:,}"],
            ["k", f"{grouping.k:,}"],
            *([] if result.diversity is None else [["l", f"{result.diversity:,}"]]),
            of_rows("unique rows", grouping.unique_rows),
            *(
                of_rows(f"rows in groups under {size}", count)
                for size, count in grouping.rows_in_groups_under.items()
            ),
        ],
    )
    first = printable(next(iter(result.without)))
    typer.echo(f"\nCoarsen {first} first. The most that each column can gain, by being left out:")
    print_table(
        ["without", "k", "unique rows", "rows in groups under 5"],
        [
            [name, f"{each.k:,}", f"{each.unique_rows:,}", f"{each.rows_in_groups_under[5]:,}"]
            for name, each in result.without.items()
        ],
    )
