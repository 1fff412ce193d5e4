"""Word documents."""

from presidio_ko.archives.archive import Element
from presidio_ko.formats.editing import Job
from presidio_ko.formats.office.finishing import finish
from presidio_ko.formats.office.package import open_package
from presidio_ko.formats.office.paragraphs import Paragraphs
from presidio_ko.formats.office.passages import edit_passages
from presidio_ko.formats.office.unclaimed_text import sweep


def rewrite_docx(job: Job) -> None:
    archive, main = open_package(job, "DOCX", "document")
    claimed: set[Element] = set()
    passages = [
        passage
        for part in sorted(archive.xml, key=lambda part: part != main)
        for passage in Paragraphs(archive.xml[part], claimed).passages(part, job.editor.columns)
    ]
    edit_passages([*passages, *sweep(archive, job.editor.columns, claimed)], job, archive.images)
    finish(archive, job)
