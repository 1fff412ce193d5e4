"""What the first release stored and handed out. Every release must pass this, with these files."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from presidio_ko import Deidentifier, Policy, Span, Vault
from presidio_ko.korean.canonical import canonical

FOLDER = Path(__file__).parent / "version_1"
LINES = (FOLDER / "issued.jsonl").read_text(encoding="utf-8").splitlines()
ISSUED = [json.loads(line) for line in LINES]


@pytest.fixture
def old(tmp_path, key):
    return Vault(shutil.copy(FOLDER / "vault.sqlite", tmp_path), key=key, tenant="hr", create=False)


def test_it_still_restores(old, restore):
    assert restore(old, [each["text"] for each in ISSUED]) == [each["restored"] for each in ISSUED]
    assert old.verify_audit() > 1


def test_the_same_values_still_get_the_same_stand_ins(old):
    for each in ISSUED:
        policy = Policy(operators={"DEFAULT": {"type": each["operator"], "search_token": True}})
        finding = Span(0, len(each["value"]), each["entity"], 1.0)
        [item] = Deidentifier(policy, vault=old).apply_many([each["value"]], [[finding]])[0].items
        assert item.search_token == each["search_token"]
        assert item.text == each["text"] or each["operator"] == "encryption"


@pytest.mark.parametrize(
    ("entity", "value", "signed"),
    [
        ("PERSON", "\u1112\u1165\u3000준\u200b", "허준"),
        ("PERSON", "Sky  KIM", "sky kim"),
        ("LOCATION", "서울 솔밭로 12 101동", "서울솔밭로12 101동"),
        ("EMAIL_ADDRESS", "Sky%40Hanbit.example", "sky@hanbit.example"),
        ("PHONE_NUMBER", "+82 (0)10\u20132345\u20136789", "01023456789"),
        ("PHONE_NUMBER", "공일공 이삼사오 다시 육칠팔구", "01023456789"),
        ("KR_RRN", "９００１０１ㅡ１２３４５６８", "9001011234568"),
        ("KR_PASSPORT", "m123a4567", "M123A4567"),
        ("KR_VEHICLE_PLATE", "12가 3456", "12가3456"),
        ("MAC_ADDRESS", "0a:1b:2c:3d:4e:5f", "0A1B2C3D4E5F"),
        ("DATE_OF_BIRTH", "1985년 3월 2일생", "1985-03-02"),
        ("DATE_OF_BIRTH", "85.3.2", "85.3.2"),
        ("IP_ADDRESS", "192.0.2.7", "c0000207"),
        ("URL", "a.example/%ED%97%88?Q=1", "a.example/허?Q=1"),
        ("USER_ID", "Sky_03-12", "Sky_03-12"),
    ],
)
def test_the_spelling_that_is_signed_stays_although_detection_shares_its_folding(
    entity, value, signed
):
    assert canonical(entity, value) == signed


# Between them, these tell every canonical spelling from every other.
PROBES = [
    *("Sky 김 하늘", "+82 10-2345-6789", "공일공-이삼사오", "1985년 3월 2일", "192.0.2.7"),
    *("900101-1234568", "4571-9820-3364-7715", "sky@hanbit.example", "서울 강남구 솔밭로 12"),
]


def test_every_type_still_gets_the_same_tokens(old):
    released = json.loads((FOLDER / "token_digests.json").read_text(encoding="utf-8"))
    deid = Deidentifier(Policy(operators={"DEFAULT": "deterministic_tokenization"}), vault=old)

    def digest(entity):
        results = deid.apply_many(PROBES, [[Span(0, len(each), entity, 1.0)] for each in PROBES])
        return hashlib.sha256(" ".join(each.text for each in results).encode()).hexdigest()[:16]

    assert {entity: digest(entity) for entity in released} == released
