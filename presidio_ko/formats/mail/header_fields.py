"""The header of a message or of a part: decoded to be read, and encoded again once it is clean."""

import base64
import binascii
import re
from collections.abc import Callable, Iterator
from email.header import Header
from email.message import Message
from email.utils import getaddresses, quote
from itertools import groupby
from urllib.parse import unquote_to_bytes

from presidio_ko.errors import InputError
from presidio_ko.formats.columns import AUTHOR, CODE, ENTERED, MARKUP, Column
from presidio_ko.formats.editing import Job, Place
from presidio_ko.formats.mail.charsets import text_in
from presidio_ko.formats.nested.members import leave_out
from presidio_ko.formats.readings import Reading
from presidio_ko.korean.name_shapes import is_surely_name

#: Written where a replacement is no address. The replacement then ends the display name.
NO_ADDRESS = "hidden@address.invalid"

_ADDRESSES = re.compile(
    "(?:resent-)?(?:from|to|cc|bcc|sender)|reply-to|(?:disposition-notification|return-receipt)-to"
)
_TYPED = ("subject", "thread-topic", "comments", "keywords", "organization", "content-description")
# Ids are spelled like addresses, and threads and pictures are found by them.
_IDS = ("message-id", "in-reply-to", "references", "content-id", "resent-message-id")
# These describe the old body, or sign it.
_OUTDATED = re.compile(
    "content-(?:type|transfer-encoding|disposition|length|md5)|mime-version|lines|arc-.*"
    "|.*signature|autocrypt|(?:x-)?face"
)
_DATES = ("date", "resent-date")
_OPAQUE = re.compile(r"(?<![\w+/])(?=[\w+/]*?[a-z][A-Z0-9])[A-Za-z0-9+/]{16,}+(?![@.\w])")
_NAME_OF_HEADER = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,70}")
_ENCODED_WORD = re.compile(r"=\?([^?\s]*+)\?([BbQq])\?([^?]*+)\?=(?:\s++(?==\?))?")
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]++@[\w.-]++", re.ASCII)
_LINE_BREAK = re.compile(r"[\r\n\v\f\x1c-\x1e\x85\u2028\u2029]+")
_HANGUL_WORD = re.compile("[가-힣]+")
_FULL_NAME = re.compile(r"[A-Z][a-z-]+,? [A-Z][A-Za-z-]+")
_FILE_NAME = re.compile(r"""(?i);\s*(?:file)?name(\*\d*\*?)?\s*=\s*("(?:[^"\\]|\\.)*+|[^;]*+)""")


class HeaderFields:
    """The fields of one header, with the readings by which they are cleaned."""

    def __init__(self, part: Message, job: Job, place: Place) -> None:
        """Decode the header of `part`, which is at `place` in the file of `job`."""
        self.readings: list[Reading] = []
        self._job = job
        self._fields: list[tuple[str, Callable[[], str | None]]] = []
        for number, (name, raw) in enumerate(part.raw_items(), 1):
            if _OUTDATED.fullmatch(name.lower()) or not _NAME_OF_HEADER.fullmatch(name):
                continue
            try:
                value = self._read(name, _unfolded(raw), (*place, "header", number))
            except InputError as error:
                leave_out(job, f"A header field was not read. {error}")
            else:
                self._fields.append((name, value))

    def write(self, part: Message) -> None:
        """Give `part` the fields, once their readings have been edited."""
        for name, value in self._fields:
            if (text := value()) is not None:
                part[name] = text

    def _read(self, name: str, raw: str, place: Place) -> Callable[[], str | None]:
        key = name.lower()
        if _ADDRESSES.fullmatch(key) and (mailboxes := _mailboxes(raw)):
            cleaned = [self._mailbox(_words(shown), address, place) for shown, address in mailboxes]
            return lambda: ",\n ".join(each() for each in cleaned)
        text = _words(raw)
        if key in _IDS or key in _DATES:
            same = self._text(text, place, MARKUP if key in _IDS else CODE)
            return lambda: _encoded(text, name) if same() == text else None
        is_typed = key in _TYPED or _ADDRESSES.fullmatch(key) or not text.isascii()
        new = self._text(
            text, place, None if is_typed else CODE if _OPAQUE.search(text) else ENTERED
        )
        if not is_typed and key.startswith("x-") and _OPAQUE.search(text):
            return lambda: None  # web mail puts addresses into such fields, in Base64
        return lambda: _encoded(new(), name)

    def _text(self, text: str, place: Place, column: Column | None) -> Callable[[], str]:
        reading = Reading.of(text, place, column)
        self.readings.append(reading)
        return lambda: _LINE_BREAK.sub(" ", reading.result(text))

    def _mailbox(self, shown: str, address: str, place: Place) -> Callable[[], str]:
        new_name = self._text(shown, place, AUTHOR if _FULL_NAME.fullmatch(shown) else None)
        self.readings[-1].names = [
            word.span() for word in _HANGUL_WORD.finditer(shown) if is_surely_name(word[0])
        ]
        if address == NO_ADDRESS:
            return lambda: _mailbox_from_name(new_name())
        new_address = self._text(address, place, self._job.editor.columns.of("email"))
        return lambda: _mailbox(new_name(), new_address())


