import runpy
from pathlib import Path

import pytest

pytest.importorskip("bm25s", reason="needs the 'search' extra")

from presidio_ko import ConfigurationError, Deidentifier, InputError, SearchIndex, Vault
from presidio_ko.results import AnonymizedText

ALL = {"d1", "d2", "d3", "d4"}


@pytest.fixture(scope="module")
def index():
    rows = [
        ("d1", "배포 일정을 확인했습니다", ["개발팀"]),
        ("d2", "배포가 늦어졌습니다 REF1234567", ["개발팀", "보안팀"]),
        ("d3", "배포일정 배포일정", []),
        ("d4", "점심 메뉴 REF1234568", ["보안팀"]),
    ]
    return SearchIndex(
        AnonymizedText(text, [], name, {"team": teams, "unresolved": []})
        for name, text, teams in rows
    )


@pytest.mark.parametrize(
    ("query", "options", "found"),
    [
        ("배포 일정", {}, ["d3", "d1", "d2"]),
        ("배포 일정", {"allowed_ids": ["d1", "d2", "gone"], "k": 1}, ["d1"]),
        ("배포 일정", {"filters": {"team": "보안팀"}}, ["d2"]),
        ("배포 일정", {"filters": {"team": ["보안팀", "개발팀"]}}, ["d1", "d2"]),
        ("ref1234567은", {}, ["d2"]),
        ("배포", {"allowed_ids": set()}, []),
        ("배포", {"allowed_ids": {"d4"}}, []),
        ("배포", {"allowed_ids": {"d1"}, "filters": {"team": "보안팀"}}, []),
        *(("배포", {"filters": {"team": value}}, []) for value in ("개발", "", None, [])),
        ("", {}, []),
    ],
)
def test_search_stays_within_its_scope(index, query, options, found):
    hits = index.search(query, **{"allowed_ids": ALL, **options})
    assert [hit.document_id for hit in hits] == found


def test_a_missing_scope_or_another_key_is_an_error(index):
    with pytest.raises(TypeError):
        index.search("배포")
    for scope in (None, "d1"):
        with pytest.raises(InputError, match="allowed_ids"):
            index.search("배포", allowed_ids=scope)
    for key in ("taem", "unresolved"):
        with pytest.raises(ConfigurationError, match="Did you mean 'team'"):
            index.search("배포", allowed_ids=set(), filters={key: "개발팀"})


def test_hits_carry_no_metadata(index):
    (hit,) = index.search("점심", allowed_ids=ALL, filters={"team": "보안팀"})
    assert set(hit.__slots__) == {"document_id", "score", "text"}
    assert "점심" not in repr(hit)


def test_each_result_needs_an_id_of_its_own():
    for ids in ([None], ["d1", "d1"]):
        with pytest.raises(InputError, match="document_id"):
            SearchIndex(AnonymizedText("배포", [], each) for each in ids)


@pytest.mark.parametrize("results", [[], [AnonymizedText("...", [], "d1")]])
def test_an_index_without_terms_finds_nothing(results):
    assert SearchIndex(results).search("배포", allowed_ids=ALL) == []


def test_search_tokens_tell_values_with_the_same_mask_apart(tmp_path):
    deid = Deidentifier("rag", vault=Vault(tmp_path / "vault.db", key=b"s" * 32))
    texts = {"d1": "연락처 010-2345-6789", "d2": "연락처 010-9876-6789"}
    index = SearchIndex(deid.anonymize_many(texts.values(), document_ids=texts))
    assert index.search(deid.anonymize("010-9876-6789"), allowed_ids=ALL)[0].document_id == "d2"


@pytest.mark.parametrize(
    "mark", ["<PERSON>", "[REMOVED]", "[인물1]", "[전화번호2]", "[이름 보호]", "[이름:{} 보호]"]
)
def test_a_mark_that_stands_for_any_value_matches_nothing(mark):
    texts = {"d1": mark.format("보안") + "에게 배포", "d2": "[개인정보 보호] 휴가"}
    index = SearchIndex(AnonymizedText(text, [], name) for name, text in texts.items())

    def found(query):
        return [hit.document_id for hit in index.search(query, allowed_ids=ALL)]

    assert found(mark.format("인사") + "에게 휴가") == found("보호") == ["d2"]
    assert found("보안") == (["d1"] if "{}" in mark else [])


def test_the_rag_example(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/rag.py"), run_name="__main__")
    *to_the_model, to_the_user = capsys.readouterr().out.splitlines()
    assert to_the_user.endswith("김하늘 과장이 배포 일정을 맡았습니다.")
    assert not any(secret in "".join(to_the_model) for secret in ("김하늘", "박도윤", "평가"))
