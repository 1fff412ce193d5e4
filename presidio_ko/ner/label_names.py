"""Other models' label names, mapped to our entities."""

from presidio_ko.entities import ENTITIES

_ALIASES = {
    "PERSON": "PER PS PERSON_NAME",
    "LOCATION": "LOC LC ADDRESS",
    "ORGANIZATION": "ORG OG AFFILIATION",
    "DATE_TIME": "DT DATE",
    "DATE_OF_BIRTH": "DOB",
    "PHONE_NUMBER": "PHONE PHONE_NUM",
    "EMAIL_ADDRESS": "EMAIL",
    "KR_POSTAL_CODE": "ZIPCODE",
    "KR_RRN": "RRN",
    "KR_FRN": "FRN FOREIGNER_REG_NUM",
    "KR_PASSPORT": "PASSPORT PASSPORT_NUM",
    "KR_DRIVER_LICENSE": "DRIVER_LICENSE DRIVER_LICENSE_NUM",
    "KR_BRN": "BUSINESS_ID BIZ_REG_NUM",
    "KR_VEHICLE_PLATE": "VEHICLE_PLATE PLATE_NUM",
    "KR_CI": "CI",
    "KR_IPIN": "IPIN",
    "US_SSN": "SSN",
    "KR_BANK_ACCOUNT": "ACCOUNT_NUMBER ACCOUNT_NUM",
    "CREDIT_CARD": "CARD_NUMBER CARD_NUM VIRTUAL_CARD_NUMBER",
    "CARD_CVC": "CVC",
    "IP_ADDRESS": "IPADDRESS",
    "MAC_ADDRESS": "MACADDRESS",
    "URL": "URL_PERSONAL",
    "SENSITIVE_ATTRIBUTE": "SENSITIVE_ATTR",
}
_ENTITY_OF_LABEL = {
    **{name: name for name in ENTITIES},
    **{alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()},
}


def entity_of_label(label: str) -> str | None:
    """None for a label that is not personal data to us, such as CoNLL's MISC."""
    return _ENTITY_OF_LABEL.get(label.upper())
