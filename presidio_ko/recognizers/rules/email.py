"""E-mail addresses, also half-masked or spelled out."""

import re
from collections.abc import Iterator

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.rules.family import HINTED, LABELLED, UNMISTAKABLE, RuleRecognizer
from presidio_ko.spans import Span

_DOT = r"(?:\.|[ ]?(?:닷|점|[\[(](?:dot|\.)[\])])[ ]?)"


class KoreanEmailRecognizer(RuleRecognizer):
    ENTITIES = ("EMAIL_ADDRESS",)

    AT = re.compile(r"[ ]?(?:@|골뱅이|[\[(](?:at|AT|@)[\])])[ ]?")
    # Matched on the reversed text before the sign, so that no search starts at every letter.
    LOCAL_PART_REVERSED = re.compile(
        r"(?:[A-Za-z0-9_%+*-]|[.'](?![.'])){0,127}[A-Za-z0-9]|\*{3,20}|[가-힣]{2,4}(?![가-힣])"
    )
    DOMAIN = re.compile(
        rf"""[A-Za-z0-9가-힣*-]{{1,63}}+{_DOT}(?:[A-Za-z0-9*-]{{1,63}}+{_DOT}){{0,5}}
            (?:[A-Za-z]{{2,24}}+|한국)(?![0-9])
        | (?:[A-Za-z0-9-]{{2,30}}+|[가-힣]{{2,6}}?)[ ]?(?:닷|점|\.)[ ]?(?:컴|넷|com\b|net\b)""",
        re.VERBOSE,
    )
    PROVIDER = re.compile(r"(?i:naver|gmail|daum|hanmail|nate|kakao|hotmail)|네이버|지메일|한메일")
    URL_LOGIN = re.compile(r"://[^\s/:]*+:$")
    # logo@2x.png
    FILE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".js", ".css")

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        for sign in self.AT.finditer(text):
            local = self.LOCAL_PART_REVERSED.match(
                text[max(0, sign.start() - 129) : sign.start()][::-1]
            )
            if not local:
                continue
            start = sign.start() - local.end()
            if self.URL_LOGIN.search(text, max(0, start - 70), start):
                continue
            domain = self.DOMAIN.match(text, sign.end())
            if domain and sign[0] == " @" and not self.PROVIDER.match(text, sign.end()):
                continue  # a mention: 안녕 @min.su
            if domain and not domain[0].endswith(self.FILE_ENDINGS):
                score = LABELLED if parsed.label_of(start) == "EMAIL_ADDRESS" else UNMISTAKABLE
                yield Span(start, domain.end(), "EMAIL_ADDRESS", score)
            elif local[0].isascii() and (provider := self.PROVIDER.match(text, sign.end())):
                yield Span(start, provider.end(), "EMAIL_ADDRESS", HINTED)
