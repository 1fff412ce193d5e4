"""HWP 5, which is read as text and written as text."""

import io
from collections.abc import Iterable, Iterator
from typing import IO, Any

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Editor, Job, Piece, Place, edited
from presidio_ko.formats.tables import read_table

_OLE = b"\xd0\xcf\x11\xe0"


def rewrite_hwp(job: Job) -> None:
    if job.same_format:
        raise InputError("HWP is written as text only. End the output's name in .txt.")
    _write(job, _hwp_pieces(_read_hwp(job.source), job.editor))


def _read_hwp(source: IO[bytes]) -> Any:
    import syhwp

    limits.check_size(source.seek(0, io.SEEK_END))
    source.seek(0)
    advice = "Save it as HWPX in Hancom Office."
    if source.read(len(_OLE)) != _OLE:
        raise InputError(f"It is not HWP 5: it may be older, or locked by DRM software. {advice}")
    if not isinstance(source.name, str):
        raise InputError("HWP cannot be read from a pipe. Give the file's path.")
    try:
        return syhwp.open(source.name)
    except syhwp.EncryptedDocumentError:
        raise InputError("It is encrypted. Save a copy without the password.") from None
    except (syhwp.SyhwpError, OSError):
        raise InputError(f"It is damaged, or locked by DRM software. {advice}") from None


def _hwp_pieces(document: Any, editor: Editor) -> Iterator[tuple[Piece, str]]:
    for number, block in enumerate(document.blocks, 1):
        place: Place = ("paragraph", number)
        if not hasattr(block, "cells"):
            yield Piece(block.text, place), "\n"
            continue
        rows: dict[int, dict[int, str]] = {}
        for cell in block.cells:
            rows.setdefault(cell.row, {})[cell.col] = cell.text
        filled = ((row, {at: t for at, t in row.items() if t}) for row in rows.values())
        for each in read_table(filled, editor.columns):
            last = max(each.row)
            for at, text in sorted(each.row.items()):
                yield Piece(text, place, each.columns.get(at)), "\n" if at == last else "\t"


def _write(job: Job, pieces_and_ends: Iterable[tuple[Piece, str]]) -> None:
    pairs = list(pieces_and_ends)
    edits = job.editor.edit([piece for piece, _ in pairs])
    for (piece, end), of_piece in zip(pairs, edits, strict=True):
        job.target.write((edited(piece.text, of_piece) + end).encode(errors="replace"))
