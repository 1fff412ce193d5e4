import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import ConfigurationError, Deidentifier, InputError, Policy, Span
from presidio_ko.operators.rule import Rule

VALUES = [
    ("PERSON", "김하늘"),
    ("PERSON", "이영희"),
    ("LOCATION", "솔밭로 12 101동"),
    ("PHONE_NUMBER", "010-2345-6789"),
    ("EMAIL_ADDRESS", "sky@hanbit.example"),
    ("USER_ID", "sky0312"),
]
STORED = ["deterministic_tokenization", "faker_rewrite"]
GLUE = [
    " ",
    "\n",
    "\\",
    "\\\\",
    "_",
    "**",
    "a",
    "7",
    "-",
    ".",
    "@",
    "가",
    "은",
    "이",
    "으로",
    "로",
    "부터",
    "와",
    "(",
    ")",
    "TOK:",
    "ENC:",
    "ENC:AQAB",
    "서울특별시 ",
    "user.",
    "\\u",
    "😀",
]


@pytest.fixture(scope="module")
def deid(vault):
    return Deidentifier(vault=vault)


def hide(deid, operator, entity, value):
    finding = Span(0, len(value), entity, 1.0)
    return deid.apply_many([value], [[finding]], rule_for=lambda *_: Rule(operator))[0].text


@pytest.fixture(scope="module")
def issued(deid):
    """Stand-ins of every kind, and what each restores to."""
    pairs = [(operator, *each) for operator in (*STORED, "encryption") for each in VALUES]
    pairs.append(("fpe_email", *VALUES[4]))
    return {hide(deid, *each): each[2] for each in pairs}


def as_markdown(text):
    return text.replace("_", "\\_").replace("-", "\\-")


def as_json(text):
    return json.dumps(text)[1:-1]


@settings(max_examples=60)
@given(st.text(max_size=40), st.lists(st.integers(0, 40), unique=True, max_size=8))
def test_encryption_restores_any_text_exactly(vault, text, cuts):
    cuts = sorted(cut for cut in cuts if cut <= len(text))
    findings = [Span(start, end, "PERSON", 1.0) for start, end in list(pairwise(cuts))[::2]]
    deid = Deidentifier(Policy(operators={"DEFAULT": "encryption"}), vault=vault)
    assert deid.restore(deid.apply_many([text], [findings])[0].text).text == text


@settings(max_examples=60)
@given(
    st.sampled_from(STORED),
    st.lists(st.tuples(st.sampled_from(GLUE) | st.text(max_size=4), st.sampled_from(VALUES))),
)
def test_stored_operators_restore_values_with_one_spelling(vault, operator, parts):
    text, findings = "", []
    for glue, (entity, value) in parts:
        text += glue + value
        findings.append(Span(len(text) - len(value), len(text), entity, 1.0))
    deid = Deidentifier(
        Policy(operators={"DEFAULT": operator, "EMAIL_ADDRESS": "fpe_email"}), vault=vault
    )
    result = deid.restore(deid.apply_many([text], [findings])[0].text)
    assert (result.text, sum(result.restored.values())) == (text, len(parts))


@settings(max_examples=120)
@given(st.data(), st.booleans())
def test_a_stream_gives_the_same_text_wherever_it_is_cut(deid, issued, data, fix_particles):
    spell = st.sampled_from([str, str, as_markdown, as_json, lambda token: token[:-2]])
    token = st.builds(
        lambda how, index: how(list(issued)[index]), spell, st.integers(0, len(issued) - 1)
    )
    text = "".join(data.draw(st.lists(token | st.sampled_from(GLUE), max_size=10)))
    size = data.draw(st.sampled_from([1, 2, 3, 7, 19, 50]))
    chunks = [text[start : start + size] for start in range(0, len(text), size)]
    streamed = "".join(deid.restore_stream(chunks, fix_particles=fix_particles))
    assert streamed == deid.restore(text, fix_particles=fix_particles).text


@pytest.mark.parametrize(
    ("text", "most"),
    [("회의는 내일 열립니다. ", 4), ("가" * 50, 10), ("x" * 100, 32), ("a, b! ", 1)],
)
def test_a_stream_holds_back_only_a_possible_token(deid, text, most):
    pieces = []

    def chunks():
        for sent, character in enumerate(text * 3):
            assert sent - len("".join(pieces)) <= most
            yield character

    pieces.extend(deid.restore_stream(chunks()))
    assert "".join(pieces) == text * 3


