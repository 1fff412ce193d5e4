"""Dates and times. A date is a birth date when the words around it say so."""

import re
from collections.abc import Iterator

from presidio_ko.korean.checksums import is_month_and_day, starts_with_birth_date
from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.field_names import VERSION
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.rules.family import (
    HINTED,
    LABELLED,
    LIKELY,
    POSSIBLE,
    NumberRecognizer,
    Verdict,
)
from presidio_ko.spans import Span

_YEAR = r"(?:19|20)[0-9]{2}"
_MONTH = r"(?:1[0-2]|0?[1-9]|\*\*)"
_DAY = r"(?:3[01]|[12][0-9]|0?[1-9]|\*\*)"
_ONES = "[일이삼사오육칠팔구]"
_SAID_YEAR = rf"""(?:(?:천[ ]?구백|이천)[ ]?(?:{_ONES}?십)?[ ]?{_ONES}?|{_ONES}십[ ]?{_ONES}?
    |(?:일구|이공)?[공영일이삼사오육칠팔구]{{2}})"""
_SAID_MONTH = rf"(?:십[ ]?[일이]?|{_ONES}|[유시])"
_SAID_DAY = rf"(?:[이삼]?십[ ]?{_ONES}?|{_ONES})"
_ENGLISH_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WRITTEN_YEAR = rf"(?:{_YEAR}|[0-9]{{2}}|{_SAID_YEAR})[ ]?[년年]"
_WRITTEN_MONTH = rf"(?:{_MONTH}|{_SAID_MONTH})[ ]?[월月]"
_WRITTEN_DAY = rf"(?:{_DAY}|{_SAID_DAY})[ ]?[일日]"


