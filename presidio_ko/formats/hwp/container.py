"""The streams of an HWP 5 file, unpacked. Hancom's 한글 문서 파일 형식 5.0 describes them."""

import io
import re
import struct
import zlib
from dataclasses import dataclass
from enum import IntFlag

import olefile

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.hwp import distribution
from presidio_ko.formats.hwp.compound_file import SIGNATURE

ADVICE = "Save it as HWPX in Hancom Office."
SUMMARY = "\x05HwpSummaryInformation"
_SECTION = re.compile(r"(BodyText|ViewText)/Section(\d+)")
_FLAGS_AT = 36
_CHUNK = 16_000_000


class Flags(IntFlag):
    """The properties in the file's header that matter here."""

    COMPRESSED = 1 << 0
    PASSWORD = 1 << 1
    DISTRIBUTION = 1 << 2
    SCRIPTS = 1 << 3
    DRM = 1 << 4
    XML_TEMPLATE = 1 << 5
    HISTORY = 1 << 6
    SIGNED = 1 << 7
    CERTIFICATE = 1 << 8
    SIGNATURE_RESERVED = 1 << 9
    CERTIFICATE_DRM = 1 << 10
    PROTECTED_VALUES = 1 << 13
    TRACKED_CHANGES = 1 << 14


@dataclass(frozen=True, repr=False)
class RecordStream:
    """A stream of records. Values are masked in `data` itself, so no record moves."""

    name: str
    data: bytearray
    #: Empty unless it is a section of a distribution copy.
    key_record: bytes = b""


class Container:
    """An HWP file's streams, as they are stored, and those of records in clear."""

    def __init__(self, data: bytes, allowance: limits.Allowance | None = None) -> None:
        """Read `data`, or refuse it with the cause. `allowance` is that of an outer file."""
        if not data.startswith(SIGNATURE):
            raise InputError(f"It is not HWP 5: it may be older, or locked by DRM. {ADVICE}")
        self._allowance = allowance or limits.Allowance(len(data))
        self.streams: dict[str, bytes] = {}
        #: The title, author and so on, by the number of the property.
        self.summary: dict[int, object] = {}
        try:
            self._read(data)
        except InputError:
            raise
        except (OSError, ValueError, ArithmeticError, LookupError, RecursionError, struct.error):
            raise damaged() from None
        header = self.streams.get("FileHeader", b"")
        if not header.startswith(b"HWP Document File"):
            raise damaged()
        self.flags = Flags(int.from_bytes(header[_FLAGS_AT : _FLAGS_AT + 4], "little"))
        if self.flags & (Flags.PASSWORD | Flags.CERTIFICATE):
            raise InputError("It is encrypted. Save a copy without the password.")
        if self.flags & (Flags.DRM | Flags.CERTIFICATE_DRM):
            raise InputError("It is locked by DRM. Save a copy without the lock.")
        is_copy = Flags.DISTRIBUTION in self.flags
        self.sections = self._sections("ViewText" if is_copy else "BodyText")
        if not self.sections:
            raise damaged()
        #: Styles and settings, and the notice that older programs show for a distribution copy.
        self.settings = [self._records("DocInfo")] if "DocInfo" in self.streams else []
        self.notices = self._sections("BodyText") if is_copy else []

    def header(self, without: Flags) -> bytes:
        """The file's header, with the flags in `without` cleared."""
        header = bytearray(self.streams["FileHeader"])
        struct.pack_into("<I", header, _FLAGS_AT, self.flags.value & ~without.value)
        return bytes(header)

    def stored(self, stream: RecordStream) -> bytes:
        """`stream` as it goes into a file."""
        is_compressed = Flags.COMPRESSED in self.flags
        parts = deflated(stream.data) if is_compressed else [bytes(stream.data)]
        if stream.key_record:
            return distribution.encrypted(stream.key_record, parts)
        return b"".join(parts)

    def inflated(self, packed: bytes) -> bytes:
        """The content of a compressed stream. All streams share one limit."""
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        chunks = []
        while not inflater.eof:
            try:
                chunks.append(inflater.decompress(packed, _CHUNK))
            except zlib.error:
                raise damaged() from None
            self._allowance.spend(len(chunks[-1]))
            packed = inflater.unconsumed_tail
            if not chunks[-1] and not inflater.eof:
                raise damaged()
        return b"".join(chunks)

    def _read(self, data: bytes) -> None:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            paths = file.listdir()
            if len(paths) > limits.MAX_PARTS:
                raise InputError(f"It is past the limit of {limits.MAX_PARTS:,} parts.")
            for path in paths:
                self._allowance.spend(size := file.get_size(path))
                self.streams["/".join(path)] = stream = file.openstream(path).read()
                if len(stream) < size:
                    raise damaged()
            if SUMMARY in self.streams:
                self.summary = file.getproperties(SUMMARY)

    def _sections(self, storage: str) -> list[RecordStream]:
        matches = filter(None, map(_SECTION.fullmatch, self.streams))
        numbered = sorted((int(match[2]), match[0]) for match in matches if match[1] == storage)
        return [self._records(name) for _, name in numbered]

    def _records(self, name: str) -> RecordStream:
        data, key_record = self.streams[name], b""
        if name.startswith("ViewText/"):
            if len(data) < distribution.KEY_RECORD_SIZE:
                raise damaged()
            data, key_record = distribution.decrypted(data), data[: distribution.KEY_RECORD_SIZE]
        if Flags.COMPRESSED in self.flags:
            data = self.inflated(data)
        return RecordStream(name, bytearray(data), key_record)


def deflated(data: bytes | bytearray) -> list[bytes]:
    """The parts that Hancom Office stores for `data`: raw deflate, its checksum and length."""
    trailer = (struct.pack("<I", number) for number in (zlib.crc32(data), len(data)))
    return [zlib.compress(data, wbits=-zlib.MAX_WBITS), *trailer]


def damaged() -> InputError:
    """The error for a file whose structure does not hold."""
    return InputError(f"It is damaged, or locked by DRM. {ADVICE}")
