// What this browser keeps: the way back to earlier work, and the way to clear it all.

import { button, element, fill, menu, whenChanged } from "../shared/dom.js";
import { WORK } from "./fields.js";
import { clearResults } from "./requests.js";
import { bringBack, clearState, isUnsaved, state } from "./state.js";

const KEPT = "Your texts, points and results are kept in this browser, and nowhere else.";
const NOT_KEPT = "This browser will not store your work, so a reload would lose it.";

/** @param {(field?: string) => void} onChange */
export function savedMenu(onChange) {
  const [note, list] = [element("p"), element("ul")];
  const clear = async () => {
    panel.hidePopover();
    const cleared = clearResults();
    clearState();
    await cleared;
    onChange();
  };
  const clearButton = button("Clear everything", clear, { class: "action danger" });
  const { node, opener, panel } = menu("saved", "Saved", note, list, clearButton);

  const row = (item) => {
    const { field, value } = item;
    const restore = () => {
      panel.hidePopover();
      bringBack(item);
      onChange(field);
    };
    const start = field === "points" ? `${value.length} of them` : value.slice(0, 120);
    const label = [element("b", {}, WORK[field]), element("span", {}, start)];
    return element("li", {}, ...label, button("Bring back", restore));
  };
  const draw = whenChanged((earlier, hasFailed) => {
    fill(opener, hasFailed ? "Not saved" : "Saved");
    opener.classList.toggle("danger", hasFailed);
    fill(note, hasFailed ? NOT_KEPT : KEPT);
    fill(list, ...earlier.map(row));
  });
  return { node, draw: () => draw(state.earlier, isUnsaved) };
}
