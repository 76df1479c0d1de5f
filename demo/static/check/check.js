// The Check tab: anyone's summary, held against the article.

import { Inspector } from "../inspector/inspector.js";
import { placeholder, runButton, statusLine, textBox } from "../page/parts.js";
import { ask, askOnce, outcome } from "../page/requests.js";
import { exportHtml, plotly, site } from "../page/site.js";
import { replace, state } from "../page/state.js";
import { button, element, fill, whenChanged } from "../shared/dom.js";

const PURPOSE = "Paste any summary, such as a chatbot’s, and press Check.";

const request = () => ({ text: state.article, summary: state.summary });

/** Under each summary on Summarize and Compare. */
export function checkButton(/** @type {Trace} */ trace) {
  return button("Check this summary", () => replace({ tab: "check", summary: trace.summary }));
}

/** @returns {import("../page/main.js").View} */
export function checkTab() {
  const run = () => ask("check", request());
  const box = textBox("summary", "Summary", "Paste a summary of the article");
  const status = statusLine("check", run);
  const result = element("div", { id: "checked" });
  let inspector;
  const show = whenChanged((view) => {
    inspector?.destroy();
    inspector = view && new Inspector(view, { plotly, exportHtml });
    fill(result, inspector?.node ?? placeholder(PURPOSE));
  });
  return {
    node: element("div.tab", {}, status.node, result),
    fields: ["article", "summary"],
    beside: box.node,
    controls: runButton("check", "Check", run),
    run,
    // The example's summary is of the example's article alone.
    arrive: () => state.summary && state.summary !== site.summary && askOnce("check", request()),
    draw() {
      const now = outcome("check", request());
      box.draw();
      status.draw(now, "Checking…");
      show(now.reply);
    },
  };
}
