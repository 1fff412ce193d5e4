"""The made-up values of `faker_rewrite`. Each keeps what a model's answer may depend on."""

import re
import string
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import TYPE_CHECKING

from presidio_ko.entities import Fake
from presidio_ko.korean.addresses import region_of
from presidio_ko.korean.dates import year_of
from presidio_ko.korean.given_names import GIVEN_NAMES, HANJA_SYLLABLES, Sex, likely_sex
from presidio_ko.korean.hangul import final_class
from presidio_ko.korean.name_parts import parts_of
from presidio_ko.korean.regions import DISTRICTS, FORMER_PROVINCES
from presidio_ko.korean.surnames import HANJA_SURNAMES, ROMANIZED_SURNAMES
from presidio_ko.vault.tokens import HANJA_FAKE

if TYPE_CHECKING:
    from faker import Faker

#: Draws one fake for a folded value.
Maker = Callable[["Faker", str], str]

_DEFAULT_PROVINCE = "서울특별시"
# The particle after a place must still fit, so the fake ends as the original does.
_PLACE_ENDINGS = {"none": "리", "rieul": "마을", "other": "동", None: "동"}


def same_shape(faker: "Faker", value: str) -> str:
    """Other digits and letters, with the same separators."""
    alphabets = (string.digits, string.ascii_lowercase, string.ascii_uppercase)
    return "".join(
        faker.random.choice(next((each for each in alphabets if character in each), character))
        for character in value.replace(" ", "-")
    )


def _name(faker: "Faker", value: str) -> str:
    """A name in the same script, which suggests the same sex."""
    choose, joined = faker.random.choice, value.replace(" ", "")
    if re.search("[A-Za-z]{2}", value) and not re.search("[가-힣]", value):
        return _latin_name(faker, re.findall("[a-z]+", value.lower()))
    if re.fullmatch(HANJA_FAKE, joined):
        given = faker.random.sample(HANJA_SYLLABLES[likely_sex(joined[1:])], 2)
        return "".join([choose(HANJA_SURNAMES), *given])
    sex = _sex_of(parts_of(joined).given)
    return f"{faker.last_name()}{choose(GIVEN_NAMES[sex])}"


def _sex_of(given: str) -> Sex:
    from faker.providers.person.ko_KR import Provider

    if given and given not in GIVEN_NAMES["either"]:
        if given in Provider.first_names_female:
            return "female"
        return "male" if given in Provider.first_names_male else likely_sex(given)
    return "either"


def _latin_name(faker: "Faker", words: list[str]) -> str:
    first_names, last_names = _english_names()
    given = [word for word in words if word not in ROMANIZED_SURNAMES]
    is_korean = len(given) < len(words)
    english = (sex for word in given for sex, names in first_names.items() if word.title() in names)
    sex = next(english, likely_sex("".join(given)) if is_korean else "either")
    surname = faker.random.choice(sorted(ROMANIZED_SURNAMES) if is_korean else last_names)
    # A fake has no space, so that a stream need hold back only one word.
    return f"{faker.random.choice(first_names[sex])}-{surname.title()}"


@cache
def _english_names() -> tuple[dict[Sex, list[str]], list[str]]:
    from faker.providers.person.en_US import Provider

    female, male = set(Provider.first_names_female), set(Provider.first_names_male)
    first_names: dict[Sex, list[str]] = {
        "female": sorted(female - male),
        "male": sorted(male - female),
        "either": sorted(female & male),
    }
    return first_names, sorted(Provider.last_names)


def _place(faker: "Faker", value: str) -> str:
    """An address or a neighbourhood in the same province."""
    region = region_of(value)
    province = region.province if region else ""
    neighbourhood = f"{faker.road_name()}{_PLACE_ENDINGS[final_class(value)]}"
    if any(map(str.isdigit, value)):
        province = province or _DEFAULT_PROVINCE
        districts = DISTRICTS.get(FORMER_PROVINCES.get(province, province), [neighbourhood])
        others = [each for each in districts if each not in value] or districts
        road = f"{faker.road_name()}로 {faker.random_int(1, 399)}"
        return f"{province} {faker.random.choice(others)} {road}"
    # A province that stands alone is the whole value, so keeping it would hide nothing.
    if region and province and region.province_end < len(value):
        return f"{province} {neighbourhood}"
    return neighbourhood if final_class(value) == "rieul" else str(faker.city().split()[0])


def _birth_date(faker: "Faker", value: str) -> str:
    """A date in the same decade."""
    real = year_of(value)
    first, last = (1950, 2005) if real is None else (real - real % 10, real - real % 10 + 9)
    year = faker.random_int(first, max(first, min(last, date.today().year - 1)))
    return f"{year}-{faker.random_int(1, 12):02}-{faker.random_int(1, 28):02}"


MAKERS: dict[Fake, Maker] = {
    "same_shape": same_shape,
    "name": _name,
    "place": _place,
    "company": lambda faker, _: faker.company().split()[-1],
    # No subscriber's number begins with 0, and example.com and 192.0.2.0/24 are reserved.
    "phone": lambda faker, _: faker.numerify("010-0###-####"),
    "email": lambda faker, _: f"{faker.user_name()}@example.com",
    "url": lambda faker, _: f"{faker.user_name()}.example.com",
    "ip_address": lambda faker, _: f"192.0.2.{faker.random_int(1, 254)}",
    "date": _birth_date,
}
