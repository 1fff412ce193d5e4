"""PowerPoint presentations: slides, notes, comments, masters, tables, diagrams and charts."""

from collections.abc import Iterator
from functools import partial

from presidio_ko.archives.archive import Element, local_name, remove, remove_all
from presidio_ko.formats.columns import AUTHOR, ENTERED, Column, Columns
from presidio_ko.formats.editing import Job
from presidio_ko.formats.office.finishing import finish
from presidio_ko.formats.office.package import mend, open_package
from presidio_ko.formats.office.paragraphs import Paragraphs
from presidio_ko.formats.office.passages import Passage, Segment, edit_passages, xml_safe
from presidio_ko.formats.office.unclaimed_text import sweep
from presidio_ko.formats.program_values import is_token

# The attributes of PresentationML that people fill in (ECMA-376 part 1, section 19), with their
# columns. Those that it shares with Word and Excel are left to the sweep.
_TYPED: dict[str, dict[str, Column | None]] = {
    "cmAuthor": {"name": AUTHOR},
    "author": {"name": AUTHOR, "userId": AUTHOR},
    "section": {"name": None},
    "custShow": {"name": None},
    "tag": {"val": None},
    "bmk": {"name": None},
}
# Who changed which shape, kept for co-authoring. PowerPoint does without it.
_CHANGE_LOGS = r"changesInfo|revisionInfo"
_MEDIA = ("videoFile", "audioFile", "wavAudioFile", "quickTimeFile")


def rewrite_pptx(job: Job) -> None:
    """Clean the presentation in `job.source`."""
    archive, _ = open_package(job, "PPTX", "presentation")
    archive.drop_matching(_CHANGE_LOGS, reported=False)
    columns = job.editor.columns
    claimed: set[Element] = set()
    passages: list[Passage] = []
    taken: list[tuple[Element, str, str]] = []
    for root in archive.xml.values():
        _remove_empty_frames(root)
    mend(archive)
    for part in sorted(archive.xml, key=lambda part: "/slides/" not in part):
        root = archive.xml[part]
        passages += Paragraphs(root, claimed).passages(part, columns)
        passages += _typed_attributes(part, root, columns, taken)
    passages += sweep(archive, columns, claimed)
    for element, key, value in taken:
        element.set(key, value)
    edit_passages(passages, job, archive.images)
    finish(archive, job)


def _typed_attributes(
    part: str, root: Element, columns: Columns, taken: list[tuple[Element, str, str]]
) -> Iterator[Passage]:
    """Each is blanked and noted in `taken`, so that the sweep does not read it a second time."""
    for element in root.iter(*(f"{{*}}{name}" for name in _TYPED)):
        for key, column in _TYPED[local_name(element.tag)].items():
            if value := element.get(key):
                taken.append((element, key, value))
                element.set(key, "")
                if key == "val" and columns.names_a_field(name := element.get("name", "")):
                    column = columns.of(name)
                column = column or (ENTERED if is_token(value) else None)
                yield Passage([Segment(value, partial(_set, element, key))], ("part", part), column)


def _set(element: Element, key: str, text: str) -> None:
    element.set(key, xml_safe(text))


def _remove_empty_frames(root: Element) -> None:
    """Remove what is left of dropped objects, films and fonts, which PowerPoint calls damage."""
    for frame in list(root.iter("{*}graphicFrame")):
        data = frame.find("{*}graphic/{*}graphicData")
        is_object = data is not None and data.get("uri", "").endswith("/ole")
        if data is None or len(data) == 0 or (is_object and not _has_link(data)):
            remove(frame)
    for background in list(root.iterfind(".//{*}bg/{*}bgPr")):
        if not any(local_name(each.tag).endswith("Fill") for each in background):
            remove_all(root, "bg")
    remove_all(root, "embeddedFontLst")
    # An animation may not name a shape or a film that is gone.
    shapes = {each.get("id") for each in root.iter("{*}cNvPr")}
    lost_shape = any(each.get("spid") not in shapes for each in root.iter("{*}spTgt"))
    plays = next(root.iter("{*}cMediaNode"), None) is not None
    if lost_shape or (plays and not any(root.find(f".//{{*}}{n}") is not None for n in _MEDIA)):
        remove_all(root, "timing")


def _has_link(data: Element) -> bool:
    return data.find(".//{*}oleObj/{*}link") is not None
