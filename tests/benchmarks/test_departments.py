from collections import Counter
from pathlib import Path
from statistics import fmean

import pytest

pytest.importorskip("bm25s", reason="needs the 'search' extra")


@pytest.fixture
def organization(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from benchmarks.departments.organization import Organization

    return Organization("0/0")


def test_the_organization_is_seeded_and_of_the_published_shape(organization):
    sizes = Counter(Counter(person.team for person in organization.people).values())
    assert sizes == {2: 4, 4: 4, 8: 4, 16: 4}
    texts = [each.text for each in organization.documents]
    assert len(texts) == 240
    assert texts == [each.text for each in type(organization)("0/0").documents]


def test_the_team_mends_search_and_helps_the_attacker(organization):
    from benchmarks.departments.experiment import run

    masked, in_text, as_filter, large_units = run([organization], gold=True).values()
    assert min(fmean(in_text.recalls), fmean(as_filter.recalls)) > 2 * fmean(masked.recalls)
    assert fmean(masked.chances) < fmean(large_units.chances) < fmean(in_text.chances)
    assert as_filter.chances == masked.chances
    assert as_filter.chances_with_metadata == in_text.chances
    # A uniform guess is right once for each group of people who look alike.
    groups = {(person.rank, person.project) for person in organization.people}
    assert fmean(masked.chances) == pytest.approx(len(groups) / 120)
