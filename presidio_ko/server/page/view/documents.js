// The open documents, and opening files by the button or by dropping them anywhere on the page.

import { MAX_FILES } from "../state/desk.js";
import { count, describeWork, megabytes } from "../words/messages.js";
import { $, confirmed, element, fill, say, whenChanged } from "./dom.js";

export function documentsBar(desk) {
  $("open").onclick = () => $("files").click();
  $("files").onchange = () => {
    desk.open([...$("files").files]);
    $("files").value = "";
  };
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.ondragover = (event) => {
    if (hasFiles(event)) event.preventDefault(); // or the browser would leave the page for the file
  };
  document.ondrop = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const files = [...event.dataTransfer.files];
    if (desk.mode === "restore") desk.restoring.restore(files[0]);
    else desk.open(files);
  };
  $("cancel").onclick = () => desk.current.cancel();

  async function close(review) {
    const warning = element("p", {}, "아직 내려받지 않았습니다. 고친 내용이 사라집니다.");
    const isUnsaved = review.history.length && !review.approved?.downloaded;
    if (isUnsaved && !(await confirmed("문서를 닫을까요?", "닫기", warning))) return;
    desk.close(review);
    $("open").focus();
  }

  function tab(review) {
    const name = review.options.name ?? "붙여 넣은 글";
    const title = element("span", { className: "name" }, name);
    const show = element("button", { type: "button", title: name, onclick: () => desk.show(review) }, title, element("small"));
    const closing = { type: "button", className: "close", ariaLabel: `${name} 닫기`, onclick: () => close(review) };
    return element("li", {}, show, review.isFile && element("button", closing, "×"));
  }
  const drawTabs = whenChanged((reviews) => fill($("documents"), reviews.map(tab)));
  const showLimits = whenChanged((setup) => {
    if (!setup) return;
    say($("limits"), `끌어다 놓아도 됩니다. 하나에 ${megabytes(setup.max_file_bytes)}, ${MAX_FILES}개까지.`);
    $("open").title = setup.suffixes.join(", ");
    $("text").placeholder = `글을 붙여 넣거나(${count(setup.max_pasted_characters)}자까지) 파일을 끌어다 놓으세요.\n\n여는 파일: ${setup.suffixes.join(", ")}`;
  });

  return () => {
    drawTabs(desk.reviews);
    desk.reviews.forEach((review, index) => {
      const button = $("documents").children[index].firstChild;
      button.ariaCurrent = String(review === desk.current);
      say(button.lastChild, stateOf(review));
    });
    showLimits(desk.setup);
    showProgress(desk.current);
  };
}

function stateOf({ isBlank, failure, approved, reading, working }) {
  if (isBlank) return "";
  if (failure) return failure.error.reason === "cancelled" ? "취소됨" : "실패";
  if (approved) return approved.downloaded ? "완료" : "승인됨";
  if (reading) return "검토 중";
  return working ? "읽는 중" : "대기";
}

function showProgress({ working, reading }) {
  $("working").hidden = !working;
  $("limits").hidden = Boolean(working);
  if (!working) return;
  say($("work"), describeWork(working));
  const { step, done, total = step === "pieces" ? reading.pieces.length : 0 } = working.progress ?? {};
  if (total) $("progress").value = done / total;
  else $("progress").removeAttribute("value");
}
