// Adding what detection missed: a value that is selected or typed, or a box drawn on a page.

import { valueOf, withAdded, withBox } from "../state/corrections.js";
import { $, element, whenChanged } from "./dom.js";
import { placed } from "./pieces.js";

/** In pixels. A smaller drag is a click. */
const SMALLEST_BOX = 4;

export function addingBar(desk) {
  /** Where the value in the field was selected, and in which reading. Null if it was typed. */
  let selected = null;

  function offer(span) {
    const { reading, findings } = desk.current;
    const text = span && reading?.pieces[span.piece].text.slice(span.start, span.end);
    if (!text?.trim()) return;
    const start = span.start + text.length - text.trimStart().length;
    selected = { reading, span: { piece: span.piece, start, end: start + text.trim().length } };
    $("mark-value").value = valueOf(text);
    const known = findings.groups.find((group) => group.value === valueOf(text));
    if (known) $("mark-type").value = known.types[0];
    desk.changed();
  }

  document.addEventListener("selectionchange", () => {
    const box = $("text");
    const inBox = { piece: 0, start: box.selectionStart, end: box.selectionEnd };
    offer(document.activeElement === box ? inBox : selectedSpan($("highlighted")));
  });
  $("mark-value").oninput = () => {
    selected = null;
    desk.changed();
  };
  $("adding").onsubmit = (event) => {
    event.preventDefault();
    const review = desk.current;
    const value = valueOf($("mark-value").value);
    const span = selected?.reading === review.reading ? selected.span : null;
    review.correct(withAdded, value, $("mark-type").value, span);
    review.goTo(`value ${value}`);
    clear();
    $("mark-value").focus({ preventScroll: true });
  };
  const clear = () => {
    selected = null;
    $("mark-value").value = "";
  };
  const clearFor = whenChanged(clear);
  drawing(desk);

  return () => {
    clearFor(desk.current);
    $("mark").disabled = !desk.current.reading || !$("mark-value").value.trim();
    $("draw").hidden = !desk.current.screen?.page;
  };
}

/** The selected part of the piece in which the selection begins. */
function selectedSpan(pane) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const piece = [...pane.querySelectorAll(".piece")].find((each) => range.intersectsNode(each));
  if (!piece || !pane.contains(range.startContainer)) return null;
  const offsetOf = (node, offset, outside) => {
    if (!piece.contains(node)) return outside;
    const before = new Range();
    before.setStart(piece, 0);
    before.setEnd(node, offset);
    return before.toString().length;
  };
  return {
    piece: Number(piece.dataset.piece),
    start: offsetOf(range.startContainer, range.startOffset, 0),
    end: offsetOf(range.endContainer, range.endOffset, piece.textContent.length),
  };
}

/** Drawing is a mode, because on a phone the same gesture otherwise scrolls. */
function drawing(desk) {
  const pane = $("highlighted");
  $("draw").onclick = () => ($("draw").ariaPressed = String(pane.classList.toggle("drawing")));
  pane.onpointerdown = (first) => {
    if (!first.target.closest(".drawing .sheet") || first.button) return;
    first.preventDefault();
    const review = desk.current;
    const { page } = review.screen;
    const { size } = review.reading.pages[page - 1];
    const sheet = () => pane.querySelector(".sheet"); // a preview that arrives draws it anew
    const pointOf = ({ clientX, clientY }) => {
      const { left, top, width, height } = sheet().getBoundingClientRect();
      const shares = [(clientX - left) / width, (clientY - top) / height];
      return shares.map((share, axis) => Math.min(Math.max(share, 0), 1) * size[axis]);
    };
    const [x, y] = pointOf(first);
    const boxTo = (event) => {
      const [toX, toY] = pointOf(event);
      return [page, Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];
    };
    const outline = element("span", { className: "drawn" });
    pane.setPointerCapture(first.pointerId);
    pane.onpointermove = (event) => sheet().append(placed(outline, boxTo(event), size));
    pane.onpointerup = pane.onpointercancel = (last) => {
      pane.onpointermove = pane.onpointerup = pane.onpointercancel = null;
      const { width, height } = outline.getBoundingClientRect();
      outline.remove();
      if (last.type === "pointercancel" || Math.min(width, height) < SMALLEST_BOX) return;
      const box = boxTo(last);
      review.correct(withBox, box);
      review.goTo(`box ${box}`);
    };
  };
}
