import re

import pytest

from presidio_ko import Deidentifier, Policy, Span

STAFF = """name,team,division,valid_until
김하늘,플랫폼개발팀,기술본부,
박도윤,플랫폼개발팀,기술본부,2999-12-31
박도윤,플랫폼개발팀,기술본부,
이서연,보안팀,기술본부,
이서연,플랫폼개발팀,기술본부,
최민준,,,
정수아,보안팀,기술본부,2020-01-31
한지우,인사팀,경영본부,2020-01-31
한지우,보안팀,기술본부,
오세훈,오세훈 TF,경영본부,
"""


@pytest.fixture
def staff(tmp_path):
    path = tmp_path / "staff.csv"
    path.write_text(STAFF, "utf-8")
    return path


@pytest.fixture
def substitute():
    """The result for names that are parted by commas, with no detection."""

    def run(names, directory, **options):
        policy = Policy(operators={"PERSON": {"type": "department", **options}})
        spans = [Span(*name.span(), "PERSON", 1.0) for name in re.finditer("[^,]+", names)]
        return Deidentifier(policy, directory=directory).apply_many([names], [spans])[0]

    return run
