// The findings by value. The whole list is one tab stop, in which the arrow keys move.

import { withException, withType, withVisible, withoutAdded, withoutBox } from "../state/corrections.js";
import { count } from "../words/messages.js";
import { placeOf } from "../words/places.js";
import { $, element, fill, reveal, say, whenChanged } from "./dom.js";

const GROUPS_AT_ONCE = 200;
const DOUBTFUL_BELOW = 0.7;
const CONTEXT_CHARACTERS = 16;

export function findingsList(desk) {
  const list = $("groups");
  const indexOfGroup = () => desk.current.findings?.groups.indexOf(desk.current.group) ?? -1;

  function moveGroup(distance) {
    const groups = desk.current.findings?.groups ?? [];
    const group = groups[Math.min(Math.max(indexOfGroup() + distance, 0), groups.length - 1)];
    if (group) desk.current.goTo(group.key);
  }

  function moveSpot(distance) {
    const { group, spot } = desk.current;
    if (spot) desk.current.goTo(group.key, (group.spots.indexOf(spot) + distance + group.spots.length) % group.spots.length);
  }

  const keys = {
    ArrowUp: () => moveGroup(-1),
    ArrowDown: () => moveGroup(1),
    PageUp: () => moveGroup(-10),
    PageDown: () => moveGroup(10),
    Home: () => moveGroup(-Infinity),
    End: () => moveGroup(Infinity),
    ArrowLeft: () => moveSpot(-1),
    ArrowRight: () => moveSpot(1),
  };
  list.onkeydown = (event) => {
    if (!keys[event.key] || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  $("group-before").onclick = keys.ArrowUp;
  $("group-after").onclick = keys.ArrowDown;
  $("spot-before").onclick = keys.ArrowLeft;
  $("spot-after").onclick = keys.ArrowRight;
  $("more-groups").onclick = () => moveGroup(GROUPS_AT_ONCE - (indexOfGroup() % GROUPS_AT_ONCE));
  bindActions(desk);

  const draw = whenChanged((findings, first) => {
    const groups = findings?.groups ?? [];
    const options = groups.slice(first, first + GROUPS_AT_ONCE).map((group, index) => {
      const position = { id: `group-${first + index}`, ariaPosInSet: first + index + 1, ariaSetSize: groups.length };
      return Object.assign(option(group, desk), position);
    });
    fill(list, options);
    $("more-groups").hidden = first + GROUPS_AT_ONCE >= groups.length;
  });
  const select = whenChanged((_, index) => {
    for (const each of list.children) each.ariaSelected = String(each.id === `group-${index}`);
    list.setAttribute("aria-activedescendant", index < 0 ? "" : `group-${index}`);
    reveal(list, $(`group-${index}`));
  });

  return () => {
    const review = desk.current;
    const index = indexOfGroup();
    draw(review.findings, Math.max(index, 0) - (Math.max(index, 0) % GROUPS_AT_ONCE));
    select(review.findings, index);
    say($("status"), summary(review));
    $("undo").disabled = !review.history.length;
    showDetail(review, index);
  };
}

function bindActions(desk) {
  const on = (id, type, act) =>
    $(id).addEventListener(type, () => {
      const review = desk.current;
      // The list's order may change, and the reviewer must stay on this value.
      review.cursor = { ...review.cursor, key: review.group.key };
      act(review, review.group, review.spot);
    });
  on("show-all", "click", (review, group) => review.correct(withVisible, group.value, !group.visible));
  on("show-one", "click", (review, _, spot) => review.correct(withException, spot.whole, !spot.visible));
  on("group-type", "change", (review, group) => review.correct(withType, group.value, $("group-type").value));
  on("remove", "click", (review, group) => {
    review.correct(group.box ? withoutBox : withoutAdded, group.box ?? group.value);
    $("groups").focus();
  });
  $("undo").onclick = () => desk.current.undo();
  document.addEventListener("keydown", (event) => {
    // `code`, because with a Korean keyboard the key is ㅋ. A text field has an undo of its own.
    const isUndo = event.code === "KeyZ" && (event.ctrlKey || event.metaKey) && !event.shiftKey;
    if (isUndo && desk.mode === "review" && !event.target.closest("input, textarea, dialog")) {
      event.preventDefault();
      desk.current.undo();
    }
  });
}

function option(group, desk) {
  const part = (className, text) => text && element("span", { className }, text);
  const types = group.types?.map((type) => desk.setup.entities[type]?.[0] ?? type).join(", ");
  const isPartly = group.visible < group.spots.length;
  return element(
    "li",
    { role: "option", onclick: () => desk.current.goTo(group.key) },
    part("value", group.box ? `${group.box[0]}쪽에 그린 상자` : group.value),
    part("tag bad", group.visible && (isPartly ? `${count(group.visible)}곳 그대로 보임` : "그대로 보임")),
    part("tag", group.added && "직접 추가"),
    part("tag doubt", !group.visible && group.score < DOUBTFUL_BELOW && "확인 필요"),
    part("soft", types && `${types} · ${count(group.spots.length)}곳`),
  );
}

function summary({ findings, isBlank }) {
  if (!findings) return isBlank ? "" : "아직 검사하지 않음";
  const visible = findings.spots.filter((spot) => spot.visible).length;
  return `가림 ${count(findings.spots.length - visible)}곳` + (visible ? ` · 보임 ${count(visible)}곳` : "");
}

function showDetail(review, index) {
  const { group, spot } = review;
  $("detail").hidden = !group;
  if (!group) return;
  say($("group-number"), `${count(index + 1)}/${count(review.findings.groups.length)}`);
  const many = group.spots.length > 1;
  $("spots").hidden = $("show-one").hidden = !many;
  $("show-all").hidden = $("group-type").hidden = !spot;
  $("remove").hidden = !group.added;
  if (!spot) {
    say($("place"), "");
    say($("context"), group.box ? "상자 아래의 글자와 그림을 모두 지웁니다." : "낱말로 나오는 곳이 없습니다. 낱말의 일부라면 원문에서 드래그해 추가하세요.");
    return;
  }
  const piece = review.reading.pieces[spot.piece];
  say($("spot-number"), `${count(group.spots.indexOf(spot) + 1)}/${count(group.spots.length)}곳`);
  say($("place"), placeOf(piece, spot.start));
  $("context").replaceChildren(
    piece.text.slice(Math.max(0, spot.start - CONTEXT_CHARACTERS), spot.start),
    element("b", {}, piece.text.slice(spot.start, spot.end)),
    piece.text.slice(spot.end, spot.end + CONTEXT_CHARACTERS),
  );
  say($("show-all"), (many ? "모두 " : "") + (group.visible ? "다시 가리기" : "가리지 않기"));
  say($("show-one"), spot.visible ? "여기만 가리기" : "여기만 가리지 않기");
  $("group-type").value = spot.type;
}
