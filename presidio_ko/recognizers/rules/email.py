"""E-mail addresses, also half-masked or spelled out."""

import re
from collections.abc import Iterator

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.rules.family import HINTED, LABELLED, UNMISTAKABLE, RuleRecognizer
from presidio_ko.spans import Span

_WRAP = r"\r?\n[ >]{0,8}+"
_ENDING = r"(?:com|net|org|edu|kr|io|(?:co|go|or|ac)(?=[ ]?\.))(?![A-Za-z])"
# Before a well-known ending, a scanner's comma or a stray space or line break is still the dot.
_DOT = rf"""(?:(?:[ ]?[.,][ ]?|\.{_WRAP}|{_WRAP}\.)(?={_ENDING})|\\?\.
    |[ ]?(?:닷|점|쩜|[\[(](?i:dot|\.|점|닷)[\])])[ ]?|[ ](?i:dot)[ ])"""
_LETTER_NAMES = """에이치|에이|비|씨|디|이|에프|지|아이|제이|케이|엘|엠|엔|오|피|큐|알|에스
    |티|유|브이|더블유|엑스|와이|제트|언더바|하이픈|점|쩜|[공영일삼사육칠팔구]"""


class KoreanEmailRecognizer(RuleRecognizer):
    ENTITIES = ("EMAIL_ADDRESS",)

    AT = re.compile(
        rf"""[ ]?(?:@|골뱅이|[\[(](?i:at|@|골뱅이|앳)[\])]
          |(?<=[ ])(?:앳|(?i:at(?=[ ](?:\w{{1,63}}[ ]dot[ ]|(?:g|han|hot)mail\.))))(?=[ ]))
        (?:{_WRAP}|[ ])?""",
        re.VERBOSE,
    )
    SPELLED_OUT = re.compile(
        rf"(?<![가-힣])(?:(?:{_LETTER_NAMES}|[a-z0-9])[ ]?){{2,40}}+$", re.VERBOSE
    )
    # The end of a line of prose that holds the first half of the address.
    WRAPPED_START = re.compile(rf"(?<=[가-힣] )[a-z0-9]{{1,30}}+[._][a-z0-9_]{{1,30}}+{_WRAP}$")
    WELL_KNOWN = re.compile(rf"\.{_ENDING}$")
    # Matched on the reversed text before the sign, so that no search starts at every letter.
    LOCAL_PART_REVERSED = re.compile(
        r"(?:[A-Za-z0-9_%+*-]|[.'](?![.'])){0,127}[A-Za-z0-9]|\*{3,20}|[가-힣]{2,4}(?![가-힣])"
    )
    DOMAIN = re.compile(
        rf"""(?:[a-z0-9-]{{1,40}}+{_WRAP}(?=[a-z0-9-]{{1,40}}+\.{_ENDING}))?
            [A-Za-z0-9가-힣*-]{{1,63}}+{_DOT}(?:[A-Za-z0-9*-]{{1,63}}+{_DOT}){{0,5}}
            (?:[A-Za-z]{{2,24}}+|c0m|0rg|한국)(?![0-9])
        | (?:[A-Za-z0-9-]{{2,30}}+|[가-힣]{{2,6}}?)[ ]?(?:닷|점|쩜|\.)[ ]?
            (?:컴|넷|com\b|net\b|씨오[ ]?(?:점|쩜|닷)[ ]?케이알)""",
        re.VERBOSE,
    )
    PROVIDER = re.compile(r"(?i:naver|gmail|daum|hanmail|nate|kakao|hotmail)|네이버|지메일|한메일")
    URL_LOGIN = re.compile(r"://[^\s/:]*+:$")
    # logo@2x.png
    FILE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".js", ".css")

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        for sign in self.AT.finditer(text):
            start = self._start_of_local_part(sign)
            if start is None:
                continue
            if text[start : sign.end()] == "git@":
                continue  # the login of every Git server
            is_latin = text[start : sign.start()].isascii()
            if self.URL_LOGIN.search(text, max(0, start - 70), start):
                continue
            domain = self.DOMAIN.match(text, sign.end())
            is_known = domain and is_latin and self.WELL_KNOWN.search(domain[0])
            if sign[0] == " @" and not is_known and not self.PROVIDER.match(text, sign.end()):
                continue  # a mention: 안녕 @min.su
            if domain and not domain[0].endswith(self.FILE_ENDINGS):
                score = LABELLED if parsed.label_of(start) == "EMAIL_ADDRESS" else UNMISTAKABLE
                yield Span(start, domain.end(), "EMAIL_ADDRESS", score)
            elif is_latin and (provider := self.PROVIDER.match(text, sign.end())):
                yield Span(start, provider.end(), "EMAIL_ADDRESS", HINTED)

    def _start_of_local_part(self, sign: re.Match[str]) -> int | None:
        text, end = sign.string, sign.start()
        earliest = max(0, end - 129)
        local = self.LOCAL_PART_REVERSED.match(text[earliest:end][::-1])
        starts = [end - local.end()] if local else []
        if "@" not in sign[0] and (spelled := self.SPELLED_OUT.search(text, earliest, end)):
            # 케이더블유 칠칠 골뱅이. Written words before an address are no part of it.
            starts += [] if spelled[0].isascii() else [spelled.start()]
        if starts and (wrapped := self.WRAPPED_START.search(text, earliest, min(starts))):
            return wrapped.start()
        return min(starts, default=None)
