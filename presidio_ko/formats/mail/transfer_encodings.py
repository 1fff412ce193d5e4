"""The bytes of a mail's part, whatever it was encoded in for transfer."""

import base64
import re
from email.message import Message

from presidio_ko.errors import InputError

_LEFT_TO_THE_LIBRARY = ("", "7bit", "8bit", "binary", "quoted-printable")
# Sendmail puts an exclamation mark where it breaks a long line.
_LINE_BREAKS = re.compile(r"!?\s+")


def transfer_encoding(part: Message) -> str:
    """The name of the transfer encoding of `part` in lower case, or "" if it names none."""
    return str(part.get("Content-Transfer-Encoding", "")).strip(' \t\r\n;"').lower()


def payload(part: Message) -> bytes:
    """The decoded content of `part`. Raises `InputError` unless all of it can be decoded."""
    encoding = transfer_encoding(part)
    if encoding == "base64":
        return _from_base64(str(part.get_payload()))
    if encoding not in _LEFT_TO_THE_LIBRARY:
        raise InputError("Its transfer encoding is unknown.")
    # The library decodes only under the exact name, and otherwise gives the encoded text.
    del part["Content-Transfer-Encoding"]
    part["Content-Transfer-Encoding"] = encoding
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        raise InputError("It is damaged.")
    return data


def _from_base64(text: str) -> bytes:
    """Some programs pad every chunk. The library would stop at the first, and say nothing."""
    chunks = filter(None, _LINE_BREAKS.sub("", text).split("="))
    try:
        return b"".join(
            base64.b64decode(chunk + "=" * (-len(chunk) % 4), validate=True) for chunk in chunks
        )
    except ValueError:
        raise InputError("Its Base64 is damaged, cut short or mixed with other text.") from None
