"""A document's archive. Only XML that was parsed, and images, are ever written back."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from lxml import etree

from presidio_ko._support import limits
from presidio_ko.archives.xml_parts import Element, Items, item_holder, parsed
from presidio_ko.errors import InputError

__all__ = ["Archive", "Element", "attribute", "local_name", "open_zip", "remove", "remove_all"]

_OLE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_FLAG = 1
_XML_NAME = re.compile(r"(?i)\.(?:xml|rels|vml|hpf|rdf)$")
_IMAGE_NAME = re.compile(r"(?i)\.(?:png|jpe?g|gif|bmp|tiff?|webp|wdp|emf|wmf)$")
_IMAGE_START = re.compile(
    rb"\x89PNG|\xff\xd8|GIF8|BM|II[*\xbc]|MM\0\*|RIFF|\x01\0\0\0|\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0"
)
# Programs name parts in ASCII and number them from 1. Another name may come from a person.
_PLAIN_NAME = re.compile(r"(?!.*(?:\d[-_ ]?){9}\d(?![0-9a-f]))[A-Za-z0-9_./\[\]-]{1,200}")
_SHORTEST_PART_WITH_ITEMS = len("<sst><si/></sst>")
# A comment that marks the place of the items. Those of the source are gone, so it is the only one.
_GAP = "items"
_KINDS = (
    ("thumbnail|prvimage", "thumbnail"),
    (r"embeddings/|\.ole$", "embedded object"),
    ("pivot|slicer|timeline", "pivot or slicer part"),
    ("activex|vba|scripts/", "script or control"),
    ("printersettings", "printer setting"),
    (r"fonts?/|\.[ot]tf$", "embedded font"),
    ("signature", "signature"),
    ("revisions/", "log of changes"),
    ("recipientdata", "list of mail recipients"),
    (r"tables/", "table definition"),
    (r"\.svg$", "SVG image"),
)


class Archive:
    """The parts of a document.

    Args:
        source: The file. It must stay open for as long as `items` is called.
        kind: What the file should be, such as "DOCX", for messages.
        streamed: Leave rows and shared strings out of `xml`. `items` then reads them, and
            `fill` says what is written in their place.
    """

    def __init__(self, source: IO[bytes], kind: str, *, streamed: bool = False) -> None:
        self.xml: dict[str, Element] = {}
        self.images: dict[str, bytes] = {}
        #: Parts that a format makes itself. They come first and unpacked, as `mimetype` must.
        self.made: dict[str, bytes] = {}
        #: Every part of the source, by its name in lower case: references ignore case.
        self.names: dict[str, str] = {}
        #: The kind of each part that was dropped and is reported, by its name.
        self.dropped: dict[str, str] = {}
        self._losses: Counter[str] = Counter()
        self._kind = kind
        self._streamed: dict[str, zipfile.ZipInfo] = {}
        self._fillings: dict[str, list[bytes]] = {}
        with self._damage_named():
            self._zip = open_zip(source, kind)
            for entry in _entries(self._zip):
                name = entry.filename.replace("\\", "/")
                if streamed and _may_hold_items(name, entry):
                    self._take_all_but_items(name, entry)
                else:
                    self._take(name, _read(self._zip, entry))

    @contextmanager
    def _damage_named(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError):
            raise InputError(
                f"It is not a readable {self._kind} archive: damaged, of another type, "
                "or DRM-locked."
            ) from None

    def _take_all_but_items(self, name: str, entry: zipfile.ZipInfo) -> None:
        with self._zip.open(entry) as part:
            items = Items(name, part)
            for _ in items:
                pass
        self.names[name.lower()] = name
        self.xml[name], self._streamed[name] = items.rest, entry

    def _take(self, name: str, data: bytes) -> None:
        self.names[name.lower()] = name
        plain = _PLAIN_NAME.fullmatch(name)
        if name == "mimetype" or name.lower().startswith("preview/prvtext"):
            return
        if plain and _XML_NAME.search(name) and (root := parsed(name, data)) is not None:
            self.xml[name] = root
        elif plain and _IMAGE_NAME.search(name) and _IMAGE_START.match(data):
            self.images[name] = data
        else:
            self.drop(name)

    def items(self, name: str) -> Iterator[Element]:
        """The rows or shared strings of the streamed part `name`, parsed anew on each call."""
        if name in self._streamed:
            with self._damage_named(), self._zip.open(self._streamed[name]) as part:
                yield from Items(name, part)

    def fill(self, name: str, batches: Iterable[list[Element]]) -> None:
        """Give the streamed part `name` its new items. They are kept packed until `write`."""
        holder = item_holder(self.xml[name])
        assert holder is not None
        self._fillings[name] = []
        for batch in filter(None, batches):
            # Inside a copy of their holder, the items need not declare its namespaces again.
            wrapper = etree.Element(holder.tag, nsmap=holder.nsmap)  # type: ignore[arg-type]
            wrapper.extend(batch)
            data = etree.tostring(wrapper, encoding="UTF-8", xml_declaration=False)
            inner = data[data.index(b">") + 1 : data.rindex(b"<")]
            self._fillings[name].append(zlib.compress(inner, 1))

    def drop(self, name: str, *, reported: bool = True) -> None:
        """Leave the part `name` out of the output, and tell the user if it is `reported`."""
        is_image = self.images.pop(name, None) is not None
        self.xml.pop(name, None)
        if reported:
            kinds = (kind for pattern, kind in _KINDS if re.search(pattern, name.lower()))
            self.dropped[name] = next(kinds, "image" if is_image else "part of an unknown kind")
            self.note_loss(self.dropped[name])

    def original(self, name: str) -> bytes:
        """The part `name` as the source holds it."""
        entry = self._zip.NameToInfo.get(name) or self._zip.getinfo(name.replace("/", "\\"))
        with self._damage_named():
            return _read(self._zip, entry)

    def other_losses(self) -> list[str]:
        """The kinds of thing that the output lacks and that were no whole parts."""
        return sorted(self._losses.keys() - self.dropped.values())

    def drop_matching(self, pattern: str, *, reported: bool = True) -> None:
        """`drop` each part whose name holds the regular expression `pattern`, in any case."""
        for name in [*self.xml, *self.images]:
            if re.search(pattern, name, re.IGNORECASE):
                self.drop(name, reported=reported)

    def note_loss(self, kind: str) -> None:
        """Count one more thing of `kind` that the output lacks."""
        self._losses[kind] += 1

    def write(self, target: IO[bytes], warn: Callable[[str], object]) -> None:
        """Write the archive to `target`, and call `warn` with a list of what it lacks."""
        if self._losses:
            losses = ", ".join(f"{kind} ({n})" for kind, n in sorted(self._losses.items()))
            warn(f"Dropped: {losses}.")
        with zipfile.ZipFile(target, "w") as archive:
            # A fresh ZipInfo carries over no date, comment or extra field.
            for name, data in self.made.items():
                archive.writestr(zipfile.ZipInfo(name), data)
            for name in self.xml:
                entry = zipfile.ZipInfo(name)
                entry.compress_type = zipfile.ZIP_DEFLATED
                with archive.open(entry, "w") as part:
                    part.writelines(self._serialized(name))
            for name, data in self.images.items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)

    def _serialized(self, name: str) -> Iterator[bytes]:
        root = self.xml[name]
        if self._fillings.get(name) and (holder := item_holder(root)) is not None:
            holder.insert(0, etree.Comment(_GAP))
        data = etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
        before, _, after = data.partition(f"<!--{_GAP}-->".encode())
        yield before
        yield from map(zlib.decompress, self._fillings.get(name, ()))
        yield after


def open_zip(source: IO[bytes], kind: str) -> zipfile.ZipFile:
    """`source` as a ZIP within the limits. `kind` is what it should be, for messages."""
    packed = source.seek(0, io.SEEK_END)
    limits.check_size(packed)
    source.seek(0)
    if source.read(len(_OLE)) == _OLE:
        raise InputError(
            f"It is encrypted, or in the older binary format. Save it as {kind} with no password."
        )
    archive = zipfile.ZipFile(source)
    _check_entries(_entries(archive), packed)
    for entry in archive.infolist():
        if entry.filename == "META-INF/manifest.xml" and b"encryption-data" in _read(
            archive, entry
        ):
            raise InputError("It is encrypted. Save a copy without the password.")
    return archive


def _may_hold_items(name: str, entry: zipfile.ZipInfo) -> bool:
    is_xml = name.lower().endswith(".xml") and entry.file_size > _SHORTEST_PART_WITH_ITEMS
    return is_xml and _PLAIN_NAME.fullmatch(name) is not None


def _entries(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [entry for entry in archive.infolist() if not entry.is_dir()]


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # Asking for the declared size bounds what is inflated, even if that size is a lie.
    with archive.open(entry) as part:
        return part.read(entry.file_size)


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


def local_name(tag: str | bytes) -> str:
    """The name of an element or an attribute without its namespace."""
    return str(tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str | None:
    """An attribute in whichever namespace: Office has two sets of them, Hancom several."""
    items = () if element is None else element.attrib.items()
    return next((str(value) for key, value in items if local_name(key) == name), None)


def remove(element: Element) -> None:
    """Take `element`, and the text that follows it, out of its tree."""
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def remove_all(root: Element, *names: str) -> int:
    """Remove the elements below `root` that have one of the local `names`, and count them."""
    doomed = list(root.iter(*(f"{{*}}{name}" for name in names)))
    for element in doomed:
        remove(element)
    return len(doomed)
