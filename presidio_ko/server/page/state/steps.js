// The four requests of a review, in their order. Each takes the review and a function that asks
// the server, and returns what the review keeps of the answer.

import { blobOf } from "./api.js";
import { fromCodePoints, toCodePoints } from "./offsets.js";

export async function reading(review, ask) {
  const pages = [];
  const answer = await ask("read", review.options, review.content, ({ page }) => page && pages.push(page));
  return { ...answer, pages, findings: fromCodePoints(answer.pieces, answer.findings) };
}

export async function matches(review, ask) {
  const { pieces } = review.reading;
  const values = review.corrections.added;
  if (!values.length) return [];
  const texts = pieces.map((piece) => piece.text.toWellFormed());
  const markup = pieces.flatMap((piece, position) => (piece.markup ? [position] : []));
  const answer = await ask("words", { values: values.map((value) => value.toWellFormed()), texts, markup }, "");
  const spans = answer.matches.map(([value, piece, start, end]) => ({ value: values[value], piece, start, end }));
  return fromCodePoints(pieces, spans);
}

export async function preview(review, ask) {
  const { pieces, stamp, digest, trials } = review.reading;
  const hidden = toCodePoints(pieces, review.findings.spots.filter((spot) => !spot.visible));
  const request = {
    ...review.options,
    preset: review.policy.preset,
    stamp,
    digest,
    trials,
    findings: hidden.map((spot) => [spot.piece, spot.start, spot.end, spot.type]),
    boxes: review.corrections.boxes,
  };
  const { edits, warnings } = await ask("write", request, review.content);
  const shown = edits.map((edit) => [edit.piece, edit.start, edit.end, edit.text]);
  return { edits: fromCodePoints(pieces, edits), warnings, approval: { ...request, shown } };
}

/** The server writes the replacements that the preview showed, or refuses. */
export async function approved(review, ask) {
  const { file, warnings } = await ask("write", review.preview.approval, review.content);
  return { file: blobOf(file), warnings, downloaded: false };
}
