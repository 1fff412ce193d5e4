"""A document's archive. Only XML that was parsed, and images, are ever written back."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import IO, TypeAlias

from lxml import etree

from presidio_ko._support import limits
from presidio_ko.errors import InputError

Element: TypeAlias = etree._Element

_OLE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_FLAG = 1
_XML_NAME = re.compile(r"(?i)\.(?:xml|rels|vml|hpf|rdf)$")
_IMAGE_NAME = re.compile(r"(?i)\.(?:png|jpe?g|gif|bmp|tiff?|webp|wdp|emf|wmf)$")
_IMAGE_START = re.compile(
    rb"\x89PNG|\xff\xd8|GIF8|BM|II[*\xbc]|MM\0\*|RIFF|\x01\0\0\0|\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0"
)
# Programs name parts in ASCII and number them from 1. Another name may come from a person.
_PLAIN_NAME = re.compile(r"(?!.*(?:\d[-_ ]?){9}\d(?![0-9a-f]))[A-Za-z0-9_./\[\]-]{1,200}")
_KINDS = (
    ("thumbnail|prvimage", "thumbnail"),
    (r"embeddings/|\.ole$", "embedded object"),
    ("pivot|slicer|timeline", "pivot or slicer part"),
    ("activex|vba|scripts/", "script or control"),
    ("printersettings", "printer setting"),
    (r"fonts?/|\.[ot]tf$", "embedded font"),
    ("signature", "signature"),
    (r"tables/", "table definition"),
    (r"\.svg$", "SVG image"),
)


class Archive:
    def __init__(self, source: IO[bytes], kind: str) -> None:
        self.xml: dict[str, Element] = {}
        self.images: dict[str, bytes] = {}
        #: Parts that a format makes itself. They come first and unpacked, as `mimetype` must.
        self.made: dict[str, bytes] = {}
        #: Every part of the source, by its name in lower case: references ignore case.
        self.names: dict[str, str] = {}
        self._losses: Counter[str] = Counter()
        try:
            for name, data in _parts(source, kind):
                self._take(name, data)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError):
            raise InputError(
                f"It is not a readable {kind} archive: damaged, of another type, or DRM-locked."
            ) from None

    def _take(self, name: str, data: bytes) -> None:
        self.names[name.lower()] = name
        plain = _PLAIN_NAME.fullmatch(name)
        if name == "mimetype" or name.lower().startswith("preview/prvtext"):
            return
        if plain and _XML_NAME.search(name) and (root := _parsed(name, data)) is not None:
            self.xml[name] = root
        elif plain and _IMAGE_NAME.search(name) and _IMAGE_START.match(data):
            self.images[name] = data
        else:
            self.drop(name)

    def drop(self, name: str, *, reported: bool = True) -> None:
        is_image = self.images.pop(name, None) is not None
        self.xml.pop(name, None)
        if reported:
            kinds = (kind for pattern, kind in _KINDS if re.search(pattern, name.lower()))
            self.note_loss(next(kinds, "image" if is_image else "part of an unknown kind"))

    def drop_matching(self, pattern: str, *, reported: bool = True) -> None:
        for name in [*self.xml, *self.images]:
            if re.search(pattern, name, re.IGNORECASE):
                self.drop(name, reported=reported)

    def note_loss(self, kind: str) -> None:
        self._losses[kind] += 1

    def write(self, target: IO[bytes], warn: Callable[[str], object]) -> None:
        if self._losses:
            losses = ", ".join(f"{kind} ({n})" for kind, n in sorted(self._losses.items()))
            warn(f"Dropped: {losses}.")
        with zipfile.ZipFile(target, "w") as archive:
            # A fresh ZipInfo carries over no date, comment or extra field.
            for name, data in self.made.items():
                archive.writestr(zipfile.ZipInfo(name), data)
            for name, root in self.xml.items():
                data = etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
            for name, data in self.images.items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def _parts(source: IO[bytes], kind: str) -> Iterator[tuple[str, bytes]]:
    packed = source.seek(0, io.SEEK_END)
    limits.check_size(packed)
    source.seek(0)
    if source.read(len(_OLE)) == _OLE:
        raise InputError(
            f"It is encrypted, or in the older binary format. Save it as {kind} with no password."
        )
    with zipfile.ZipFile(source) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        _check_entries(entries, packed)
        for entry in sorted(entries, key=lambda entry: entry.filename != "META-INF/manifest.xml"):
            # Asking for the declared size bounds what is inflated, even if that size is a lie.
            with archive.open(entry) as part:
                data = part.read(entry.file_size)
            if entry.filename == "META-INF/manifest.xml" and b"encryption-data" in data:
                raise InputError("It is encrypted. Save a copy without the password.")
            yield entry.filename.replace("\\", "/"), data


def _check_entries(entries: list[zipfile.ZipInfo], packed: int) -> None:
    if any(entry.flag_bits & _ENCRYPTED_FLAG for entry in entries):
        raise InputError("It is encrypted. Save a copy without the password.")
    if any(e.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for e in entries):
        raise InputError("It is packed by a method that office programs do not use.")
    if len(entries) > limits.MAX_PARTS:
        raise InputError(f"It is past the limit of {limits.MAX_PARTS:,} parts.")
    allowed = max(limits.EXPANSION_EXEMPT_BYTES, packed * limits.MAX_EXPANSION)
    allowed = min(allowed, limits.MAX_UNPACKED_BYTES)
    if sum(entry.file_size for entry in entries) > allowed:
        raise InputError(f"It unpacks past the limit of {allowed:,} bytes for a file of its size.")


def _parsed(name: str, data: bytes) -> Element | None:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        # Excel's VML is not always XML, and an empty part loses nothing.
        if name.lower().endswith(".vml") or not data.strip():
            return None
        raise InputError(f"Its part {name} is damaged, or past the XML parser's limits.") from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise InputError(f"Its part {name} declares a DTD, which no office program writes.")
    return root


def local_name(tag: str | bytes) -> str:
    return str(tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str | None:
    """An attribute in whichever namespace: Office has two sets of them, Hancom several."""
    items = () if element is None else element.attrib.items()
    return next((str(value) for key, value in items if local_name(key) == name), None)


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def remove_all(root: Element, *names: str) -> int:
    doomed = list(root.iter(*(f"{{*}}{name}" for name in names)))
    for element in doomed:
        remove(element)
    return len(doomed)
