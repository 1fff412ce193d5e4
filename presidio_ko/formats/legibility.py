"""Notice the parts of a text file that decode without an error and still are not its text.

No detector can see a value in such a part, so the file must not be reported as clean.
"""

import re

from presidio_ko.errors import InputError
from presidio_ko.formats.editing import Editor

# UTF-16 reads any two bytes as a character, so a line of UTF-8 turns into Chinese characters.
# Real UTF-16 has a zero byte or a byte of Hangul's range every few characters.
_EIGHT_BIT_TEXT = re.compile(rb"(?:[\t\n\r -~]|[\xea-\xed][\x80-\xbf]{2}){12,}+")
_HANGUL_IN_UTF8 = re.compile(rb"(?:[\xea-\xed][\x80-\xbf]{2}){3}")
_WORD_OR_NUMBER = re.compile(rb"[0-9][0-9-]{5}|[\xea-\xed]|[a-z]{3}[ @=:][ -~]*[a-z]{3}[ .\r\n]")
# The other way round, UTF-16 in a file of UTF-8 or CP949 has a zero after each Latin character.
_WIDE_TEXT = re.compile("(?:[ -~]\0){4}")
# What an earlier, wrong conversion left of Hangul: as Latin-1, or as replacement characters.
_GARBLED = re.compile("(?:[ê-í][^\0-\x7f가-힣]{2}){3}|[°-È][¡-þ](?:[°-È][¡-þ]){2}|\ufffd{4}|占쏙옙")
_TRANSFER_ENCODING = r"^content-transfer-encoding:[ \t]*(?:base64|quoted-printable)"
_MAIL_TEXT = re.compile(
    rf"(?im){_TRANSFER_ENCODING}|=\?[\w-]{{3,20}}\?[bq]\?[^\s?]{{4}}|(?:=[89a-f][0-9a-f]){{4}}"
)
_MAIL_START = re.compile(
    r"(?i)\ufeff?(?:From \S+ .*\r?\n)?(?:[a-z][\w-]*:.*\r?\n(?:[ \t].*\r?\n)*+){2}"
)
_MAIL_HEADER = re.compile(r"(?im)^(?:mime-version|content-transfer-encoding):")


def refuse_encoded_mail(head: str) -> None:
    """Refuse a file that is a mail message in a transfer encoding, given its first characters."""
    if _MAIL_START.match(head) and _MAIL_HEADER.search(head) and _MAIL_TEXT.search(head):
        raise InputError("It is an encoded mail message, not plain text. Give --format eml.")


class LegibilityCheck:
    """Looks at each stretch of a file in turn, and tells `editor` of what could not be read.

    Args:
        editor: Takes the warnings.
        encoding: The encoding that the file is read in.
    """

    def __init__(self, editor: Editor, encoding: str) -> None:
        self._editor, self._encoding = editor, encoding

    def read(self, text: str, data: bytes) -> None:
        """Check one stretch, given as `text` and as its bytes `data`."""
        if self._holds_another_encoding(text, data):
            self._editor.unread(
                f"A part of it does not read as {self._encoding} text, so values there were not "
                "found. It may mix encodings. Save all of it as UTF-8."
            )
        if ("=" in text or "ncoding:" in text.lower()) and _MAIL_TEXT.search(text):
            self._editor.unread(
                "It holds encoded mail, which was not decoded, so values there were not found. "
                "Save each message as an .eml file."
            )

    def _holds_another_encoding(self, text: str, data: bytes) -> bool:
        if not text.isascii() and _GARBLED.search(text):
            return True
        if self._encoding.startswith("utf-16"):
            runs = (run[0] for run in _EIGHT_BIT_TEXT.finditer(data))
            return bool(_HANGUL_IN_UTF8.search(data)) or any(map(_WORD_OR_NUMBER.search, runs))
        return "\0" in text and _WIDE_TEXT.search(text) is not None
