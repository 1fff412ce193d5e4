"""Which parts of a DOCX or XLSX archive refer to which."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from presidio_ko.archives.archive import Archive, Element


def related(archive: Archive, part: str, kind: str) -> dict[str, str]:
    """The parts of `kind` that `part` refers to, by relationship id."""
    return {
        relationship.get("Id", ""): target
        for relationship, target in internal_relationships(archive, part)
        if relationship.get("Type", "").endswith(f"/{kind}")
    }


def relationships_part(part: str) -> str:
    """The name of the `.rels` part that lists what `part` refers to."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def internal_relationships(archive: Archive, part: str) -> Iterator[tuple[Element, str]]:
    """Each relationship from `part` to another part of `archive`, with that part's name."""
    for relationship in list(archive.xml.get(relationships_part(part), ())):
        target = unquote(relationship.get("Target", ""))
        if relationship.get("TargetMode") != "External" and not target.startswith("#"):
            path = posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target))[1:]
            yield relationship, archive.names.get(path.lower(), path)
