"""ZIP archives. A new one is written, of the members that could be cleaned."""

import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job, Numbering
from presidio_ko.formats.nested.file_names import FileName
from presidio_ko.formats.nested.members import leave_out, rewrite_member, with_allowance
from presidio_ko.formats.readings import Reading, edit_readings

_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
# The extra field in which Info-ZIP, Bandizip and 7-Zip repeat a name in UTF-8 (APPNOTE 4.6.9).
_UNICODE_PATH = 0x7075
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, struct.error)
_CHUNK_BYTES = 1 << 20
# An archive may begin with a mark that says it could have been split (APPNOTE 8.5.4).
_MARK_BYTES = 4


def rewrite_zip(job: Job) -> None:
    """Clean each member of `job.source` by its own format, and its name as well."""
    job = with_allowance(job)
    with open_zip(job.source) as source, zipfile.ZipFile(job.target, "w") as target:
        entries = [entry for entry in source.infolist() if not _is_folder(entry)]
        if len(entries) > limits.MAX_PARTS:
            raise InputError(f"It is past the limit of {limits.MAX_PARTS:,} members.")
        # zipfile reads the last of two joined archives, and skips whatever stands before it.
        if min((entry.header_offset for entry in source.infolist()), default=0) > _MARK_BYTES:
            leave_out(job, "Data before the archive's first member was not read.")
        assert job.allowance
        job.allowance.spend(sum(entry.file_size for entry in entries))
        names = [
            FileName(_path(entry), ("member", number, "part", "name"))
            for number, entry in enumerate(entries, 1)
        ]
        readings = [name.reading for name in names]
        if job.editor.surveys:
            readings += _unwritten(source, names)
        edit_readings(readings, job.editor)
        numberings: defaultdict[str, Numbering] = defaultdict(Numbering)
        for number, (entry, name) in enumerate(zip(entries, names, strict=True), 1):
            if _is_litter(name.path):
                continue
            try:
                data = read_entry(source, entry)
            except InputError as error:
                with job.editor.inside("member", number, name.path):
                    leave_out(job, str(error))
                continue
            if member := rewrite_member(job, "member", number, name.path, data):
                path = PurePosixPath(name.cleaned(member.suffix))
                written = zipfile.ZipInfo(_unique(path, numberings), entry.date_time)
                written.external_attr = 0o100644 << 16
                target.writestr(written, member.data, zipfile.ZIP_DEFLATED)


def open_zip(source: IO[bytes]) -> zipfile.ZipFile:
    """`source` as an archive, or an `InputError`."""
    try:
        return zipfile.ZipFile(source)
    except (*_DAMAGE, NotImplementedError):
        raise InputError(
            "It is not a readable ZIP archive: damaged, split, of another type, or DRM-locked."
        ) from None


def read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """The content of `entry` in `archive`, or an `InputError` that says why it cannot be had."""
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise InputError("It is encrypted. Pack it without a password.")
    # zipfile bounds what one read inflates to for these two methods only.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("It is packed by a method other than Deflate. Pack it again as plain ZIP.")
    limits.check_size(entry.file_size)
    try:
        with archive.open(entry) as file:
            return b"".join(iter(lambda: file.read(_CHUNK_BYTES), b""))
    except (*_DAMAGE, NotImplementedError, OSError):
        raise InputError("It is damaged.") from None


def _path(entry: zipfile.ZipInfo) -> str:
    """The member's path, less any step that would lead out of the folder it is unpacked in."""
    name = entry.orig_filename
    if not entry.flag_bits & _UTF8_FLAG:
        name = _unicode_path(entry.extra) or unflagged_name(name.encode("cp437"))
    steps = name.replace("\\", "/").replace("\0", "").split("/")
    kept = (step.replace(":", "_") for step in steps if step not in ("", ".", ".."))
    return "/".join(kept) or "_"


def unflagged_name(name: bytes) -> str:
    """`name` as text. Korean Windows writes CP949 and macOS writes UTF-8, and neither says so."""
    with suppress(UnicodeDecodeError):
        return name.decode()
    return name.decode("cp949", "replace")


def _unicode_path(extra: bytes) -> str | None:
    at = 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        if kind == _UNICODE_PATH:
            return extra[at + 9 : at + 4 + size].decode(errors="replace")
        at += 4 + size
    return None


def _is_litter(path: str) -> bool:
    """Whether it is a file in which macOS keeps icons and window positions."""
    name = path.rpartition("/")[2]
    return name == ".DS_Store" or (path.startswith("__MACOSX/") and name.startswith("._"))


def _is_folder(entry: zipfile.ZipInfo) -> bool:
    return entry.is_dir() and not entry.file_size


def _unwritten(archive: zipfile.ZipFile, names: list[FileName]) -> Iterator[Reading]:
    """The comments, and the folders that hold none of `names`. No output has either."""
    filled = {str(folder) for name in names for folder in PurePosixPath(name.path).parents}
    for entry in filter(_is_folder, archive.infolist()):
        if (folder := FileName(_path(entry), ("part", "folder name"))).path not in filled:
            yield folder.reading
    for comment in (archive.comment, *(entry.comment for entry in archive.infolist())):
        if comment:
            yield Reading.of(unflagged_name(comment), ("part", "comment"))


def _unique(path: PurePosixPath, numberings: defaultdict[str, Numbering]) -> str:
    """`path`, with a number before its suffix if cleaning made it equal to an earlier one."""
    stem = str(path).removesuffix(path.suffix)
    return numberings[path.suffix.lower()].unique(stem) + path.suffix