class KoreanDateRecognizer(NumberRecognizer):
    ENTITIES = ("DATE_OF_BIRTH", "DATE_TIME")

    DATE = re.compile(
        rf"""(?=[0-9*천십공영일이삼사오육칠팔구유시JFMASONDjfmasond])(?<![0-9])(?<![0-9][.-])(?:
            {_WRITTEN_YEAR}도?[ ]{{0,3}}(?:[음양]력[ ])?{_WRITTEN_MONTH}
        (?:[ ]{{0,3}}{_WRITTEN_DAY})?
          | {_YEAR}\.[ ]{_MONTH}\.[ ]{_DAY}(?![0-9])(?P<stop>\.(?![0-9]))?
          | {_YEAR}[ ]?(?P<a>[./-])[ ]?{_MONTH}[ ]?(?P=a)[ ]?{_DAY}(?![0-9]|[.-][0-9])
          | {_DAY}(?P<b>[./-]){_DAY}(?P=b){_YEAR}(?![0-9]|[.-][0-9])
          | \b{_ENGLISH_MONTH}[ ]{_DAY}(?:st|nd|rd|th)?,?[ ]{_YEAR}
          | {_DAY}[ -]?{_ENGLISH_MONTH}[ -]?{_YEAR}
          | (?P<short>[0-9]{{2}}(?P<c>[./-])[ ]?{_MONTH}(?P=c)[ ]?{_DAY}(?![0-9]|[.-][0-9]))
          | (?P<yearless>{_WRITTEN_MONTH}[ ]?{_WRITTEN_DAY})
          | (?P<year>{_WRITTEN_YEAR})(?P<born>[ ]?생(?![산활성각명태존략방중물기겼긴겨계]))?
        )""",
        re.VERBOSE,
    )
    TIME = re.compile(
        r"""(?<![0-9:])(?:(?:오[전후]|새벽|아침|저녁|밤)[ ]?)?(?:2[0-4]|[01]?[0-9])
        (?::[0-5][0-9](?::[0-5][0-9])?(?![0-9:])|시(?!간)(?:[ ]?[0-5]?[0-9]분|[ ]?반)?)""",
        re.VERBOSE,
    )
    SAID_DATE_SIGN = re.compile("[년월]")
    BORN_AFTER = re.compile(
        r"""\.?(?:[ ]?\([음양]력?\))?(?:[ ]?생(?![산활성각명태존략방중물기겼긴겨계])
        |(?:에|[ ][가-힣]{2,8}에서)?[ ]?(?:태어[나난났]|출생(?![아률율]))
        |[이가은는]?[ ](?:[가-힣]{1,3}[ ])?생[일신](?!의))""",
        re.VERBOSE,
    )
    # A date after a person's sex is a birth date, as in 홍길동(남, 1990. 1. 2.).
    SEX_BEFORE = re.compile(r"[(/,] ?(?:[남여][자성]?|[MF]) ?[,/] ?$")
    ABOUT_SOMEBODY = re.compile(r"(?:[(,/:]|저는|나는|[전난나저]|제가|내가) ?$")
    NAME_BEFORE = re.compile(r"(?:이름|성[명함])[은 :]{1,3}[가-힣]{2,8}[ ,/(]{1,3}$")
    FIRST_HALF = re.compile("앞 ?(?:자리|번호)[는가은 :]{0,3}$")
    LONG_AGO = re.compile(r"19[0-9]{2}|200[0-9]|[4-9][0-9] ?년")
    # These are dates only after a label: 1990, 1, 2, or a year alone, or 1/2.
    LABELLED_ONLY = re.compile(
        rf"{_YEAR}[, ]{{1,2}}{_MONTH}[, ]{{1,2}}{_DAY}(?![0-9])"
        rf"|{_YEAR}(?![0-9년]|[ ]?[./-][ ]?[0-9])|{_MONTH}/{_DAY}(?![0-9/])"
    )

    def judge(self, number: Number, text: str) -> Verdict:
        digits = number.digits
        if number.label == "DATE_OF_BIRTH" and len(digits) in (6, 8) and not number.grouped:
            return "DATE_OF_BIRTH", LABELLED
        if number.joints.strip(" ") or not self._is_compact_date(digits):
            return None
        if number.is_near("DATE_OF_BIRTH") or self.BORN_AFTER.match(text, number.end):
            return "DATE_OF_BIRTH", HINTED
        first_half = self.FIRST_HALF.search(text, max(0, number.start - 10), number.start)
        if len(digits) == 6 and number.label is None and (first_half or number.is_near("KR_RRN")):
            return "DATE_OF_BIRTH", LIKELY
        if len(digits) == 8 and number.label is None and not number.grouped:
            return "DATE_TIME", POSSIBLE
        return None

    @staticmethod
    def _is_compact_date(digits: str) -> bool:
        if len(digits) == 8 and digits.isdigit() and digits.startswith(("19", "20")):
            return is_month_and_day(int(digits[4:6]), int(digits[6:]))
        return len(digits) == 6 and starts_with_birth_date(digits)

    def read_others(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        if not parsed.has_digits and not self.SAID_DATE_SIGN.search(text):
            return
        for match in self.DATE.finditer(text):
            if score := self._birth_score(parsed, match):
                yield Span(*match.span(), "DATE_OF_BIRTH", score)
            if self._is_date_alone(match) and parsed.label_of(match.start()) != VERSION:
                # The plain date leaves out 생 and a last full stop, and gets the lowest score,
                # so that a birth date at the same place wins the overlap.
                end = match.end() - len(match["stop"] or match["born"] or "")
                yield Span(match.start(), end, "DATE_TIME", POSSIBLE)
        for field in parsed.fields("DATE_OF_BIRTH"):
            if date := self.LABELLED_ONLY.match(text, field.start):
                yield Span(*date.span(), "DATE_OF_BIRTH", HINTED)
        for match in self.TIME.finditer(text):
            yield Span(*match.span(), "DATE_TIME", POSSIBLE)

    @staticmethod
    def _is_date_alone(match: re.Match[str]) -> bool:
        """Whether it is a date without context. 30년 is a length of time, and 10.2.3 a version."""
        if match["short"]:
            return len(match[0]) >= 8
        return not match["year"] or match[0][:4].isdigit()

    def _birth_score(self, parsed: ParsedText, match: re.Match[str]) -> float | None:
        text, (start, end) = parsed.text, match.span()
        if parsed.label_of(start) == "DATE_OF_BIRTH":
            return LABELLED
        if match["year"]:
            # 90년생 is a generation, unless it is said of somebody.
            personal = match["born"] and self.ABOUT_SOMEBODY.search(text, max(0, start - 5), start)
            return HINTED if personal else None
        if self.BORN_AFTER.match(text, end):
            return LABELLED
        if match["yearless"]:
            return None
        if self.SEX_BEFORE.search(text, max(0, start - 8), start):
            return HINTED
        if "DATE_OF_BIRTH" in parsed.hints(start, len(text)):
            return HINTED
        # A name, then a date long past, is how people identify themselves.
        named = self.NAME_BEFORE.search(text, max(0, start - 20), start)
        return LIKELY if named and self.LONG_AGO.match(text, start) else None
