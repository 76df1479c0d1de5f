// Several files chosen at once, such as the traces of `pgn batch --traces`, opened one at a time.

import { button, element, fill } from "../shared/dom.js";

const byName = new Intl.Collator("en", { numeric: true });

/** @param {(file: File) => void} open Only then does a file leave the browser. */
export function fileStepper(open) {
  const list = element("select", { "aria-label": "File", onchange: () => go(list.selectedIndex) });
  const step = (text, label, by) =>
    button(text, () => go(list.selectedIndex + by), { "aria-label": label });
  const count = element("span.muted");
  const controls = [step("‹", "Previous file", -1), list, step("›", "Next file", 1), count];
  const node = element("span.row.file-stepper", { hidden: true }, ...controls);
  /** @type {File[]} */
  let files = [];

  function go(index) {
    list.selectedIndex = (index + files.length) % files.length;
    fill(count, `${list.selectedIndex + 1} of ${files.length}`);
    open(files[list.selectedIndex]);
  }

  /** @param {FileList} chosen */
  function take(chosen) {
    if (!chosen.length) return;
    files = [...chosen].sort((a, b) => byName.compare(a.name, b.name));
    list.replaceChildren();
    for (const { name } of files) list.append(element("option", {}, name));
    node.hidden = files.length === 1;
    go(0);
  }
  return { node, take };
}
