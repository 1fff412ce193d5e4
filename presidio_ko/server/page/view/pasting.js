// The box for pasted text, and the examples.

import { EXAMPLES } from "../words/examples.js";
import { $, confirmed, element } from "./dom.js";

export function textBox(desk) {
  const box = $("text");
  const { pasted } = desk;
  box.oninput = (event) => pasted.setText(box.value, { composing: event.isComposing });
  // Chromium sends no further input event once a syllable is finished.
  box.addEventListener("compositionend", () => pasted.setText(box.value));

  async function useExample(text) {
    const isExample = Object.values(EXAMPLES).includes(pasted.content) && !pasted.history.length;
    const warning = element("p", {}, "지금 있는 글과 고친 내용이 사라집니다.");
    if (pasted.isBlank || isExample || (await confirmed("예시로 바꿀까요?", "예시로 바꾸기", warning))) {
      pasted.replaceText((box.value = text));
    }
  }
  for (const [name, text] of Object.entries(EXAMPLES)) {
    $("examples").append(element("button", { type: "button", onclick: () => useExample(text) }, name));
  }
  if (box.value) pasted.setText(box.value); // pasted before this script had loaded

  return () => {
    box.hidden = $("examples").hidden = desk.current !== pasted;
    box.classList.toggle("blank", pasted.isBlank);
  };
}
