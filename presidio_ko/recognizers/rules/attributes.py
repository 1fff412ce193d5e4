"""Age, pay, and the fields that give a person's workplace, rank, health or faith. All opt-in."""

import re
from collections.abc import Iterator

from presidio_ko.korean.field_labels import Field, Form
from presidio_ko.korean.field_names import kind_of_field
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.rules.family import HINTED, LABELLED, RuleRecognizer
from presidio_ko.spans import Span

_NATIVE_AGE = """(?:(?:열|스물|서른|마흔|쉰|예순|일흔|여든|아흔)[ ]?
    (?:한|두|세|네|다섯|여섯|일곱|여덟|아홉)?
    |스무|한|두|세|네|다섯|여섯|일곱|여덟|아홉)"""
_FIGURE = r"[0-9]{1,12}+(?:[,.][0-9]{1,3}+){0,4}+"


class KoreanAttributeRecognizer(RuleRecognizer):
    ENTITIES = ("AGE", "SALARY", "ORGANIZATION", "POSITION", "SENSITIVE_ATTRIBUTE")

    # An age before 이상 or 미만 is a rule's threshold, not somebody's age.
    AGE = re.compile(
        rf"""(?:(?<![가-힣])만[ ]?)?
        (?:(?<![0-9.,~-])(?:1[01][0-9]|[0-9]{{1,2}})(?:세(?![기대트금율션])|[ ]?살)
        |(?<![가-힣]){_NATIVE_AGE}[ ]?살)
        (?![림펴피리려았까래게]|[ ]?(?:이상|이하|미만|초과|부터|까지|차이|연상|연하|위|아래|많|어리
        |어린[ ]|~))""",
        re.VERBOSE,
    )
    AGE_VALUE = re.compile(r"(?:1[01][0-9]|[0-9]{1,2})(?![0-9년개%세살~-]|[.,][0-9]{3})대?")
    AMOUNT = re.compile(
        rf"""(?:(?:세[전후]|[월연약금]|총)[ ]{{0,2}}){{0,2}}
        (?P<amount>[₩$]?(?:{_FIGURE}[ ]?[십백천만억]{{1,2}}(?:[ ](?=[0-9]))?){{1,4}}(?:{_FIGURE})?
        (?:[ ]?원)?
          |[₩$]?(?=[0-9,]{{3}}){_FIGURE}(?![년월일%명개-])(?:[ ]?(?:원|달러))?
          |(?:[일이삼사오육칠팔구]?[십백천만억][ ]?){{1,8}}원)""",
        re.VERBOSE,
    )
    BLOOD_TYPE = re.compile(r"(?:R[Hh] ?[+-] ?)?(?:AB|[ABO])(?: ?형|[+-]|(?![A-Za-z가-힣]))")
    WORDED = ("ORGANIZATION", "POSITION", "SENSITIVE_ATTRIBUTE")
    WORDS = re.compile(
        r"""(?:\([주유재사]\)|㈜)?[ ]?[가-힣A-Za-z0-9][\w&.·+-]{0,39}+
        (?:[ ](?!\w{1,12}[ ]?[:=])[\w&][\w&.·+-]{0,39}+){0,5}+(?:\([주유]\))?
        (?=[ ]*(?:$|[\r\n\t|,;/()\[\]<"'\\*])|[ ]{2}|[ ]-[ ]|[ ]\w{1,12}[ ]?[:=])""",
        re.VERBOSE,
    )
    NO_VALUE = re.compile(
        r"""[0-9 .-]+|.*(?:없음|미기재|미정|미상|생략|상동|예정|니다\.?|[세어아해]요\.?)|무
        |(?i:null|none|n|string|true|false|absolute|relative|fixed|static|sticky)""",
        re.VERBOSE,
    )

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        if "세" in text or "살" in text:
            yield from (Span(*age.span(), "AGE", HINTED) for age in self.AGE.finditer(text))
        for field in parsed.fields("AGE"):
            if age := self.AGE_VALUE.match(text, field.start):
                yield Span(*age.span(), "AGE", LABELLED)
        for field in parsed.fields("SALARY"):
            if pay := self.AMOUNT.match(text, field.start):
                yield Span(*pay.span("amount"), "SALARY", LABELLED)
        for field in parsed.fields(*self.WORDED):
            if value := self._worded_value(text, field):
                yield Span(*value.span(), field.kind, HINTED)

    def _worded_value(self, text: str, field: Field) -> re.Match[str] | None:
        if text.endswith("혈액형", 0, field.label_end):
            return self.BLOOD_TYPE.match(text, field.start)
        if field.form is Form.PROSE:
            return None
        start = field.start - (
            text[field.start - 1] == "(" and text[field.start + 1 : field.start + 2] == ")"
        )
        value = self.WORDS.match(text, start)
        if not value or self.NO_VALUE.fullmatch(value[0]):
            return None
        # After an empty field comes the next label. 대표이사 is a label too, but also a rank.
        is_label = len(value[0]) <= 4 and field.kind != "POSITION" and kind_of_field(value[0])
        return None if is_label else value
