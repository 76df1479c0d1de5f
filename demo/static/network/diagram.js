// The network at one step, laid out like Figure 3 of See et al., with the trace's own numbers.

import { button, decimal, element, fill, whenChanged } from "../shared/dom.js";
import { equation } from "../shared/math.js";
import { spelled, visible } from "../shared/reading.js";
import { Bars } from "./bars.js";
import { mixture } from "./distributions.js";
import { EXPLANATIONS } from "./explanations.js";
import { Reader } from "./reader.js";
import { Wires } from "./wires.js";

const WORDS_WRITTEN = 3;
// The arrow keys change a slider many times in a row, and only the last is worth a decode.
const SETTLE = 250;
const HINT = "Choose any part to see what it does, and its equation with this step’s numbers.";

/** @type {[string, string][]} */
const LINKS = [
  ["encoder", "coverage"],
  ["decoder", "attention"],
  ["attention", "context"],
  ["context", "vocabulary"],
  ["decoder", "vocabulary"],
  ["context", "gate"],
  ["gate", "copy"],
  ["gate", "generate"],
];

export class Diagram {
  /** @type {Record<string, HTMLElement>} Those that this model has. */
  parts = {};
  /** @type {string | null} The part whose equation is open. */
  opened = null;
  /** @type {number | null} Where the visitor is holding the gate. */
  held = null;

  /**
   * @param {import("../shared/reading.js").Reading} reading
   * @param {NetworkKind} network
   * @param {(part: string | null) => void} onOpen `show` is the way back in.
   * @param {((gate: number | null) => void) | null} fixGate Null where nothing can be decoded.
   */
  constructor(reading, network, onOpen, fixGate) {
    this.reading = reading;
    this.network = network;
    this.onOpen = onOpen;
    this.reader = new Reader(reading);
    this.final = new Bars(5);
    this.vocabulary = new Bars(3);
    this.outcome = element("span.outcome");
    this.written = element("div.cells");
    this.weights = { copy: element("b"), generate: element("b") };
    this.explanation = element("div.explanation");
    this.close = button("×", () => onOpen(null), { class: "close", "aria-label": "Close" });

    const nodes = this.lay(fixGate);
    const has = (name) => name in this.parts;
    const paths = {
      ...(network.copies && { copy: "attention" }),
      ...(network.generates && { generate: "vocabulary" }),
    };
    this.wires = new Wires(
      this.parts,
      LINKS.filter((link) => link.every(has)),
      paths,
    );
    this.frame = element("div.figure", {}, this.wires.node, ...nodes);
    this.node = element("div.diagram", {}, this.frame, this.explanation);
    this.size = new ResizeObserver(() => this.draw() && this.wires.draw());
    this.size.observe(this.frame);
  }

  lay(fixGate) {
    const { copies, generates } = this.network;
    const { rows, map } = this.reader;
    const lack = (name, text) => element(`p.lack.${name}`, {}, text);
    const isCovered = this.reading.trace.options.coverage;
    return [
      this.part("source", "Article", rows.article, map),
      this.part("encoder", "Encoder", rows.encoder),
      this.part("decoder", "Decoder", this.written),
      this.part("attention", "Attention", rows.attention),
      this.part("coverage", isCovered ? "Coverage" : "Coverage (not used)", rows.coverage),
      generates && this.part("context", "Context"),
      generates
        ? this.part("vocabulary", "Vocabulary", this.vocabulary.node)
        : lack("vocabulary", "No vocabulary: this model can only point at the article."),
      copies && this.valve("copy", "Copy", "1 − p_gen"),
      copies && generates
        ? this.gate(fixGate)
        : lack(
            "gate",
            `No gate to choose a path: this model only ${copies ? "copies" : "generates"}.`,
          ),
      generates && this.valve("generate", "Generate", "p_gen"),
      this.part("final", "Final distribution", this.outcome, this.final.node),
    ];
  }

  part(name, label, ...content) {
    const open = ({ target }) => target.closest("input, .action") || this.toggle(name);
    const title = element("button.part-name", { type: "button", name: `part-${name}` }, label);
    this.parts[name] = element(`div.part.${name}`, { onclick: open }, title, ...content);
    return this.parts[name];
  }

  toggle(part) {
    this.onOpen(this.opened === part ? null : part);
    // It may stand below the screen's edge.
    if (this.opened) this.explanation.scrollIntoView({ block: "nearest" });
  }

  valve(path, label, share) {
    const { copies, generates } = this.network;
    const weight = element("span", {}, element("span", {}, `${share} = `), this.weights[path]);
    const content = [element("b", {}, label), copies && generates && weight];
    this.parts[path] = element(`div.valve.${path}`, {}, ...content);
    return this.parts[path];
  }

