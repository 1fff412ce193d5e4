"""Bank accounts. They have no public checksum, so they are known by context or grouping."""

import re

from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.field_labels import BANKS
from presidio_ko.korean.field_names import NOT_PERSONAL
from presidio_ko.recognizers.rules.family import (
    HINTED,
    LABELLED,
    LIKELY,
    POSSIBLE,
    NumberRecognizer,
    Verdict,
)


class KoreanBankAccountRecognizer(NumberRecognizer):
    ENTITIES = ("KR_BANK_ACCOUNT",)

    LAYOUTS = frozenset(
        tuple(map(int, layout))
        for layout in (
            "626", "3243", "336", "326", "436", "365", "3442", "3623", "427", "426", "328", "338",
            "327", "3443", "383", "3251", "3281", "4261", "4361", "4441", "3532", "3263", "437",
            "3261", "3632", "3362", "428", "627", "263", "3631", "337", "446",
        )
    )  # fmt: skip
    BANK_BEFORE = re.compile(
        rf"{BANKS}(?:이?[고요]|[은는으로의에]{{1,2}})?[ :,(/|\t]{{0,3}}$", re.X
    )
    BANK_AFTER = re.compile(rf"[ ,(/|\t]{{0,3}}{BANKS}", re.VERBOSE)
    PAYING = re.compile("입금|송금|이체|환불|예금주|은행|뱅크|[0-9만천] ?원|부쳐|쏴")
    KAKAO_PREFIXES = ("3333", "7979")
    REACH = 24

    def judge(self, number: Number, text: str) -> Verdict:
        score = self._score(number, text)
        return ("KR_BANK_ACCOUNT", score) if score else None

    def _score(self, number: Number, text: str) -> float | None:
        count, layout = len(number.digits), number.layout
        if number.label == "KR_BANK_ACCOUNT" and 8 <= count <= 20 and layout != (4, 2, 2):
            # People also call a card their 결제 계좌, so a card's grouping scores lower here.
            return HINTED if layout == (4, 4, 4, 4) else LABELLED
        if not 10 <= count <= 16 or self._is_dotted_otherwise(number):
            return None
        if number.label == "PHONE_NUMBER" and number.digits[0] == "0":
            return None
        before = max(0, number.start - self.REACH)
        if (
            number.is_near("KR_BANK_ACCOUNT")
            or self.BANK_BEFORE.search(text, max(0, number.start - 14), number.start)
            or self.BANK_AFTER.match(text, number.end)
        ):
            return HINTED if count <= 14 or layout[0] != 4 else POSSIBLE
        if count > 14 or number.is_near(NOT_PERSONAL):
            return None
        # Document numbers begin with a year, and a row of amounts ends in zeros.
        dated = layout[0] == 4 and number.digits.startswith(("201", "202", "203"))
        if layout in self.LAYOUTS and not dated and not number.digits.endswith("000"):
            return LIKELY if number.dashed else POSSIBLE
        if count == 13 and number.digits.startswith(self.KAKAO_PREFIXES):
            return LIKELY
        if (count > 10 or len(layout) > 2) and self.PAYING.search(
            text, before, number.end + self.REACH
        ):
            plain = not number.joints.strip("- ") and layout[0] != 8
            return POSSIBLE if plain and number.digits[0] != "0" and not dated else None
        return None

    @staticmethod
    def _is_dotted_otherwise(number: Number) -> bool:
        """Whether the number is a decimal, an IP address or a date with its time."""
        if "." in number.joints:
            return (
                len(number.layout) == 2 or max(number.layout) <= 3 or number.layout[1:3] == (2, 2)
            )
        return number.layout[:3] == (4, 2, 2)
