"""What no model may take for personal data, and where no finding may begin or end."""

import re

from presidio_ko.korean import program_text
from presidio_ko.korean.check_boxes import is_choice
from presidio_ko.korean.field_names import english_kind
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.particles import PARTICLE
from presidio_ko.korean.region_names import is_region
from presidio_ko.korean.surnames import ROMANIZED_SURNAMES
from presidio_ko.korean.words import is_before_title
from presidio_ko.spans import Span

_LATIN_RUN = re.compile("[A-Za-z0-9]{0,200}")
_LATIN_WORD = re.compile("[A-Za-z]+")
_DIGIT = re.compile("[0-9]")
_ESCAPE_SIGN = re.compile(r"[\\%&]")
# BUN/Cr and the like.
_ABBREVIATION = re.compile("[A-Z]{2,4}(?:/[A-Z][a-z]?|/[A-Z]{2,3})*")
# What a contract calls its parties.
_PARTIES = re.compile(rf"(?:[甲乙丙丁]{PARTICLE}?[\s,·\"']{{0,3}})+|[갑을병]")
# These make a word of a region's name: 한국형, 중국산, 일본어.
_DERIVING = re.compile(rf"[형산식어풍계제판](?:{PARTICLE}|(?![가-힣]))")
_CURRENCY = re.compile(" ?(?:달러|엔화|위안|파운드|프랑|페소|루블|루피|바트|표준시)")
# deploy.sh, logger.info, c7g.4xlarge, tool_calls, getUser, API_KEY.
_LIKE_CODE = re.compile(r"\w[./-]\w|^[A-Za-z]+(?:_[A-Za-z]+)+$|[a-z][A-Z]", re.ASCII)
_LIKE_LOGIN = re.compile(r"[a-z][a-z._-]+[0-9]{2,}[a-z]?")
_SPEAKS_OF_LOGIN = re.compile(
    "아이디|계정|닉네임|닉|로그인|사용자|회원|작성자|담당|인스타|카톡|트위터|텔레|블로그|님|씨|@"
    r"|(?i:user|login|author|owner|account|assign|\bid\b|\bby |home/)"
)
_REACH_OF_LOGIN = 24
_MOST_PADDING = 200


def is_false_guess(guess: Span, parsed: ParsedText) -> bool:
    """Whether the text around a model's guess shows that it is no personal data."""
    text, start, end = parsed.text, guess.start, guess.end
    value = text[start:end]
    if value[0].isascii() and parsed.is_ruled_out(start):
        return True
    if guess.entity_type == "LOCATION" and (_modifies(text, guess) or is_choice(text, start, end)):
        return True
    if guess.entity_type == "DATE_OF_BIRTH" and value.startswith("20") and _is_alone(value, text):
        return True  # the date line of a notice, read as a paragraph of its own
    if _PARTIES.fullmatch(value):
        return not (value == "丁" and is_before_title(text, end))  # a surname too
    if guess.entity_type == "PERSON" and _ABBREVIATION.fullmatch(value):
        named = parsed.label_of(start) == "PERSON" or is_before_title(text, end)
        return not (named or _has_surname(value)) and (len(value) < 4 or "/" in value)
    return value.isascii() and _is_program_text(guess, parsed)


def _is_alone(value: str, text: str) -> bool:
    return len(text) <= len(value) + _MOST_PADDING and text.strip(" \t\n.") == value


def _modifies(text: str, place: Span) -> bool:
    currency = _CURRENCY.search(text, place.start, place.end)
    end = currency.start() if currency and currency.end() == place.end else place.end
    follows = _DERIVING.match(text, end) or _CURRENCY.match(text, end)
    return bool(follows) and is_region(text[place.start : end])


def _is_program_text(guess: Span, parsed: ParsedText) -> bool:
    text, start, end = parsed.text, guess.start, guess.end
    value, hints = text[start:end], parsed.hints(start, end)
    if program_text.is_in_placeholder(text, start, end):
        return True
    if program_text.is_tag_name(text, start, end):
        return True
    if program_text.is_in_hash(text, start, end):
        return guess.entity_type not in hints
    if "PORT" in hints and value.isdigit():
        return guess.entity_type != "PORT"
    if _has_surname(value) or is_before_title(text, end):
        return False
    if " " not in value and program_text.is_identifier(text, start, end):
        return True
    if value.islower() and not _DIGIT.search(value) and " " not in value and english_kind(value):
        return guess.entity_type != "SECRET"  # the name of a field, unless it is a poor password
    if guess.entity_type != "USER_ID" or "USER_ID" in hints:
        return False
    if "/" in value:
        return True  # a path or a package
    if text.endswith(("=", '"'), 0, start) and not _DIGIT.search(value):
        return True  # os=android
    around = text[max(0, start - _REACH_OF_LOGIN) : start], text[end : end + _REACH_OF_LOGIN]
    return (
        _LIKE_CODE.search(value) is not None
        and not _LIKE_LOGIN.fullmatch(value)
        and not any(map(_SPEAKS_OF_LOGIN.search, around))
    )


def _has_surname(value: str) -> bool:
    return not ROMANIZED_SURNAMES.isdisjoint(_LATIN_WORD.findall(value.lower()))


def with_whole_words(guess: Span, text: str) -> Span:
    """The guess, widened to the ends of any Latin word or number that it cuts through."""
    start, end = guess.start, guess.end
    if _is_latin(text[start]) and (
        run := _LATIN_RUN.match(text[max(0, start - 200) : start][::-1])
    ):
        start -= run.end()
    if _is_latin(text[end - 1]) and (run := _LATIN_RUN.match(text, end)):
        end = run.end()
    return guess._replace(start=start, end=end)


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()


def outside_escapes(span: Span, text: str) -> Span:
    """The span without an escape that it begins inside, and with one that it ends inside.

    Replacing half of an escape would leave JSON, HTML or a URL that no longer parses.
    """
    start, end = span.start, span.end
    if _ESCAPE_SIGN.search(text, max(0, start - 8), start) and (
        escape := program_text.escape_around(text, start)
    ):
        start = escape[1] if escape[1] < end else escape[0]
    if _ESCAPE_SIGN.search(text, max(0, end - 8), end) and (
        escape := program_text.escape_around(text, end)
    ):
        end = escape[1]
    return span._replace(start=start, end=end)
