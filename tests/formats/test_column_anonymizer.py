import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko import Deidentifier, Policy
from presidio_ko.formats.column_anonymizer import ColumnAnonymizer
from presidio_ko.formats.delimited import rewrite_delimited
from presidio_ko.formats.editing import Job
from presidio_ko.formats.editors import Anonymizer
from presidio_ko.operators import partial_masking

CELLS = {
    "성명": ["김하늘", "허준", "남궁민수", "Ann Lee", "", "없음"],
    "휴대폰": ["010-2345-6789", "1023456789", "+82 10-2345-6789", "02-234-5678", "-"],
    "이메일": ["a@example.com", "-a@example.com", " "],
    "주소": ["서울특별시 강남구 솔밭로 12, 101호", "서울특별시 강남구"],
    "나이": ["0", "34세", "모름"],
    "금액": ["1,200", "-5"],
    "상품": ["=1+1", 'a "b"'],
}
FIELDS = {"상품": "keep", "나이": {"type": "number_generalization", "width": 10}}


class Counting(ColumnAnonymizer):
    shortcuts = 0

    def replace_columns(self, columns, cells):
        result = super().replace_columns(columns, cells)
        self.shortcuts += result is not None
        return result


def rewritten(text, editor):
    rewrite_delimited(Job(io.BytesIO(text.encode()), target := io.BytesIO(), editor, "utf-8"))
    return (
        target.getvalue().decode(),
        editor.counts,
        [vars(c) | {"column": 0} for c in editor.table.columns.values()],
    )


@pytest.mark.parametrize(
    "keys",
    [
        {"extends": "mask"},
        {"allow": ["허준"], "keep_regions": True},
        {"operators": {"L3": {"type": "replace", "new_value": "=a,b"}, "L4": "keep"}},
    ],
)
@settings(max_examples=8)
@given(
    st.lists(st.tuples(*map(st.sampled_from, CELLS.values())) | st.just(()), min_size=1),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_the_shortcut_gives_what_pieces_give(keys, rows, quoting):
    usual = [cells[0] for cells in CELLS.values()]
    text = io.StringIO()
    # The first batch holds the header, and is edited piece by piece.
    csv.writer(text, quoting=quoting).writerows([CELLS, usual, *[()] * 498, usual, *rows])
    deid = Deidentifier(Policy(fields=FIELDS, **keys))
    assert rewritten(text.getvalue(), quick := Counting(deid)) == rewritten(
        text.getvalue(), Anonymizer(deid)
    )
    assert quick.shortcuts == 1


def test_a_note_that_repeats_a_name_ends_the_shortcut(deid):
    table = "성명,비고\n" + "김하늘,1\n" * 600 + "남궁솔,1\n박서준,남궁솔 소개\n"
    assert "남궁솔" not in rewritten(table, ColumnAnonymizer(deid))[0]


@pytest.mark.parametrize("mask", partial_masking._USUAL_FORMS)
@given(st.data())
def test_a_usual_form_is_masked_as_any_other(mask, data):
    form, stars = partial_masking._USUAL_FORMS[mask]
    shown = form.fullmatch(value := data.draw(st.from_regex(form, fullmatch=True)))
    assert shown[1] + stars + shown[2] == partial_masking._MASKS[mask](value)
