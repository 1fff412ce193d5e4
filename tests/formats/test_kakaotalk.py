import unicodedata

import pytest

from presidio_ko import Deidentifier, Policy

LAYOUTS = {
    "windows": "[{}] [오후 3:21] {}",
    "windows in English": "[{}] [3:21 PM] {}",
    "android": "2026년 3월 2일 오후 3:21, {} : {}",
    "ios": "2026. 3. 2. 오후 3:21, {} : {}",
    "ios with 24 hours": "2026. 3. 2. 15:21, {} : {}",
    "ios in English": "Mar 2, 2026 at 3:21\u202fPM, {} : {}",
}


@pytest.fixture(scope="module")
def cleaned(anonymized, deid):
    """The layout alone must find the names, so the model is left out."""
    return lambda text: anonymized(text, "text", using=deid.without_model())


@pytest.mark.parametrize("line", LAYOUTS.values(), ids=LAYOUTS)
def test_a_speaker_is_hidden_everywhere(cleaned, line):
    def chat(first, second, third, given):
        lines = [
            f"\ufeff{first} 님과 카카오톡 대화",
            line.format(first, f"{second}은 언제 와? 하늘이 맑다"),
            line.format(second, f"{given}아 지금 가요\r\n@{third} 같이 가자"),
            line.format(third, "네 : 알겠습니다"),
        ]
        return "\r\n".join(lines)

    assert cleaned(chat("영업1팀 김하늘", "별사탕", "🐻", "하늘")) == chat(*["<PERSON>"] * 4)


@pytest.mark.parametrize(("form", "end"), [("NFD", "\n"), ("NFC", "\r")])
def test_an_export_that_went_through_a_mac_is_known(cleaned, form, end):
    text = unicodedata.normalize(form, f"대화{end}[{{0}}] [오후 3:21] 네{end}{{0}}은 갔어")
    assert cleaned(text.format(unicodedata.normalize(form, "별사탕"))) == text.format("<PERSON>")


def test_people_who_never_write_are_hidden_too(cleaned):
    text = "2026. 3. 2. 15:20: {}님이 {}님, {}님과 {}님을 초대했습니다.\n2026. 3. 2. 15:21, 회원님 : {} 어서 와\n{}님이 나갔습니다."
    names = ["달토끼", "sky☆", "곰돌이 푸", "막내", "막내", "초코칩"]
    assert cleaned(text.format(*names)) == text.format(*["<PERSON>"] * 6)


def test_a_name_is_known_before_its_first_message(cleaned):
    filler = "[달토끼] [오후 3:21] 네\n" * 12_000
    assert "별사탕" not in cleaned(
        f"[달토끼] [오후 3:20] 별사탕 어디?\n{filler}[별사탕] [오후 3:22] 여기"
    )


@pytest.mark.parametrize(
    "options", [{"entities": "PHONE_NUMBER"}, {"policy": Policy(allow=["별사탕"])}]
)
def test_the_policy_decides_whether_a_speaker_is_hidden(anonymized, options):
    text = "[별사탕] [오후 3:21] 네"
    assert anonymized(text, "text", using=Deidentifier(**options)) == text


@pytest.mark.parametrize("text", ["[INFO] [12:30:01] started\n[WARN] [12:30:02] INFO lost", "[공지] 3:21에 시작"])  # fmt: skip
def test_a_log_is_no_chat(cleaned, text):
    assert cleaned(text) == text