  gate(fixGate) {
    const letGo = () => {
      clearTimeout(this.settling);
      this.settling = setTimeout(() => (fixGate ? fixGate(this.held) : this.hold(null)), SETTLE);
    };
    this.slider = element("input", {
      type: "range",
      name: "gate-slider",
      min: 0,
      max: 1,
      step: 0.01,
      "aria-label": "The gate, p_gen: 0 only copies, 1 only generates",
      oninput: () => this.hold(this.slider.valueAsNumber),
      onchange: letGo,
      disabled: this.network.isDerived,
    });
    this.gateValue = element("b.gate-value");
    const isFixed = this.reading.trace.options.force_p_gen != null;
    const hint = this.network.isDerived ? "derived, not learned" : "drag it";
    const aside =
      isFixed && fixGate
        ? button("Free it", () => fixGate(null), { title: "Let the model set the gate again" })
        : element("small", {}, isFixed ? "fixed" : hint);
    return this.part("gate", "Gate", this.gateValue, aside, this.slider);
  }

  hold(gate) {
    clearTimeout(this.settling);
    this.held = gate;
    this.draw();
  }

  /** @param {number} step @param {string | null} part */
  show = whenChanged((step, part) => {
    if (step !== this.step) this.held = null;
    this.step = step;
    this.opened =
      Object.hasOwn(this.parts, part) && Object.hasOwn(EXPLANATIONS, part) ? part : null;
    this.draw();
  });

  /** Returns whether it did: out of view it has no width to fit the article's words to. */
  draw() {
    if (!this.frame.isConnected || !this.frame.clientWidth) return false;
    const { reading, step, network } = this;
    const token = reading.tokens[step];
    const gate = this.held ?? token.p_gen;
    const words = mixture(token, gate, this.final.count);

    this.reader.show(step);
    this.showWritten();
    this.vocabulary.show(mixture(token, 1, this.vocabulary.count), 1, token.id);
    this.final.show(words, gate, this.held === null ? token.id : words[0].id);
    const { prefix } = reading.trace.options;
    const isGiven = Array.isArray(prefix) && step < prefix.length;
    fill(this.outcome, this.held === null ? outcome(token, words[0], isGiven) : preview(words[0]));
    this.frame.style.setProperty("--gate", String(gate));
    this.frame.classList.toggle("held", this.held !== null);
    // Both from one rounding, so that they add up to 1.
    fill(this.weights.generate, gate.toFixed(2));
    fill(this.weights.copy, (1 - Number(gate.toFixed(2))).toFixed(2));
    if (this.slider) {
      this.slider.valueAsNumber = gate;
      fill(this.gateValue, `p_gen = ${gate.toFixed(2)}`);
    }

    for (const [name, part] of Object.entries(this.parts)) {
      part.querySelector(".part-name")?.setAttribute("aria-expanded", String(name === this.opened));
    }
    const moment = { reading, step, token, gate, network };
    const [text, ...equations] = EXPLANATIONS[this.opened]?.(moment) ?? [HINT];
    const typeset = equations.map((pieces) => equation(...pieces));
    fill(
      this.explanation,
      element("p", {}, text),
      element("div.equations", {}, ...typeset),
      this.opened && this.close,
    );
    this.explanation.classList.toggle("open", this.opened !== null);
    return true;
  }

  /** A state for each of the last words written. The latest is this step's. */
  showWritten() {
    const texts = ["(start)", ...this.reading.tokens.map(({ text }) => visible(text))];
    const cells = texts
      .slice(0, this.step + 1)
      .slice(-WORDS_WRITTEN)
      .map((text) =>
        element("div.cell", {}, element("span.state", {}, "s"), element("span.label", {}, text)),
      );
    fill(this.written, ...cells);
  }

  destroy() {
    clearTimeout(this.settling);
    this.size.disconnect();
  }
}

function outcome(token, likeliest, isGiven) {
  if (token.origin === "unreachable") return "forced: it could not write this";
  if (isGiven && likeliest.id !== token.id) {
    return `“${spelled(token.text)}” was forced, in place of “${spelled(likeliest.text)}”`;
  }
  const how = token.origin === "copied" ? "copied" : "generated";
  const aside = likeliest.id === token.id ? "" : ", though not the likeliest";
  return `“${spelled(token.text)}” is ${how}${aside}`;
}

function preview(likeliest) {
  return `“${spelled(likeliest.text)}” now leads, at ${decimal(likeliest.prob)}`;
}
