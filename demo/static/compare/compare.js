// The Compare tab: its inputs, and the request that they make.

import { placeholder, runButton, statusLine, textBox } from "../page/parts.js";
import { ask, askOnce, outcome } from "../page/requests.js";
import { site } from "../page/site.js";
import { redraw, state, update } from "../page/state.js";
import { element, fill, whenChanged } from "../shared/dom.js";
import { comparison } from "./comparison.js";

const REFERENCE = "Optional: a summary that a person wrote, to score the word overlap (ROUGE)";

const request = () => ({
  text: state.article,
  reference: state.reference,
  block_repeats: state.blockRepeats,
  with_backbones: state.withBackbones,
});

const slowModels = () => Object.keys(site.models).filter((name) => !site.models[name].isSmall);
const megabytes = () => slowModels().reduce((sum, name) => sum + site.models[name].download, 0);

/** @returns {import("../page/main.js").View} */
export function compareTab() {
  const hasBothKinds = slowModels().length % Object.keys(site.models).length > 0;
  /** @param {typeof askOnce} send */
  async function submit(send) {
    site.models = (await send("compare", request()))?.models ?? site.models;
    redraw();
  }
  const run = () => submit(ask);
  const arrive = () => {
    const wouldDownload = (state.withBackbones || !hasBothKinds) && megabytes() > 0;
    if (state.article.trim() && !wouldDownload) submit(askOnce);
  };
  const toggle = (field, title) => {
    const input = element("input", { type: "checkbox", name: field });
    input.onchange = () => {
      update({ [field]: input.checked });
      arrive();
    };
    const text = element("span");
    const draw = (label) => {
      input.checked = state[field];
      text.textContent = label;
    };
    return { node: element("label.option", { title }, input, text), draw };
  };

  const box = textBox("reference", "Reference summary", REFERENCE);
  const repeats = toggle("blockRepeats", "The two rules that Summarize adds to the search");
  const backbones = toggle("withBackbones");
  const status = statusLine("compare", run);
  const result = element("div", { id: "comparison" });
  const show = whenChanged((reply) => {
    fill(result, reply ? comparison(reply) : placeholder("Each model’s summary will appear here."));
  });
  const controls = [hasBothKinds && backbones.node, runButton("compare", "Compare", run)];
  return {
    node: element("div.tab", {}, status.node, result),
    fields: ["article", "reference", "blockRepeats", "withBackbones"],
    beside: box.node,
    controls: element("div.tab-controls", {}, repeats.node, ...controls),
    run,
    arrive,
    draw() {
      const now = outcome("compare", request());
      const download = megabytes() ? `; ${megabytes().toLocaleString("en")} MB to download` : "";
      box.draw();
      repeats.draw("Block repeats, and retell");
      backbones.draw(
        `Add ${new Intl.ListFormat("en-GB").format(slowModels())} (slower${download})`,
      );
      status.draw(now, "Each model is writing…");
      show(now.reply);
    },
  };
}
