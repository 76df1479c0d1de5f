// The Check tab: the request that the state makes, its verdicts, and a model's reading under them.

import { Inspector } from "../inspector/inspector.js";
import { call } from "../page/gradio.js";
import { placeholder, runButton, statusLine, textBox } from "../page/parts.js";
import { ask, outcome } from "../page/requests.js";
import { exportHtml, plotly, site } from "../page/site.js";
import { replace, state } from "../page/state.js";
import { button, element, fill, percent, whenChanged } from "../shared/dom.js";
import { Verdicts } from "./verdicts.js";

const PURPOSE = "Paste any summary, such as a chatbot’s, and press Check.";

// Opening the tab downloads nothing. A press of a Check button does.
let mayDownload = !site.checker.download;

const request = () => ({ text: state.article, summary: state.summary, may_download: mayDownload });

function run() {
  mayDownload = true;
  return send();
}

function send() {
  const asked = request();
  return ask("check", asked, async function* (signal) {
    let whole = {};
    for await (const part of call("check", asked, signal)) {
      whole = { ...whole, ...part };
      if (whole.model) site.checker.download = 0;
      yield whole;
    }
  });
}

/** Under each summary on Summarize and Compare. */
export function checkButton(/** @type {Trace} */ trace) {
  const { download } = site.checker;
  const check = () => {
    mayDownload = true;
    replace({ tab: "check", summary: trace.summary });
    scrollTo(0, 0);
  };
  const title = download > 0 && `The first check downloads ${download} MB`;
  return button("Check this summary", check, { title });
}

/** @returns {import("../page/main.js").View} */
export function checkTab() {
  const box = textBox("summary", "Summary", "Paste a summary of the article");
  const status = statusLine("check", run);
  const [result, reading] = [element("div", { id: "verdicts" }), element("div", { id: "checked" })];
  let verdicts;
  let inspector;

  const start = whenChanged((statements, text) => {
    verdicts = statements && new Verdicts(statements, text, site.checker.errors);
    fill(result, verdicts?.node ?? placeholder(PURPOSE));
  });
  const update = whenChanged((reply, isPending, download) => {
    const label = `Download it (${download} MB) and check`;
    verdicts?.show(reply, isPending, download > 0 && button(label, run));
  });
  const showReading = whenChanged((view, noReading) => {
    inspector?.destroy();
    inspector = view && new Inspector(view, { plotly, exportHtml });
    fill(
      reading,
      view && element("h2", {}, `How ${view.trace.model} reads it, token by token`),
      view && element("p.muted", {}, "What it would copy or generate. This decides no verdict."),
      inspector?.node,
      noReading && element("p.notice", {}, `No reading, token by token: ${noReading}`),
    );
  });
  return {
    node: element("div.tab", {}, status.node, result, reading),
    fields: ["article", "summary"],
    beside: box.node,
    controls: runButton("check", "Check", run),
    run,
    arrive() {
      // The example's summary is of the example's article alone.
      const isStray =
        state.summary === site.summary && state.article !== Object.values(site.examples)[0];
      if (state.summary && !isStray && !outcome("check", request()).reply) send();
    },
    draw() {
      const now = outcome("check", request());
      const { reply } = now;
      box.draw();
      status.draw(now, working(reply));
      start(reply?.statements, reply?.text);
      update(reply, now.isPending, site.checker.download);
      showReading(reply?.reading, reply?.noReading);
    },
  };
}

function working(reply) {
  if (reply?.claims) return `Checked ${reply.claims.length} of ${reply.statements.length}…`;
  if (reply?.downloaded === undefined) return "Checking…";
  return `Downloading the entailment model, once: ${percent(reply.downloaded)}…`;
}
