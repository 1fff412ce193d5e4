"""Numbers on official documents: passport, driver's licence, insurance card and the like."""

import re
from collections.abc import Iterator
from typing import ClassVar

from stdnum.us import ssn

from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.rules.family import (
    HINTED,
    LABELLED,
    LIKELY,
    POSSIBLE,
    UNMISTAKABLE,
    NumberRecognizer,
    Verdict,
    labelled_values,
    shaped_values,
)
from presidio_ko.spans import Span

_REGION = (
    "서울|부산|경기(?:[남북]부)?|강원|충북|충남|전북|전남|경북|경남|제주|대구|인천|광주|대전|울산"
)
_ALONE = r"(?<![A-Za-z0-9_/-])(?:{})(?![A-Za-z0-9]|-[A-Za-z0-9])"


class KoreanDocumentRecognizer(NumberRecognizer):
    ENTITIES = (
        "KR_PASSPORT",
        "KR_DRIVER_LICENSE",
        "KR_HEALTH_INSURANCE",
        "KR_CUSTOMS_CODE",
        "KR_CI",
        "KR_IPIN",
        "US_SSN",
    )

    # How many digits a labelled value may have, allowing for a typing error.
    DIGIT_COUNTS: ClassVar = {
        "KR_DRIVER_LICENSE": range(8, 17),
        "KR_HEALTH_INSURANCE": range(8, 15),
        "KR_PASSPORT": range(7, 11),
        "KR_CUSTOMS_CODE": range(11, 14),
        "KR_IPIN": range(12, 15),
        "US_SSN": range(9, 10),
    }
    LICENSE_REGION_CODES = frozenset(map(str, (*range(11, 27), 28)))
    REGIONAL_LICENSE = re.compile(
        rf"(?:{_REGION})[ -]?(?:[0-9]{{2}}([ -]{{0,3}})[0-9*]{{6}}\1[0-9*]{{2}})(?![0-9]|-[0-9])"
    )
    # A letter and a recent date, as in D20240305, are a document code and no passport.
    PASSPORT = re.compile(
        _ALONE.format(
            r"(?:M|[SRODG](?!20[1-3][0-9][01]))(?:[0-9]{3}[A-Z*][0-9*]{4}|[0-9]{2}[0-9*]{6})"
        )
    )
    ANY_PASSPORT = re.compile(
        _ALONE.format(r"[A-Za-z]{1,2}[ -]?[0-9][0-9*]{2}[A-Za-z0-9*][ ]?[0-9*]{3,5}")
    )
    CUSTOMS_CODE = re.compile(_ALONE.format(r"[Pp][0-9]{2}[0-9*]{10}"))
    INSURER = re.compile(r"(?:건강|의료) ?보험[^0-9\n]{0,14}번호[^0-9\n]{0,4}$")
    IPIN_LOGIN = re.compile(r"[a-z][a-z0-9_]{3,39}+(?![A-Z@])")
    VALUES: ClassVar = {
        "KR_CUSTOMS_CODE": re.compile(r"[Pp][ -]?[0-9](?:[ -]?[0-9*]){9,12}"),
        "KR_CI": re.compile(r"(?:[A-Za-z0-9+/_-]|\\/|%2[BbFf]){32,200}+(?:=|%3[Dd]){0,2}"),
        "KR_IPIN": re.compile(r"(?=[A-Za-z_-]{0,20}[0-9])[A-Za-z0-9][A-Za-z0-9_-]{5,39}"),
    }

    def judge(self, number: Number, text: str) -> Verdict:
        count, layout = len(number.digits), number.layout
        if layout == (4, 2, 2):
            return None
        if number.label and count in self.DIGIT_COUNTS.get(number.label, ()):
            return number.label, LABELLED
        if layout in ((2, 2, 6, 2), (4, 6, 2)):
            issued = number.digits[:2] in self.LICENSE_REGION_CODES
            if number.is_near("KR_DRIVER_LICENSE") or (issued and len(layout) == 4):
                return "KR_DRIVER_LICENSE", UNMISTAKABLE
            return ("KR_DRIVER_LICENSE", POSSIBLE) if len(layout) == 4 else None
        if number.is_near("KR_DRIVER_LICENSE") and 10 <= count <= 14 and layout[0] in (2, 12):
            return "KR_DRIVER_LICENSE", HINTED
        if 10 <= count <= 13 and number.label is None and self._follows_insurer(number, text):
            return "KR_HEALTH_INSURANCE", HINTED if count == 11 else LIKELY
        if layout == (3, 2, 4) and number.joints == "--" and ssn.is_valid(number.digits):
            return "US_SSN", HINTED if number.is_near("US_SSN") else POSSIBLE
        return None

    def _follows_insurer(self, number: Number, text: str) -> bool:
        insurer = self.INSURER.search(text, max(0, number.start - 28), number.start)
        return number.digits[0] != "0" and bool(insurer or "KR_HEALTH_INSURANCE" in number.hints)

    def read_others(self, parsed: ParsedText) -> Iterator[Span]:
        yield from labelled_values(parsed, self.VALUES)
        for field in parsed.fields("KR_IPIN"):
            label = parsed.text[field.label_start : field.label_end].lower()
            login = self.IPIN_LOGIN.match(parsed.text, field.start)
            if login and label.endswith(("아이디", "계정", "id")):
                yield Span(*login.span(), "KR_IPIN", LABELLED)
        if not parsed.has_digits:
            return
        yield from shaped_values(parsed, self.REGIONAL_LICENSE, "KR_DRIVER_LICENSE", UNMISTAKABLE)
        yield from shaped_values(parsed, self.CUSTOMS_CODE, "KR_CUSTOMS_CODE", HINTED)
        yield from shaped_values(parsed, self.PASSPORT, "KR_PASSPORT", LIKELY)
        for match in (
            self.ANY_PASSPORT.finditer(parsed.text) if parsed.fields("KR_PASSPORT") else ()
        ):
            if "KR_PASSPORT" in parsed.hints(*match.span()):
                labelled = parsed.label_of(match.start())
                yield Span(*match.span(), "KR_PASSPORT", LABELLED if labelled else HINTED)
