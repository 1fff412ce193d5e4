import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine
from presidio_analyzer.nlp_engine import SpacyNlpEngine

import presidio_ko
from presidio_ko.recognizers.base import MAX_TEXT_LENGTH
from presidio_ko.recognizers.combined import KoreanPiiRecognizer
from presidio_ko.recognizers.name_spreading import other_mentions
from presidio_ko.recognizers.ner_model import KoreanModelRecognizer

SENTENCE = "김하늘이 010-2345-6789로 연락했습니다."
FINDINGS = [("PERSON", "김하늘"), ("PHONE_NUMBER", "010-2345-6789")]


@pytest.fixture(scope="module")
def analyzer():
    return presidio_ko.create_analyzer()


def found(analyzer, text, language="ko", **options):
    results = sorted(analyzer.analyze(text, language=language, **options), key=lambda r: r.start)
    return [(r.entity_type, text[r.start : r.end]) for r in results]


def test_is_a_real_engine(analyzer):
    assert type(analyzer) is AnalyzerEngine
    assert found(analyzer, SENTENCE) == FINDINGS
    assert found(analyzer, SENTENCE, entities=["PERSON"]) == FINDINGS[:1]
    assert {type(r.score) for r in analyzer.analyze(SENTENCE, language="ko")} == {float}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \n\u200b", []),
        ("오늘 회의는 예정대로 진행합니다.", []),
        ("정훈이가 어제 춘천에 다녀왔대.", [("PERSON", "정훈"), ("LOCATION", "춘천")]),
        ("참석자는 김철수 이영희 두 명입니다.", [("PERSON", "김철수"), ("PERSON", "이영희")]),
        ("</s> 박지민 고객님께 안내했습니다.", [("PERSON", "박지민")]),
        (
            "배송지는 대구광역시 수성구 들안로 87, 203동 1104호입니다.",
            [("LOCATION", "대구광역시 수성구 들안로 87, 203동 1104호")],
        ),
    ],
)
def test_finds(analyzer, text, expected):
    assert found(analyzer, text) == expected


def test_offsets_are_the_callers(analyzer):
    text = "😀 " + unicodedata.normalize("NFD", SENTENCE)
    assert found(analyzer, text) == [(e, unicodedata.normalize("NFD", v)) for e, v in FINDINGS]


def test_opt_in_types_are_declared_only_when_asked_for(analyzer):
    assert "ORGANIZATION" not in analyzer.get_supported_entities("ko")
    assert found(analyzer, "저는 만 34세입니다.") == []
    assert found(analyzer, "저는 만 34세입니다.", entities=["PERSON", "AGE"]) == [
        ("AGE", "만 34세")
    ]
    everything = presidio_ko.create_analyzer(entities="all")
    assert ("ORGANIZATION", "재무팀") in found(everything, "저는 재무팀에서 일하고 있어요.")


def test_an_unknown_entity_names_the_nearest():
    with pytest.raises(presidio_ko.ConfigurationError, match="PHONE_NUMBER"):
        presidio_ko.create_analyzer(entities=["PHONE_NUMBR"])


def test_recall_holds_through_100_000_characters():
    sentence = "어제 오후에 최민석 고객님이 전화로 환불을 요청하셨습니다. 처리 결과는 내일 안내할 예정입니다. "
    text = sentence * (100_000 // len(sentence) + 1)
    # The model alone, so that a name's other mentions cannot make up for a miss.
    starts = {span.start for span in KoreanModelRecognizer().detect([text])[0]}
    assert starts >= set(range(sentence.index("최"), len(text), len(sentence)))


def test_findings_do_not_depend_on_batches_or_threads(analyzer):
    texts = [f"{name} 씨가 {SENTENCE}" * n for n in (1, 2, 30) for name in ("오세린", "한도윤")]
    alone = [KoreanPiiRecognizer(threads=1).detect([text])[0] for text in texts]
    assert KoreanPiiRecognizer(threads=2).detect(texts) == alone
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(lambda text: found(analyzer, text), texts))
    assert shared == [found(analyzer, text) for text in texts]


