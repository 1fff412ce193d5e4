// The original with its findings. Clicking or selecting here only ever points: it hides and shows nothing.

import { positionOf } from "../state/corrections.js";
import { $, element, fill, reveal, say, whenChanged } from "./dom.js";
import { pagePicture, textRows } from "./pieces.js";

export function originalPane(desk) {
  const pane = $("highlighted");
  /** The nodes of each spot and of each drawn box. */
  let nodesOf = new Map();

  function nodeFor(tag, spot, text = "") {
    const [label, level] = desk.setup.entities[spot.type];
    const dataset = { type: spot.type, level, label: spot.visible ? "그대로 보임" : label };
    const node = element(tag, { dataset }, text);
    node.classList.toggle("visible", spot.visible);
    node.onclick = () => {
      const group = desk.current.findings.groups.find((each) => each.value === spot.value);
      desk.current.goTo(group.key, group.spots.indexOf(spot));
    };
    nodesOf.set(spot, [...(nodesOf.get(spot) ?? []), node]);
    return node;
  }

  function boxesOf(review) {
    // The server says where an added value stands when it makes the preview.
    const edits = new Map(review.preview?.edits.map((edit) => [positionOf(edit), edit.boxes]));
    const found = review.findings.spots.flatMap((spot) =>
      (spot.boxes ?? edits.get(positionOf(spot)) ?? [])
        .filter((box) => box[0] === review.screen.page)
        .map((box) => ({ box, node: nodeFor("span", spot) })),
    );
    const drawn = review.findings.groups.filter((group) => group.box);
    for (const { key, box } of drawn) {
      nodesOf.set(box, [element("span", { className: "drawn", onclick: () => review.goTo(key) })]);
    }
    return [...found, ...drawn.map(({ box }) => ({ box, node: nodesOf.get(box)[0] }))];
  }

  const draw = whenChanged((review, findings) => {
    nodesOf = new Map();
    if (!findings) return pane.replaceChildren();
    const picture = review.screen.page ? pagePicture(review, boxesOf(review)) : [];
    fill(pane, [...picture, ...textRows(review, findings.spots, (spot, text) => nodeFor("mark", spot, text))]);
  });
  const point = whenChanged((target) => {
    for (const node of pane.querySelectorAll(".current")) node.classList.remove("current");
    for (const node of nodesOf.get(target) ?? []) node.classList.add("current");
  });
  const scrollToTop = whenChanged(() => (pane.scrollTop = 0));
  const follow = whenChanged((_, target) => reveal(pane, nodesOf.get(target())?.[0]));
  const target = () => desk.current.spot ?? desk.current.group?.box;

  $("screen-before").onclick = () => desk.current.showScreen(screenIndex(desk.current) - 1);
  $("screen-after").onclick = () => desk.current.showScreen(screenIndex(desk.current) + 1);
  $("zoom").onclick = () => ($("zoom").ariaPressed = String($("review").classList.toggle("zoomed")));
  $("ocr").onchange = () => desk.current.setOptions({ ocr: $("ocr").checked });
  $("drop-images").onchange = () => desk.current.setOptions({ drop_images: $("drop-images").checked });

  return () => {
    const review = desk.current;
    draw(review, review.findings, review.screen, review.screen?.page && review.preview);
    point(target(), nodesOf);
    scrollToTop(review, review.screenIndex);
    follow(review.cursor, target);
    $("zoom").hidden = !review.screen?.page;
    showPager(review);
    showOptions(review, desk.setup);
  };
}

const screenIndex = (review) => review.findings.screens.indexOf(review.screen);

function showPager(review) {
  const total = review.findings?.screens.length ?? 0;
  $("pager").hidden = total < 2;
  if (total < 2) return;
  const index = screenIndex(review);
  say($("screen-number"), `${index + 1}/${total}`);
  $("screen-before").disabled = index === 0;
  $("screen-after").disabled = index === total - 1;
}

function showOptions({ isFile, options, reading }, setup) {
  const hasPictures = reading?.warnings.some((warning) => /--ocr|--drop-images/.test(warning));
  $("picture-options").hidden = !isFile || !(hasPictures || options.ocr || options.drop_images);
  $("ocr").parentElement.hidden = !setup?.ocr;
  $("ocr").checked = Boolean(options.ocr);
  $("drop-images").checked = Boolean(options.drop_images);
}
