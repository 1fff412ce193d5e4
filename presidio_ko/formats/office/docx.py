"""Word documents."""

from presidio_ko.archives.archive import Element
from presidio_ko.formats.editing import Job
from presidio_ko.formats.office.copies import copies_following_edits
from presidio_ko.formats.office.finishing import finish
from presidio_ko.formats.office.package import open_package
from presidio_ko.formats.office.paragraphs import Paragraphs
from presidio_ko.formats.office.passages import edit_passages
from presidio_ko.formats.office.unclaimed_text import sweep


def rewrite_docx(job: Job) -> None:
    """Rewrite the document of `job`."""
    archive, main = open_package(job, "DOCX", "document")
    claimed: set[Element] = set()
    passages = [
        passage
        for part in sorted(archive.xml, key=lambda part: part != main)
        for passage in Paragraphs(archive.xml[part], claimed).passages(part, job.editor.columns)
    ]
    passages += sweep(archive, job.editor.columns, claimed)
    with copies_following_edits(archive):
        edit_passages(passages, job, archive.images)
    finish(archive, job)
