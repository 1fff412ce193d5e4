// One screen of a document, with marks in its text and boxes on its page. Both panes draw with it.

import { rowOf } from "../words/places.js";
import { element, fill } from "./dom.js";

/** Rows of text, each with its place. `markOf(span, text)` makes the node for one of `spans`. */
export function textRows(review, spans, markOf) {
  const { pieces } = review.reading;
  const byPiece = Map.groupBy(spans, (span) => span.piece);
  const rows = [];
  let open = null;
  for (const position of review.screen.pieces) {
    const { row, cell } = rowOf(pieces[position]);
    const nodes = marked(pieces[position].text, byPiece.get(position) ?? [], markOf);
    const dataset = { piece: position, ...(cell && { cell }) };
    if (open?.dataset.place !== row) {
      rows.push((open = element("div", { className: review.isFile ? "row" : "", dataset: { place: row } })));
    }
    open.append(fill(element("div", { className: "piece", dataset }), nodes));
  }
  return rows;
}

function* marked(text, spans, markOf) {
  let position = 0;
  for (const span of spans) {
    yield text.slice(position, span.start);
    yield markOf(span, text.slice(span.start, span.end));
    position = span.end;
  }
  yield text.slice(position);
}

/** The picture of the screen's page, as a list that is empty if there is none. */
export function pagePicture(review, boxes) {
  const { page } = review.screen;
  if (!page) return [];
  const { size, jpeg } = review.reading.pages[page - 1];
  const image = element("img", { src: `data:image/jpeg;base64,${jpeg}`, alt: `${page}쪽`, draggable: false });
  const sheet = element("div", { className: "sheet" }, image);
  sheet.style.aspectRatio = size.join(" / ");
  for (const { box, node } of boxes) if (box[0] === page) sheet.append(placed(node, box, size));
  return [sheet];
}

export function placed(node, [, left, top, right, bottom], [width, height]) {
  const share = (part, whole) => `${(100 * part) / whole}%`;
  node.classList.add("box");
  Object.assign(node.style, {
    left: share(left, width),
    top: share(top, height),
    width: share(right - left, width),
    height: share(bottom - top, height),
  });
  return node;
}
