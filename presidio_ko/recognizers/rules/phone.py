"""Mobile, landline, internet and relay numbers, at home and from abroad."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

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
    parts_of_number,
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
    # Where the callers of Korean services most often have a number.
    REGIONS_ABROAD = ("US", "CN", "JP", "VN", "GB", "PH", "TH", "AU", "FR")
    AMERICAN_LAYOUTS = ((3, 3, 4), (1, 3, 3, 4))
    # A number without its area code, and the groupings of those regions.
    BARE_LAYOUTS = frozenset(
        (*AMERICAN_LAYOUTS, (4, 4), (3, 4, 4), (4, 3, 3), (4, 3, 4), (5, 6), (2, 2, 2, 2, 2))
    )
    CALLING = re.compile(
        r"(?<![0-9])010(?![0-9-])|공일공|문자|연락|통화|카톡|(?i:\b(?:call|text|reach)\b)"
    )
    REACH = 20
    DIGIT_GROUP = re.compile(r"[0-9*]+")

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        for span in super().read(parsed):
            # (02) 345-6789 begins at its bracket.
            opened = parsed.text[span.start - 1 : span.start] == "("
            closed = ")" in parsed.text[span.start : span.end]
            yield span._replace(start=span.start - 1) if opened and closed else span

    def judge(self, number: Number, text: str) -> Verdict:
        score = self._score(number, text)
        return ("PHONE_NUMBER", score) if score else None

    def _score(self, number: Number, text: str) -> float | None:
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
            if number.spoken and digits.startswith("010") and len(digits) > 11:
                return POSSIBLE  # the speaker repeated or corrected a group
            if number.spoken and len(digits) == 8:
                number = replace(number, layout=(4, 4), joints=" ")
            if number.layout not in self.BARE_LAYOUTS:
                return self._irregular_score(number, hinted)
            around = max(0, number.start - self.REACH), number.end + self.REACH
            hinted = hinted or (number.label is None and bool(self.CALLING.search(text, *around)))
            return self._irregular_score(number, hinted) or self._foreign_score(number, hinted)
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

    def _foreign_score(self, number: Number, hinted: bool) -> float | None:
        """A number as it is written in its own country, with no calling code."""
        if number.masked or not 9 <= len(number.digits) <= 11:
            return None
        # North America's grouping is its own, unless only spaces make it. Others need a hint.
        american = number.layout in self.AMERICAN_LAYOUTS and bool(number.joints.strip(" /"))
        if not american and not hinted:
            return None
        for region in self.REGIONS_ABROAD if hinted else ("US",):
            with suppress(phonenumbers.NumberParseException):
                if phonenumbers.is_valid_number(phonenumbers.parse(number.digits, region)):
                    return HINTED if hinted and american else LIKELY
        return POSSIBLE if american and hinted else None

    @staticmethod
    def _is_assigned(digits: str) -> bool:
        return digits.isdigit() and phonenumbers.is_valid_number(
            phonenumbers.PhoneNumber(country_code=82, national_number=int(digits))
        )

    def read_others(self, parsed: ParsedText) -> Iterator[Span]:
        yield from parts_of_number(parsed, "PHONE_NUMBER")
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
