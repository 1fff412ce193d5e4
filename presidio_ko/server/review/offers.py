"""What the server offers a caller of the page: policies, types, formats and limits."""

import hashlib
import json
from functools import cache
from importlib.util import find_spec
from typing import Any

from presidio_ko._support.version import __version__
from presidio_ko.formats.registry import FORMATS
from presidio_ko.operators.rule import Rule
from presidio_ko.policy import PRESETS, Policy
from presidio_ko.server.api_keys import ApiKey
from presidio_ko.server.request_operators import VAULT_DEANONYMIZERS
from presidio_ko.server.review import bodies
from presidio_ko.server.service import Service

_preset = cache(Policy.load)


def offers(service: Service, key: ApiKey | None, max_body_bytes: int) -> dict[str, Any]:
    """The page's set-up for the caller with `key`, on a server that takes `max_body_bytes`."""
    own = service.configured.policy
    others = [name for name in PRESETS if _preset(name).fingerprint != own.fingerprint]
    return {
        "stamp": stamp(service, key),
        "key": key and {"name": key.name, "tenant": key.tenant, "restore": key.restore},
        "tenant": _tenant(service, key),
        "vault": service.configured.vault is not None,
        "entities": {name: [each.korean_label, each.level] for name, each in own.catalogue.items()},
        "policies": [_described(service, key, preset) for preset in (None, *others)],
        "suffixes": [suffix for each in FORMATS.values() for suffix in each.suffixes.split()],
        "ocr": _has_ocr(),
        "max_file_bytes": bodies.max_file_bytes(max_body_bytes),
        "max_pasted_characters": bodies.MAX_PASTED_CHARACTERS,
    }


def stamp(service: Service, key: ApiKey | None) -> str:
    """A digest of the settings that decide a result for the caller with `key`."""
    deid = service.configured
    settings = [__version__, deid.policy.fingerprint, deid.entities, _tenant(service, key)]
    return hashlib.sha256(json.dumps(settings).encode()).hexdigest()


def is_restorable(policy: Policy, entity_type: str, rule: Rule) -> bool:
    """Whether the vault can give back a value of `entity_type` that `policy` hid by `rule`."""
    return rule.operator in VAULT_DEANONYMIZERS and entity_type not in policy.never_restore


def _tenant(service: Service, key: ApiKey | None) -> str | None:
    vault = service.configured.vault
    if vault is None or not service.trusts(key):
        return None
    return key.tenant if key else vault.tenant


def _described(service: Service, key: ApiKey | None, preset: str | None) -> dict[str, Any]:
    policy = service.configured.policy if preset is None else _preset(preset)
    lacks = None
    if preset is not None and preset not in service.presets:
        lacks = "vault" if policy.needs_vault and not service.configured.vault else "directory"
    elif (policy.needs_vault or policy.needs_directory) and not service.trusts(key):
        lacks = "key"
    same = (name for name in PRESETS if _preset(name).fingerprint == policy.fingerprint)
    return {
        "preset": preset,
        "name": policy.name,
        # The preset whose purpose it has. A policy file may have any name.
        "same_as": preset or next(same, None),
        "stores": policy.needs_vault,
        "keeps_regions": policy.keep_regions,
        "lacks": lacks,
    }


def _has_ocr() -> bool:
    if find_spec("PIL") is None:
        return False
    from presidio_ko.formats.pages.tesseract import is_installed

    return is_installed()
