"""Payment cards, and the expiry date, security code and approval number that go with them."""

import re
from collections.abc import Iterator
from typing import ClassVar

from stdnum import luhn

from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.field_names import EXPIRY
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.spoken_digits import SYLLABLE
from presidio_ko.recognizers.rules.family import (
    HINTED,
    LABELLED,
    LIKELY,
    POSSIBLE,
    UNMISTAKABLE,
    VERIFIED,
    NumberRecognizer,
    Verdict,
    labelled_values,
    parts_of_number,
)
from presidio_ko.spans import Span

_MONTH = r"(?:0?[1-9]|1[0-2])"
_EXPIRY = rf"""(?:{_MONTH}[ ]?[/.-][ ]?(?:20)?[0-9]{{2}}|(?:20)?[0-9]{{2}}[/.-]{_MONTH}
    |(?:20)?[0-9]{{2}}년[ ]?{_MONTH}월(?![ ]?[0-9]{{1,2}}일)|{_MONTH}월[ ]?(?:20)?[0-9]{{2}}년
    |(?:0[1-9]|1[0-2])[ ]?(?:20)?[2-4][0-9]|(?:20)?[2-4][0-9](?:0[1-9]|1[0-2]))
    (?![0-9]|[/.-][0-9]|[ ]?(?:년|시간|원))"""
_CVC = rf"[0-9]{{3,4}}(?![0-9자원])|[0-9] [0-9] [0-9](?![ ]?[0-9])|{SYLLABLE}(?: ?{SYLLABLE}){{2}}"


