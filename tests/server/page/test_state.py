"""Properties of the page's state modules, which run without its views."""

from hypothesis import given, settings
from hypothesis import strategies as st

_RESOLVED = """async ([text, detected, added, visible]) => {
  const { NONE, valueOf } = await import("./page/state/corrections.js");
  const { resolve } = await import("./page/state/findings.js");
  const { fromCodePoints, toCodePoints } = await import("./page/state/offsets.js");
  const pieces = [{ text }];
  const spans = (all) => fromCodePoints(pieces, all.map(([start, end]) => ({ piece: 0, start, end })));
  const valued = (span) => ({ ...span, value: valueOf(text.slice(span.start, span.end)) });
  const findings = spans(detected).map((span, n) => ({ ...span, entity_type: n % 2 ? "A" : "B", score: 1 }));
  const anchors = spans(added).map(valued);
  const corrections = {
    ...NONE,
    anchors,
    added: anchors.map((each) => each.value),
    exceptions: spans(visible).map((span) => ({ ...span, visible: true })),
  };
  const entities = { A: ["", "L1"], B: ["", "L3"], GENERIC_ID: ["", "L3"] };
  const { spots } = resolve({ reading: { pieces, findings }, corrections, matches: [], entities });
  return toCodePoints(pieces, spots).map((spot) => [spot.start, spot.end, spot.visible]);
}"""
LENGTH = 12
bounds = st.lists(st.integers(0, LENGTH), min_size=2, max_size=2, unique=True).map(sorted)
spans = st.lists(bounds, max_size=4)


def test_what_is_to_be_hidden_is_hidden_however_findings_overlap(visit, plain):
    page = visit(plain).page

    @settings(max_examples=60)
    @given(st.text("가a🎉", min_size=LENGTH, max_size=LENGTH), spans, spans, st.integers(0, 2))
    def check(text, detected, added, left):
        visible = detected[:left]
        spots = page.evaluate(_RESOLVED, [text, detected, added, visible])
        covered = [at for start, end, _ in spots for at in range(start, end)]
        assert covered == sorted(set(covered))
        hidden = {at for start, end, shows in spots if not shows for at in range(start, end)}
        wanted = [each for each in detected + added if each not in visible]
        assert hidden == {at for each in wanted for at in range(*each)}

    check()
