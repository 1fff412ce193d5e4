"""The catalogue of entity types."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from presidio_ko.errors import ConfigurationError


@dataclass(frozen=True)
class Entity:
    name: str
    korean_label: str
    level: str

    @property
    def opt_in(self) -> bool:
        """Level 5 carries business context, so it is found only on request."""
        return self.level == "L5"


_LABELS_BY_LEVEL = {
    "L1": {
        "KR_RRN": "주민등록번호",
        "KR_FRN": "외국인등록번호",
        "KR_PASSPORT": "여권번호",
        "KR_DRIVER_LICENSE": "운전면허번호",
        "KR_BRN": "사업자등록번호",
        "KR_CRN": "법인등록번호",
        "KR_HEALTH_INSURANCE": "건강보험증번호",
        "KR_CUSTOMS_CODE": "개인통관고유부호",
        "KR_VEHICLE_PLATE": "차량번호",
        "KR_CI": "연계정보",
        "KR_IPIN": "아이핀",
        "US_SSN": "미국 사회보장번호",
        "SECRET": "비밀값",
    },
    "L2": {
        "KR_BANK_ACCOUNT": "계좌번호",
        "CREDIT_CARD": "카드번호",
        "CARD_EXPIRY": "카드 유효기간",
        "CARD_CVC": "카드 보안코드",
        "TRANSACTION_APPROVAL_ID": "승인번호",
    },
    "L3": {
        "PERSON": "이름",
        "PHONE_NUMBER": "전화번호",
        "EMAIL_ADDRESS": "이메일",
        "USER_ID": "아이디",
        "EMPLOYEE_ID": "사번",
        "SUBSCRIBER_ID": "가입자번호",
        "GENERIC_ID": "식별번호",
        "IP_ADDRESS": "IP 주소",
        "MAC_ADDRESS": "MAC 주소",
        "IMEI": "IMEI",
        "DEVICE_SERIAL": "기기 일련번호",
        "URL": "URL",
    },
    "L4": {"LOCATION": "주소", "KR_POSTAL_CODE": "우편번호", "DATE_OF_BIRTH": "생년월일"},
    "L5": {
        "ORGANIZATION": "소속",
        "POSITION": "직위",
        "AGE": "나이",
        "SALARY": "급여",
        "DATE_TIME": "날짜",
        "SENSITIVE_ATTRIBUTE": "민감정보",
        "PORT": "포트",
    },
}

ENTITIES = {
    name: Entity(name, label, level)
    for level, labels in _LABELS_BY_LEVEL.items()
    for name, label in labels.items()
}
LEVELS = tuple(_LABELS_BY_LEVEL)
DEFAULT_ENTITIES = tuple(name for name, entity in ENTITIES.items() if not entity.opt_in)


def resolve_entities(selection: str | Iterable[str] | None) -> tuple[str, ...]:
    """Turn names, a comma-separated string of them, `"all"` or None into catalogue names.

    `"default"` stands for the default set, so `"default,AGE"` adds one opt-in type.
    """
    if selection is None:
        return DEFAULT_ENTITIES
    groups = {"ALL": tuple(ENTITIES), "DEFAULT": DEFAULT_ENTITIES}
    given = selection.split(",") if isinstance(selection, str) else selection
    names: list[str] = []
    for name in filter(None, (name.strip().upper() for name in given)):
        if name not in ENTITIES and name not in groups:
            nearest = get_close_matches(name, ENTITIES, n=1, cutoff=0)[0]
            raise ConfigurationError(f"Unknown entity '{name}'. Did you mean '{nearest}'?")
        names.extend(groups.get(name, (name,)))
    if not names:
        raise ConfigurationError("The list of entities is empty, so nothing would be found.")
    return tuple(dict.fromkeys(names))
