"""Figures for the terminal."""

from collections.abc import Sequence

import typer


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], names: int = 1) -> None:
    """Print `rows` under `header`. The first `names` columns are aligned left, the rest right."""
    # Not a Rich table, which would cut figures off to fit the terminal.
    from rich.cells import cell_len

    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        typer.echo(
            "  ".join(
                cell + gap if at < names else gap + cell
                for at, (cell, gap) in enumerate(zip(line, gaps, strict=True))
            )
        )


def printable(text: str) -> str:
    """`text` with no control character that a terminal would act on."""
    return "".join(each if each.isprintable() else "?" for each in text)
