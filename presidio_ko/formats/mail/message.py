"""One message. Its header and bodies are edited together, and each attachment by its format."""

import base64
import re
from collections.abc import Callable
from dataclasses import replace
from email import errors, policy
from email.generator import BytesGenerator
from email.message import Message
from email.parser import BytesParser
from pathlib import PurePosixPath
from typing import IO

from presidio_ko._support import limits
from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Job, Place
from presidio_ko.formats.legibility import LegibilityCheck
from presidio_ko.formats.mail.charsets import text_in
from presidio_ko.formats.mail.header_fields import HeaderFields, file_name
from presidio_ko.formats.mail.plain_body import read_plain_body
from presidio_ko.formats.mail.transfer_encodings import payload, transfer_encoding
from presidio_ko.formats.markup.flow import Flow
from presidio_ko.formats.markup.source import Source
from presidio_ko.formats.nested.encoded_data import suffix_for, type_of
from presidio_ko.formats.nested.file_names import FileName
from presidio_ko.formats.nested.members import leave_out, rewrite_member, with_allowance
from presidio_ko.formats.readings import Reading, edit_readings

#: Makes a part of the new message, once the readings have been edited. None leaves it out.
_Build = Callable[[], Message | None]

_CONTENT_TYPE = re.compile(r"[a-z]+/[a-z0-9.+-]{1,100}")
_CHARSET = re.compile(r"[a-z][a-z0-9_-]{1,20}")
_KEPT_MULTIPARTS = ("alternative", "related", "digest")
_NOT_7BIT = re.compile(r"[^\t\n -~]|^.{900}|^>*From |^--=", re.MULTILINE)
_LINE_END = re.compile(r"\r\n?")
# The parser loses the rest of the header after these, and with it how the body is encoded.
_BROKEN_HEADER = (
    errors.MissingHeaderBodySeparatorDefect,
    errors.FirstHeaderLineIsContinuationDefect,
)


def rewrite_mail(job: Job) -> None:
    """Clean the message in `job.source`."""
    job = with_allowance(job)
    write_message(limits.whole(job.source), job, job.target)


def write_message(data: bytes, job: Job, target: IO[bytes]) -> None:
    """Write the message in `data` to `target`, cleaned with `job` and with its own line ends."""
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        old = BytesParser().parsebytes(data)
    except RecursionError:
        raise limits.too_deep() from None
    if not old.keys() or _has_broken_header(old):
        raise InputError("It is no mail, or its header is damaged. Save it again as EML.")
    rebuilder = _Rebuilder(job)
    build = rebuilder.message(old, 0)
    check = LegibilityCheck(job.editor, "utf-8")
    for reading in rebuilder.readings:
        check.read(reading.text, reading.text.encode(errors="replace"))
    edit_readings(rebuilder.readings, job.editor)
    line_end = "\r\n" if data[: data.find(b"\n")].endswith(b"\r") else "\n"
    # The fields are folded already.
    style = policy.compat32.clone(linesep=line_end, max_line_length=0)
    BytesGenerator(target, mangle_from_=False, policy=style).flatten(build())


