// Each policy's result, and approval. What is downloaded is exactly what is on the screen.

import { fromCodePoints } from "./findings.js";
import { download, highlight, say } from "./view.js";

const ABOUT = {
  placeholder: "유형만 남김",
  mask: "일부만 가림",
  rag: "검색·조인용 토큰",
  llm: "복원되는 가명",
  department: "이름을 부서로",
  search: "부서 검색용",
};
const LACKS = {
  key: "API 키를 입력하면 쓸 수 있는 정책",
  vault: "서버에 볼트(--vault)가 있어야 하는 정책",
  directory: "서버에 직원 명부(--directory)가 있어야 하는 정책",
};

const $ = (id) => document.getElementById(id);
let cards = [];
let approved = null;
let pending = new AbortController();
/** Asks for a card's result on the current findings, and draws it. */
let fill;

const chosen = () => cards.find((card) => card.radio.checked);

export function showPolicies(policies) {
  const before = chosen()?.policy.name;
  cards = policies.filter((policy) => !policy.lacks).map(makeCard);
  (cards.find((card) => card.policy.name === before) ?? cards[0]).radio.checked = true;
  $("cards").replaceChildren(...cards.map((card) => card.element));
  const lines = Object.entries(LACKS).map(([lacks, reason]) => {
    const names = policies.filter((policy) => policy.lacks === lacks).map((policy) => policy.name);
    return names.length ? `${reason}: ${names.join(", ")}\n` : "";
  });
  $("unavailable").textContent = lines.join("");
}

/** Forget every result, with those still on their way, and withdraw approval. */
export function clearResults({ keepInView = false } = {}) {
  pending.abort();
  for (const card of cards) {
    card.result = null;
    card.element.classList.add("stale");
    if (!keepInView) card.output.replaceChildren();
  }
  setApproved(null);
}

/** `apply({ preset, approved }, signal)` asks the server for one policy's result. */
export function showResults(apply, entities) {
  clearResults({ keepInView: true });
  const { signal } = (pending = new AbortController());
  fill = async (card, approving) => {
    const choice = { preset: card.policy.preset, approved: approving };
    const answer = await apply(choice, signal).catch((error) => error);
    if (signal.aborted) return;
    card.element.classList.remove("stale");
    if (answer instanceof Error) {
      say(card.output, `적용하지 못했습니다. ${answer.message}`, "text failed");
      return;
    }
    card.result = answer.text;
    card.output.className = "text";
    highlight(card.output, answer.text, fromCodePoints(answer.text, answer.items), entities);
    const approves = approving && card === chosen();
    setApproved(approves ? card : approved);
    if (approves) $("download").focus();
  };
  for (const card of cards) fill(card, false);
}

function makeCard(policy) {
  const element = $("card").content.firstElementChild.cloneNode(true);
  const part = (selector) => element.querySelector(selector);
  element.dataset.policy = part("strong").textContent = policy.name;
  part(".about").textContent = policy.preset === null ? "서버 기본 정책" : ABOUT[policy.preset];
  part(".badge").hidden = !policy.stores;
  part("input").onchange = () => setApproved(null);
  return { policy, element, radio: part("input"), output: part(".text"), result: null };
}

function setApproved(card) {
  approved = card;
  const ready = (chosen()?.result ?? null) !== null;
  $("approve").disabled = !ready || Boolean(card);
  $("download").disabled = !card;
  if (card) say($("approval"), `${card.policy.name} 결과를 승인했습니다.`, "approved");
  else say($("approval"), ready ? "남은 개인정보가 없는지 확인하고 승인하세요." : "");
}

$("approve").onclick = () => {
  // A preview's tokens are not in the vault, so only the server's answer to this may be downloaded.
  const card = chosen();
  card.result = null;
  setApproved(null);
  fill(card, true);
};
$("download").onclick = () => download(approved.result, `anonymized-${approved.policy.name}.txt`);
