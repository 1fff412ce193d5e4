"""Payment cards, and the expiry date, security code and approval number that go with them."""

import re
from collections.abc import Iterator
from typing import ClassVar

from stdnum import luhn

from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.page import Page
from presidio_ko.recognizers.rule import (
    HINTED,
    LABELLED,
    LIKELY,
    POSSIBLE,
    UNMISTAKABLE,
    VERIFIED,
    NumberRecognizer,
    Verdict,
    labelled_values,
)
from presidio_ko.spans import Span

_MONTH = r"(?:0?[1-9]|1[0-2])"
_EXPIRY = rf"""(?:{_MONTH}[ ]?[/.-][ ]?(?:20)?[0-9]{{2}}|(?:20)?[0-9]{{2}}[/.-]{_MONTH}
    |(?:20)?[0-9]{{2}}년[ ]?{_MONTH}월(?![ ]?[0-9]{{1,2}}일)|{_MONTH}월[ ]?(?:20)?[0-9]{{2}}년
    |(?:0[1-9]|1[0-2])[ ]?[2-4][0-9])(?![0-9]|[/.-][0-9])"""


class KoreanCardRecognizer(NumberRecognizer):
    ENTITIES = ("CREDIT_CARD", "CARD_EXPIRY", "CARD_CVC", "TRANSACTION_APPROVAL_ID")

    LAYOUTS = ((4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (4, 4, 4, 4, 3), (6, 6, 4))
    FIRST_DIGITS = "34569*"
    VALUES: ClassVar = {
        "CARD_EXPIRY": re.compile(_EXPIRY, re.VERBOSE),
        "CARD_CVC": re.compile(r"[0-9]{3,4}(?![0-9자])|[공영일이삼사오육칠팔구]{3}"),
        "TRANSACTION_APPROVAL_ID": re.compile(
            r"(?=[A-Z-]{0,8}[0-9])[A-Z0-9][A-Z0-9-]{3,22}[0-9A-Z]"
        ),
    }
    # Coupons and passports expire too, so these words count only near a card.
    EXPIRY_WORDS = re.compile(
        rf"""(?:유효[ ]?기[간한]|만료[ ]?(?:일|월|기간)
        |(?i:\bexp(?:iry|iration|ires)?(?:[ _]?date)?))
        (?:[ ]?\([A-Za-z/월년]{{3,7}}\))?[은는이]?["' :=.]{{0,5}}(?P<value>{_EXPIRY})""",
        re.VERBOSE,
    )
    CARD_WORDS = re.compile(r"카드|(?i:card|cv[cv])|[0-9*]{4}[ -][0-9*]{4}[ -][0-9*]{4}")
    SHORT_EXPIRY = re.compile(r"(?:0[1-9]|1[0-2])/[2-4][0-9]")
    AFTER_NUMBER = re.compile(
        rf"[ ,/|(]{{1,3}}({SHORT_EXPIRY.pattern})(?![0-9/])"
        r"(?:[ ,/|]{1,3}([0-9]{3})(?![0-9,.원]))?"
    )
    BACK_OF_CARD = re.compile(
        r"(?:뒷면|뒤에?|(?i:cv[cv]))[^0-9\n]{0,8}(?:세|3) ?자리[^0-9\n]{0,8}"
        r"(?P<value>[0-9]{3})(?![0-9])"
    )
    REACH = 80

    def judge(self, number: Number, text: str) -> Verdict:
        score = self._score(number)
        return ("CREDIT_CARD", score) if score else None

    def _score(self, number: Number) -> float | None:
        digits = number.digits
        if not 12 <= len(digits) <= 19:
            return None
        usual = number.layout in self.LAYOUTS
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

    def read_others(self, page: Page) -> Iterator[Span]:
        yield from labelled_values(page, self.VALUES)
        if not page.has_digits:
            return
        text = page.text
        for match in self.EXPIRY_WORDS.finditer(text):
            if self.SHORT_EXPIRY.fullmatch(match["value"]) or self._near_card(match):
                yield Span(*match.span("value"), "CARD_EXPIRY", UNMISTAKABLE)
        for match in self.BACK_OF_CARD.finditer(text):
            if self._near_card(match):
                yield Span(*match.span("value"), "CARD_CVC", HINTED)
        for number in page.numbers:
            if number.layout in self.LAYOUTS and (
                after := self.AFTER_NUMBER.match(text, number.end)
            ):
                yield Span(*after.span(1), "CARD_EXPIRY", HINTED)
                if after[2]:
                    yield Span(*after.span(2), "CARD_CVC", HINTED)

    def _near_card(self, match: re.Match[str]) -> bool:
        start, end = max(0, match.start() - self.REACH), match.end() + self.REACH
        return bool(self.CARD_WORDS.search(match.string, start, end))
