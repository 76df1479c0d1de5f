// Buttons that copy the summary and save the trace.

import { button, download, element, fill } from "../shared/dom.js";

export function takeAway(view, exportHtml) {
  const copy = button("Copy text", async () => {
    try {
      await navigator.clipboard.writeText(view.trace.summary);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Not allowed here"; // the clipboard needs HTTPS or localhost
    }
    setTimeout(() => fill(copy, "Copy text"), 1500);
  });
  const saveJson = () => download("trace.json", "application/json", JSON.stringify(view.trace));
  const saveHtml = async () => download("summary.html", "text/html", await exportHtml(view));
  return element(
    "div.actions",
    {},
    copy,
    button("Save JSON", saveJson, { title: "The whole trace, which this page can open again" }),
    exportHtml &&
      button("Save HTML", saveHtml, { title: "One file that stays interactive offline" }),
  );
}