class KoreanCardRecognizer(NumberRecognizer):
    ENTITIES = ("CREDIT_CARD", "CARD_EXPIRY", "CARD_CVC", "TRANSACTION_APPROVAL_ID")

    LAYOUTS = ((4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (4, 4, 4, 4, 3), (6, 6, 4))
    FIRST_DIGITS = "34569*"
    VALUES: ClassVar = {
        "CARD_EXPIRY": re.compile(_EXPIRY, re.VERBOSE),
        "CARD_CVC": re.compile(_CVC),
        "TRANSACTION_APPROVAL_ID": re.compile(
            r"(?=(?:[A-Z-]{0,8}+[0-9]){3})[A-Z0-9][A-Z0-9-]{3,22}[0-9A-Z]"
        ),
    }
    SPOKEN_EXPIRY = re.compile(rf"[공영일]{SYLLABLE}(?: ?(?:에|슬래시))? ?[이삼]{SYLLABLE}")
    PART_NAMES = ("month", "year", "mm", "yy")
    MONTH_OR_YEAR = re.compile(r"(?:20[2-4][0-9]|[0-9]{1,2})(?![0-9])")
    # Eight digits after 카드승인 are an approval number, unless they look like an amount or a date.
    APPROVED = re.compile(
        r"(?:카드|결제|거래) ?승인[ :(\[]{0,3}(?!20[0-9]{2}[01])([0-9]{8})(?<!000)(?![0-9]| ?원)"
    )
    # Coupons and passports expire too, so these words count only near a card.
    EXPIRY_WORDS = re.compile(
        rf"""(?:유효[ ]?기[간한]|만료[ ]?(?:일|월|기간)
        |(?i:\bexp(?:iry|iration|ires)?(?:[ _]?date)?))
        (?:[ ]?\([A-Za-z/월년]{{3,7}}\))?[은는이]?["' :=.]{{0,5}}(?P<value>{_EXPIRY})""",
        re.VERBOSE,
    )
    CARD_WORDS = re.compile(r"카드|(?i:card|cv[cv])|[3-69][0-9*]{14}|(?:[0-9*]{4}[ -]){2}[0-9*]{4}")
    GOODS = re.compile(
        "(?:쿠폰|상품권|기프티콘|포인트|적립금|마일리지|이용권|티켓|[식제약]품|견적서?)의? ?$"
    )
    SHORT_EXPIRY = re.compile(r"(?:0[1-9]|1[0-2])/[2-4][0-9]")
    AFTER_NUMBER = re.compile(
        rf"[ ,/|(]{{1,3}}({SHORT_EXPIRY.pattern})(?![0-9/])"
        r"(?:[ ,/|]{1,3}([0-9]{3})(?![0-9,.원]))?"
    )
    BACK_OF_CARD = re.compile(
        r"(?:(?:뒷면|뒤에?|(?i:cv[cv]))[^0-9\n]{0,8}(?:세|3) ?자리[^0-9\n]{0,8}"
        r"|뒷면의? ?(?:숫자|번호|코드)[은는가 :]{0,3})(?P<value>[0-9]{3})(?![0-9]|[ -][0-9]{4})"
    )
    REACH = 80

    def judge(self, number: Number, text: str) -> Verdict:
        if number.label == "TRANSACTION_APPROVAL_ID" and (
            number.spoken or number.layout in ((4, 4), (8,))
        ):
            return number.label, LABELLED
        score = self._score(number)
        return ("CREDIT_CARD", score) if score else None

    def _score(self, number: Number) -> float | None:
        digits = number.digits
        if not 12 <= len(digits) <= 19:
            return None
        usual = number.layout in self.LAYOUTS
        if not usual and number.layout[:4] == (4, 4, 4, 4) and number.joints[3:4] == " ":
            return None  # a card number and the next one, which are also read apart
        checked = not number.masked and luhn.is_valid(digits)
        if number.label == "CREDIT_CARD":
            if len(digits) >= 15 or usual:
                return VERIFIED if checked else LABELLED
            return HINTED if number.layout[0] == 4 or not number.grouped else POSSIBLE
        if len(digits) < 14:
            return None
        issued = digits[0] in self.FIRST_DIGITS or (checked and "22" <= digits[:2] <= "27")
        hinted = number.is_near("CREDIT_CARD")
        if usual:
            if hinted or (issued and (checked or number.masked)):
                return UNMISTAKABLE
            return LIKELY if issued else POSSIBLE if number.dashed else None
        in_fours = number.layout[0] == 4 and len(number.layout) == 4 and min(number.layout) >= 2
        if number.grouped and not in_fours and number.layout != (8, 8):
            return None
        if hinted:
            return HINTED
        if issued and checked and len(digits) in (15, 16):
            return HINTED
        return POSSIBLE if issued and (len(digits) == 16 or in_fours) else None

    def read_others(self, parsed: ParsedText) -> Iterator[Span]:
        yield from labelled_values(parsed, self.VALUES)
        yield from self._expiry_fields(parsed)
        yield from parts_of_number(parsed, "CREDIT_CARD")
        if not parsed.has_digits:
            return
        text = parsed.text
        for match in self.EXPIRY_WORDS.finditer(text):
            usual = self.SHORT_EXPIRY.fullmatch(match["value"])
            if (usual or self._near_card(match)) and not self._is_of_goods(text, match.start()):
                yield Span(*match.span("value"), "CARD_EXPIRY", UNMISTAKABLE)
        for match in self.APPROVED.finditer(text):
            yield Span(*match.span(1), "TRANSACTION_APPROVAL_ID", HINTED)
        for match in self.BACK_OF_CARD.finditer(text):
            if self._near_card(match):
                yield Span(*match.span("value"), "CARD_CVC", HINTED)
        for number in parsed.numbers:
            if number.layout in self.LAYOUTS and (
                after := self.AFTER_NUMBER.match(text, number.end)
            ):
                yield Span(*after.span(1), "CARD_EXPIRY", HINTED)
                if after[2]:
                    yield Span(*after.span(2), "CARD_CVC", HINTED)

    def _expiry_fields(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        for field in parsed.fields("CARD_EXPIRY", EXPIRY):
            is_part = text[field.label_start : field.label_end].lower().endswith(self.PART_NAMES)
            value = (
                self.VALUES["CARD_EXPIRY"].match(text, field.start)
                or self.SPOKEN_EXPIRY.match(text, field.start)
                or (self.MONTH_OR_YEAR.match(text, field.start) if is_part else None)
            )
            if value and (
                field.kind != EXPIRY
                or (self._near_card(value) and not self._is_of_goods(text, field.label_start))
            ):
                yield Span(*value.span(), "CARD_EXPIRY", UNMISTAKABLE)

    def _is_of_goods(self, text: str, label_start: int) -> bool:
        return bool(self.GOODS.search(text, max(0, label_start - 8), label_start))

    def _near_card(self, match: re.Match[str]) -> bool:
        start, end = max(0, match.start() - self.REACH), match.end() + self.REACH
        return bool(self.CARD_WORDS.search(match.string, start, end))
