import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presidio_ko.formats.hwp.compound_file import compound_file

olefile = pytest.importorskip("olefile", reason="needs the 'files' extra")


def read(data):
    file = olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_UNSURE)
    return {"/".join(path): file.openstream(path).read() for path in file.listdir()}


def content(size):
    return (bytes(range(251)) * (size // 251 + 1))[:size]


@settings(max_examples=40)
@given(
    st.dictionaries(
        st.builds("{}s{}".format, st.sampled_from(["", "Body/", "Bin/"]), st.integers(0, 200)),
        st.sampled_from([0, 1, 64, 65, 512, 4095, 4096, 4097, 70_000]).map(content),
    )
)
def test_olefile_reads_back_what_was_written(streams):
    assert read(compound_file(streams)) == streams


def test_a_file_too_large_for_the_index_in_its_header():
    streams = {"large": content(17_000_000), "small": b"x"}
    assert read(compound_file(streams)) == streams
