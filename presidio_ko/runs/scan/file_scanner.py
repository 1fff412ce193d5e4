"""The work on one file, which runs in a process of its own."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from presidio_ko._support.outputs import nowhere
from presidio_ko.errors import ModelError
from presidio_ko.formats.columns import ENTERED
from presidio_ko.formats.editing import Job, Piece
from presidio_ko.formats.survey_editor import Surveyor
from presidio_ko.formats.surveying import survey
from presidio_ko.pipeline.core import Pipeline
from presidio_ko.runs.run import failure_message
from presidio_ko.runs.scan.rows import Row
from presidio_ko.runs.scan.shown_paths import shown_path

# A scan has no such option.
_ADVICE_ON_FORMAT = re.compile(r" [A-Z][^.]*--format[^.]*\.")


class Target(NamedTuple):
    """A file to scan."""

    path: Path
    #: As the report shows it.
    name: str
    #: What its row is found by if the scan is interrupted.
    stamp: str | None


@dataclass(frozen=True)
class FileScanner:
    """Called with a `Target`, it gives that file's row. It pickles, where no fork is used."""

    pipeline: Pipeline
    encoding: str | None
    ocr: bool

    def __call__(self, target: Target) -> Row:
        editor = Surveyor(self.pipeline, shown_path)
        try:
            if "*" in target.name:
                list(editor.edit([Piece(_path_as_text(target), ("file", "name"), ENTERED)]))
            with target.path.open("rb") as source:
                survey(Job(source, nowhere(), editor, self.encoding, ocr=self.ocr), target.path)
        except ModelError:
            raise
        except Exception as error:
            # What was found before the failure still counts.
            editor.unread(failure_message(error))
        return Row(
            target.name,
            dict(sorted(editor.counts.items())),
            dict(sorted(editor.masked_counts.items())),
            editor.places,
            [_ADVICE_ON_FORMAT.sub("", cause) for cause in editor.unread_parts],
        )


def _path_as_text(target: Target) -> str:
    """The path below the scanned folder, a step on each line."""
    *folders, _ = target.path.parts[-1 - target.name.count("/") :]
    text = "\n".join([*folders, target.path.stem]).replace("_", " ")
    return text.encode(errors="replace").decode()
