"""Names where a field or their spelling leaves no doubt. The model finds those in prose."""

import re
from collections.abc import Iterator

from presidio_ko.korean.alternatives import any_of
from presidio_ko.korean.field_labels import Field, Form
from presidio_ko.korean.field_names import ROLE
from presidio_ko.korean.name_shapes import is_surely_name, may_be_name
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.particles import CASE_PARTICLE, PARTICLE
from presidio_ko.korean.surnames import HANJA_SURNAMES, ROMANIZED_SURNAMES, SURNAME
from presidio_ko.korean.titles import CLEAR_TITLE
from presidio_ko.recognizers.rules.family import HINTED, LABELLED, UNMISTAKABLE, RuleRecognizer
from presidio_ko.spans import Span

_HANJA = "[\u4e00-\u9fff\uf900-\ufaff]"
_TITLE = f"(?:{CLEAR_TITLE}|외[ ])"
_VALUE_END = rf"""(?=[ ]?(?:$|[\r\n\t|,;/()\[\]<"'&\\*·])|[ ]{{2}}
    |[ ]?{_TITLE}|[ ][0-9]|[ ]\w{{1,8}}[ ]?[:=])"""


class KoreanNameFieldRecognizer(RuleRecognizer):
    ENTITIES = ("PERSON",)

    NAME = re.compile(rf"[가-힣]{{2,5}}?{_VALUE_END}", re.VERBOSE)
    SPACED_OUT = re.compile(
        rf"[가-힣](?:[ ]{{1,3}}[가-힣](?![가-힣])){{1,3}}?{_VALUE_END}", re.VERBOSE
    )
    ROMANIZED = re.compile(
        r"[A-Z][A-Za-z]{1,15}(?:(?:,? |[/-])[A-Za-z]{1,15}){1,2}(?= *(?:$|[\r\n\t|,;(\"'<\\]))"
    )
    ROMANIZED_SURNAME = re.compile(rf"(?i:\b{any_of(ROMANIZED_SURNAMES)}\b)")
    HALF_MASKED = re.compile(
        rf"""(?<![가-힣*○●]){SURNAME}
        (?:\*\*(?=[ ]?{_TITLE}|{CASE_PARTICLE}|에)
          |(?:[*○●◯ㅇO]|\*\*(?![도만외및등군양법]))[가-힣](?<![씨님])
           (?=[^가-힣]|$|{PARTICLE}|{_TITLE}))""",
        re.VERBOSE,
    )
    MASKED_IN_FIELD = re.compile(
        rf"{SURNAME}[가-힣]?(?:\*{{1,2}}|(?<=[가-힣]{{2}})[○●◯OX])(?![*○●◯A-Za-z가-힣])"
    )
    WITH_HANJA = re.compile(rf"(?<![가-힣])({SURNAME}[가-힣]{{2}})[ ]?\(({_HANJA}{{3,4}})\)")
    LIST_JOINT = re.compile(r"(?: ?\([^()\n]{1,20}\))? ?[,·] ?")

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        for field in parsed.fields("PERSON", ROLE, "USER_ID"):
            yield from self._names_in_field(text, field)
        for match in self.HALF_MASKED.finditer(text):
            if self._is_masked_name(match):
                yield Span(*match.span(), "PERSON", HINTED)
        for match in self.WITH_HANJA.finditer(text) if "(" in text else ():
            if match[2][0] in HANJA_SURNAMES and is_surely_name(match[1]):
                yield Span(*match.span(1), "PERSON", UNMISTAKABLE)
                yield Span(*match.span(2), "PERSON", UNMISTAKABLE)

    def _names_in_field(self, text: str, field: Field) -> Iterator[Span]:
        asks_for_name = field.kind == "PERSON"
        if spaced := self.SPACED_OUT.match(text, field.start):
            if may_be_name(spaced[0].replace(" ", "")):
                yield Span(*spaced.span(), "PERSON", LABELLED)
            return
        if field.form is Form.PROSE:
            # Without a colon only a form's own label will do: 성명 홍길동.
            apart = (
                not text[field.label_end : field.start].strip(" \t|")
                and field.start > field.label_end
            )
            name = self.NAME.match(text, field.start) if asks_for_name and apart else None
            if name and is_surely_name(name[0]):
                yield Span(*name.span(), "PERSON", UNMISTAKABLE)
            return
        if field.kind != "USER_ID" and (other := self._masked_or_romanized(text, field.start)):
            yield Span(*other.span(), "PERSON", LABELLED)
            return
        # A bare `name` key also names products and places.
        bare = text[field.label_start : field.label_end].lower() == "name"
        accepts = may_be_name if asks_for_name and not bare else is_surely_name
        position = field.start
        while (name := self.NAME.match(text, position)) and accepts(name[0]):
            yield Span(*name.span(), "PERSON", LABELLED)
            joint = self.LIST_JOINT.match(text, name.end())
            if not joint or field.form is Form.CELL:
                return
            position, accepts = joint.end(), is_surely_name

    def _masked_or_romanized(self, text: str, start: int) -> re.Match[str] | None:
        masked = self.MASKED_IN_FIELD.match(text, start)
        if masked and not self._closes_bold(masked):
            return masked
        romanized = self.ROMANIZED.match(text, start)
        return romanized if romanized and self.ROMANIZED_SURNAME.search(romanized[0]) else None

    def _is_masked_name(self, match: re.Match[str]) -> bool:
        if "**" in match[0]:
            return not self._closes_bold(match)
        if "*" not in match[0]:
            return True
        # *강조* and 가*나*다 are emphasis and arithmetic.
        text = match.string
        return text[match.end() : match.end() + 1] != "*" and may_be_name(
            match[0].replace("*", "영")
        )

    @staticmethod
    def _closes_bold(match: re.Match[str]) -> bool:
        before = match.string[max(0, match.start() - 60) : match.start()]
        return bool(re.search(r"(?<![\w*])\*\*(?![\s*])[^*\n]*$|(?<![\w*])\*\*$", before))
