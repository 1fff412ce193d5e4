"""Fill the templates of catalogue.txt and print gold JSON Lines for `presidio-ko evaluate`.

Not named catalogue.py: spaCy imports a package of that name, which this file would shadow for
every script started from this folder.
"""

import argparse
import base64
import json
import re
import string
import sys
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any

from stdnum import luhn

from presidio_ko.entities import ENTITIES

TEMPLATES = Path(__file__).with_name("catalogue.txt")
_SLOT = re.compile(r"\{([A-Z_]+)(?::([^{}]+))?\}")
_SECTION = re.compile(r"\[([A-Z_]+)\]")
_WILDCARDS = {
    "#": string.digits,
    "^": string.ascii_uppercase,
    "%": "0123456789abcdef",
    "~": string.ascii_letters + string.digits,
}
_SURNAMES = "김이박최정강조윤장임한오서신권황안송류홍전문배백허남노하곽성차구"
_GIVEN_NAMES = (
    "서준 지안 예린 도윤 수빈 현우 민경 성호 미숙 영철 은정 재혁 다인 병수 혜란 태오 순자 광일"
)
_HANDLES = "bluefox minty.day jwpark haru_log sunnyk dotori ks.moon yeonu windy_ gomtang"

Generator = Callable[[Random], str]


def _from_shapes(shapes: str, rng: Random) -> str:
    shape = rng.choice(shapes.split("|"))
    return "".join(rng.choice(_WILDCARDS.get(character, character)) for character in shape)


def _shaped(shapes: str) -> Generator:
    return lambda rng: _from_shapes(shapes, rng)


def _weighted_sum(number: str, weights: str) -> int:
    return sum(int(d) * int(w) for d, w in zip(number.replace("-", ""), cycle(weights)))


def _registration_number(rng: Random, sexes: str, check_offset: int) -> str:
    born = f"{rng.randint(50, 99)}{rng.randint(1, 12):02}{rng.randint(1, 28):02}"
    body = f"{born}-{rng.choice(sexes)}{rng.randint(0, 89999):05}"
    return f"{body}{(11 - _weighted_sum(body, '23456789') % 11 + check_offset) % 10}"


def _business_number(rng: Random) -> str:
    body = _from_shapes("1##-81-####|2##-1#-####|6##-86-####", rng)
    return f"{body}{-(_weighted_sum(body, '137137135') + int(body[-1]) // 2) % 10}"


def _corporate_number(rng: Random) -> str:
    body = _from_shapes("110111-######|134511-0#####|180111-0#####", rng)
    return f"{body}{-_weighted_sum(body, '12') % 10}"


def _with_luhn_digit(shapes: str, rng: Random) -> str:
    body = _from_shapes(shapes, rng)
    return body + str(luhn.calc_check_digit(body.replace("-", "")))


def _handle(rng: Random) -> str:
    return rng.choice(_HANDLES.split()) + _from_shapes("##|####|#", rng)


def _plate(rng: Random) -> str:
    return (
        f"{rng.randint(10, 399)}{rng.choice('가나라거더머고보소구두주')}{rng.randint(1000, 9999)}"
    )