def file_name(part: Message) -> str | None:
    """The name under which `part` was attached, if it has one.

    `get_filename` reads neither raw CP949, nor the encoded words that most programs use here.
    """
    fields = {name.lower(): raw for name, raw in part.raw_items()}
    for field in ("content-disposition", "content-type"):
        found = _FILE_NAME.findall(_unfolded(fields.get(field, "")))
        if starred := [each for each in found if each[0]]:
            starred.sort(key=lambda each: int(each[0].strip("*")[:6] or 0))
        value = "".join(
            text[1:] if text.startswith('"') else text.strip() for _, text in (starred or found[:1])
        )
        if starred and starred[0][0].endswith("*") and value.count("'") >= 2:
            charset, _, value = value.split("'", 2)
            return text_in(unquote_to_bytes(value), charset)
        if value:
            return _words(value)
    return None


def _unfolded(raw: str) -> str:
    """One line of text. Older Korean mail has CP949 in its header, with nothing to say so."""
    line = _LINE_BREAK.sub("", raw).strip()
    return text_in(line.encode("ascii", "surrogateescape"), None)


def _words(text: str) -> str:
    """`text` with its encoded words (RFC 2047) decoded.

    `decode_header` garbles Hangul that stands beside one, and takes quadratic time on many.
    """
    decoded = []
    # A character may be split over two words, so their bytes are joined first.
    for charset, group in groupby(_word_bytes(text), lambda word: word[0]):
        decoded.append(text_in(b"".join(data for _, data in group), charset))
    return "".join(decoded)


def _word_bytes(text: str) -> Iterator[tuple[str, bytes]]:
    position = 0
    for word in _ENCODED_WORD.finditer(text):
        if position < word.start():
            yield "utf-8", text[position : word.start()].encode()
        try:
            is_base64 = word[2] in "Bb"
            data = base64.b64decode(f"{word[3]}==") if is_base64 else binascii.a2b_qp(word[3], True)
        except ValueError:
            raise InputError("Its encoding is damaged.") from None
        yield word[1].lower(), data
        position = word.end()
    yield "utf-8", text[position:].encode()


def _mailboxes(raw: str) -> list[tuple[str, str]]:
    """Display names with their addresses, or nothing if the field is no plain list of those."""
    try:
        # Outlook parts addresses with semicolons.
        pairs = [pair for pair in getaddresses([raw.replace(">;", ">,")]) if any(pair)]
    except RecursionError:
        return []
    is_whole = all(_ADDRESS.fullmatch(address) for _, address in pairs)
    return pairs if is_whole else []


def _mailbox(shown: str, address: str) -> str:
    if not _ADDRESS.fullmatch(address):
        shown, address = f"{shown} {address}".strip(), NO_ADDRESS
    if not shown:
        return address
    is_plain = shown.isascii() and "=?" not in shown
    phrase = f'"{quote(shown)}"' if is_plain else Header(shown, "utf-8").encode(maxlinelen=900)
    return f"{phrase} <{address}>"


def _mailbox_from_name(shown: str) -> str:
    """A mailbox that we wrote with `NO_ADDRESS`. Restoring puts the address back in its name."""
    name, _, last = shown.rpartition(" ")
    return _mailbox(name, last) if _ADDRESS.fullmatch(last) else _mailbox(shown, NO_ADDRESS)


def _encoded(text: str, name: str) -> str:
    charset = "us-ascii" if text.isascii() and "=?" not in text else "utf-8"
    return Header(text, charset, header_name=name).encode()
