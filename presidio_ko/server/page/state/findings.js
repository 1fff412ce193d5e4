// The findings of a document once the reviewer's corrections are applied to the detected ones.

import { positionOf, valueOf } from "./corrections.js";

/**
 * `spots` are the occurrences in text order, never overlapping. `groups` are the values, the least
 * certain first. `matches` are the whole-word occurrences of the added values.
 */
export function resolve({ reading, corrections, matches, keepsRegions, entities }) {
  const exceptions = new Map(corrections.exceptions.map((each) => [positionOf(each), each.visible]));
  const decided = (span) => {
    const type = corrections.types.get(span.value) ?? span.entity_type;
    const chosen = exceptions.get(positionOf(span)) ?? corrections.visible.get(span.value);
    const byPolicy = chosen === undefined && keepsRegions && Boolean(span.region) && type === "LOCATION";
    // A server that was restarted with another policy may no longer know the type.
    return { ...span, type: type in entities ? type : "GENERIC_ID", visible: chosen ?? byPolicy, byPolicy };
  };
  const textOf = (span) => reading.pieces[span.piece].text.slice(span.start, span.end);
  const stillAdded = new Set(corrections.added);
  const candidates = [
    ...reading.findings.map((span) => ({ ...span, value: valueOf(textOf(span)) })),
    ...[...corrections.anchors, ...matches]
      .filter((span) => stillAdded.has(span.value))
      .map((span) => ({ ...span, score: 1, added: true })),
  ].map(decided);
  const isOfficial = (span) => entities[span.type][1] === "L1";
  const spots = [...Map.groupBy(candidates, (span) => span.piece)]
    .sort(([a], [b]) => a - b)
    .flatMap(([piece, spans]) => settled(reading.pieces[piece].text, spans, isOfficial));
  return { spots, groups: grouped(spots, corrections) };
}

/**
 * What is hidden always wins over what is visible. An added value replaces the findings inside it,
 * but goes around an official number, whose rule is the strictest, and one that reaches beyond it.
 */
function settled(text, spans, isOfficial) {
  const addedAt = new Array(text.length);
  const byLength = spans.toSorted((a, b) => b.end - b.start - (a.end - a.start));
  for (const span of byLength.toReversed()) {
    if (span.added && !span.visible) addedAt.fill(span, span.start, span.end);
  }
  const rank = (span) => {
    if (span.visible) return 3;
    if (span.added) return 1;
    const outer = addedAt[span.start];
    const isInside = outer && outer.end >= span.end && outer.value !== span.value;
    return isInside && !(isOfficial(span) && !isOfficial(outer)) ? 2 : 0;
  };
  const taken = new Uint8Array(text.length);
  const spots = [];
  for (const whole of byLength.sort((a, b) => rank(a) - rank(b))) {
    for (let start = whole.start, end; start < whole.end; start = end + 1) {
      for (end = start; end < whole.end && !taken[end]; end++) taken[end] = 1;
      if (text.slice(start, end).trim()) spots.push({ ...whole, start, end, whole });
    }
  }
  return spots.sort((a, b) => a.start - b.start);
}

function grouped(spots, corrections) {
  const byValue = Map.groupBy(spots, (spot) => spot.value);
  const added = new Set(corrections.added);
  for (const value of added) if (!byValue.has(value)) byValue.set(value, []);
  const values = Array.from(byValue, ([value, own]) => ({
    key: `value ${value}`,
    value,
    spots: own,
    types: own.length ? [...new Set(own.map((spot) => spot.type))] : [corrections.types.get(value)],
    score: own.reduce((least, spot) => Math.min(least, spot.score), 1),
    visible: own.filter((spot) => spot.visible).length,
    added: added.has(value),
  }));
  const boxes = corrections.boxes.map((box) => ({ key: `box ${box}`, box, spots: [], added: true }));
  return [...values.sort((a, b) => a.score - b.score), ...boxes];
}

/** The spots that a preview with `edits` leaves as they are: by the reviewer's or the policy's will. */
export function leftVisible(pieces, spots, edits) {
  const changes = edits.filter((edit) => edit.text !== pieces[edit.piece].text.slice(edit.start, edit.end));
  const changed = new Set(changes.map(positionOf));
  const whole = ({ piece }) => ({ piece, start: 0, end: pieces[piece].text.length });
  return spots
    .filter((spot) => !changed.has(positionOf(spot)) && !changed.has(positionOf(whole(spot))))
    .map((spot) => ({ ...spot, byPolicy: spot.byPolicy || !spot.visible }));
}