# Types that are missing here have no typical value, so their templates always give shapes.
_GENERATORS: dict[str, Generator] = {
    "PERSON": lambda rng: rng.choice(_SURNAMES) + rng.choice(_GIVEN_NAMES.split()),
    "KR_POSTAL_CODE": lambda rng: f"{rng.randint(1000, 63999):05}",
    "PHONE_NUMBER": _shaped("010-2###-####|010-5###-####|010-9###-####"),
    "EMAIL_ADDRESS": lambda rng: f"{_handle(rng)}@example.{rng.choice(['com', 'net', 'co.kr'])}",
    "KR_RRN": lambda rng: _registration_number(rng, "12", 0),
    "KR_FRN": lambda rng: _registration_number(rng, "56", 2),
    "KR_PASSPORT": _shaped("M########|M###^####|S########"),
    "KR_DRIVER_LICENSE": _shaped("11-1#-######-#0|13-0#-######-#1|23-2#-######-#0"),
    "KR_BRN": _business_number,
    "KR_CRN": _corporate_number,
    "KR_HEALTH_INSURANCE": _shaped("7-##########|8##########|1-##########"),
    "KR_CUSTOMS_CODE": _shaped("P1###########|P2###########"),
    "KR_VEHICLE_PLATE": _plate,
    "KR_CI": lambda rng: base64.b64encode(rng.randbytes(64)).decode(),
    "KR_IPIN": _shaped("#############"),
    "US_SSN": _shaped("2#4-#7-###3|5#1-#2-###8"),
    "SECRET": _shaped("^~~~~##!~~|Namu##@~~~|~~~~~~##$"),
    "CREDIT_CARD": lambda rng: _with_luhn_digit("4###-####-####-###|53##-####-####-###", rng),
    "CARD_EXPIRY": lambda rng: f"{rng.randint(1, 12):02}/{rng.randint(27, 32)}",
    "CARD_CVC": _shaped("###"),
    "TRANSACTION_APPROVAL_ID": _shaped("########"),
    "USER_ID": _handle,
    "EMPLOYEE_ID": _shaped("201#####|^######|^^-#####|2#-####|#####"),
    "SUBSCRIBER_ID": _shaped("##########|7###-####-##|^^#########"),
    "GENERIC_ID": _shaped("########|^#######|^^-##-#####|####-######"),
    "IP_ADDRESS": _shaped("203.0.113.1##|198.51.100.2#|192.0.2.1##"),
    "MAC_ADDRESS": lambda rng: rng.randbytes(6).hex(":").upper(),
    "IMEI": lambda rng: _with_luhn_digit("35############|86############", rng),
    "DEVICE_SERIAL": _shaped("^#^^##^^#^^|^##^^#^^^^##|^^####-######|###^^^^#####"),
    "URL": lambda rng: f"https://blog.example.com/{_handle(rng)}",
    "PORT": _shaped("8080|5432|22##|9###|3306|18###"),
}


def read_templates() -> Iterator[tuple[str, str]]:
    """Each template with the name of its section."""
    section = ""
    for line in TEMPLATES.read_text("utf-8").splitlines():
        if heading := _SECTION.fullmatch(line):
            section = heading[1]
        elif line and not line.startswith("#"):
            yield section, line.replace(r"\n", "\n").replace(r"\t", "\t")


def fill(template: str, rng: Random) -> dict[str, Any]:
    text, spans, position = "", [], 0
    for slot in _SLOT.finditer(template):
        label, shapes = slot.groups()
        if label not in ENTITIES:
            raise ValueError(f"{TEMPLATES.name} names an unknown entity: {label}")
        value = _from_shapes(shapes, rng) if shapes else _GENERATORS[label](rng)
        text += template[position : slot.start()]
        spans.append({"start": len(text), "end": len(text) + len(value), "label": label})
        text += value
        position = slot.end()
    return {"text": text + template[position:], "spans": spans}


def gold_lines(*, seed: int = 0, fills: int = 3) -> Iterator[str]:
    """Up to `fills` different texts for each template, as JSON."""
    templates = list(read_templates())
    if unmeasured := ENTITIES.keys() - {section for section, _ in templates}:
        raise ValueError(f"{TEMPLATES.name} has no lines for {', '.join(sorted(unmeasured))}")
    for number, (section, template) in enumerate(templates, 1):
        # Seeded by template, so that adding a line leaves the other lines' values alone.
        rng = Random(f"{seed} {template}")
        rows = {row["text"]: row for row in (fill(template, rng) for _ in range(fills))}
        for copy, row in enumerate(rows.values(), 1):
            name = f"{section.lower()}-{number}-{copy}"
            yield json.dumps({"id": name, **row}, ensure_ascii=False) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description="Print gold JSON Lines for every entity.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--fills", type=int, default=3, help="texts per template (default: 3)")
    arguments = parser.parse_args()
    lines = gold_lines(seed=arguments.seed, fills=arguments.fills)
    sys.stdout.buffer.writelines(line.encode() for line in lines)


if __name__ == "__main__":
    main()
