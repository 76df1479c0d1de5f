// What each model is good for and how long it takes: beside Gradio's dropdown, and inside its list.

import { element, fill } from "../shared/dom.js";

/** @returns {(view: {chosen: string, notes: object}) => void} See model_note in demo/views.py. */
export function modelNotes(root) {
  let known = {};
  const dropdown = document.getElementById("model");
  const annotate = () => {
    for (const option of dropdown.querySelectorAll("[role=option]")) {
      const note = known[option.ariaLabel];
      if (note) option.setAttribute("data-note", `${note.purpose}\n${note.cost}`.trim());
    }
  };
  // The list is made afresh each time that it opens.
  new MutationObserver(annotate).observe(dropdown, { childList: true, subtree: true });

  return ({ chosen, notes }) => {
    known = notes;
    annotate();
    const { purpose, cost } = notes[chosen];
    fill(root, element("p.muted", { title: purpose }, `${cost} ${purpose}`));
  };
}
