"""Logins, staff, subscriber and member numbers and serials: all known by their label."""

import re
from collections.abc import Iterator
from typing import ClassVar

from presidio_ko.korean.dialogue import ANSWER_END
from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.field_labels import Field, Form
from presidio_ko.korean.field_names import BARE_ID, english_kind
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.program_text import is_identifier
from presidio_ko.recognizers.rules.family import (
    HINTED,
    LABEL_ONLY,
    LABELLED,
    LIKELY,
    NumberRecognizer,
    Verdict,
    labelled_values,
)
from presidio_ko.spans import Span

_SERVICE = "(?:인스타(?:그램)?|트위터|텔레(?:그램)?|카톡|틱톡|스레드|디스코드)"
_CODE = re.compile(
    r"""(?![0-9]{4}[-./][0-9]{2}[-./][0-9]{2}(?![0-9-]))(?=[A-Za-z_-]{0,24}[0-9])(?=[\w*-]{3})
    (?![0-9]{1,4}(?:k?g|m[lL]|[GT]B)\b)
    [A-Za-z0-9][A-Za-z0-9*]{0,63}+(?:[-_][A-Za-z0-9*]{1,40}+){0,7}+
    (?![년월개명건원자@]|[.,][0-9]{1,3}\b)""",
    re.VERBOSE | re.ASCII,
)


class KoreanIdentifierRecognizer(NumberRecognizer):
    ENTITIES = ("USER_ID", "EMPLOYEE_ID", "SUBSCRIBER_ID", "GENERIC_ID", "DEVICE_SERIAL")

    CODED = ("EMPLOYEE_ID", "SUBSCRIBER_ID", "GENERIC_ID", "DEVICE_SERIAL")
    VALUES: ClassVar = dict.fromkeys(CODED, _CODE)
    LIST_JOINT = re.compile(r"[\"']?(?: ?[,/·] ?| ?(?:및|와|과|이?랑) )[\"']?")
    AS_ZEROS = str.maketrans("123456789", "0" * 9)
    LOGIN = re.compile(
        r"@?([A-Za-z0-9_][A-Za-z0-9_*]{1,39}+(?:[.-][A-Za-z0-9_*]{1,30}+){0,3}+)"
        r"(?![@(년월개명자]|://)"
    )
    SERVICE = re.compile(f"{_SERVICE}[은는 :]{{1,3}}$")
    HANDLE = re.compile(
        rf"{_SERVICE}[^@\n]{{0,10}}"
        r"(?<![A-Za-z0-9])@([A-Za-z0-9_](?:[A-Za-z0-9_.]{1,28}[A-Za-z0-9_]))"
    )
    SSH_LOGIN = re.compile(r"(?:password|publickey) for (?:invalid user )?([\w.-]{2,32}+) from ")
    # Small letters and then digits, as in bluefox77, are a login and never an ordinary word.
    LOGIN_SHAPE = re.compile(
        r"(?<![A-Za-z0-9_@./-])[a-z][a-z_.]{2,24}+[0-9]{1,8}+[a-z_]{0,12}+(?![A-Za-z0-9@]|[.-]\w)",
        re.ASCII,
    )
    WHOLE_ANSWER = re.compile(ANSWER_END)
    ADDRESSED = re.compile(" ?(?:회원|고객)?님")
    NOT_LOGINS = frozenset(
        ("null", "none", "nil", "true", "false", "undefined", "string", "str", "int", "number",
         "unknown", "anonymous", "and", "the", "not", "failed", "success", "error", "api",
         "integer", "int32", "int64", "uint32", "uint64", "bigint", "varchar")
    )  # fmt: skip

    def judge(self, number: Number, text: str) -> Verdict:
        # `_CODE` misses a number that is spoken, boxed digit by digit, or spaced in fours.
        spaced = set(number.joints) == {" "} and set(number.layout[:-1]) == {4}
        if number.label in self.CODED and (number.spoken or spaced or number.boxed):
            return number.label, LABEL_ONLY
        if number.label is None and not number.grouped:
            return next(((kind, LIKELY) for kind in self.CODED if kind in number.hints), None)
        return None

    def read_others(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        read_to = 0
        cells = {field.start for field in parsed.fields(*self.CODED) if field.form is Form.CELL}
        for code in sorted(labelled_values(parsed, self.VALUES, LABEL_ONLY)):
            yield code
            if code.start >= read_to and code.start not in cells:
                for listed in self._rest_of_list(parsed, code):
                    read_to = listed.end
                    yield listed
        for field in parsed.fields("USER_ID", BARE_ID):
            if (login := self.LOGIN.match(text, field.start)) and self._is_login(login, field):
                yield Span(*login.span(1), "USER_ID", HINTED if login[1].isdigit() else LABELLED)
        for match in self.LOGIN_SHAPE.finditer(text) if parsed.has_digits else ():
            if match[0] in self.NOT_LOGINS:
                continue
            on_service = self.SERVICE.search(text, max(0, match.start() - 12), match.start())
            if (
                on_service
                or "USER_ID" in parsed.hints(*match.span())
                or self.ADDRESSED.match(text, match.end())
            ):
                yield Span(*match.span(), "USER_ID", HINTED)
        handles = self.HANDLE.finditer(text) if "@" in text else ()
        for match in (*handles, *self.SSH_LOGIN.finditer(text)):
            yield Span(match.start(1), match.end(1), "USER_ID", HINTED)

    def _rest_of_list(self, parsed: ParsedText, first: Span) -> Iterator[Span]:
        """The codes of the same shape that follow `first` in a list, as in 사번 A1234, A1235."""
        text, end = parsed.text, first.end
        shape = text[first.start : end].translate(self.AS_ZEROS)
        while (joint := self.LIST_JOINT.match(text, end)) and not parsed.label_of(joint.end()):
            code = _CODE.match(text, joint.end())
            if not code or code[0].translate(self.AS_ZEROS) != shape:
                return
            end = code.end()
            yield first._replace(start=code.start(), end=end)

    def _is_login(self, login: re.Match[str], field: Field) -> bool:
        value, text = login[1], login.string
        if len(value) < 3 or value.lower() in self.NOT_LOGINS:
            return False
        label = text[field.label_start : field.label_end]
        has_digit = any(map(str.isdigit, value))
        if field.kind == BARE_ID:
            return bool(self.LOGIN_SHAPE.fullmatch(value)) or (
                label == "ID"
                and text[field.start - 1] not in "`<"
                and value.islower()
                and value[0].isalpha()
                and len(value) > 4
            )
        if not has_digit and english_kind(value):
            return False  # the next label, or a variable: user = userId
        if field.form is Form.ANSWER:
            is_whole = self.WHOLE_ANSWER.match(text, login.end()) is not None
            return (is_whole and (has_digit or value.islower())) or bool(
                self.LOGIN_SHAPE.fullmatch(value)
            )
        if field.form is Form.PROSE:
            return (has_digit and len(value) > 3) or (not label.isascii() and value.islower())
        # In code, a bare word after a spaced "=" or a member access is a variable.
        is_code = text[field.start - 2 : field.start] == "= " or is_identifier(text, *login.span(1))
        return has_digit or not label.isascii() or not is_code
