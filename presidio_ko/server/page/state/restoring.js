// Putting the originals back into a pasted answer or a file.

import { Failure, blobOf, work } from "./api.js";

export class Restoring {
  working = null;
  failure = null;
  /** The restored `file` and its `name`, or the `text`; how many were `restored`; and `warnings`. */
  result = null;

  #desk;

  constructor(desk) {
    this.#desk = desk;
  }

  /** `content` is a string or a File. */
  async restore(content) {
    this.clear();
    const working = (this.working = new AbortController());
    const outcome = await this.#ask(content, working.signal).catch((error) => error);
    if (this.working !== working) return;
    this.working = null;
    if (outcome instanceof Error) this.failure = outcome;
    else this.result = outcome;
    this.#desk.changed();
  }

  /** Stop, and take the originals off the screen. */
  clear() {
    this.working?.abort();
    this.working = this.failure = this.result = null;
    this.#desk.changed();
  }

  async #ask(content, signal) {
    const { name } = content;
    const most = this.#desk.setup.max_file_bytes;
    if (content.size > most) throw Failure.pastLimit(most, "bytes");
    const answer = await work("restore", { name }, content, { key: this.#desk.key, signal });
    const file = blobOf(answer.file);
    if (!name) return { ...answer, file, name: "글.txt", text: await file.text() };
    return { ...answer, file, name: answer.suffix ? name.replace(/\.[^.]*$/, answer.suffix) : name };
  }
}
