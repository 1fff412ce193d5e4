// The policy, and the document as it will be downloaded.

import { describePolicy } from "../words/policies.js";
import { $, element, fill, reveal, say, whenChanged } from "./dom.js";
import { pagePicture, textRows } from "./pieces.js";

export function resultPane(desk) {
  const pane = $("result");
  let marks = new Map();
  $("policy").onchange = () => desk.current.setPreset($("policy").value || null);

  const listPolicies = whenChanged((setup) => {
    const options = (setup?.policies ?? []).map((policy) =>
      element("option", { value: policy.preset ?? "", disabled: Boolean(policy.lacks) }, describePolicy(policy).title),
    );
    fill($("policy"), options.sort((a, b) => a.disabled - b.disabled));
  });

  const draw = whenChanged((review, preview, screen) => {
    // The last result stays, dimmed, while a correction is applied, so the pane keeps its place.
    const isOutdated = !preview && screen && pane.shows === review.reading && !review.failure;
    pane.classList.toggle("stale", Boolean(isOutdated));
    pane.ariaBusy = String(Boolean(isOutdated));
    if (isOutdated) return;
    pane.shows = preview && review.reading;
    marks = new Map();
    if (!preview) return pane.replaceChildren();
    if (review.reading.pages.length && !screen.page) return say(pane, "문서 속성과 책갈피는 결과 파일에 들어가지 않습니다.");
    const markOf = (edit) => {
      const dataset = { type: edit.entity_type, level: desk.setup.entities[edit.entity_type]?.[1] };
      const mark = element("mark", { dataset }, edit.text);
      marks.set(`${edit.piece}:${edit.start}`, mark);
      return mark;
    };
    fill(pane, [...pagePicture(review, covers(review)), ...textRows(review, preview.edits, markOf)]);
  });
  const scrollToTop = whenChanged(() => (pane.scrollTop = 0));
  const follow = whenChanged(() => {
    const { spot, screen } = desk.current;
    if (spot && !screen.page) reveal(pane, marks.get(`${spot.piece}:${spot.start}`));
  });

  return () => {
    const review = desk.current;
    listPolicies(desk.setup);
    if (!desk.setup) return;
    $("policy").value = review.policy.preset ?? "";
    say($("policy-about"), describePolicy(review.policy).about);
    draw(review, review.preview, review.screen, review.failure);
    scrollToTop(review, review.screenIndex);
    follow(review.cursor);
  };
}

function covers({ preview, corrections, screen }) {
  const cover = (text) => (box, index) => ({ box, node: element("span", { className: "cover" }, !index && text.replaceAll("■", "")) });
  const onPage = preview.edits.filter((edit) => edit.boxes[0]?.[0] === screen.page);
  return [...onPage.flatMap((edit) => edit.boxes.map(cover(edit.text))), ...corrections.boxes.map(cover(""))];
}
