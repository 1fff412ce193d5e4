"""The entity types. One line here says all that the later steps need to know about a type."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal, get_args

from presidio_ko.errors import ConfigurationError

Level = Literal["L1", "L2", "L3", "L4", "L5"]
#: The ways to spell a value canonically. `korean/canonical.py` has a function for each.
Spelling = Literal["exact", "words", "code", "number", "phone", "date", "ip_address"]
#: The ways to star a value out. `operators/partial_masking.py` has a function for each.
Mask = Literal[
    "all_but_the_start",
    "everything",
    "name",
    "registration_number",
    "phone",
    "card",
    "email",
    "ip_address",
    "address",
    "birth_date",
]
#: The ways to make up a value. `operators/fake_values.py` has a function for each.
Fake = Literal[
    "same_shape", "name", "place", "company", "phone", "email", "url", "ip_address", "date"
]


@dataclass(frozen=True)
class Entity:
    """A type of personal data.

    Args:
        name: What findings and policies call it.
        korean_label: What Korean readers see, as in `[계좌번호1]`.
        level: Its group in policies. L1 wins overlaps, and L5 is found only on request.
        spelling: Which differences between two values are ignored, so that both get one token.
            Tokens are derived from it, so it must never change once the type is released.
        mask: Which part `partial_masking` hides.
        fake: What `faker_rewrite` makes up.
    """

    name: str
    korean_label: str
    level: Level
    spelling: Spelling
    mask: Mask = "all_but_the_start"
    fake: Fake = "same_shape"

    @property
    def opt_in(self) -> bool:
        """Whether the type is found only on request, because it carries business context."""
        return self.level == "L5"


#: Entity types by name: the built-in ones, and perhaps those that a policy adds.
Catalogue = Mapping[str, Entity]

_BUILT_IN = (
    # L1: official numbers and secrets
    Entity("KR_RRN", "주민등록번호", "L1", "number", mask="registration_number"),
    Entity("KR_FRN", "외국인등록번호", "L1", "number", mask="registration_number"),
    Entity("KR_PASSPORT", "여권번호", "L1", "number"),
    Entity("KR_DRIVER_LICENSE", "운전면허번호", "L1", "number"),
    Entity("KR_BRN", "사업자등록번호", "L1", "number"),
    Entity("KR_CRN", "법인등록번호", "L1", "number"),
    Entity("KR_HEALTH_INSURANCE", "건강보험증번호", "L1", "number"),
    Entity("KR_CUSTOMS_CODE", "개인통관고유부호", "L1", "number"),
    Entity("KR_VEHICLE_PLATE", "차량번호", "L1", "code"),
    Entity("KR_CI", "연계정보", "L1", "exact"),
    Entity("KR_IPIN", "아이핀", "L1", "exact"),
    Entity("US_SSN", "미국 사회보장번호", "L1", "number"),
    Entity("SECRET", "비밀값", "L1", "exact", mask="everything"),
    # L2: money
    Entity("KR_BANK_ACCOUNT", "계좌번호", "L2", "number"),
    Entity("CREDIT_CARD", "카드번호", "L2", "number", mask="card"),
    # These two are spelled "exact" because Presidio's findings of them got tokens that way.
    Entity("IBAN_CODE", "해외 계좌번호", "L2", "exact"),
    Entity("CRYPTO", "지갑 주소", "L2", "exact"),
    Entity("CARD_EXPIRY", "카드 유효기간", "L2", "exact", mask="everything"),
    Entity("CARD_CVC", "카드 보안코드", "L2", "exact", mask="everything"),
    Entity("TRANSACTION_APPROVAL_ID", "승인번호", "L2", "exact"),
    # L3: names, contacts, accounts and devices
    Entity("PERSON", "이름", "L3", "words", mask="name", fake="name"),
    Entity("PHONE_NUMBER", "전화번호", "L3", "phone", mask="phone", fake="phone"),
    Entity("EMAIL_ADDRESS", "이메일", "L3", "words", mask="email", fake="email"),
    Entity("USER_ID", "아이디", "L3", "exact"),
    Entity("EMPLOYEE_ID", "사번", "L3", "words"),
    Entity("SUBSCRIBER_ID", "가입자번호", "L3", "exact"),
    Entity("GENERIC_ID", "식별번호", "L3", "exact"),
    Entity("IP_ADDRESS", "IP 주소", "L3", "ip_address", mask="ip_address", fake="ip_address"),
    Entity("MAC_ADDRESS", "MAC 주소", "L3", "code"),
    Entity("IMEI", "IMEI", "L3", "number"),
    Entity("DEVICE_SERIAL", "기기 일련번호", "L3", "words"),
    Entity("URL", "URL", "L3", "exact", fake="url"),
    # L4: facts that identify a person in combination
    Entity("LOCATION", "주소", "L4", "words", mask="address", fake="place"),
    Entity("KR_POSTAL_CODE", "우편번호", "L4", "number"),
    Entity("DATE_OF_BIRTH", "생년월일", "L4", "date", mask="birth_date", fake="date"),
    # L5: business context, found only on request
    Entity("ORGANIZATION", "소속", "L5", "words", fake="company"),
    Entity("POSITION", "직위", "L5", "words"),
    Entity("AGE", "나이", "L5", "exact", mask="everything"),
    Entity("SALARY", "급여", "L5", "exact", mask="everything"),
    Entity("DATE_TIME", "날짜", "L5", "exact"),
    Entity("SENSITIVE_ATTRIBUTE", "민감정보", "L5", "exact", mask="everything"),
    Entity("PORT", "포트", "L5", "exact"),
)

ENTITIES: Catalogue = {entity.name: entity for entity in _BUILT_IN}
LEVELS: tuple[Level, ...] = get_args(Level)
DEFAULT_ENTITIES = tuple(name for name, entity in ENTITIES.items() if not entity.opt_in)


def extended(own_types: Iterable[Entity]) -> Catalogue:
    """A new catalogue with the built-in types and `own_types`. `ENTITIES` itself never changes."""
    catalogue = dict(ENTITIES)
    for entity in own_types:
        if entity.name in catalogue or entity.name in (*LEVELS, "ALL", "DEFAULT"):
            raise ConfigurationError(f"The name '{entity.name}' is taken. Choose another.")
        # The vault derives and erases tokens without the policy, from the type's name alone.
        if entity.spelling != "exact":
            raise ConfigurationError(f"The added type '{entity.name}' must be spelled 'exact'.")
        catalogue[entity.name] = entity
    return catalogue


def describe(name: str, catalogue: Catalogue = ENTITIES) -> Entity:
    """The type called `name` in `catalogue`.

    A name from elsewhere, such as another recognizer's, gets the traits of a plain identifier.
    """
    return catalogue.get(name) or Entity(name, "값", "L3", "exact")


def resolve_entities(
    selection: str | Iterable[str] | None, catalogue: Catalogue = ENTITIES
) -> tuple[str, ...]:
    """Turn names, a comma-separated string of them, `"all"` or None into names of `catalogue`.

    `"default"` stands for the default set, so `"default,AGE"` adds one opt-in type.
    """
    if selection is None:
        return DEFAULT_ENTITIES
    groups = {"ALL": tuple(catalogue), "DEFAULT": DEFAULT_ENTITIES}
    given = selection.split(",") if isinstance(selection, str) else selection
    names: list[str] = []
    for name in filter(None, (name.strip().upper() for name in given)):
        if name not in catalogue and name not in groups:
            nearest = get_close_matches(name, catalogue, n=1, cutoff=0)[0]
            raise ConfigurationError(f"Unknown entity '{name}'. Did you mean '{nearest}'?")
        names.extend(groups.get(name, (name,)))
    if not names:
        raise ConfigurationError("The list of entities is empty, so nothing would be found.")
    return tuple(dict.fromkeys(names))
