// The text, its detection and the reviewer's corrections.

import { call } from "./api.js";
import { EXAMPLES } from "./examples.js";
import { fromCodePoints, toCodePoints, withValue } from "./findings.js";
import { clearResults, showPolicies, showResults } from "./results.js";
import { highlight, makeSwitch, say, selectedIn } from "./view.js";

const MAX_CHARACTERS = 100_000;
const TYPING_PAUSE_MS = 600;

const $ = (id) => document.getElementById(id);
let entities = null;
/** The text and its findings. Null unless detection succeeded on the text now in the box. */
let review = null;
/** Values added by hand. They outlive an edit, or fixing a typo would expose them again. */
const addedValues = new Map();
let selectedValue = "";
let detection = new AbortController();
let timer;

const ask = (path, body, signal) => call(path, { key: $("key").value.trim(), body, signal });

function restart(delay = 0) {
  detection.abort();
  clearTimeout(timer);
  review = null;
  select("");
  clearResults();
  $("highlighted").replaceChildren();
  $("retry").hidden = true;
  say($("status"), $("text").value.trim() ? "찾는 중…" : "");
  const { signal } = (detection = new AbortController());
  timer = setTimeout(() => detect(signal).catch((error) => signal.aborted || fail(error)), delay);
}

async function detect(signal) {
  if (!entities) setUp(await ask("page/setup", null, signal));
  const text = $("text").value;
  if (!text.trim()) return addedValues.clear();
  if (text.length > MAX_CHARACTERS) {
    throw new Error(`한 번에 ${MAX_CHARACTERS.toLocaleString("ko")}자까지 검토할 수 있습니다.`);
  }
  const found = await ask("analyze", { text, language: "ko" }, signal);
  signal.throwIfAborted();
  review = { text, findings: fromCodePoints(text, found) };
  for (const [value, entityType] of addedValues) addValue(value, entityType);
  showReview();
}

function fail(error) {
  say($("status"), `탐지하지 못해 승인할 수 없습니다. ${error.message}`, "failed");
  $("retry").hidden = false;
}

function setUp(setup) {
  entities = setup.entities;
  const options = Object.entries(entities).map(([name, [label]]) => new Option(label, name));
  $("mark-type").replaceChildren(...options);
  $("mark-type").value = "PERSON";
  showPolicies(setup.policies);
}

function addValue(value, entityType) {
  const level = (type) => entities[type][1];
  // An official number inside the value keeps its own rule, which is the strictest.
  const strict = (other) => level(other.entity_type) === "L1" && level(entityType) !== "L1";
  review.findings = withValue(review.text, review.findings, value, entityType, strict);
}

function showReview() {
  highlight($("highlighted"), review.text, review.findings, entities).forEach((mark, index) =>
    makeSwitch(mark, review.findings[index], applyPolicies),
  );
  applyPolicies();
}

function applyPolicies() {
  const { text } = review;
  const findings = toCodePoints(text, review.findings.filter((finding) => !finding.dropped));
  const dropped = review.findings.length - findings.length;
  say($("status"), `가릴 값 ${findings.length}개` + (dropped ? ` · 제외 ${dropped}개` : ""));
  showResults((choice, signal) => ask("page/apply", { text, findings, ...choice }, signal), entities);
}

function select(value) {
  selectedValue = review ? value : "";
  $("mark").disabled = !selectedValue;
}

document.addEventListener("selectionchange", () => {
  // Choosing the type can clear the browser's selection, and must not clear ours.
  if (document.activeElement.closest(".marking")) return;
  const box = $("text");
  const inBox = box.value.slice(box.selectionStart, box.selectionEnd).trim();
  select(document.activeElement === box ? inBox : selectedIn($("highlighted")));
});

$("mark").onclick = () => {
  addedValues.set(selectedValue, $("mark-type").value);
  addValue(selectedValue, $("mark-type").value);
  select("");
  showReview();
};
$("text").oninput = () => restart(TYPING_PAUSE_MS);
$("retry").onclick = () => restart();
$("key").oninput = () => {
  entities = null; // the key decides which policies can be used
  restart(TYPING_PAUSE_MS);
};

for (const [name, text] of Object.entries(EXAMPLES)) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: name });
  button.onclick = () => {
    $("text").value = text;
    addedValues.clear();
    restart();
  };
  $("examples").append(button);
}
restart();
