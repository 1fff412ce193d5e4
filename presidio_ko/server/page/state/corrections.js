// What a reviewer changed in one document. Corrections are never changed in place: each function
// returns new ones, so that undo is a list of earlier ones. Most are tied to a value and not to a
// position, and so outlive an edit of the text and a new detection.

export const NONE = Object.freeze({
  /** Value → whether it stays visible wherever it occurs. */
  visible: new Map(),
  /** Value → the type that the reviewer gave it. */
  types: new Map(),
  /** Values that the reviewer added. They are hidden wherever they are a whole word. */
  added: [],
  /** Where an added value was selected. It is hidden there even inside a word. */
  anchors: [],
  /** Single occurrences, each with its own `visible`. */
  exceptions: [],
  /** Drawn on a page: [page, left, top, right, bottom]. */
  boxes: [],
});

/** The value that `text` stands for, however it is broken over lines. */
export const valueOf = (text) => text.trim().replace(/\s+/g, " ");
export const positionOf = (span) => `${span.piece}:${span.start}:${span.end}`;
export const isEmpty = (corrections) => Object.values(corrections).every((each) => !(each.size ?? each.length));

export function withVisible(corrections, value, visible) {
  return {
    ...corrections,
    visible: new Map(corrections.visible).set(value, visible),
    exceptions: corrections.exceptions.filter((each) => each.value !== value),
  };
}

export function withException(corrections, { piece, start, end, value }, visible) {
  const exception = { piece, start, end, value, visible };
  const others = corrections.exceptions.filter((each) => positionOf(each) !== positionOf(exception));
  return { ...corrections, exceptions: [...others, exception] };
}

export function withType(corrections, value, type) {
  return { ...corrections, types: new Map(corrections.types).set(value, type) };
}

/** `selection` is the span where the value was selected, or null if it was typed. */
export function withAdded(corrections, value, type, selection) {
  return {
    ...withType(withVisible(corrections, value, false), value, type),
    added: [...new Set([...corrections.added, value])],
    anchors: selection ? [...corrections.anchors, { ...selection, value }] : corrections.anchors,
  };
}

export function withoutAdded(corrections, value) {
  const others = (map) => new Map([...map].filter(([key]) => key !== value));
  return {
    ...corrections,
    visible: others(corrections.visible),
    types: others(corrections.types),
    added: corrections.added.filter((each) => each !== value),
    anchors: corrections.anchors.filter((each) => each.value !== value),
    exceptions: corrections.exceptions.filter((each) => each.value !== value),
  };
}

export function withBox(corrections, box) {
  return { ...corrections, boxes: [...corrections.boxes, box] };
}

export function withoutBox(corrections, box) {
  return { ...corrections, boxes: corrections.boxes.filter((each) => each !== box) };
}

/** The corrections with each position put where `move` says. It returns null for one that is gone. */
export function moved(corrections, move) {
  const all = (spans) => spans.map(move).filter(Boolean);
  return { ...corrections, anchors: all(corrections.anchors), exceptions: all(corrections.exceptions) };
}

/** A `move` for an edit of pasted text. What the edit cuts into is no longer the same value. */
export function through(change) {
  return (span) => {
    if (span.end <= change.start) return span;
    if (span.start < change.end) return null;
    return { ...span, start: span.start + change.growth, end: span.end + change.growth };
  };
}

/** A `move` for a file that was read again, perhaps into more pieces, as with OCR. */
export function between(oldPieces, newPieces) {
  const identity = ({ within, place, text }) => JSON.stringify([within, place, text]);
  const positions = new Map(newPieces.map((piece, position) => [identity(piece), position]));
  return (span) => {
    const wanted = identity(oldPieces[span.piece]);
    const stays = newPieces[span.piece] && identity(newPieces[span.piece]) === wanted;
    const piece = stays ? span.piece : positions.get(wanted);
    return piece === undefined ? null : { ...span, piece };
  };
}
