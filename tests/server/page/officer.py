"""What a person does on the page, with a real mouse and keyboard."""

import base64

TEXT = "김하늘 고객님이 010-2345-6789로 연락했습니다."
HIDDEN = "<PERSON> 고객님이 <PHONE_NUMBER>로 연락했습니다."

_BOX_OF = """(pane, value) => {
  const nodes = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode() && !nodes.currentNode.data.includes(value));
  const range = new Range();
  range.setStart(nodes.currentNode, nodes.currentNode.data.indexOf(value));
  range.setEnd(nodes.currentNode, range.startOffset + value.length);
  return range.getBoundingClientRect().toJSON();
}"""
_TRANSFER_OF = """files => {
  const transfer = new DataTransfer();
  for (const [name, data] of Object.entries(files)) {
    transfer.items.add(new File([Uint8Array.from(atob(data), c => c.charCodeAt(0))], name));
  }
  return transfer;
}"""


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


class Officer:
    def __init__(self, page):
        self.page = page
        self.result = page.locator("#result:not(.stale)")

    def __getitem__(self, id_):
        return self.page.locator(f"#{id_}")

    def wait(self):
        expect(self["approve"]).to_be_enabled()

    def group(self, value):
        return self["groups"].get_by_role("option").filter(has_text=value)

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def select(self, value):
        self.wait()
        box = self["highlighted"].evaluate(_BOX_OF, value)
        middle = box["top"] + box["height"] / 2
        self.drag((box["left"] + 1, middle), (box["right"] - 1, middle))
        expect(self["mark-value"]).to_have_value(value)

    def add(self, value, entity_type):
        self.select(value)
        self["mark-type"].select_option(entity_type)
        self["mark"].click()

    def leave_visible(self, value):
        self.group(value).click()
        self["show-all"].click()

    def drop(self, files):
        encoded = {name: base64.b64encode(data).decode() for name, data in files.items()}
        transfer = self.page.evaluate_handle(_TRANSFER_OF, encoded)
        self.page.dispatch_event("body", "drop", {"dataTransfer": transfer})

    def approve(self):
        self["approve"].click()
        if self["question"].is_visible():
            self["question-yes"].click()

    def download(self, button="download"):
        """The name and the bytes of what `button` gives."""
        with self.page.expect_download() as download:
            self[button].click()
        return download.value.suggested_filename, download.value.path().read_bytes()

    def approved_text(self):
        self.approve()
        return self.download()[1].decode()
