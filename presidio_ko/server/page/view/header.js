// The key, the two modes, and the messages that stay in sight however the page is scrolled.

import { FAILED_STEPS, NOTICES, describeFailure } from "../words/messages.js";
import { $, element, fill, say, whenChanged } from "./dom.js";

export function header(desk) {
  $("key").oninput = () => desk.setKey($("key").value.trim());
  $("to-review").onclick = () => desk.setMode("review");
  $("to-restore").onclick = () => desk.setMode("restore");
  $("retry").onclick = () => (desk.failure ? desk.connect() : desk.current.retry());
  $("dismiss").onclick = () => {
    desk.dismissRefusals();
    desk.current.dismissNotice();
  };
  const listTypes = whenChanged((entities) => {
    for (const select of [$("mark-type"), $("group-type")]) {
      const chosen = select.value || "PERSON";
      fill(select, Object.entries(entities ?? {}).map(([value, [label]]) => element("option", { value }, label)));
      select.value = chosen in (entities ?? {}) ? chosen : "PERSON";
    }
  });

  return () => {
    for (const mode of ["review", "restore"]) {
      $(`to-${mode}`).ariaCurrent = String(desk.mode === mode);
      $(mode).hidden = desk.mode !== mode;
    }
    listTypes(desk.setup?.entities);
    say($("caller"), describeCaller(desk));
    $("caller").className = desk.isConnected && desk.setup.key ? "good" : "bad";
    showMessage("failure", failureOf(desk));
    const refusals = desk.refused.map(({ name, error }) => `${name}: ${describeFailure(error)}`);
    showMessage("notice", [...refusals, NOTICES[desk.current.notice]].filter(Boolean).join("\n"));
  };
}

function describeCaller({ isConnected, setup, failure }) {
  if (!isConnected) return failure?.reason === 401 ? "등록되지 않은 키입니다." : "";
  const { key, vault } = setup;
  if (key) return `${key.name} · 보관 구역 ${key.tenant} · 되돌리기 ${key.restore ? "가능" : "불가"}`;
  return vault ? "키 없음: 내 키로 되돌리려면 승인 전에 입력하세요." : "";
}

function failureOf({ failure, mode, current }) {
  if (failure) return describeFailure(failure);
  if (mode !== "review" || !current.failure) return "";
  const kept = current.history.length ? " 고친 내용은 그대로 있습니다." : "";
  return `${FAILED_STEPS[current.failure.step]} ${describeFailure(current.failure.error)}${kept}`;
}

function showMessage(id, text) {
  say($(id), text);
  $(id).parentElement.hidden = !text;
}
