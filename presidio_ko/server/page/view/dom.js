// Small helpers of the views. Text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const { dataset, ...rest } = properties;
  const made = Object.assign(document.createElement(tag), rest);
  Object.assign(made.dataset, dataset);
  made.append(...children.filter(Boolean));
  return made;
}

/** Put `nodes` into `parent`. There may be more of them than a call takes arguments. */
export function fill(parent, nodes) {
  const fragment = document.createDocumentFragment();
  for (const node of nodes) fragment.append(node);
  parent.replaceChildren(fragment);
  return parent;
}

/** An unchanged text is left alone, or a screen reader would read it out again. */
export function say(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** `draw`, but only when an argument differs from the last call's, so that a selection survives. */
export function whenChanged(draw) {
  let last = null;
  return (...inputs) => {
    if (last?.every((each, index) => each === inputs[index])) return;
    last = inputs;
    draw(...inputs);
  };
}

/** Scroll `pane` alone until `target` shows. On a phone the whole page must not jump. */
export function reveal(pane, target) {
  if (!target) return;
  const outer = pane.getBoundingClientRect();
  const inner = target.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
  if (inner.left < outer.left || inner.left > outer.right) pane.scrollLeft += inner.left - outer.left - outer.width / 3;
}

/** Whether the reviewer agrees to `action` after reading `title` and `content`. */
export function confirmed(title, action, ...content) {
  say($("question-title"), title);
  say($("question-yes"), action);
  $("question-body").replaceChildren(...content);
  const dialog = $("question");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

export function download(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
