import json

import pytest

from presidio_ko import Deidentifier, anonymize_files


@pytest.fixture(scope="module")
def deid():
    return Deidentifier("chat")


def test_numbering_skips_the_stand_ins_that_a_text_holds(deid):
    text = "성명: 김민준\n[인물1]과 [인물2-성] 과장, [전화번호1], 010-2345-6789"
    assert (
        deid.anonymize(text).text
        == "성명: [인물3]\n[인물1]과 [인물2-성] 과장, [전화번호1], [전화번호2]"
    )


def test_numbering_skips_a_stand_in_in_another_part_of_the_file(deid, tmp_path):
    source, target = tmp_path / "in.json", tmp_path / "out.json"
    source.write_text(json.dumps([{"성명": "김민준"}, {"메모": "[인물1]의 동생"}]))
    anonymize_files(deid, source, target)
    assert json.loads(target.read_text()) == [{"성명": "[인물2]"}, {"메모": "[인물1]의 동생"}]
