import pytest

from presidio_ko import ConfigurationError, Deidentifier, Policy, Span

SENTENCE = "김하늘이 배포 일정을 확인했습니다."


def reasons(result):
    return [(each["column"], each["reason"]) for each in result.metadata.get("unresolved", [])]


def test_the_presets(staff):
    shown = Deidentifier("department", directory=staff).anonymize(SENTENCE)
    assert shown.text == "[이름:플랫폼개발팀 보호]이 배포 일정을 확인했습니다."
    hidden = Deidentifier("search", directory=staff).anonymize(SENTENCE)
    assert hidden.text == "<PERSON>이 배포 일정을 확인했습니다."
    assert hidden.metadata == {"team": ["플랫폼개발팀"]}
    assert "플랫폼" not in repr(hidden)


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("김 하 늘", "[이름:플랫폼개발팀 보호]", None),
        ("박도윤", "[이름:플랫폼개발팀 보호]", None),
        ("한지우", "[이름:보안팀 보호]", None),
        ("이서연", "[인물1]", "ambiguous"),
        ("최민준", "[인물1]", "blank"),
        ("정수아", "[인물1]", "expired"),
        ("하늘", "[인물1]", "unknown"),
        ("오세훈", "[인물1]", "holds_name"),
    ],
)
def test_a_name_resolves_or_falls_back_with_its_reason(substitute, staff, name, text, reason):
    result = substitute(name, staff)
    assert (result.text, reasons(result)) == (text, [("team", reason)] if reason else [])


def test_pseudonyms_count_by_first_mention_and_afresh_in_each_document(substitute, staff):
    assert substitute("정수아,이서연,정 수아", staff).text == "[인물1],[인물2],[인물1]"
    assert substitute("정수아,이서연", staff, fallback="mark").text == "[이름 보호],[이름 보호]"
    deid = Deidentifier(Policy(operators={"DEFAULT": "pseudonym"}))
    name, phone = [Span(0, 3, "PERSON", 1.0)], [Span(0, 3, "PHONE_NUMBER", 1.0)]
    results = deid.apply_many(["정수아", "이서연", "114"], [name, name, phone])
    assert [each.text for each in results] == ["[인물1]", "[인물1]", "[전화번호1]"]


def test_a_level_that_gives_no_answer_yields_to_the_next(substitute, staff):
    result = substitute("김하늘,한지우,이서연", staff, level=["team", "division"], min_group_size=3)
    assert result.text == "[이름:플랫폼개발팀 보호],[이름:기술본부 보호],[이름:기술본부 보호]"
    # 보안팀 has three rows, one of them expired.
    assert reasons(result) == [("team", "small_group"), ("team", "ambiguous")]
    assert (
        substitute("김하늘", staff, level=["team", "division"], min_group_size=7).text == "[인물1]"
    )


def test_any_object_is_a_directory_and_its_failure_hides_the_name(substitute, caplog):
    class Service:
        def lookup(self, name):
            if name == "박도윤":
                raise TimeoutError(name)
            return {
                "Sky Kim": [{"team": "보안팀"}],
                "이서연": [{"team": "인사팀", "valid_until": "곧"}],
            }[name]

    result = substitute("박도윤,Sky Kim,이서연", Service())
    assert result.text == "[인물1],[이름:보안팀 보호],[인물2]"
    assert reasons(result) == [("team", "failed")] * 2
    assert "박도윤" not in caplog.text + repr(result.metadata)
    with pytest.raises(ConfigurationError, match=r"count\(column, value\)"):
        substitute("박도윤", Service(), min_group_size=2)


@pytest.mark.parametrize("preset", ["department", "search"])
def test_a_missing_directory_is_refused_before_any_text(preset):
    with pytest.raises(ConfigurationError, match="--directory"):
        Deidentifier(preset)


@pytest.mark.parametrize(
    "options",
    [{"level": "name"}, {"level": ["team", "휴대폰"]}, {"level": []}, {"min_group_size": 0}, {"directory": "staff.csv"}],
)  # fmt: skip
def test_wrong_options_are_refused(options):
    with pytest.raises(ConfigurationError, match=next(iter(options))):
        Policy(operators={"PERSON": {"type": "department", **options}})
