// One document under review. It knows nothing of the DOM: the views read it and call its methods.

import { Failure, work } from "./api.js";
import { NONE, between, isEmpty, moved, through } from "./corrections.js";
import { resolve } from "./findings.js";
import { changeBetween } from "./offsets.js";
import { screensOf } from "./screens.js";
import * as steps from "./steps.js";

/** What the server gives, in order. Each is made from those before it, and goes when they go. */
const STEPS = ["reading", "matches", "preview", "approved"];
const TYPING_PAUSE_MS = 600;
const CORRECTING_PAUSE_MS = 150;

export class Review {
  reading = null;
  matches = null;
  preview = null;
  approved = null;
  corrections = NONE;
  history = [];
  /** The request under way: its `step` and latest `progress`. */
  working = null;
  /** The `step` that failed and its `error`. Nothing goes on until a retry or a change. */
  failure = null;
  /** Something that happened to the review without being asked for. */
  notice = null;
  /** The group and the occurrence that the reviewer is looking at. */
  cursor = { key: null, index: 0 };
  screenIndex = 0;

  #desk;
  #paused = false;
  #timer;
  #resolved = { inputs: [] };
  #lastPieces = null;
  #refreshed = false;

  /** `content` is pasted text, or a file's bytes with its `name` in `options`. */
  constructor(desk, content, options, preset) {
    this.#desk = desk;
    Object.assign(this, { content, options, preset });
  }

  get isFile() {
    return "name" in this.options;
  }

  get isBlank() {
    return !this.isFile && !this.content.trim();
  }

  get policy() {
    const usable = this.#desk.setup.policies.filter((policy) => !policy.lacks);
    return usable.find((policy) => policy.preset === this.preset) ?? usable[0];
  }

