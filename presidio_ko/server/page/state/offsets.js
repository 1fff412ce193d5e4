// The page counts UTF-16 units, as the DOM does. The server counts code points, so an emoji is one
// there and two here. A span is any object with `piece`, `start` and `end`.

export function fromCodePoints(pieces, spans) {
  return shifted(pieces, spans, (wide, offset) => countWhile(wide, (at, nth) => at - nth < offset));
}

export function toCodePoints(pieces, spans) {
  return shifted(pieces, spans, (wide, offset) => -countWhile(wide, (at) => at < offset));
}

/** The part of `before` that an edit replaced, and how much longer the text became. */
export function changeBetween(before, after) {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { start: head, end: before.length - tail, growth: after.length - before.length, kept: head + tail };
}

function shifted(pieces, spans, shift) {
  const widesByPiece = new Map();
  return spans.map((span) => {
    if (!widesByPiece.has(span.piece)) {
      const matches = pieces[span.piece].text.matchAll(/[\u{10000}-\u{10ffff}]/gu);
      widesByPiece.set(span.piece, Array.from(matches, (match) => match.index));
    }
    const wide = widesByPiece.get(span.piece);
    return { ...span, start: span.start + shift(wide, span.start), end: span.end + shift(wide, span.end) };
  });
}

/** How many leading items pass `test`, by bisection. */
function countWhile(items, test) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
