"""`faker_rewrite`: a natural Korean fake, with an anchor by which it is restored."""

import re
import string
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from presidio_ko.entities import Fake
from presidio_ko.korean.canonical import canonical, plain
from presidio_ko.korean.hangul import final_class
from presidio_ko.operators.base import Context, NoOptions, Strategy
from presidio_ko.vault.tokens import (
    ANCHOR_LENGTH,
    ASCII_FAKE,
    FAKE,
    FAKE_CITY,
    Original,
    TokenRequest,
)

if TYPE_CHECKING:
    from faker import Faker

_Maker = Callable[["Faker", str], str]
# Few names end in ㄹ, so finding one takes some tens of draws.
_MAX_DRAWS = 2000
_per_thread = threading.local()


class FakerRewrite(Strategy[NoOptions]):
    NAME = "faker_rewrite"
    NEEDS_VAULT = True
    OPTIONS = NoOptions

    def replace(self, value: str, options: NoOptions, context: Context) -> TokenRequest:
        original = Original(context.entity_type, value)
        token = context.keys.token(context.entity_type, value)
        make = _MAKERS[context.entity.fake]
        if make is _same_shape and not re.fullmatch(ASCII_FAKE, plain(value).replace(" ", "-")):
            return TokenRequest(original, token)  # nothing would look natural: a plain token
        return TokenRequest(original, token, "fake", partial(_aliases, make, original, token))


def _aliases(make: _Maker, original: Original, token: str) -> Iterator[str]:
    value = plain(original.value)
    real = canonical(original.entity_type, value)
    # A fake that ends in Latin letters has no 받침 to match.
    final = None if original.entity_type in ("EMAIL_ADDRESS", "URL") else final_class(value)
    for attempt in range(_MAX_DRAWS):
        # Seeded for each draw, because the draws of several values take turns on one Faker.
        fake = make(_seeded_faker(f"{token}/{attempt}"), value)
        if final not in (None, final_class(fake)) or not FAKE.fullmatch(fake):
            continue
        spelling = canonical(original.entity_type, fake)
        same_given_name = original.entity_type == "PERSON" and spelling[-2:] == real[-2:]
        if real not in spelling and spelling not in real and not same_given_name:
            yield f"{fake}_{token[:ANCHOR_LENGTH]}"


def _seeded_faker(seed: str) -> "Faker":
    if not hasattr(_per_thread, "faker"):
        from faker import Faker

        _per_thread.faker = Faker("ko_KR")
    faker: Faker = _per_thread.faker
    faker.seed_instance(seed)
    return faker


def _place(faker: "Faker", value: str) -> str:
    if any(map(str.isdigit, value)):
        return f"{FAKE_CITY} {faker.borough()} {faker.road_name()}로 {faker.random_int(1, 399)}"
    if final_class(value) == "rieul":
        return f"{faker.road_name()}마을"
    return faker.city().split()[0]


def _same_shape(faker: "Faker", value: str) -> str:
    alphabets = (string.digits, string.ascii_lowercase, string.ascii_uppercase)
    return "".join(
        faker.random.choice(next((each for each in alphabets if character in each), character))
        for character in value.replace(" ", "-")
    )


_MAKERS: dict[Fake, _Maker] = {
    "same_shape": _same_shape,
    "name": lambda faker, _: faker.name(),
    "place": _place,
    "company": lambda faker, _: faker.company().split()[-1],
    # No subscriber's number begins with 0, and example.com and 192.0.2.0/24 are reserved.
    "phone": lambda faker, _: faker.numerify("010-0###-####"),
    "email": lambda faker, _: f"{faker.user_name()}@example.com",
    "url": lambda faker, _: f"{faker.user_name()}.example.com",
    "ip_address": lambda faker, _: f"192.0.2.{faker.random_int(1, 254)}",
    "date": lambda faker, _: "-".join(
        f"{faker.random_int(*bounds):02}" for bounds in ((1950, 2005), (1, 12), (1, 28))
    ),
}
