"""The machine-readable lines of passports and identity cards, as ICAO Doc 9303 lays them out."""

import re
from collections.abc import Iterator

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.rules.family import UNMISTAKABLE, RuleRecognizer
from presidio_ko.spans import Span

_DIGIT = "[0-9OI]"  # these lines are mostly read by a scanner
_DATES = rf"{_DIGIT}{{6}}[ ]?{_DIGIT}[ ]?[MFX<][ ]?{_DIGIT}{{6}}[ ]?{_DIGIT}"


class KoreanMachineReadableRecognizer(RuleRecognizer):
    """Finds the holder's name, and the line of numbers as one value.

    That line joins the document's number and the birth date, and on older Korean passports the
    second half of the resident number too, so no part of it may stay.
    """

    ENTITIES = ("KR_PASSPORT", "PERSON")

    NUMBERS = re.compile(
        rf"""(?<![A-Z0-9])(?:[A-Z0-9][A-Z0-9<]{{8}}[ ]?{_DIGIT}[ ]?[A-Z0<]{{3}}[ ]?{_DATES}
          (?:[ ]?[A-Z0-9<]{{7,18}}|[A-Z0-9<]{{0,6}})
        | {_DATES}[A-Z<]{{3}}[A-Z0-9<]{{12}}
        | [IAC][A-Z<][A-Z]{{3}}[A-Z0-9<]{{9}}{_DIGIT}[A-Z0-9<]{{14}}<)""",
        re.VERBOSE,
    )
    # The document's type and country come before the name. A card has the name on its own line.
    NAME = re.compile(
        r"""(?<![A-Za-z0-9<])(?P<opening>P[A-Z<]KOR|[PV]<[A-Z<]{3})?
        (?P<name>[A-Z]{1,30}+(?:<[A-Z]{1,30}+){0,4}<<[A-Z]{1,30}+(?:<[A-Z]{1,30}+){0,4})
        (?(opening)|<<)""",
        re.VERBOSE,
    )
    SEX_AND_DATE = re.compile(f"[MFX<] ?{_DIGIT}{{6}}")

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        for match in self.NAME.finditer(text) if "<<" in text else ():
            yield Span(*match.span("name"), "PERSON", UNMISTAKABLE)
        for match in self.NUMBERS.finditer(text) if self.SEX_AND_DATE.search(text) else ():
            yield Span(*match.span(), "KR_PASSPORT", UNMISTAKABLE)
