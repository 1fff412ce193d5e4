import pytest

from presidio_ko.conversations.people import People


def identified(*texts):
    """Each text is its mentions, as in '김민준/과장 김/과장'."""
    people, numbers, result = People(), {}, []
    for text in texts:
        mentions = [mention.partition("/")[::2] for mention in text.split()]
        people.introduce(mentions)
        for mention in mentions:
            person, form = people.identify(*mention)
            result.append(f"{numbers.setdefault(person, len(numbers) + 1)}{form}")
    return " ".join(result)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["김민준", "민준 김/과장"], "1 1이름 1성"),
        (["민준 김민준"], "1이름 1"),
        (["민준", "김민준"], "1 1성명"),
        (["남궁민수", "민수 남궁/대리"], "1 1이름 1성"),
        (["김민준 박민준", "민준"], "1 2 3"),
        (["민준", "김민준 박민준"], "1 2 3"),
        (["김민준 김서연", "김/과장"], "1 2 3"),
        (["김민준/과장 김서연/대리", "김/대리 김/과장"], "1 2 2성 1성"),
        (["김민준/대리", "김/과장"], "1 2"),
        (["김민준", "김/과장", "김/부장"], "1 1성 2"),
        (["김/과장 김/대리 김/과장"], "1 2 1"),
        (["김/과장", "김민준/과장"], "1 1성명"),
        (["김/과장", "김민준"], "1 2"),
        (["johnsmith", "johnsmith 스미스존슨"], "1 1 2"),
    ],
)
def test_a_part_of_a_name_is_linked_only_where_one_person_fits(texts, expected):
    assert identified(*texts) == expected


def test_a_surname_that_was_hidden_late_keeps_its_number_as_people_join(deid):
    rules = deid.without_model()  # they find no surname by itself
    texts = ["어제 김 대리와 통화했어요", "성명: 김민준 과장", "성명: 이서연", "성명: 김지훈"]
    turns = [rules.conversation().anonymize(texts[:count]) for count in (2, 3, 4)]
    assert turns[0][0] == "어제 [인물2] 대리와 통화했어요"
    assert all(later[: len(turns[0])] == turns[0] for later in turns)
