"""Read a file only to learn what it holds. More can be read so than can be cleaned."""

import codecs
import io
from contextlib import suppress
from pathlib import PurePath

from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job
from presidio_ko.formats.registry import FORMATS, Format, format_of

# Settings and source code. A replacement could break them, but they hide nothing from a search.
_PLAIN_TEXT = frozenset(
    """ini cfg conf config properties env yaml yml toml rst tex dat out lst bak old tmp py java js
    ts c h cpp cs go rb php jsp asp aspx sh bat cmd ps1 vbs css""".split()  # noqa: SIM905
)
_HEAD_BYTES = 4096
_ZIP = b"PK\3\4"


def survey(job: Job, name: PurePath) -> None:
    """Hand the editor of `job` all that can be read of its file, which is called `name`.

    A file that its format refuses, or that has no format, is still searched as text or as a ZIP
    archive. That may show values, but never that there are none, so the `InputError` is raised.
    """
    if job.source.seek(0, io.SEEK_END) == 0:
        return
    job.source.seek(0)
    head = job.source.read(_HEAD_BYTES)
    job.source.seek(0)
    own, counted = None, job.editor.counts.total()
    try:
        own = _format(name)
        own.rewrite(job)
    except InputError:
        other = _by_content(head)
        is_worth_trying = own is None or (not own.is_binary and other is not own)
        if other and is_worth_trying and job.editor.counts.total() == counted:
            job.source.seek(0)
            with suppress(InputError):
                other.rewrite(job)
        raise


def _format(name: PurePath) -> Format:
    suffix = name.suffix[1:].lower()
    if suffix == "svg":
        return FORMATS["xml"]
    return FORMATS["text"] if suffix in _PLAIN_TEXT else format_of(name, advice="")


def _by_content(head: bytes) -> Format | None:
    if head.startswith(_ZIP):
        return FORMATS["zip"]
    # This spares a film the search for its encoding.
    is_text = b"\0" not in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return FORMATS["text"] if is_text else None
