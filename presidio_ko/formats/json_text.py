"""JSON and JSON Lines, edited token by token so that layout, order and numbers stay as written."""

import io
from collections.abc import Callable, Iterable

from presidio_ko._support import limits
from presidio_ko._support.batching import batches
from presidio_ko.formats.editing import Edit, Editor, Job
from presidio_ko.formats.embedded import edit_pieces
from presidio_ko.formats.json_tokens import Token, read_tokens, search_token_entry, written
from presidio_ko.formats.text_streams import lines, text_streams

_BATCH_TOKENS = 5_000


def rewrite_json(job: Job) -> None:
    """Rewrite the JSON file of `job`. Its text is held in memory."""
    limits.check_size(job.source.seek(0, io.SEEK_END), "Save it as JSON Lines, which is streamed.")
    with text_streams(job) as (reader, write):
        _rewrite([reader.read()], write, job.editor)


def rewrite_json_lines(job: Job) -> None:
    """Rewrite the JSON Lines file of `job`, a batch of lines at a time."""
    with text_streams(job) as (reader, write):
        _rewrite(lines(reader), write, job.editor)


def _rewrite(texts: Iterable[str], write: Callable[[str], object], editor: Editor) -> None:
    tokens = read_tokens(texts, editor.columns)
    for batch in batches(tokens, lambda token: len(token.before) + len(token.raw), _BATCH_TOKENS):
        edits = edit_pieces(editor, [token.piece for token in batch if token.piece])
        write("".join(t.before + (_written(t, next(edits)) if t.piece else "") for t in batch))


def _written(token: Token, edits: list[Edit]) -> str:
    return written(token, edits) + search_token_entry(token, edits)
