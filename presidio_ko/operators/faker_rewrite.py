"""`faker_rewrite`: a natural Korean fake, with an anchor by which it is restored."""

import re
import threading
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from presidio_ko.korean.canonical import canonical, plain
from presidio_ko.korean.hangul import final_class
from presidio_ko.operators.base import Context, NoOptions, Strategy
from presidio_ko.operators.fake_values import MAKERS, Maker, same_shape
from presidio_ko.vault.tokens import ANCHOR_LENGTH, ASCII_FAKE, FAKE, Original, TokenRequest

if TYPE_CHECKING:
    from faker import Faker

# A fake must end as the original does, which can take some tens of draws.
_MAX_DRAWS = 2000
_per_thread = threading.local()


class FakerRewrite(Strategy[NoOptions]):
    NAME = "faker_rewrite"
    NEEDS_VAULT = True
    OPTIONS = NoOptions

    def replace(self, value: str, options: NoOptions, context: Context) -> TokenRequest:
        original = Original(context.entity_type, value)
        token = context.keys.token(context.entity_type, value)
        make = MAKERS[context.entity.fake]
        if make is same_shape and not re.fullmatch(ASCII_FAKE, plain(value).replace(" ", "-")):
            return TokenRequest(original, token)  # nothing would look natural: a plain token
        return TokenRequest(original, token, "fake", partial(_aliases, make, original, token))


def _aliases(make: Maker, original: Original, token: str) -> Iterator[str]:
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
