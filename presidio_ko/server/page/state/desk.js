// All that is open in the page: the key, what the server offers, and the documents.

import { Failure, fetchSetup } from "./api.js";
import { Restoring } from "./restoring.js";
import { Review } from "./review.js";

export const MAX_FILES = 30;
const TYPING_PAUSE_MS = 600;

export class Desk {
  key = "";
  /** The last set-up that the server gave. It is for `key` only while `isConnected`. */
  setup = null;
  isConnected = false;
  failure = null;
  pasted = new Review(this, "", {}, null);
  reviews = [this.pasted];
  current = this.pasted;
  /** The files of the last choice that were not opened, each with its `name` and `error`. */
  refused = [];
  restoring = new Restoring(this);
  /** "review" or "restore". */
  mode = "review";

  #onChange;
  #isDue = false;
  #connection = new AbortController();
  #timer;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  get hasUnsavedWork() {
    return this.reviews.some((review) => !review.isBlank && !review.approved?.downloaded);
  }

  /** Start the work that is now due and tell the view, once for all changes of one moment. */
  changed() {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#startWork();
      this.#isDue = false;
      this.#onChange();
    });
  }

  setKey(key) {
    if (key === this.key) return;
    this.key = key;
    this.restoring.clear();
    this.#disconnect();
    this.#timer = setTimeout(() => this.connect(), TYPING_PAUSE_MS);
  }

  async connect() {
    const { signal } = this.#disconnect();
    const outcome = await fetchSetup(this.key, signal).catch((error) => error);
    if (signal.aborted) return;
    if (outcome instanceof Error) {
      this.failure = outcome;
    } else {
      Object.assign(this, { setup: outcome, isConnected: true });
      for (const review of this.reviews) review.reconnect(outcome.stamp);
    }
    this.changed();
  }

  setMode(mode) {
    this.mode = mode;
    this.changed();
  }

  show(review) {
    this.current = review;
    this.changed();
  }

  async open(files) {
    this.dismissRefusals();
    const { preset } = this.current;
    let isFirst = true;
    for (const file of files) {
      try {
        const review = new Review(this, await this.#contentOf(file), { name: file.name }, preset);
        this.reviews = [...this.reviews, review];
        if (isFirst) this.current = review;
        isFirst = false;
      } catch (error) {
        this.refused = [...this.refused, { name: file.name, error }];
      }
      this.changed();
    }
  }

  close(review) {
    review.cancel();
    this.reviews = this.reviews.filter((each) => each !== review);
    this.show(this.current === review ? this.reviews.at(-1) : this.current);
  }

  dismissRefusals() {
    this.refused = [];
    this.changed();
  }

  async #contentOf(file) {
    if (!this.setup) throw new Failure("offline");
    if (file.size > this.setup.max_file_bytes) throw Failure.pastLimit(this.setup.max_file_bytes, "bytes");
    if (this.reviews.length > MAX_FILES) throw Failure.pastLimit(MAX_FILES, "files");
    // A copy, so that saving the file again in another program cannot change what is approved.
    const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Failure("unreadable")));
    return new Blob([bytes]);
  }

  #disconnect() {
    clearTimeout(this.#timer);
    this.#connection.abort();
    Object.assign(this, { isConnected: false, failure: null });
    this.changed();
    return (this.#connection = new AbortController());
  }

  /** The document in view goes first, and the others wait their turn, one at a time. */
  #startWork() {
    if (!this.isConnected) return;
    if (this.current.nextStep) this.current.start(this.current.nextStep);
    if (this.reviews.some((review) => review.working)) return;
    const waiting = this.reviews.find((review) => review.nextStep === "reading");
    waiting?.start("reading");
  }
}
