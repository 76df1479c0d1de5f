// Controls that decode the same article again with one thing changed, and the result beside the last.

import { button, card, element, fill } from "../shared/dom.js";
import { differences } from "../shared/reading.js";
import { sentences } from "../shared/summary.js";

const HELP = {
  coverage: "remember where it has looked",
  block_repeats: "never the same three words",
  retell: "only safe edits of the article’s sentences",
};

/**
 * @param {object} view
 * @param {import("../shared/article.js").ArticleView} article
 * @param {(changes: object, description: string) => void} decode
 */
export function whatIfCard({ trace: { options }, lacks }, article, decode) {
  if (lacks.decoding) return card("what-if", "What if", [], element("p.muted", {}, lacks.decoding));

  const toggle = (name, label, noun) => {
    const isMasked = name === "coverage" && (options.block_repeats || options.retell);
    const off = isMasked ? "off, but a rule against repeats still on" : "off";
    const onchange = ({ target: { checked } }) =>
      decode({ [name]: checked }, `${noun} switched ${checked ? "on" : off}`);
    const state = { checked: options[name], disabled: Boolean(lacks[name]) };
    const input = element("input", { type: "checkbox", name, ...state, onchange });
    const help = element("span.muted", {}, lacks[name] ?? HELP[name]);
    return element("div.control", {}, element("label", {}, input, label), help);
  };
  const undo = (label, changes, result) => button(label, () => decode(changes, result));

  return card(
    "what-if",
    "What if",
    [
      element("span.muted", {}, "each change runs the model again"),
      options.hide?.length > 0 && undo("Unhide", { hide: [] }, "nothing hidden"),
      options.prefix?.length > 0 && undo("Undo my words", { prefix: "" }, "your words undone"),
    ],
    element(
      "div.controls",
      {},
      gateControl(options.force_p_gen, lacks.force_p_gen, decode),
      toggle("coverage", "Coverage", "coverage"),
      toggle("block_repeats", "Block repeats", "repeat blocking"),
      toggle("retell", "Retell", "retelling"),
      hideControl(options.hide ?? [], article, decode),
    ),
  );
}

/** @returns {[changes: object, description: string]} */
export function gateChange(/** @type {number | null} */ gate) {
  if (gate === null) return [{ force_p_gen: null }, "p_gen left to the model"];
  return [{ force_p_gen: gate }, `p_gen fixed at ${gate.toFixed(2)}, no retell or repeat blocking`];
}

function gateControl(forced, lack, decode) {
  const value = element("output", {}, (forced ?? 0.5).toFixed(2));
  const fix = () => decode(...gateChange(slider.valueAsNumber));
  const slider = element("input", {
    type: "range",
    name: "p_gen",
    min: 0,
    max: 1,
    step: 0.01,
    value: forced ?? 0.5,
    disabled: Boolean(lack),
    "aria-label": "p_gen: 0 only copies, 1 only generates",
    oninput: () => fill(value, slider.valueAsNumber.toFixed(2)),
    onchange: fix,
  });
  const isFixed = element("input", {
    type: "checkbox",
    name: "force_p_gen",
    checked: forced != null,
    disabled: Boolean(lack),
    onchange: () => (isFixed.checked ? fix() : decode(...gateChange(null))),
  });
  const label = element("label", {}, isFixed, "Fix p_gen at", value);
  const end = (text) => element("span.muted", {}, text);
  return element(
    "div.control",
    {},
    label,
    ...(lack ? [end(lack)] : [element("span.scale", {}, end("copy"), slider, end("generate"))]),
  );
}

function hideControl(hidden, article, decode) {
  const hint = element("span.muted", { role: "status" }, "keep its attention off that text");
  const hide = () => {
    const range = article.selectedRange();
    if (range) decode({ hide: [...hidden, range] }, "the selected text hidden from attention");
    else hint.textContent = "first select article text";
  };
  // Pressing a button would otherwise clear the selection that it is about to use.
  const keepSelection = { onmousedown: (event) => event.preventDefault() };
  return element("div.control", {}, button("Hide selected text", hide, keepSelection), hint);
}

/**
 * The earlier summary and the new one side by side, with the words that differ marked.
 * The earlier one may not be here, as when a link has just been opened.
 */
export function beforeAndAfter(before, summary, description, goBack) {
  const title = element("h3", {}, `With ${description}`);
  const back = button("Go back", goBack);
  if (!before) return element("div", {}, element("div.row", {}, title, back), summary.node);

  const texts = (reading) => reading.tokens.map((token) => token.text.toLowerCase());
  const [removed, added] = differences(texts(before), texts(summary.reading));
  summary.mark("changed", [...added]);
  const earlier = sentences(before, (token, step) =>
    element(removed.has(step) ? "del" : "span", {}, token.text),
  );
  const outcome =
    removed.size + added.size ? "changed words are in bold italics" : "the words are the same";
  title.append(element("span.muted", {}, outcome));
  return element(
    "div.versions",
    {},
    element(
      "div",
      {},
      element("h3", {}, "Before", back),
      element("div.summary.before", {}, ...earlier),
    ),
    element("div", {}, title, summary.node),
  );
}
