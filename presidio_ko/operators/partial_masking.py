"""`partial_masking`: stars over part of a value, after the examples in the ISMS-P guide."""

import ipaddress
import re
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, Field

from presidio_ko._support.validation import StrictModel
from presidio_ko.entities import Mask
from presidio_ko.korean.addresses import is_country, region_of
from presidio_ko.korean.canonical import canonical, in_digits, plain
from presidio_ko.operators.base import Context, Strategy

# The characters that a mask shows or hides. Stars are among them, so that a value which is
# already half masked keeps its shape.
_COUNTED = re.compile(r"[^\W_]|\*")
_NUMBER = re.compile(r"[0-9*xX●○\s().+/_·,~-]+")
_EMAIL = re.compile(r"([^@\s]+)(@[\w.-]+)")
_IPV4 = re.compile(r"([0-9]{1,3}\.[0-9]{1,3}\.)[0-9*]{1,3}(\.[0-9*]{1,3}(?:[:/][0-9]{1,5})?)")
# An address's first number, not counting one within a name such as 테헤란로7길 or 역삼1동.
_BUILDING_NUMBER = re.compile(
    r"[0-9](?<![0-9]{2})(?!(?<=[가-힣][0-9])[동가](?:\s|$))[0-9]*+(?!번?[가-힣]?길|로)"
)
_YEAR_FIRST = re.compile(r"(?:19|20)[0-9]{2}(?:[0-9]{4})?(?![0-9])")
_DIGITS_TO_STARS = str.maketrans("0123456789", "*" * 10)
# A shortcut for the forms that most cells of a table have. The two groups are what shows before
# and after the stars. The result is the same as that of the functions below.
_USUAL_FORMS: dict[Mask, tuple[re.Pattern[str], str]] = {
    "name": (re.compile("([가-힣])[가-힣]([가-힣]?)"), "*"),
    "registration_number": (re.compile("([0-9]{6}-?)[0-9]{7}()"), "*******"),
    "phone": (re.compile("(01[0-9][-. ]?)[0-9]{4}([-. ]?[0-9]{4})"), "****"),
    "card": (re.compile("([0-9]{4}-[0-9]{2})[0-9]{2}-[0-9]{4}(-[0-9]{4})"), "**-****"),
    "birth_date": (re.compile("((?:19|20)[0-9]{2}-)[0-9]{2}-[0-9]{2}()"), "**-**"),
}


def _hiding_something(pattern: str | None) -> str:
    # YAML reads an unquoted pattern as a comment. Falling back on the type's usual mask then might
    # show more than the user meant to.
    if pattern is None or "*" not in pattern:
        raise ValueError(
            "write # for each letter or digit to show and * for each to hide, in quotes"
        )
    return pattern


class MaskOptions(StrictModel):
    pattern: Annotated[str | None, Field(max_length=200), AfterValidator(_hiding_something)] = None


class PartialMasking(Strategy[MaskOptions]):
    NAME = "partial_masking"
    OPTIONS = MaskOptions

    def replace(self, value: str, options: MaskOptions, context: Context) -> str | None:
        if options.pattern:
            return _by_pattern(plain(value), options.pattern)
        mask = context.entity.mask
        if (usual := _USUAL_FORMS.get(mask)) and (shown := usual[0].fullmatch(value)):
            return shown[1] + usual[1] + shown[2]
        return _MASKS[mask](plain(value))


def _by_pattern(value: str, pattern: str) -> str | None:
    characters = _COUNTED.findall(value)
    if len(characters) != pattern.count("#") + pattern.count("*"):
        return None
    own = iter(characters)
    return re.sub("[#*]", lambda slot: (next(own), "*")[slot[0] == "*"], pattern)


def _counted(value: str) -> list[int]:
    return [index for index, each in enumerate(value) if each.isalnum() or each in "*●○"]


def _starred(value: str, places: list[int]) -> str | None:
    characters = list(value)
    for index in places:
        characters[index] = "*"
    return "".join(characters) if places else None


def _number(value: str) -> tuple[str, list[int]]:
    """`value` written in digits, and their positions. If it is no number, the list is empty."""
    value = in_digits(value)
    return value, _counted(value) if _NUMBER.fullmatch(value) else []


def _all_but_the_start(value: str) -> str | None:
    places = _counted(value)
    return _starred(value, places[min(len(places) // 3, 4) :])


def _everything(value: str) -> str:
    return "********"  # even the length would help to guess it


def _name(value: str) -> str | None:
    places = _counted(value)
    return _starred(value, places[1:-1] or places[-1:])


def _registration_number(value: str) -> str | None:
    value, places = _number(value)
    return _starred(value, places[6:]) if len(places) == 13 else None


def _phone(value: str) -> str | None:
    value, places = _number(value)
    if not 7 <= len(places) <= 15:
        return None
    national = canonical("PHONE_NUMBER", value)
    area_code = 2 if national.startswith("02") else 4 if national.startswith("050") else 3
    middle = 3 if national[0] == "0" and len(national) - area_code == 7 else 4
    return _starred(value, places[:-4][-middle:])


def _card(value: str) -> str | None:
    value, places = _number(value)
    return (
        _starred(value, places[6 : max(12, len(places) - 4)]) if 13 <= len(places) <= 19 else None
    )


def _email(value: str) -> str | None:
    if not (address := _EMAIL.fullmatch(value)):
        return None
    local, shown = address[1], min(2, len(address[1]) - 1)
    return local[:shown] + "*" * (len(local) - shown) + address[2]


def _ip_address(value: str) -> str | None:
    if address := _IPV4.fullmatch(value):
        return f"{address[1]}***{address[2]}"
    try:
        ipaddress.IPv6Address(value)
    except ValueError:
        return None
    return value.rpartition(":")[0] + ":****"


def _address(value: str) -> str | None:
    if first := _BUILDING_NUMBER.search(value):
        return value[: first.start()] + value[first.start() :].translate(_DIGITS_TO_STARS)
    if is_country(value):
        return value
    # With no number to hide, hide all that is finer than the district.
    region = region_of(value)
    return region and value[: region.end] + _COUNTED.sub("*", value[region.end :])


def _birth_date(value: str) -> str | None:
    if not _YEAR_FIRST.match(value):
        return _starred(value, _counted(value))
    return _starred(value, [i for i in _counted(value) if i >= 4 and value[i] not in "년월일생"])


_MASKS: dict[Mask, Callable[[str], str | None]] = {
    "all_but_the_start": _all_but_the_start,
    "everything": _everything,
    "name": _name,
    "registration_number": _registration_number,
    "phone": _phone,
    "card": _card,
    "email": _email,
    "ip_address": _ip_address,
    "address": _address,
    "birth_date": _birth_date,
}
