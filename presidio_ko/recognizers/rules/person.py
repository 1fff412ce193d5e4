"""Names where a field or their spelling leaves no doubt. The model finds those in prose."""

import re
from collections.abc import Iterator

from presidio_ko.korean.alternatives import any_of
from presidio_ko.korean.dialogue import ANSWER_END
from presidio_ko.korean.field_labels import Field, Form
from presidio_ko.korean.field_names import ROLE, kind_of_field
from presidio_ko.korean.hangul import final_class
from presidio_ko.korean.name_shapes import is_surely_name, may_be_name
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.particles import CASE_PARTICLE, PARTICLE
from presidio_ko.korean.surnames import HANJA_SURNAMES, ROMANIZED_SURNAMES, SURNAME
from presidio_ko.korean.titles import CLEAR_TITLE
from presidio_ko.korean.words import is_ordinary_word
from presidio_ko.recognizers.rules.family import HINTED, LABELLED, UNMISTAKABLE, RuleRecognizer
from presidio_ko.spans import Span

_HANJA = "[\u4e00-\u9fff\uf900-\ufaff]"
_TITLE = f"(?:{CLEAR_TITLE}|외[ ])"
_UP_TO_VALUE = r"""(?:\([^()\n]{1,12}\))?["']?[ ]?[:=|\t][ ]?["']?"""
_VALUE_END = rf"""(?=[ ]?(?:$|[\r\n\t|,;/()\[\]<>"'&\\*·])|[ ]{{2}}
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
    WITH_HANJA = re.compile(
        rf"(?<![가-힣])({SURNAME}[가-힣]{{2}})[ ]?\(({_HANJA}{{3,4}})(?=[),· ])"
    )
    HANJA_NAME = re.compile(rf"{_HANJA}(?:[ ]?{_HANJA}){{1,3}}(?!{_HANJA})")
    ANSWER = re.compile(rf"[가-힣]{{2,4}}?(?:{ANSWER_END}|(?=이?라고|[ ][0-9]))")
    # A field for half a name vouches for one syllable or one Latin word.
    PART_LABEL = re.compile("(?i:first|last|given|family|sur|middle)[ _-]?(?i:name)$|성씨$")
    PART = re.compile(
        rf"(?:[가-힣]{{1,3}}?|[A-Z][A-Za-z]{{1,15}}+(?:[ -][A-Za-z]{{1,15}}+)?){_VALUE_END}",
        re.VERBOSE,
    )
    NO_PART = ("String", "None", "NULL", "Optional", "Required", "성", "없음", "미정", "필수")
    SURNAME_THEN_NAME = re.compile(
        rf"""(?<![가-힣])성{_UP_TO_VALUE}({SURNAME})["']?[\s,/|]{{1,12}}+
        ["']?(?:이름|명){_UP_TO_VALUE}([가-힣]{{1,3}})(?![가-힣])""",
        re.VERBOSE,
    )
    # Only a name stands before the place for a seal, or before a resident number.
    VOUCHER = re.compile(r"[ ]{0,6}\((?:인|印|서명|날인)[ )/]|[ ]\(?[0-9]{6}-[1-8][0-9*]{6}")
    # A form of address marks a foreign name, which a small Korean model may not be able to spell.
    ADDRESSED = re.compile(
        r"""(?=[MDP])(?<![A-Za-z])(?:Mrs?|Ms|Dr|Prof)\.[ ]
            ([A-Z][a-z]{1,20}+(?:[ -][A-Z][a-z]{1,20}+){0,2})
        | (?<![ぁ-ヿ])([ぁ-ヿ]{2,10}+(?:[ ][ぁ-ヿ]{2,10}+)?)[ ]?[씨님]""",
        re.VERBOSE,
    )
    NAME_BEFORE = re.compile(r"(?<![가-힣])(?:[가-힣]{3,4}|[가-힣](?:[ ]{1,3}[가-힣]){2})$")
    LIST_JOINT = re.compile(r"(?: ?\([^()\n]{1,20}\))? ?[,·] ?")

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        for field in parsed.fields("PERSON", ROLE, "USER_ID"):
            yield from self._names_in_field(text, field)
        for match in self.SURNAME_THEN_NAME.finditer(text) if "성" in text else ():
            yield Span(*match.span(1), "PERSON", LABELLED)
            yield Span(*match.span(2), "PERSON", LABELLED)
        for match in self.ADDRESSED.finditer(text):
            yield Span(*match.span(match.lastindex or 0), "PERSON", HINTED)
        for voucher in self.VOUCHER.finditer(text):
            name = self.NAME_BEFORE.search(text, max(0, voucher.start() - 10), voucher.start())
            if name and self._is_name_not_role(name[0].replace(" ", "")):
                yield Span(*name.span(), "PERSON", HINTED)
        for match in self.HALF_MASKED.finditer(text):
            if self._is_masked_name(match):
                yield Span(*match.span(), "PERSON", HINTED)
        for match in self.WITH_HANJA.finditer(text) if "(" in text else ():
            if match[2][0] in HANJA_SURNAMES and is_surely_name(match[1]):
                yield Span(*match.span(1), "PERSON", UNMISTAKABLE)
                yield Span(*match.span(2), "PERSON", UNMISTAKABLE)

    @staticmethod
    def _is_name_not_role(word: str) -> bool:
        """A blank form has the signer's role before the seal: 동의자, 조사원."""
        return is_surely_name(word) and not (
            word[-1] in "자인원장주관" and is_ordinary_word(word[:-1])
        )

    def _names_in_field(self, text: str, field: Field) -> Iterator[Span]:
        asks_for_name = field.kind == "PERSON"
        if spaced := self.SPACED_OUT.match(text, field.start):
            if may_be_name(spaced[0].replace(" ", "")):
                yield Span(*spaced.span(), "PERSON", LABELLED)
            return
        if field.kind != "USER_ID" and (whole := self._vouched_by_label(text, field)):
            yield Span(field.start, whole, "PERSON", LABELLED)
            return
        if field.form is Form.PROSE:
            # Without a colon only a form's own label will do: 성명 홍길동.
            apart = (
                not text[field.label_end : field.start].strip(" \t|\r\n")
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

    def _vouched_by_label(self, text: str, field: Field) -> int | None:
        """The end of a name in Hanja, of half a name, or of a name that is given as an answer."""
        if (hanja := self.HANJA_NAME.match(text, field.start)) and hanja[0][0] in HANJA_SURNAMES:
            return hanja.end()
        if field.form is Form.ANSWER and (answer := self.ANSWER.match(text, field.start)):
            # The ending 이요 follows only a final consonant, so in 박서이요 the 이 is the name's.
            end = answer.end() + (
                text.startswith("이", answer.end()) and final_class(answer[0]) == "none"
            )
            return end if may_be_name(text[field.start : end]) else None
        if field.form is Form.PROSE or not self.PART_LABEL.search(
            text, max(0, field.label_start - 8), field.label_end
        ):
            return None
        part = self.PART.match(text, field.start)
        if not part or kind_of_field(part[0]) or part[0] in self.NO_PART:
            return None
        return part.end()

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
