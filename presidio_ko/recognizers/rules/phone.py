"""Mobile, landline, internet and relay numbers, at home and from abroad."""

import re
from collections.abc import Iterator

import phonenumbers

from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.rules.family import (
    HINTED,
    LABELLED,
    LIKELY,
    POSSIBLE,
    UNMISTAKABLE,
    VERIFIED,
    NumberRecognizer,
    Verdict,
)
from presidio_ko.spans import Span


class KoreanPhoneRecognizer(NumberRecognizer):
    ENTITIES = ("PHONE_NUMBER",)

    NATIONAL = re.compile(r"(01[016-9]|02|0[36][1-4]|04[1-4]|05[1-5]|070|050[0-9]?)[0-9*]{7,8}")
    SERVICE_LINE = re.compile(r"(?:02)?1[5-8][0-9]{6}|0[68]0[0-9]{7,8}")
    INTERNATIONAL = re.compile(
        r"""(?<![0-9+])(?:\(\+[0-9]{1,3}\)|\+[ ]?[1-9][0-9]{0,2}\)?
        |(?<![0-9A-Za-z.-])(?:0082|82(?=[ -])))
        (?:[ .-]{0,3}\([0-9]{1,3}\))?(?:[ .-]{0,3}[0-9*]{1,12}){1,5}+""",
        re.VERBOSE,
    )
    # With commas, or letters for its zeros: typed to get past a filter, or misread by a scanner.
    DISGUISED = re.compile(
        r"(?<![A-Za-z0-9-])(?<![0-9],)[0Oo][1lI][0Oo](?:(?:[ .-]|, ?)?[0-9Oo]{4}){2}"
        r"(?![A-Za-z0-9]|-[0-9])"
    )
    DIGIT_GROUP = re.compile(r"[0-9*]+")

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        for span in super().read(parsed):
            # (02) 345-6789 begins at its bracket.
            opened = parsed.text[span.start - 1 : span.start] == "("
            closed = ")" in parsed.text[span.start : span.end]
            yield span._replace(start=span.start - 1) if opened and closed else span

    def judge(self, number: Number, text: str) -> Verdict:
        score = self._score(number)
        return ("PHONE_NUMBER", score) if score else None

    def _score(self, number: Number) -> float | None:
        digits = number.digits
        if self.SERVICE_LINE.fullmatch(digits):
            return None
        national = self.NATIONAL.fullmatch(digits)
        if number.layout[:3] == (3, 4, 4) and digits[0] == "0" and number.joints[2:3] == " ":
            return None  # a phone number and the next one, which are also read apart
        if number.label == "PHONE_NUMBER":
            if national:
                return VERIFIED if self._is_assigned(digits) else LABELLED
            # Below a sure shape of another type: 연락처 also heads a mixed list of details.
            is_date = number.layout == (4, 2, 2)
            return HINTED if 7 <= len(digits) <= 13 and not is_date else None
        hinted = number.is_near("PHONE_NUMBER")
        if not national:
            return self._irregular_score(number, hinted)
        mobile = digits.startswith("010") and len(digits) == 11
        usual = len(number.layout) == 3 and number.layout[0] <= 4 and number.layout[2] == 4
        if mobile and number.layout != (3, 2, 6):
            return UNMISTAKABLE
        if usual:
            return UNMISTAKABLE if number.dashed or hinted else HINTED
        if hinted:
            return HINTED
        if digits.startswith("010") and number.layout[0] == 3 and number.layout != (3, 2, 6):
            return POSSIBLE
        return LIKELY if len(number.layout) <= 2 and "." not in number.joints else None

    def _irregular_score(self, number: Number, hinted: bool) -> float | None:
        """A digit too many or too few, an unknown area code, or no area code."""
        digits, layout = number.digits, number.layout
        three_parts = (
            len(layout) == 3 and layout[0] <= 4 and 3 <= min(layout[1:]) <= max(layout) <= 5
        )
        if digits[0] == "0" and 9 <= len(digits) <= 12:
            if hinted and (three_parts or len(layout) == 1):
                return HINTED
            if digits.startswith("010") and (three_parts or len(layout) == 1):
                return POSSIBLE
            return POSSIBLE if three_parts and number.dashed and layout[0] < 4 else None
        if re.fullmatch("8210[0-9]{8}", digits):
            return LIKELY
        local = layout in ((3, 4), (4, 4)) and not digits.startswith(("19", "20"))
        return POSSIBLE if local and hinted and number.joints in ("-", " ") else None

    @staticmethod
    def _is_assigned(digits: str) -> bool:
        return digits.isdigit() and phonenumbers.is_valid_number(
            phonenumbers.PhoneNumber(country_code=82, national_number=int(digits))
        )

    def read_others(self, parsed: ParsedText) -> Iterator[Span]:
        for match in self.DISGUISED.finditer(parsed.text) if parsed.has_digits else ():
            digits = sum(map(str.isdigit, match[0]))
            disguised = digits < 11 or match[0].count(",") == 2
            if digits >= 6 and disguised and not parsed.is_ruled_out(match.start()):
                yield Span(*match.span(), "PHONE_NUMBER", HINTED)
        if not parsed.numbers:
            return
        for match in self.INTERNATIONAL.finditer(parsed.text):
            if not parsed.is_ruled_out(match.start()) and (end := self._end_of_number(match)):
                labelled = parsed.label_of(match.start()) == "PHONE_NUMBER"
                yield Span(match.start(), end, "PHONE_NUMBER", VERIFIED if labelled else LABELLED)

    def _end_of_number(self, match: re.Match[str]) -> int | None:
        """Where the longest valid number ends, since other numbers may follow a space away."""
        groups = list(self.DIGIT_GROUP.finditer(match[0]))
        while groups:
            digits = "".join(group[0] for group in groups).removeprefix("00")
            if self._is_international(digits):
                return match.start() + groups[-1].end()
            groups.pop()
        return None

    def _is_international(self, digits: str) -> bool:
        if digits.startswith("82"):
            return bool(self.NATIONAL.fullmatch("0" + digits[2:].removeprefix("0")))
        if not 9 <= len(digits) <= 15:
            return False
        try:
            parsed = phonenumbers.parse("+" + digits.replace("*", "5"))
        except phonenumbers.NumberParseException:
            return False
        reason = phonenumbers.is_possible_number_with_reason(parsed)
        return reason == phonenumbers.ValidationResult.IS_POSSIBLE
