"""The last step of every office format: write the archive, or survey the parts that it dropped."""

from dataclasses import replace

from presidio_ko.archives.archive import Archive
from presidio_ko.formats.editing import Job
from presidio_ko.formats.nested.members import survey_object, with_allowance

# These show or repeat what the document says, or hold nothing that a person typed.
_NOTHING_OF_THEIR_OWN = (
    "thumbnail",
    "printer setting",
    "embedded font",
    "signature",
    "table definition",
)


def finish(archive: Archive, job: Job) -> None:
    """Write `archive` to the target of `job`.

    A survey writes nothing. It reads the embedded workbooks, pivot caches and other parts that a
    cleaned file would lack, since the original holds them.
    """
    if not job.editor.surveys:
        archive.write(job.target, job.editor.warn)
        return
    job = with_allowance(job)
    dropped = [name for name, kind in archive.dropped.items() if kind not in _NOTHING_OF_THEIR_OWN]
    for number, name in enumerate(dropped, 1):
        data = archive.original(name)
        # Hancom writes its scripts in UTF-16 with no byte order mark.
        encoding = "utf-16-le" if name.startswith("Scripts/") and b"\0" in data else None
        survey_object(replace(job, encoding=encoding), number, name, data)
    for kind in archive.other_losses():
        job.editor.unread(f"A part was not read: {kind}.")
