"""IBANs (ISO 13616) and the addresses of crypto wallets, under Presidio's names for them."""

import re
from collections.abc import Iterator

from presidio_analyzer.predefined_recognizers import CryptoRecognizer
from stdnum import iban

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.rules.family import (
    HINTED,
    LABELLED,
    UNMISTAKABLE,
    VERIFIED,
    RuleRecognizer,
)
from presidio_ko.spans import Span


class KoreanForeignAccountRecognizer(RuleRecognizer):
    """Presidio's own patterns end at a word boundary, so they miss a value before a particle."""

    ENTITIES = ("IBAN_CODE", "CRYPTO")

    IBAN = re.compile(
        r"(?<![A-Za-z0-9])[A-Za-z]{2}[0-9]{2}"
        r"(?:[A-Za-z0-9]{11,30}+|(?:[ -][A-Z0-9]{4}){2,7}(?:[ -][A-Z0-9]{1,3})?)(?![A-Za-z0-9])"
    )
    IBAN_GROUP_END = re.compile("[ -]|$")
    LONG_WORD = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9]{26,95}+(?![A-Za-z0-9])")
    BITCOIN = re.compile("(?:bc1|[13])[A-Za-z0-9]{25,59}")
    ETHEREUM = re.compile("0x[0-9A-Fa-f]{40}")
    # The forms of Bitcoin, Tron, Ripple, Litecoin and Dogecoin, whatever their checksum.
    ANY_COIN = re.compile("[13TrLMD][1-9A-HJ-NP-Za-km-z]{25,34}|(?:bc|ltc)1[a-z0-9]{25,59}")
    COIN_WORDS = re.compile("지갑|코인|리플|테더|트론|(?i:wallet|bitcoin|btc|xrp|usdt|trc)")
    REACH = 40

    def load(self) -> None:
        self._bitcoin = CryptoRecognizer()

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        if not parsed.has_digits:
            return
        for match in self.IBAN.finditer(parsed.text):
            if found := self._iban(parsed, match):
                yield found
        for match in self.LONG_WORD.finditer(parsed.text):
            if score := self._wallet_score(parsed, match):
                yield Span(*match.span(), "CRYPTO", score)

    def _iban(self, parsed: ParsedText, match: re.Match[str]) -> Span | None:
        start = match.start()
        labelled = parsed.label_of(start) == "KR_BANK_ACCOUNT"
        # A bank's code or a year may follow one space away, so each end of a group is tried.
        for gap in self.IBAN_GROUP_END.finditer(match[0]):
            if iban.is_valid(match[0][: gap.start()], check_country=False):
                score = VERIFIED if labelled else UNMISTAKABLE
                return Span(start, start + gap.start(), "IBAN_CODE", score)
        in_fours = " " in match[0] and len(match[0]) >= 19 and match[0][:2].isupper()
        # 계좌 KB12345678901234 is a Korean account after its bank's initials.
        named = "iban" in parsed.text[max(0, start - self.REACH) : start].lower()
        if named or (in_fours and "KR_BANK_ACCOUNT" in parsed.hints(*match.span())):
            return Span(*match.span(), "IBAN_CODE", LABELLED)
        return None

    def _wallet_score(self, parsed: ParsedText, match: re.Match[str]) -> float | None:
        word, (start, end) = match[0], match.span()
        if parsed.label_of(start) == "CRYPTO":
            return LABELLED
        if self.ETHEREUM.fullmatch(word) or (
            self.BITCOIN.fullmatch(word) and self._bitcoin.validate_result(word)
        ):
            return UNMISTAKABLE
        near = self.COIN_WORDS.search(parsed.text, max(0, start - self.REACH), end + self.REACH)
        return HINTED if near and self.ANY_COIN.fullmatch(word) else None
