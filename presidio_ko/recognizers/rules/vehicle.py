"""Vehicle plates."""

import re
from collections.abc import Iterator

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.spoken_digits import SYLLABLE
from presidio_ko.recognizers.rules.family import (
    HINTED,
    LABELLED,
    LIKELY,
    RuleRecognizer,
    labelled_values,
)
from presidio_ko.spans import Span


class KoreanVehiclePlateRecognizer(RuleRecognizer):
    ENTITIES = ("KR_VEHICLE_PLATE",)

    PLATE = re.compile(
        r"""(?:(?P<region>서울|부산|대구|인천|광주|대전|울산|세종|경기|강원|충[북남]|전[북남]
            |경[북남]|제주)[ ]?(?:[0-9]{1,3}|[가-힣]{2,3}(?=[ ]))
          |(?<![0-9A-Za-z])(?<![0-9][.:-])[0-9]{2,3})
        (?P<gap>[ -]?)(?P<letter>[가-힣])(?P<second_gap>[ -]?)[0-9*]{4}(?![0-9*]|[.:-][0-9])""",
        re.VERBOSE,
    )
    SPOKEN = re.compile(rf"(?:{SYLLABLE}|[십백]){{2,5}}[ ]?[가-힣][ ]?{SYLLABLE}{{4}}")
    LETTERS = "가나다라마거너더러머버서어저고노도로모보소오조구누두루무부수우주아바사자배하허호"
    # The army, navy, air force, ministry and joint staff. Their plates may have three digits.
    MILITARY = "육해공국합"
    OFFICIAL = re.compile(
        rf"""(?:(?<![가-힣])(?:(?P<diplomatic>외교|영사|준외|준영)|국기|협정|대표|임시?)[ -]?
          [0-9]{{3}}[ -]?[0-9]{{3}}
        |(?<![0-9A-Za-z])[0-9]{{1,3}}[ ]?[{MILITARY}][ ]?[0-9]{{3,4}})(?![0-9]|[.:-][0-9])""",
        re.VERBOSE,
    )
    # 10조 5000, 101호 2024: a count and the next number, unless a vehicle is spoken of.
    COUNTERS = "조호주도부구배로자보수"
    UNIT = re.compile(
        r"[ ]?(?:[십백천만억]|원(?!래)|달러|[년명개건회톤평%]"
        r"|(?i:k?m|k?g|cc|ml)\b)"
    )
    # Courts write a plate as 12가3456호, which is also how a room or a notice is numbered.
    NUMBER_SIGN = re.compile(" ?호")
    VEHICLE_WORDS = re.compile(
        "차량|차주|주차|[자승용렌터카] ?차|택시|버스|트럭|번호판|오토바이| 차"
        "|운전|화물|승합|운행|덤프|추돌"
    )
    COURT_WORDS = re.compile("선고|판결|결정|법원|판례|사건 ?번호|헌재")
    REACH = 30

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        yield from labelled_values(parsed, {"KR_VEHICLE_PLATE": self.SPOKEN})
        for match in self.PLATE.finditer(parsed.text) if parsed.has_digits else ():
            if score := self._score(match, parsed):
                yield Span(*match.span(), "KR_VEHICLE_PLATE", score)
        for match in self.OFFICIAL.finditer(parsed.text) if parsed.has_digits else ():
            if parsed.label_of(match.start()) == "KR_VEHICLE_PLATE":
                yield Span(*match.span(), "KR_VEHICLE_PLATE", LABELLED)
            elif not self.UNIT.match(parsed.text, match.end()) and (
                match["diplomatic"] or self._is_near_vehicle(match)
            ):
                yield Span(*match.span(), "KR_VEHICLE_PLATE", HINTED)

    def _is_near_vehicle(self, match: re.Match[str]) -> bool:
        start, end = max(0, match.start() - self.REACH), match.end() + self.REACH
        return bool(self.VEHICLE_WORDS.search(match.string, start, end))

    def _score(self, match: re.Match[str], parsed: ParsedText) -> float | None:
        start, end = match.span()
        if parsed.label_of(start) == "KR_VEHICLE_PLATE":
            return LABELLED
        letter = match["letter"]
        unspaced = not (match["gap"] or match["second_gap"])
        if letter not in self.LETTERS + (self.MILITARY if unspaced else "") or parsed.is_ruled_out(
            start
        ):
            return None
        if self.UNIT.match(parsed.text, end) or self._is_court_case(parsed.text, start, end):
            return None
        if self._is_near_vehicle(match):
            return HINTED
        if self.NUMBER_SIGN.match(parsed.text, end):
            return None
        motorcycle = not match[0][: match.start("gap") - start][-1].isdigit()
        counts = letter in self.COUNTERS and match["second_gap"] and not match["gap"]
        return None if motorcycle or (counts and not match["region"]) else LIKELY

    def _is_court_case(self, text: str, start: int, end: int) -> bool:
        """Until 1999 a case was numbered like a plate: 대법원 95다1234 판결."""
        return text[start] in "6789" and bool(
            self.COURT_WORDS.search(text, max(0, start - 6), end + 4)
        )
