// Findings as the page holds them: in text order, never overlapping, in UTF-16 offsets as the DOM
// counts. The server counts code points, so an emoji is one there and two here.

export function fromCodePoints(text, spans) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return spans
    .map((span) => ({ ...span, start: units[span.start], end: units[span.end] }))
    .sort((a, b) => a.start - b.start);
}

export function toCodePoints(text, spans) {
  let unit = 0;
  let point = 0;
  const advanceTo = (offset) => {
    point += [...text.slice(unit, offset)].length;
    unit = offset;
    return point;
  };
  return spans.map((span) => ({
    start: advanceTo(span.start),
    end: advanceTo(span.end),
    entity_type: span.entity_type,
    score: span.score,
  }));
}

/**
 * The findings with every occurrence of `value` added. An occurrence replaces the findings inside
 * it, but goes around one that reaches beyond it or is `strict`, so nothing ends up less hidden.
 */
export function withValue(text, findings, value, entityType, strict) {
  const result = [];
  let next = 0;
  const add = (start, end) => {
    if (text.slice(start, end).trim()) {
      result.push({ start, end, entity_type: entityType, score: 1, added: true });
    }
  };
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
    const end = start + value.length;
    let position = Math.max(start, result.at(-1)?.end ?? 0);
    for (; next < findings.length && findings[next].start < end; next++) {
      const other = findings[next];
      const overlaps = other.end > start;
      const inside = other.start >= start && other.end <= end;
      if (overlaps && (other.dropped || (inside && !strict(other)))) continue;
      add(position, other.start);
      result.push(other);
      position = Math.max(position, other.end);
    }
    add(position, end);
  }
  return result.concat(findings.slice(next));
}
