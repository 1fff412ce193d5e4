// Drawing text with highlights, and reading a selection back. Text only ever becomes text nodes.

/** Fill `element` with `text`, and return the <mark> of each span. */
export function highlight(element, text, spans, entities) {
  const content = document.createDocumentFragment();
  let position = 0;
  const marks = spans.map((span) => {
    const mark = document.createElement("mark");
    const [label, level] = entities[span.entity_type];
    Object.assign(mark.dataset, { type: span.entity_type, label, level });
    mark.textContent = text.slice(span.start, span.end);
    content.append(text.slice(position, span.start), mark);
    position = span.end;
    return mark;
  });
  content.append(text.slice(position));
  element.replaceChildren(content);
  return marks;
}

/** Make a highlight a switch for the mouse and the keyboard. */
export function makeSwitch(mark, finding, onChange) {
  const show = () => {
    mark.classList.toggle("dropped", Boolean(finding.dropped));
    mark.ariaChecked = String(!finding.dropped);
    mark.title = finding.dropped ? "누르면 다시 가립니다" : "누르면 제외합니다";
  };
  const toggle = () => {
    finding.dropped = !finding.dropped;
    show();
    onChange();
  };
  Object.assign(mark, { role: "switch", tabIndex: 0 });
  mark.classList.toggle("added", Boolean(finding.added));
  // A drag that ends on a highlight is a selection, and must not expose the value.
  mark.onclick = () => selectedIn(mark.parentElement) || toggle();
  mark.onkeydown = (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    toggle();
  };
  show();
}

export function selectedIn(element) {
  const selection = getSelection();
  const range = selection.rangeCount ? selection.getRangeAt(0) : null;
  return range && element.contains(range.commonAncestorContainer) ? range.toString().trim() : "";
}

export function say(element, message, className = "") {
  element.textContent = message;
  element.className = className;
}

export function download(text, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
