"""Road and lot addresses, each as one span, and postal codes. The model finds bare place names."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from presidio_ko.korean import address_grammar as grammar
from presidio_ko.korean import foreign_addresses as abroad
from presidio_ko.korean.dialogue import ANSWER_END
from presidio_ko.korean.field_labels import Form
from presidio_ko.korean.field_names import kind_of_field
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.roads import is_listed_road
from presidio_ko.korean.spoken_digits import SYLLABLE
from presidio_ko.korean.words import is_ordinary_word
from presidio_ko.recognizers.rules.family import (
    HINTED,
    LABELLED,
    UNMISTAKABLE,
    RuleRecognizer,
    labelled_values,
    shaped_values,
)
from presidio_ko.spans import Span

_POSTAL_CODE = r"(?:[0-9]{5}|[0-9]{3}-[0-9]{3})(?![0-9]|-[0-9]|[개건명통]| ?원(?![가-힣]{2}))"
_SPELLED_CODE = rf"[0-9](?: [0-9]){{4}}(?! ?[0-9])|{SYLLABLE}(?: ?{SYLLABLE}){{4}}"


class _Patterns(NamedTuple):
    address: re.Pattern[str]
    details: re.Pattern[str]
    place: re.Pattern[str]
    spoken: re.Pattern[str]
    foreign: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    """The address patterns, compiled on first use because their lists would slow the import."""
    foreign = "|".join((abroad.ENGLISH, abroad.CONTINENTAL, abroad.EAST_ASIAN))
    sources = (grammar.ADDRESS, grammar.DETAILS, grammar.PLACE, grammar.SPOKEN, foreign)
    return _Patterns(*(re.compile(source, re.VERBOSE) for source in sources))


class KoreanAddressRecognizer(RuleRecognizer):
    ENTITIES = ("LOCATION", "KR_POSTAL_CODE")

    # Every address has one of these, so the full pattern is tried only around them.
    ANCHOR = re.compile(r"[로길동리가산읍면],?[ ]{0,2}(?:산[ ]?|지하[ ]?)?[0-9]|[0-9][동호]")
    SPOKEN_ANCHOR = re.compile(
        "[십백천][일이삼사오육칠팔구]? ?(?:호|번지)|[로길] [일이삼사오육칠팔구]?[십백천]"
    )
    FOREIGN_ANCHOR = re.compile(
        r"[0-9][A-Z,]? (?:[A-Za-z]|[0-9]{1,3}[snrt])|[a-z]\.?,? [0-9]|[市区區郡町县]"
    )
    # The answer to a question for an address, from a division or a road up to a unit or a number.
    ANSWER = re.compile(
        rf"(?=[^\n?.]{{1,20}}[가-힣][시군구읍면동리로길] )[^\n?.]{{4,80}}?"
        rf"(?:[동호층0-9]|번지){ANSWER_END}"
    )
    ROMANIZED = re.compile(grammar.ROMANIZED, re.VERBOSE)
    BREAK = re.compile(grammar.BREAK, re.VERBOSE)
    POSTAL_CODE = re.compile(f"{_POSTAL_CODE}|{_SPELLED_CODE}")
    MARKED_CODE = re.compile(
        rf"(?:\(우[) :.]|(?<![가-힣])우(?:[):.]|편 ?:?(?= ?[0-6][0-9](?!.00)))|[〒㉾])"
        rf"[ ]?({_POSTAL_CODE})"
    )
    CODE_BEFORE = re.compile(r"(?:[(\[]|(?<![0-9,.-])(?=0))([0-6][0-9]{4})[)\]]? ?$")
    CODE_AFTER = re.compile(r",? ?[(\[]([0-6][0-9]{4})[)\]]")
    NOT_A_STREET = re.compile(
        "[활운행노자공변]동|[관처거자정]리|(?:도|추가|별도|최초|실제|주|바)로"
    )
    REACH_BEFORE, REACH_AFTER = 60, 60
    HAS_UNIT = re.compile("[0-9][호층]|[0-9]동|[동리]\\)|[동리],")
    NUMBERED_ROAD = re.compile("[0-9] ?[가-힣]{0,2}길")
    LIVING = re.compile(
        r"(?:에서?|으?로)? ?(?:살[아고았]|사는|삽니|거주|소재|위치|이사|배[달송]|번지)"
    )
    # A street number is often followed by the phrase's end or a word of place. A count is not.
    PHRASE_ENDS = re.compile(
        r" ?(?:$|[\r\n\t|,()\"']|\.(?![0-9]))|입니|이?[요야]|이?에요|예요|인데"
    )
    PLACED = re.compile(
        r"(?:에서?|으?로|까지) ?(?:[와오가갈있왔]|도착|방문|보내|만나|봐|모[여이])"
        r"| ?(?:앞|근처|인근|부근|맞은편|건너편)"
    )
    PARTICLE = re.compile("에|으?로|[은는]")
    LAST_WORDS = re.compile(
        r"(?: [가-힣A-Za-z][가-힣A-Za-z0-9]{1,19}+){1,2}(?= *(?:$|[\r\n\t|\"']))"
    )
    SENTENCE_ENDS = re.compile("(?:[다요죠음함임됨]|[에으]로|에서?|까지)(?: |$)")
    ADVERB = re.compile(
        "(?:그|이|제|멋|맘|마음|뜻|순서|차례|예정|계획|사실|목표|예상|기대|약속|규정|원칙|기준|요청"
        "|지시|생각|말씀|원래|평소|[는은한된신진준른던])대로(?![0-9])"
    )

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        fields = parsed.fields("LOCATION")
        for field in fields:
            if field.form is not Form.PROSE and (
                place := _patterns().place.match(parsed.text, field.start)
            ):
                yield Span(*place.span(), "LOCATION", HINTED)
            if field.form is Form.ANSWER and (
                answer := self.ANSWER.match(parsed.text, field.start)
            ):
                yield Span(*answer.span(), "LOCATION", HINTED)
        if self.SPOKEN_ANCHOR.search(parsed.text):
            yield from shaped_values(parsed, _patterns().spoken, "LOCATION", HINTED)
        yield from labelled_values(parsed, {"KR_POSTAL_CODE": self.POSTAL_CODE})
        if not parsed.has_digits:
            return
        for code in self.MARKED_CODE.finditer(parsed.text):
            yield Span(*code.span(1), "KR_POSTAL_CODE", LABELLED)
        yield from shaped_values(parsed, self.ROMANIZED, "LOCATION", UNMISTAKABLE)
        if self.FOREIGN_ANCHOR.search(parsed.text):
            yield from shaped_values(parsed, _patterns().foreign, "LOCATION", HINTED)
        for address in self._addresses(parsed):
            yield address
            before = self.CODE_BEFORE.search(parsed.text, max(0, address.start - 8), address.start)
            if beside := before or self.CODE_AFTER.match(parsed.text, address.end):
                yield Span(*beside.span(1), "KR_POSTAL_CODE", HINTED)

    def _addresses(self, parsed: ParsedText) -> Iterator[Span]:
        text = self.BREAK.sub(lambda found: " " * len(found[0]), parsed.text)
        position = 0
        for start, end in self._stretches(text):
            position = max(position, start)
            while match := _patterns().address.search(text, position, end):
                span = self._address(parsed, match)
                position = span.end if span else match.start() + 1
                if span:
                    yield span

    def _stretches(self, text: str) -> list[tuple[int, int]]:
        stretches: list[tuple[int, int]] = []
        for anchor in self.ANCHOR.finditer(text):
            start = max(0, anchor.start() - self.REACH_BEFORE)
            if stretches and start <= stretches[-1][1]:
                start = stretches.pop()[0]
            stretches.append((start, anchor.end() + self.REACH_AFTER))
        return stretches

    def _address(self, parsed: ParsedText, match: re.Match[str]) -> Span | None:
        text, start = match.string, match.start()
        has_region = bool(match["province"] or match["district"])
        if not has_region and self._begins_later(match):
            return None
        if not has_region:
            # 주소는응암동 12-3: the label is no part of the name.
            glued = range(start, min(match.end(), start + 8))
            start = next((at for at in glued if parsed.label_of(at) == "LOCATION"), start)
        details = _patterns().details.match(text, match.end())
        end = details.end() if details else match.end()
        name = match["road"] or match["village"] or ""
        if start == match.end() or (self.NOT_A_STREET.fullmatch(name) and end == match.end()):
            return None
        if parsed.label_of(start) == "LOCATION" and (
            has_region or not self.ADVERB.search(match[0])
        ):
            if end == match.end():
                end = self._end_of_field(text, end)
            return Span(start, end, "LOCATION", LABELLED)
        if match["district"] or match["districts"] or len(match["province"] or "") > 4:
            return Span(start, end, "LOCATION", UNMISTAKABLE)
        if self._is_street(match) and self._is_supported(match, text, end):
            return Span(start, end, "LOCATION", HINTED)
        return None

    def _end_of_field(self, text: str, end: int) -> int:
        """Move `end` past the last words of an address field, if they can be a building's name."""
        rest = self.LAST_WORDS.match(text, end)
        if not rest or self.SENTENCE_ENDS.search(rest[0]):
            return end
        words = rest[0].split()
        plain = all(map(is_ordinary_word, words)) or any(map(kind_of_field, words))
        # A word of three syllables is more often the resident's name than a building's.
        return end if plain or len(words[0]) == 3 else rest.end()

    @staticmethod
    def _begins_later(match: re.Match[str]) -> bool:
        """In text without spaces, whether a region begins inside what was taken for a road."""
        for start in range(match.start() + 1, min(match.end(), match.start() + 14)):
            if match.string[start - 1] == " ":
                break
            later = _patterns().address.match(match.string, start)
            if later and (later["districts"] or later["district"]):
                return True
        return False

    def _is_street(self, match: re.Match[str]) -> bool:
        """Whether the word is a street, and not an adverb in 로, a verb in 면 or a plain noun."""
        name = match["road"] or match["village"]
        if name is None:
            return True
        number = match["number"] or match["lot"] or ""
        if "번지" in number or self.NUMBERED_ROAD.search(name):
            return True
        plain = is_ordinary_word(name) and not is_listed_road(name)
        return not (self.ADVERB.search(name) or name[-1] == "면" or plain)

    def _is_supported(self, match: re.Match[str], text: str, end: int) -> bool:
        """Whether a unit, a listed road or a word of place shows that this is an address."""
        name = match["road"] or match["village"]
        if name is None:
            return bool(match["home"] or match["province"])
        number = match["number"] or match["lot"] or ""
        if "번지" in number or self.HAS_UNIT.search(text, match.end(), end):
            return True
        if self.NUMBERED_ROAD.search(name):
            return bool(number) or "번길" in name
        if text.startswith("가", match.end()):
            return False  # 종로3가 is a neighbourhood
        if name.endswith("대로") and len(name) > 3:
            # 세종대로 is a road, but 목표대로 means "as planned".
            sure = is_listed_road(name) or not is_ordinary_word(name[:-2])
            return sure or "-" in number or self._stands_as_address(match, text, end)
        if is_listed_road(name) and (
            not is_ordinary_word(name[:-1]) or self._stands_as_address(match, text, end)
        ):
            return True
        if len(name) < 3 or is_ordinary_word(name.removesuffix("로")):
            return False
        has_building = end - match.end() > 4  # a name, not 단지 or 상가 alone
        placed = match["road"] and (has_building or self.PLACED.match(text, end))
        located = match["province"] or self.LIVING.match(text, end) or placed
        return bool(located or ("-" in number and not name.endswith(("리", "가"))))

    def _stands_as_address(self, match: re.Match[str], text: str, end: int) -> bool:
        """Whether a road that is also a noun and its particle, as 문화로 is, is a place here."""
        if match["province"] or end > match.end():
            return True
        endings = (self.PHRASE_ENDS, self.PLACED, self.LIVING, self.PARTICLE)
        return any(ending.match(text, end) for ending in endings)
