"""Passwords, keys and tokens."""

import re
from collections.abc import Iterator

from presidio_ko.korean.dialogue import ANSWER_END
from presidio_ko.korean.field_labels import Field, Form
from presidio_ko.korean.field_names import english_kind
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.program_text import is_in_placeholder, is_variable
from presidio_ko.korean.spoken_digits import SYLLABLE
from presidio_ko.recognizers.rules.family import LABELLED, UNMISTAKABLE, RuleRecognizer
from presidio_ko.spans import Span


class KoreanSecretRecognizer(RuleRecognizer):
    ENTITIES = ("SECRET",)

    KEY = re.compile(
        r"""(?<![A-Za-z0-9_-])(?:
            (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{35} | gh[pousr]_\w{30,}+ | github_pat_\w{30,}+
          | glpat-[\w-]{20,}+ | xox[abeprs]-[\w-]{10,}+ | hf_[A-Za-z0-9]{30,}+
          | sk-(?=[\w-]{0,40}[0-9])[\w-]{20,}+ | (?:[sr]k_(?:live|test)|(?:live|test)_sk)_\w{16,}+
          | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+
        )""",
        re.VERBOSE | re.ASCII,
    )
    # A key that is cut off before its last line is a secret all the same.
    PRIVATE_KEY = re.compile(
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\s\\]*+[A-Za-z0-9+/=:,]++(?:-(?!-))?)*+"
        r"(?:\s*+-----END [A-Z ]{0,20}PRIVATE KEY-----)?"
    )
    CREDENTIAL = re.compile(
        r"(?:Bearer|Authorization: ?Basic) ([\w.~+/-]{16,}+=*+)|://[\w.%-]{0,64}+:([^\s/@]{1,128}+)@"
        r"|curl [^\n]{0,200}?(?:-u|--user) [\w.@-]{1,64}+:([^\s$\"'<{]{3,128}+)"
        r"|mysql(?:dump)? [^\n]{0,200}?(?<= )-p([^\s$\"'<{]{3,128}+)",
        re.ASCII,
    )
    QUOTED = re.compile(r"""(?<=")[^"\n]{3,4096}+(?=")|(?<=')[^'\n]{3,4096}+(?=')""")
    UNQUOTED = re.compile(
        r"""(?:(?!&\w{1,20}=|</)[!#-&(-+\--:<-{}~]|(?<=[!-~])["'](?=[A-Za-z0-9!@#$%^]))++"""
    )
    # A whole answer. It may be two digits of a PIN, but a short word is only a yes or a no.
    ANSWER = re.compile(
        rf"(?:(?=[!-~]{{0,63}}[0-9])[!-~]{{2,64}}?|[!-~]{{6,64}}?(?<![.!?])){ANSWER_END}"
    )
    SAID = re.compile(rf"{SYLLABLE}(?:[ ]?{SYLLABLE}){{3,7}}?{ANSWER_END}")
    PLACEHOLDER = re.compile(
        r"[*xX.#_-]+|[$%]?[{<(].*|\$[A-Z_]+|(?i:null|none|nil|true|false|undefined|required)"
        r"|(?i:string)|number|bool(?:ean)?|bytes|Secret(?:Str|Bytes)"
    )
    CODE = re.compile(r"[A-Za-z_]+(?:\.[A-Za-z_]+)*[(\[]|[a-z][A-Za-z]*(?:\.[A-Za-z_]+)+$|->")
    NEXT_KEY = re.compile(r"""[A-Za-z-]{1,40}+(?::[ ]|=["'])""")
    # A language model counts and numbers its tokens.
    OF_A_TOKENIZER = re.compile("(?i:token(?:_?id)?|토큰)$")
    # In print("password:", word), the quote after the label closes a string.
    AFTER_STRING = re.compile(r"[ ]?(?:[,+%][ ]|\)[ ;).,])")
    LONGEST_CODE = 100
    CALL = re.compile(r"[A-Za-z_]\w*+\([A-Za-z_.]*+\)")
    LIKE_PASSWORD = re.compile(r"(?!:).*?(?:[0-9!#$%^&*]|@.)")
    COUNTED = re.compile(r"[자회개년월분초원명]|일(?!치)")

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        for pattern in (self.KEY, self.PRIVATE_KEY, self.CREDENTIAL):
            for match in pattern.finditer(text):
                yield Span(*match.span(match.lastindex or 0), "SECRET", UNMISTAKABLE)
        read_to = 0
        for field in sorted(parsed.fields("SECRET"), key=lambda field: field.start):
            if field.start < read_to:
                continue
            answer = self.ANSWER.match(text, field.start) if field.form is Form.ANSWER else None
            if whole := self.SAID.match(text, field.start) or answer:
                yield Span(*whole.span(), "SECRET", LABELLED)
                read_to = whole.end()
                continue
            quoted = self.QUOTED.match(text, field.start)
            if found := quoted or self.UNQUOTED.match(text, field.start):
                value = found[0].removesuffix("\\") if quoted else found[0].rstrip(".)]}>`\\")
                is_secret = self._is_secret(value, field, text, quoted=bool(quoted))
                # Code may hold a secret of its own. Reading a long run again would be quadratic.
                if is_secret or len(value) > self.LONGEST_CODE:
                    read_to = found.end()
                if is_secret:
                    yield Span(field.start, field.start + len(value), "SECRET", LABELLED)
        for number in parsed.numbers:
            if number.spoken and not number.pieces and number.label == "SECRET":
                yield Span(number.start, number.end, "SECRET", LABELLED)

    def _is_secret(self, value: str, field: Field, text: str, *, quoted: bool) -> bool:
        is_part = value.isdigit() and "자리" in text[field.label_end : field.start]
        if len(value) < (2 if is_part else 4) or self.PLACEHOLDER.fullmatch(value):
            return False
        if is_in_placeholder(text, field.start, field.start + len(value)):
            return False
        if field.form is Form.ANSWER and not any(map(str.isdigit, value)):
            return False  # the first word of a longer reply
        label = text[field.label_start : field.label_end]
        if value.isdigit() and len(value) < 8 and self.OF_A_TOKENIZER.search(label):
            return False
        if quoted and self.AFTER_STRING.match(value):
            return False
        if quoted and field.form is not Form.PROSE:
            return value.isascii() or " " not in value  # a Korean sentence is a message
        if self._is_code(value, field, text):
            return False
        if not value[-1].isalpha() and self.COUNTED.match(text, field.start + len(value)):
            return False
        if value.isalpha():
            in_korean = not label.isascii()
            spaced = text[field.start - 2 : field.start] == "= "
            return (in_korean and value.islower()) if field.form is Form.PROSE else not spaced
        return field.form is not Form.PROSE or any(map(str.isdigit, value)) or value[0].isalpha()

    def _is_code(self, value: str, field: Field, text: str) -> bool:
        """Whether an unquoted value is a call, a variable, a word or the name of the next field."""
        label, tie = text[field.label_start : field.label_end], text[field.label_end : field.start]
        if self.CODE.match(value) or (tie.endswith("= ") and self.CALL.match(value)):
            return True
        if tie.endswith("== ") and value[0].isalpha():
            return True
        if (field.form is Form.PROSE or "\n" in tie) and self.NEXT_KEY.match(text, field.start):
            return True
        if field.form is not Form.PROSE:
            end = field.start + len(value)
            return field.form is Form.MARKED and is_variable(text, field.start, end, label)
        if value.isalpha():
            return english_kind(value) is not None
        # Any word may follow "token" in English or in code, so it must look like a password.
        is_introduced = not label.isascii() or (tie.endswith(" is ") and value[-1] != ":")
        return not (is_introduced or self.LIKE_PASSWORD.match(value))
