"""Web addresses."""

import re
from collections.abc import Iterator

from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.particles import WORD_ENDING
from presidio_ko.korean.program_text import is_identifier
from presidio_ko.recognizers.rules.family import LIKELY, UNMISTAKABLE, RuleRecognizer
from presidio_ko.spans import Span

_ASCII_PART = r"[A-Za-z0-9._~:/?#@!$&*+=%;()-]"
# Hangul belongs to the address where it opens a segment or a value; elsewhere it is a particle.
_REST = rf"""(?:{_ASCII_PART}|,(?=[0-9])
    |(?<=[/=_+\#-])(?!{WORD_ENDING})[가-힣]{{1,40}}?
    (?={WORD_ENDING}(?!{_ASCII_PART}\w)|[^가-힣]|$))*+"""


class KoreanUrlRecognizer(RuleRecognizer):
    ENTITIES = ("URL",)

    URL = re.compile(
        rf"""(?P<opening>(?i:(?:https?|s?ftp|wss?)://|(?<![a-z]\.)www\.))(?:[가-힣]{{1,20}}\.한국|(?=\w)){_REST}
        | (?<![A-Za-z0-9@._/-])(?:[a-z0-9][a-z0-9-]{{0,62}}+\.){{1,5}}
          (?:com|net|org|kr|edu|gov|io|me|ly|gl|be|co|ai|tv|info|biz)(?![A-Za-z0-9@(_-]|\.[a-z])
          (?:(?=[/?]|:[0-9]){_REST})?""",
        re.VERBOSE,
    )
    # These endings are also names in programs: logger.info, model.ai, java.io.
    AMBIGUOUS = re.compile(r"[^./]+\.(?:io|me|ly|gl|be|co|ai|tv|info|biz)|(?:self|this|javax?)\..*")
    MEMBER = re.compile(r"\.[A-Z]")
    CLOSING_PUNCTUATION = ".:;!?*~("

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        if "." not in parsed.text and "://" not in parsed.text:
            return
        for match in self.URL.finditer(parsed.text):
            url = self._without_sentence(match[0])
            if not match["opening"] and self._is_code(parsed, match.start(), url):
                continue
            if len(url) > len(match["opening"] or ""):
                score = UNMISTAKABLE if match["opening"] else LIKELY
                yield Span(match.start(), match.start() + len(url), "URL", score)

    def _is_code(self, parsed: ParsedText, start: int, url: str) -> bool:
        end = start + len(url)
        has_member = self.MEMBER.match(parsed.text, end) is not None
        if "/" in url or ("URL" in parsed.hints(start, end) and not has_member):
            return False
        return bool(self.AMBIGUOUS.fullmatch(url)) or is_identifier(parsed.text, start, end)

    def _without_sentence(self, url: str) -> str:
        depth = 0
        for bracket in re.finditer("[()]", url):
            depth += 1 if bracket[0] == "(" else -1
            if depth < 0:
                url = url[: bracket.start()]
                break
        return url.rstrip(self.CLOSING_PUNCTUATION)
