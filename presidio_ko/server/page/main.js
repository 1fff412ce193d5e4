// Joins the state to the views. Each view binds its controls once, and returns what redraws it.

import { Desk } from "./state/desk.js";
import { addingBar } from "./view/adding.js";
import { approvalBar } from "./view/approval.js";
import { documentsBar } from "./view/documents.js";
import { header } from "./view/header.js";
import { findingsList } from "./view/list.js";
import { originalPane } from "./view/original.js";
import { textBox } from "./view/pasting.js";
import { restorePane } from "./view/restore.js";
import { resultPane } from "./view/result.js";
import { savingBar } from "./view/saving.js";

const VIEWS = [header, documentsBar, textBox, originalPane, addingBar, findingsList, savingBar, resultPane, approvalBar, restorePane];

const desk = new Desk(() => redraws.forEach((redraw) => redraw()));
const redraws = VIEWS.map((view) => view(desk));

// Nothing is kept in the browser's storage, so leaving the page loses the work.
addEventListener("beforeunload", (event) => {
  if (desk.hasUnsavedWork) event.preventDefault();
});
desk.connect();
