"""The character sets that mails declare."""

from presidio_ko._support.text_files import decoded
from presidio_ko.errors import InputError

# Mail programs write CP949 under each of these names. Python reads them as its subset EUC-KR, or
# does not know them.
_CP949 = (
    "ks_c_5601-1987",
    "ks_c_5601",
    "ksc5601",
    "euc-kr",
    "euckr",
    "windows-949",
    "x-windows-949",
)
_UNDECLARED = (None, "", "us-ascii", "unknown-8bit")


def text_in(data: bytes, charset: str | None) -> str:
    """`data` as text in `charset`. Where none is declared, it is read as a text file is."""
    charset = charset and charset.lower().partition("*")[0]  # a language may follow (RFC 2231)
    if charset in _UNDECLARED:
        if data.isascii():
            return data.decode()
        if match := decoded(data):
            return str(match)
        raise InputError("It declares no character set, and is not UTF-8 or CP949.")
    try:
        return data.decode("cp949" if charset in _CP949 else str(charset))
    except (LookupError, ValueError):
        raise InputError("Its character set is unknown, or is not the one it declares.") from None
