"""A document that the page sent, and running an editor over it. Nothing of it goes to disk."""

import io
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from presidio_ko.formats.editing import Editor, Job, Piece, edited
from presidio_ko.formats.pages.opening import PAGED_FORMATS, open_paged
from presidio_ko.formats.registry import Format, format_of
from presidio_ko.server.review import bodies

if TYPE_CHECKING:
    from presidio_ko.formats.pages.document import PagedDocument


@dataclass(frozen=True, repr=False)
class Upload:
    """Pasted text or a file, with the reviewer's choices of how to read it."""

    options: bodies.Document
    data: bytes = field(repr=False)

    @property
    def format(self) -> Format | None:
        """The file's format, or None for pasted text."""
        name = self.options.name
        return None if name is None else format_of(PurePosixPath(name))

    @property
    def is_paged(self) -> bool:
        """Whether it is reviewed on pictures of its pages."""
        return self.format is not None and self.format.name in PAGED_FORMATS

    def rewritten(self, editor: Editor) -> bytes:
        """The document in its own format, with the edits of `editor`."""
        if self.format is None:
            # One piece, whatever its length, so that offsets are those of the page's text box.
            text = self.data.decode(errors="replace")
            bodies.check_limit(len(text), bodies.MAX_PASTED_CHARACTERS, "characters")
            [edits] = editor.edit([Piece(text, ("line", 1), offset=0)])
            return edited(text, edits).encode()
        target = io.BytesIO()
        self.format.rewrite(self._job(editor, target))
        return target.getvalue()

    def pages(self, editor: Editor) -> "PagedDocument":
        """Open a document that `is_paged`. Its warnings go to `editor`."""
        assert self.format
        return open_paged(self.format.name, self._job(editor, io.BytesIO()))

    def _job(self, editor: Editor, target: io.BytesIO) -> Job:
        return Job(
            io.BytesIO(self.data),
            target,
            editor,
            drop_images=self.options.drop_images,
            ocr=self.options.ocr,
            same_format=True,
            scratch=io.BytesIO,
        )
