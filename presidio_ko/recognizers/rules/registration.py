"""Resident, foreigner, corporate and business registration numbers."""

import re

from stdnum import ean

from presidio_ko.korean import checksums
from presidio_ko.korean.digit_runs import Number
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


class KoreanRegistrationRecognizer(NumberRecognizer):
    ENTITIES = ("KR_RRN", "KR_FRN", "KR_CRN", "KR_BRN")

    PERSONAL_LABELS = ("KR_RRN", "KR_FRN")
    LAYOUTS = ((6, 7), (6, 1, 6), (2, 2, 2, 7), (13,))
    FOREIGNER_DIGITS = "5678"
    # Registry offices number companies by kind: 11 is a stock company, 14 a limited one.
    COMPANY_KINDS = ("11", "12", "13", "14", "15", "21", "22", "31", "32", "71")
    SECOND_HALF = re.compile("(?:[뒷뒤] ?(?:자리|번호)|뒤에?)[는가은 :]{0,3}$")
    PROPRIETOR = re.compile("사업자[는가 :(]{0,3}$")
    MILLISECOND_CLOCKS = ("15", "16", "17", "18")

    def judge(self, number: Number, text: str) -> Verdict:
        digits = number.digits
        if number.label == "KR_CRN" and 11 <= len(digits) <= 14:
            return "KR_CRN", VERIFIED if checksums.passes_corporate_check(digits) else LABELLED
        if number.label == "KR_BRN" and 9 <= len(digits) <= 12:
            return "KR_BRN", VERIFIED if checksums.passes_business_check(digits) else LABELLED
        if number.label in self.PERSONAL_LABELS and len(digits) <= 15:
            score = VERIFIED if checksums.passes_resident_check(digits) else LABELLED
            return self._holder(number), score
        if number.layout in self.LAYOUTS:
            return self._thirteen_digits(number)
        if len(digits) == 10:
            return self._business(number, text)
        if number.layout == (7,) and self.SECOND_HALF.search(
            text, max(0, number.start - 12), number.start
        ):
            return ("KR_RRN", LIKELY) if digits[0] in "1234" else None
        return self._miscounted(number)

    def _holder(self, number: Number) -> str:
        if number.label == "KR_FRN":
            return "KR_FRN"
        whole = number.layout[0] in (6, 13)
        foreign = whole and number.digits[6:7] in tuple(self.FOREIGNER_DIGITS)
        return "KR_FRN" if foreign else "KR_RRN"

    def _thirteen_digits(self, number: Number) -> Verdict:
        digits = number.digits
        dated = checksums.starts_with_birth_date(digits)
        checked = dated and checksums.passes_resident_check(digits)
        if number.is_near(*self.PERSONAL_LABELS):
            return self._holder(number), UNMISTAKABLE if dated else HINTED
        if number.is_near("KR_CRN") and not checked:
            return "KR_CRN", HINTED
        company = digits[4:6] in self.COMPANY_KINDS
        corporate = checksums.passes_corporate_check(digits)
        # Nobody alive has the sex digit 0, which stands for the 1800s.
        if number.grouped and company and (digits[6] == "0" or (corporate and not dated)):
            return "KR_CRN", LIKELY
        if number.grouped or number.spoken:
            if dated:
                sure = digits[6] not in "09" and "." not in number.joints
                return self._holder(number), UNMISTAKABLE if sure else POSSIBLE
            return None  # no such birthday, and nothing near says that it is a person's number
        if not dated or digits[6] in "09":
            return None
        if checked or number.masked:
            return self._holder(number), HINTED
        barcode = digits.startswith("880") and ean.is_valid(digits)
        if barcode or digits.startswith(self.MILLISECOND_CLOCKS):
            return None
        return self._holder(number), POSSIBLE

    def _business(self, number: Number, text: str) -> Verdict:
        checked = checksums.passes_business_check(number.digits)
        if number.layout == (3, 2, 5):
            if number.is_near("KR_BRN") or checked:
                return "KR_BRN", UNMISTAKABLE
            return ("KR_BRN", LIKELY) if number.dashed else None
        named = self.PROPRIETOR.search(text, max(0, number.start - 6), number.start)
        hinted = number.is_near("KR_BRN") or (named and not number.grouped)
        return ("KR_BRN", HINTED) if hinted and number.digits[0] != "0" else None

    def _miscounted(self, number: Number) -> Verdict:
        """Judge a number that begins like a resident number, but is cut short or mistyped."""
        digits = number.digits
        if not checksums.starts_with_birth_date(digits) or digits[6:7] in ("", "0", "9"):
            return None
        halves = len(number.layout) == 2 and number.layout[0] == 6 and number.dashed
        if number.is_near(*self.PERSONAL_LABELS) and (halves or 12 <= len(digits) <= 14):
            return self._holder(number), HINTED
        if halves and (number.masked or number.is_near("DATE_OF_BIRTH")):
            return self._holder(number), LIKELY
        return None
