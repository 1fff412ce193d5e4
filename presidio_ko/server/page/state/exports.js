// Corrections as files that outlast the page. Both hold personal data.

import { toCodePoints } from "./offsets.js";

/** A policy with what the reviewer left visible under `allow`, and added or retyped under `deny`. */
export function asPolicy(reviews, preset) {
  const allowed = new Set();
  const denied = new Map();
  for (const { corrections } of reviews) {
    for (const [value, visible] of corrections.visible) if (visible) allowed.add(value);
    for (const [value, type] of corrections.types) if (!corrections.visible.get(value)) denied.set(value, type);
  }
  const items = (values, indent) => values.map((value) => `${indent}- ${quoted(value)}`);
  // A value that one document hides is not allowed because another shows it.
  const allow = items([...allowed].filter((value) => !denied.has(value)), "  ");
  const deny = [...Map.groupBy(denied.keys(), (value) => denied.get(value))].flatMap(([type, values]) => [
    `  ${type}:`,
    ...items(values, "    "),
  ]);
  return [
    "# 이 파일에는 개인정보가 들어 있습니다. This file holds personal data.",
    ...(preset ? [`extends: ${preset}`] : []),
    ...(allow.length ? ["allow:", ...allow] : ["allow: []"]),
    ...(deny.length ? ["deny:", ...deny] : []),
    "",
  ].join("\n");
}

/** A line for each text, with the reviewed findings as its spans. */
export function asGold(reviews) {
  return reviews.flatMap(goldLines).join("");
}

function goldLines({ reading: { pieces }, findings }, number) {
  // A region is a place even where a policy leaves it.
  const real = findings.spots.filter((spot) => !spot.visible || spot.byPolicy);
  const byPiece = Map.groupBy(toCodePoints(pieces, real), (spot) => spot.piece);
  return pieces.flatMap(({ text, markup }, position) => {
    if (markup || !text.trim()) return [];
    const spans = (byPiece.get(position) ?? []).map(({ start, end, type }) => ({ start, end, label: type }));
    return `${JSON.stringify({ id: `${number + 1}-${position + 1}`, text: text.toWellFormed(), spans })}\n`;
  });
}

/** A JSON string is a YAML string too, once the characters that YAML refuses are escaped. */
function quoted(value) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value.toWellFormed()).replace(/[\x7f-\x9f\ufffe\uffff]/g, escaped);
}
