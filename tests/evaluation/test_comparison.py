from math import log2

import pytest

from presidio_ko import Policy, Span
from presidio_ko.evaluation.comparison import compare_policies
from presidio_ko.evaluation.gold import LabelledText
from presidio_ko.evaluation.information import Replacement, non_uniform_entropy, token_entropy
from presidio_ko.evaluation.targets import Target
from presidio_ko.recognizers.combined import KoreanPiiRecognizer

# The first two are one phone, and the third has the first one's mask.
PHONES = ("010-2345-6789", "01023456789", "010-9876-6789", "010-5555-1234")
DOCUMENTS = [
    LabelledText(str(n), f"전화 {phone}", [Span(3, 3 + len(phone), "PHONE_NUMBER", 1.0)], "memo")
    for n, phone in enumerate(PHONES)
]


def records(*operators, documents=DOCUMENTS, **options):
    policies = {name: Policy(operators={"DEFAULT": name}) for name in operators}
    outcomes = compare_policies(documents, policies, entities="PHONE_NUMBER", **options)
    return [each.record for each in outcomes]


def test_entropies_worked_on_paper():
    assert token_entropy(["가 가\n나", "다"]) == 1.5
    assert token_entropy([" "]) == non_uniform_entropy([]) == 0
    # Two names share a mask and lose a bit each. Another type's mask is its own.
    rows = [
        ("PERSON", "김가온", "*"),
        ("PERSON", "김나온", "*"),
        ("PERSON", "허준", "허*"),
        ("URL", "a", "*"),
    ]
    assert non_uniform_entropy([Replacement(*row) for row in rows]) == 0.5


def test_a_record_worked_on_paper():
    (record,) = records("suppression", targets={"memo": Target(weight=3)})
    # Half of the tokens are 전화. The rest are four values, and afterwards one.
    assert (record.h_original, record.h_masked, record.info_loss) == (2, 1, 1)
    assert (record.info_loss_rate, record.utility_score, record.normalized_loss) == (0.5, 0.5, 1.5)
    assert (record.non_uniform_entropy, record.residual_pii_rate) == (2, 0)
    assert (record.masking_strategy, record.sample_count, record.approved) == (
        "suppression",
        4,
        False,
    )


def test_policies_rank_by_bits_lost_after_one_detection(monkeypatch):
    calls, detect = [], KoreanPiiRecognizer.detect
    monkeypatch.setattr(KoreanPiiRecognizer, "detect", lambda *a: calls.append(1) or detect(*a))
    phones = (*PHONES, "010-4444-6789")
    documents = [LabelledText(phone, f"전화 {phone}", None) for phone in phones]
    order = ["keep", "deterministic_tokenization", "partial_masking", "suppression"]
    ranked = records(*reversed(order), documents=documents)
    assert [each.policy_id for each in ranked] == order
    expected = [0, 2 / 5, 3 / 5 * log2(3), log2(5)]
    assert [each.non_uniform_entropy for each in ranked] == pytest.approx(expected)
    assert {(each.residual_pii_rate, each.approved) for each in ranked} == {(None, None)}
    assert len(calls) == 1


def test_missed_and_kept_spans_are_residual():
    missed = LabelledText("missed", "전화 없음", [Span(3, 5, "PERSON", 1.0)], "memo")
    kept, hidden = records("keep", "suppression", documents=[*DOCUMENTS, missed])
    assert (kept.residual_pii_rate, hidden.residual_pii_rate) == (1, 1 / 5)


def test_a_gain_in_entropy_is_a_negative_loss_and_full_utility():
    (record,) = records("encryption", documents=DOCUMENTS[:1] * 2)
    assert (record.info_loss, record.utility_score, record.approved) == (-0.5, 1, True)


@pytest.mark.parametrize(("ceiling", "approved"), [(2, True), (1.9, False)])
def test_targets_decide_approval(ceiling, approved):
    target = Target(min_utility=0.5, max_non_uniform_entropy=ceiling)
    assert records("suppression", targets={"DEFAULT": target})[0].approved is approved