def test_a_stream_is_audited_before_it_yields(deid, issued, vault):
    stream = deid.restore_stream([next(iter(issued)) + " ", "끝"])
    assert next(stream) == "김하늘 "
    assert list(vault.audit_records())[-1]["counts"] == {"PERSON": 1}


@pytest.mark.parametrize(
    "frame", ["{0}", "{0}{0}", "x{0}y", "1{0}2", "고객{0}님", "**{0}**", "_{0}_", "TOK:{0}"]
)
@pytest.mark.parametrize(
    "spell", [str, as_markdown, as_json, lambda token: as_json(as_markdown(token))]
)
def test_tokens_are_found_wherever_a_model_puts_them(deid, issued, frame, spell):
    assert deid.restore([frame.format(spell(token)) for token in issued]).text == [
        frame.format(value) for value in issued.values()
    ]


def test_foreign_and_tampered_tokens_stay_and_are_counted(deid, vault, issued):
    other = Deidentifier(vault=vault.using(tenant="other"))
    strange = [
        hide(other, operator, "EMAIL_ADDRESS", "sky@hanbit.example")
        for operator in (STORED[0], "encryption", "fpe_email")
    ]
    token, encrypted, fake = (
        hide(deid, operator, "PERSON", "김하늘")
        for operator in (STORED[0], "encryption", "faker_rewrite")
    )
    strange += [each[:-1] + ("B" if each[-1] != "B" else "C") for each in (token, encrypted)]
    strange += [token[:-1], token[:10] + "...", encrypted[:-5]]
    strange += ["홍홍홍" + fake[-7:], "박서윤_RjIzbT"]
    text = " ".join([*strange, "max_length 보고서_202401 파일_backup ENC:010-1234-5678"])
    result = deid.restore(text)
    assert (result.text, result.restored, result.unresolved) == (text, {}, len(strange))


def test_restoring_can_be_limited_to_types(deid):
    name, phone = hide(deid, STORED[0], *VALUES[0]), hide(deid, "encryption", *VALUES[3])
    result = deid.restore(f"{name} {phone}", entities=["PERSON"])
    assert (result.text, result.restored, result.unresolved) == (
        f"김하늘 {phone}",
        {"PERSON": 1},
        0,
    )
    assert "".join(deid.restore_stream([phone, name], entities="PERSON")) == f"{phone}김하늘"


@pytest.mark.parametrize(
    ("value", "written", "fixed"),
    [
        ("이영희", "{}은 {}이 {}을 {}과 {}으로 {}아!", "{}는 {}가 {}를 {}와 {}로 {}야!"),
        ("김민준", "{}는 {}가 {}를 {}와 {}로 {}야!", "{}은 {}이 {}을 {}과 {}으로 {}아!"),
        ("김하늘", "{}으로 {}는 {}(으)로 {}이(가)", "{}로 {}은 {}로 {}이"),
        ("김민준", "**{}**가 {}와의 {}로부터", "**{}**이 {}과의 {}으로부터"),
        ("이영희", "{}이사 {}은행 {}과장 {}이야", "{}이사 {}은행 {}과장 {}이야"),
        ("Jane", "{}은 {}는", "{}은 {}는"),
    ],
)
def test_particles_are_repaired_on_request(deid, value, written, fixed):
    text = written.replace("{}", hide(deid, STORED[0], "PERSON", value))
    assert deid.restore(text, fix_particles=True).text == fixed.replace("{}", value)
    assert "".join(deid.restore_stream(text, fix_particles=True)) == fixed.replace("{}", value)
    assert deid.restore(text).text == written.replace("{}", value)


def test_nested_data_keeps_its_shape_and_its_json_valid(deid):
    value = '김 "하늘"\n'
    token = hide(deid, "encryption", "PERSON", value)
    messages = [{"content": f"{token}님", token: (1, None), "arguments": json.dumps({"to": token})}]
    [restored] = deid.restore(messages).text
    assert json.loads(restored.pop("arguments")) == {"to": value}
    assert restored == {"content": f"{value}님", value: (1, None)}
    assert messages[0]["content"] == f"{token}님"


def test_what_cannot_be_restored_is_refused(deid):
    loop = []
    loop.append(loop)
    same_keys = {hide(deid, "encryption", *VALUES[0]): number for number in range(2)}
    for data, message in [(loop, "nested"), (b"bytes", "not bytes"), (same_keys, "Two keys")]:
        with pytest.raises(InputError, match=message):
            deid.restore(data)
    with pytest.raises(InputError, match="chunk"):
        list(deid.restore_stream([b"bytes"]))
    with pytest.raises(ConfigurationError, match="keys new"):
        Deidentifier().restore_stream([])