  /** The `spots`, `groups` and `screens`. The same object for as long as they are the same. */
  get findings() {
    if (!this.reading) return null;
    const { reading, corrections, matches } = this;
    const { entities } = this.#desk.setup;
    const keepsRegions = this.policy.keeps_regions;
    const inputs = [reading, corrections, matches, keepsRegions, entities];
    if (inputs.some((each, index) => each !== this.#resolved.inputs[index])) {
      const found = resolve({ reading, corrections, matches: matches ?? [], keepsRegions, entities });
      this.#resolved = { inputs, ...found, screens: screensOf(reading, found.spots) };
    }
    return this.#resolved;
  }

  get group() {
    const groups = this.findings?.groups ?? [];
    return groups.find((group) => group.key === this.cursor.key) ?? groups[0];
  }

  get spot() {
    const spots = this.group?.spots ?? [];
    return spots[this.cursor.index] ?? spots[0];
  }

  get screen() {
    return this.findings?.screens[this.screenIndex] ?? this.findings?.screens[0];
  }

  get canApprove() {
    return Boolean(this.preview) && !this.approved && !this.working && this.#desk.isConnected;
  }

  /** The step that waits to be started. Approval never starts by itself. */
  get nextStep() {
    if (this.isBlank || this.working || this.failure || this.#paused) return null;
    return STEPS.slice(0, -1).find((step) => !this[step]) ?? null;
  }

  /** While Hangul is being composed, the text ends in half a syllable and is not sent. */
  setText(text, { composing = false } = {}) {
    const change = changeBetween(this.content, text);
    const isAnother = !text || change.kept * 2 < Math.min(this.content.length, text.length);
    this.content = text;
    this.#move(through(change));
    if (isAnother && !isEmpty(this.corrections)) {
      this.history.push(this.corrections);
      this.corrections = NONE;
      this.notice = "another-text";
    }
    this.#redo("reading", composing ? Infinity : TYPING_PAUSE_MS);
  }

  /** Begin again with `text`, as a document of its own. */
  replaceText(text) {
    Object.assign(this, { content: text, corrections: NONE, history: [], notice: null });
    this.#redo("reading");
  }

  setOptions(options) {
    this.options = { ...this.options, ...options };
    this.#redo("reading");
  }

  setPreset(preset) {
    this.preset = preset;
    this.#redo("preview");
  }

  /** `change` is a function of corrections.js, and `details` are its further arguments. */
  correct(change, ...details) {
    this.history.push(this.corrections);
    this.#setCorrections(change(this.corrections, ...details));
  }

  undo() {
    if (this.history.length) this.#setCorrections(this.history.pop());
  }

  /** Look at one occurrence of the group with `key`, on the screen that has it. */
  goTo(key, index = 0) {
    this.cursor = { key, index };
    const { spot, group } = this;
    const has = (screen) => (spot ? screen.pieces.includes(spot.piece) : group?.box && screen.page === group.box[0]);
    const found = this.findings?.screens.findIndex(has) ?? -1;
    this.showScreen(found < 0 ? this.screenIndex : found);
  }

  showScreen(index) {
    this.screenIndex = index;
    this.#desk.changed();
  }

  approve() {
    if (this.canApprove) this.start("approved");
  }

  markDownloaded() {
    this.approved.downloaded = true;
    this.#desk.changed();
  }

  dismissNotice() {
    this.notice = null;
    this.#desk.changed();
  }

  cancel() {
    if (!this.working) return;
    this.working.controller.abort();
    this.failure = { step: this.working.step, error: new Failure("cancelled") };
    this.working = null;
    this.#desk.changed();
  }

  retry() {
    const step = this.failure?.step;
    this.failure = null;
    if (step === "approved") this.approve();
    this.#desk.changed();
  }

  /** The server or the key is another one now. What was made under other settings is made again. */
  reconnect(stamp) {
    const isStale = this.reading && this.reading.stamp !== stamp;
    if (isStale && this.preview) this.notice ??= "settings-changed";
    if (this.failure?.error.reason === 401) this.failure = null;
    // A request under way was made with the key of before.
    if (isStale || this.working?.step === "reading") this.#redo("reading");
  }

  async start(step) {
    const working = { step, controller: new AbortController(), progress: null };
    Object.assign(this, { working, failure: null });
    this.#desk.changed();
    const ask = (route, head, content, onEvent) =>
      work(route, head, content, {
        key: this.#desk.key,
        signal: working.controller.signal,
        onEvent: (event) => {
          onEvent?.(event);
          working.progress = event;
          this.#desk.changed();
        },
      });
    const outcome = await steps[step](this, ask).catch((error) => error);
    if (this.working !== working) return; // cancelled, or overtaken by a change
    this.working = null;
    if (outcome instanceof Error) this.#fail(step, outcome);
    else this.#keep(step, outcome);
    this.#desk.changed();
  }

  #keep(step, outcome) {
    this[step] = outcome;
    if (step === "preview") this.#refreshed = false;
    if (step === "approved") this.notice = null;
    if (step !== "reading") return;
    if (this.isFile && this.#lastPieces) this.#move(between(this.#lastPieces, outcome.pieces));
    this.#lastPieces = outcome.pieces;
    if (outcome.stamp !== this.#desk.setup.stamp) this.#desk.connect();
  }

  #fail(step, error) {
    const needsOcr = step === "reading" && /Give --ocr/.test(error.message) && !this.options.ocr;
    if (needsOcr && this.#desk.setup.ocr) {
      this.setOptions({ ocr: true });
    } else if (error.reason === 409 && !this.#refreshed) {
      this.#refreshed = true;
      this.notice = "settings-changed";
      this.#redo("reading");
      this.#desk.connect();
    } else {
      this.failure = { step, error };
    }
  }

  #setCorrections(corrections) {
    const isSameSearch = corrections.added === this.corrections.added;
    Object.assign(this, { corrections, notice: null });
    this.#redo(isSameSearch ? "preview" : "matches", CORRECTING_PAUSE_MS);
  }

  #move(move) {
    this.corrections = moved(this.corrections, move);
    this.history = this.history.map((each) => moved(each, move));
  }

  /** Forget `first` and all that was made from it, and make them again after `pause`. */
  #redo(first, pause = 0) {
    const stale = STEPS.slice(STEPS.indexOf(first));
    for (const step of stale) this[step] = null;
    if (stale.includes(this.working?.step)) this.cancel();
    if (stale.includes(this.failure?.step)) this.failure = null;
    clearTimeout(this.#timer);
    this.#paused = pause > 0;
    if (this.#paused && pause < Infinity) {
      this.#timer = setTimeout(() => {
        this.#paused = false;
        this.#desk.changed();
      }, pause);
    }
    this.#desk.changed();
  }
}