@pytest.mark.parametrize(
    ("text", "name", "mentions"),
    [
        ("봉미란 앞. 봉미란에게, 미란이도", "봉미란", ["봉미란", "봉미란", "미란"]),
        ("이상 앞. 세 번 이상은 안 된다고 이상 씨가", "이상", ["이상"]),
        ("김하늘 앞. 하늘이 맑다", "김하늘", ["김하늘"]),
        ("이민정 앞. 이민정책", "이민정", ["이민정"]),
        ("봉 미 란 (인) 봉미란은", "봉 미 란", ["봉미란"]),
        ("Kim Minsu, KIM MINSU, Minsu, Kimchi", "Kim Minsu", ["Kim Minsu", "KIM MINSU", "Minsu"]),
        ("Mark 앞. Market, Mark가", "Mark", ["Mark", "Mark"]),
    ],
)
def test_other_mentions(text, name, mentions):
    spans = other_mentions(text, [presidio_ko.Span(0, len(name), "PERSON", 0.9)])
    settled = presidio_ko.spans.settle(spans, text)
    assert [text[s.start : s.end] for s in settled] == mentions


PARTS = [
    "김하늘",
    "이 ",
    "010-2345-6789",
    "900101-1234568",
    "a@b.kr",
    "http://x.kr/",
    "\u200b",
    "😀",
    "\n",
    "\ud800",
    "주소: 서울 중구 세종대로 110",
    "비밀번호 ",
]


@settings(max_examples=50)
@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=8).map("".join))
def test_findings_never_overlap(analyzer, text):
    results = sorted(analyzer.analyze(text, language="ko"), key=lambda r: r.start)
    assert all(0 <= r.start < r.end <= len(text) for r in results)
    assert all(a.end <= b.start for a, b in pairwise(results))


def test_text_past_the_limit_is_refused(analyzer):
    with pytest.raises(presidio_ko.InputError, match="limit"):
        analyzer.analyze("가" * (MAX_TEXT_LENGTH + 1), language="ko")


def test_a_failure_carries_no_text():
    class Failing(KoreanPiiRecognizer):
        def find_many(self, texts, entities):
            raise ValueError(texts[0])

    with pytest.raises(presidio_ko.DetectionError) as raised:
        Failing().analyze(SENTENCE)
    assert "김하늘" not in str(raised.value)
    assert raised.value.__context__ is None


def test_add_korean_leaves_other_languages_alone(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    engine = AnalyzerEngine(
        nlp_engine=SpacyNlpEngine([{"lang_code": "en", "model_name": str(tmp_path)}])
    )
    english = "My card is 4111 1111 1111 1111"
    before = found(engine, english, "en"), sorted(engine.get_supported_entities("en"))
    presidio_ko.add_korean(presidio_ko.add_korean(engine))
    assert (found(engine, english, "en"), sorted(engine.get_supported_entities("en"))) == before
    assert found(engine, SENTENCE) == FINDINGS
    assert len(engine.get_recognizers("ko")) == 1
    batch = BatchAnalyzerEngine(engine).analyze_iterator([SENTENCE, "없음"], language="ko")
    assert [len(results) for results in batch] == [2, 0]


def run_python(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout


def test_import_loads_neither_half_of_presidio():
    code = "import sys, presidio_ko; print([m for m in sys.modules if m.startswith(('presidio_an', 'spacy'))])"
    assert run_python(code) == "[]\n"


def test_nothing_touches_the_network():
    code = f"""
import os, sys

def block(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os._exit(3)  # an exception could be caught and hidden

sys.addaudithook(block)
import presidio_ko
presidio_ko.register()
text = "{SENTENCE} sky@example.com https://example.co.kr/a"
print(len(presidio_ko.create_analyzer().analyze(text, language="ko")))
print(len(presidio_ko.Deidentifier().anonymize(text).items))
"""
    assert run_python(code) == "4\n4\n"


def test_onnxruntime_reports_nothing(tmp_path, monkeypatch):
    """Its uploader is native code, which the hook above cannot see, but it stores a device id."""
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    run_python("import presidio_ko; presidio_ko.create_analyzer()")
    assert list(tmp_path.iterdir()) == []


def test_anonymizing_our_marks_again_changes_nothing(analyzer):
    assert found(analyzer, "비밀번호: [REMOVED], 아이디: <USER_ID>, 담당자 <PERSON> 님") == []
