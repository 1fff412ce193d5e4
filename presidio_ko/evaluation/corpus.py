"""The documents to compare policies on: a folder of texts, or JSON Lines."""

import unicodedata
from dataclasses import replace
from pathlib import Path

from presidio_ko._support.text_files import MAX_FILE_BYTES, read_text
from presidio_ko.errors import InputError
from presidio_ko.evaluation.gold import LabelledText, read_gold

#: The type of a document that is given none.
UNTYPED = "general"
_TEXT_SUFFIXES = (".txt", ".md")


def read_corpus(path: Path) -> tuple[list[LabelledText], int]:
    """The documents at `path`, and the number of files that were skipped as not being text."""
    files = _visible_files(path) if path.is_dir() else [path]
    texts = [f for f in files if f == path or f.suffix.lower() in _TEXT_SUFFIXES]
    if sum(file.stat().st_size for file in texts) > MAX_FILE_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_FILE_BYTES:,} bytes. Use a sample.")
    if not texts:
        raise InputError(f"{path} holds no .txt or .md file.")
    documents = [_document(file, path) for file in texts] if path.is_dir() else read_gold(path)
    typed = [
        replace(each, id=tidied(each.id), document_type=tidied(each.document_type or "") or UNTYPED)
        for each in documents
    ]
    return typed, len(files) - len(texts)


def tidied(name: str) -> str:
    """Normalize a type or an id for comparison. macOS writes Hangul file names decomposed."""
    return unicodedata.normalize("NFC", name).encode(errors="replace").decode().strip()


def _visible_files(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )


def _document(file: Path, folder: Path) -> LabelledText:
    name = file.relative_to(folder)
    subfolder = name.parts[0] if len(name.parts) > 1 else None
    return LabelledText(name.as_posix(), read_text(file, "document"), None, subfolder)