class _Rebuilder:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.readings: list[Reading] = []
        self._parts = self._attachments = 0

    def message(self, old: Message, depth: int) -> Callable[[], Message]:
        build = self._part(old, depth, is_message=True)

        def finished() -> Message:
            new = build()
            assert new is not None
            new["MIME-Version"] = "1.0"
            return new

        return finished

    def _part(self, old: Message, depth: int, is_message: bool = False) -> _Build:
        limits.check_nesting(depth)
        self._parts += 1
        if self._parts > limits.MAX_PARTS:
            raise InputError(f"It is past the limit of {limits.MAX_PARTS:,} parts.")
        place = ("part", self._parts)
        fields = HeaderFields(old, self._job, place)
        self.readings += fields.readings
        try:
            content = self._content(old, depth, place)
        except InputError as error:
            if old.is_multipart() and not _has_broken_header(old):
                raise  # a limit was passed
            with self._job.editor.inside(*place):
                leave_out(self._job, str(error))
            content = _nothing

        def build() -> Message | None:
            body = content()
            if body is None and not is_message:
                return None
            body = _text_part("plain", "") if body is None else body
            new = Message()
            fields.write(new)
            for name, value in body.items():
                new[name] = value
            new.set_payload(body.get_payload())
            return new

        return build

    def _content(self, old: Message, depth: int, place: Place) -> _Build:
        kind = old.get_content_type()
        if _has_broken_header(old):
            raise InputError("Its header is damaged.")
        if kind == "message/delivery-status":
            return self._plain("\n".join(map(_status_text, _children(old))), Message(), place)
        if old.is_multipart():
            enclose = self._multipart if kind.startswith("multipart/") else self._forwarded
            return enclose(old, depth, place)
        if kind.startswith("multipart/"):
            raise InputError("The boundaries of its parts are damaged.")
        data, name = payload(old), file_name(old)
        if name is None and kind in ("text/plain", "text/html"):
            text = _LINE_END.sub("\n", text_in(data, old.get_content_charset(self._job.encoding)))
            return (self._plain if kind == "text/plain" else self._html)(text, old, place)
        return self._attachment(old, name, data, place)

    def _multipart(self, old: Message, depth: int, place: Place) -> _Build:
        # No mail program shows the text around the parts, and it is not written.
        for text in filter(None, (old.preamble, old.epilogue)):
            if self._job.editor.surveys:
                self.readings.append(Reading.of(text.encode(errors="replace").decode(), place))
        builds = [self._part(each, depth + 1) for each in _children(old)]
        # A signed or encrypted message is neither any more.
        subtype = old.get_content_subtype()
        subtype = subtype if subtype in _KEPT_MULTIPARTS else "mixed"

        def build() -> Message | None:
            parts = [part for each in builds if (part := each()) is not None]
            # No body has a line that begins like this: `_text_part` would encode it.
            kind = f'multipart/{subtype}; boundary="=_part_{place[1]}_"'
            return _new_part(kind, parts) if parts else None

        return build

    def _forwarded(self, old: Message, depth: int, place: Place) -> _Build:
        inner = _children(old)[0]
        if transfer_encoding(old) in ("base64", "quoted-printable"):
            # RFC 2046 forbids this, and so the parser took the encoded text for the message.
            encoded = Message()
            encoded["Content-Transfer-Encoding"] = transfer_encoding(old)
            head = "".join(f"{name}: {value}\n" for name, value in inner.raw_items())
            encoded.set_payload(head + "\n" * bool(head) + str(inner.get_payload()))
            return self._attachment(Message(), "message.eml", payload(encoded), place)
        build = self.message(inner, depth + 1)
        return lambda: _new_part("message/rfc822", [build()])

    def _plain(self, text: str, old: Message, place: Place) -> _Build:
        flowed = str(old.get_param("format", "")).lower() == "flowed"
        delsp = flowed and str(old.get_param("delsp", "")).lower() == "yes"
        reading = read_plain_body(text, self._job, place, flowed=flowed, delsp=delsp)
        self.readings.append(reading)
        subtype = "plain" + "; format=flowed" * flowed + "; delsp=yes" * delsp
        return lambda: _text_part(subtype, reading.result(text))

    def _html(self, text: str, _old: Message, place: Place) -> _Build:
        source = Source(text, self._job, place)
        self.readings += Flow(source, is_html=True).readings(0, len(text))
        return lambda: _text_part("html", source.result())

    def _attachment(self, old: Message, given: str | None, data: bytes, place: Place) -> _Build:
        self._attachments += 1
        number, kind = self._attachments, old.get_content_type()
        path = re.split(r"[/\\]", given or "")[-1]
        path = " ".join(path.split()).strip(".") or "attachment"
        if not PurePosixPath(path).suffix:
            path += suffix_for(kind)
        name = FileName(path, (*place, "header", "file name"))
        self.readings.append(name.reading)
        charset = old.get_content_charset("")
        if old.get("Content-Type") is None or not _CONTENT_TYPE.fullmatch(kind):
            kind = "application/octet-stream"
        elif _CHARSET.fullmatch(charset):
            kind += f"; charset={charset}"

        def build() -> Message | None:
            # It is plain ASCII to look at, so nothing but the mail can say what it is.
            is_7bit_korean = charset == "iso-2022-kr"
            job = replace(self._job, encoding=charset) if is_7bit_korean else self._job
            member = rewrite_member(job, "attachment", number, name.path, data)
            if member is None:
                return None
            new = _in_base64(type_of(member.suffix) if member.suffix else kind, member.data)
            shown = "inline" if old.get_content_disposition() == "inline" else "attachment"
            new.add_header("Content-Disposition", shown, filename=name.cleaned(member.suffix))
            return new

        return build


def _nothing() -> None:
    return None


def _children(part: Message) -> list[Message]:
    return [each for each in part.get_payload() if isinstance(each, Message)]


def _status_text(block: Message) -> str:
    """One block of a delivery report: its fields, and any words that a server put after them."""
    fields = "".join(f"{name}: {value}\n" for name, value in block.items())
    return fields + _LINE_END.sub("\n", text_in(payload(block), None))


def _has_broken_header(part: Message) -> bool:
    return bool(part.keys()) and any(isinstance(each, _BROKEN_HEADER) for each in part.defects)


def _new_part(content_type: str, content: str | list[Message]) -> Message:
    part = Message()
    part["Content-Type"] = content_type
    part.set_payload(content if isinstance(content, str) else [*content])
    return part


def _in_base64(content_type: str, data: bytes) -> Message:
    part = _new_part(content_type, base64.encodebytes(data).decode())
    part["Content-Transfer-Encoding"] = "base64"
    return part


def _text_part(subtype: str, text: str) -> Message:
    content_type = f"text/{subtype}; charset=utf-8"
    if _NOT_7BIT.search(text):
        return _in_base64(content_type, text.encode(errors="replace"))
    return _new_part(content_type, text)
