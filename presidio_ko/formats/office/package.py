"""Open a DOCX or XLSX, drop the parts that cannot be cleaned, and mend references to them."""

from collections.abc import Iterator
from urllib.parse import unquote

from presidio_ko.archives.archive import Archive, Element, local_name, remove, remove_all
from presidio_ko.archives.relationships import internal_relationships, related, relationships_part
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.office.unclaimed_text import holds_encoded_data

_CONTENT_TYPES = "[Content_Types].xml"
_UNCLEANABLE = (
    "thumbnail|pivot|slicer|timeline|activex|_xmlsignatures|/model/|/revisions/|recipientdata"
)
_HANDWRITING = "{http://www.w3.org/2003/InkML}ink"
# The element that goes with a reference to a dropped part: the nearest of these around it.
_OWNERS = ("object", "oleObject", "control", "ext", "blipFill", "pic", "shape", "graphicFrame")
_FRAMES = ("drawing", "pict", "twoCellAnchor", "oneCellAnchor", "absoluteAnchor", "numPicBullet")
# The schema allows none of these to be empty.
_LISTS = (
    *("oleObjects", "controls", "pivotCaches", "tableParts", "slicerList", "slicerCaches"),
    *("timelineRefs", "timelineCacheRefs", "ext", "extLst", "Choice", "AlternateContent"),
    "Fallback",
)


def open_package(
    job: Job, kind: str, root_name: str, *, streamed: bool = False
) -> tuple[Archive, str]:
    """The archive, less what cannot be cleaned, and the name of its main part.

    Args:
        job: Gives the file and the options.
        kind: What the file should be, such as "DOCX", for messages.
        root_name: The name of the main part's root element.
        streamed: As for `Archive`.
    """
    archive = Archive(job.source, kind, streamed=streamed)
    main = next(iter(related(archive, "", "officeDocument").values()), "")
    if main not in archive.xml or local_name(archive.xml[main].tag) != root_name:
        raise InputError(f"It is an archive, but holds no {kind} document.")
    archive.drop_matching(_UNCLEANABLE)
    for name, root in list(archive.xml.items()):
        if name.startswith("customXml/") and holds_encoded_data(root):
            archive.drop(name)
        # Copies that Office makes again: of fields, titles, the file's folder, and shapes.
        remove_all(root, "binData", "fldData", "TitlesOfParts", "HeadingPairs", "absPath")
        for element in root.iterfind(".//*[@{urn:schemas-microsoft-com:office:office}gfxdata]"):
            del element.attrib["{urn:schemas-microsoft-com:office:office}gfxdata"]
    if job.drop_images:
        for name in list(archive.images):
            archive.drop(name)
    mend(archive)
    drawn = sum(root.tag == _HANDWRITING for root in archive.xml.values())
    if drawn and not job.editor.restores:
        job.editor.unread(f"Handwriting was kept but not read ({drawn}). Erase it in Office.")
    return archive, main


def mend(archive: Archive) -> None:
    """Remove every reference to a missing part, and every part that nothing refers to."""
    reached, waiting = {_CONTENT_TYPES}, [""]
    while waiting:
        part = waiting.pop()
        reached.add(relationships_part(part))
        for target in _mended_targets(archive, part):
            if target not in reached:
                reached.add(target)
                waiting.append(target)
    for name in [*archive.xml, *archive.images]:
        if name not in reached:
            archive.drop(name, reported=not name.endswith(".rels"))
    for entry in list(archive.xml.get(_CONTENT_TYPES, ())):
        name = unquote(entry.get("PartName", "")).lstrip("/")
        if name and archive.names.get(name.lower()) not in reached:
            remove(entry)


def _mended_targets(archive: Archive, part: str) -> Iterator[str]:
    relationships = list(internal_relationships(archive, part))
    missing = {
        relationship.get("Id")
        for relationship, target in relationships
        if target not in archive.xml and target not in archive.images
    }
    root = archive.xml.get(part)
    used = None
    if missing and root is not None:
        for element, key, value in list(_references(root)):
            if value in missing:
                _remove_reference(element, key)
        used = {value for _, _, value in _references(root)}
    for relationship, target in relationships:
        # An object's picture shows what the object held, so it goes with it.
        orphan = (
            used is not None and target in archive.images and relationship.get("Id") not in used
        )
        if relationship.get("Id") in missing or orphan:
            remove(relationship)
        else:
            yield target


def _references(root: Element) -> Iterator[tuple[Element, str, str]]:
    for element in root.iter():
        for key, value in element.attrib.items():
            if "/relationships}" in str(key) or local_name(key) == "relid":
                yield element, str(key), str(value)


def _remove_reference(element: Element, key: str) -> None:
    name = local_name(element.tag)
    if name == "pageSetup":
        del element.attrib[key]
        return
    around = list(element.iterancestors())
    if name in ("blip", "imagedata", "OLEObject", "svgBlip", "imgLayer", "control"):
        element = next((each for each in around if local_name(each.tag) in _OWNERS), element)
        parent = element.getparent()
        if parent is not None and local_name(parent.tag) == "pic":
            element = parent
        in_group = any(local_name(each.tag) in ("grpSp", "wgp", "wpc") for each in around)
        if local_name(element.tag) == "pic" and not in_group:
            element = next((each for each in around if local_name(each.tag) in _FRAMES), element)
    parent = element.getparent()
    remove(element)
    while parent is not None and len(parent) == 0 and local_name(parent.tag) in _LISTS:
        element, parent = parent, parent.getparent()
        remove(element)
