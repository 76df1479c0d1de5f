// The summary over the diagram, and nothing else: for the lesson and for a projector.

import { KINDS, kindOf } from "../shared/colors.js";
import { button, card, element } from "../shared/dom.js";
import { Reading } from "../shared/reading.js";
import { Selection } from "../shared/selection.js";
import { markLegend, SummaryView } from "../shared/summary.js";
import { Diagram } from "./diagram.js";

const MEANINGS = {
  copied: "from the article",
  echoed: "generated, but the article has it at that place",
  new: "generated: the model’s own",
};

/** A newcomer needs no key to a kind of word that is not there. */
function keysFor({ tokens }, { marks, network }) {
  const present = new Set(tokens.map(kindOf));
  const kinds = Object.keys(KINDS).filter((kind) => present.has(kind));
  return [
    ...kinds.map((kind) => {
      const sample = element(`span.token.${kind}`, {}, kind);
      sample.style.backgroundColor = KINDS[kind].color;
      return element("span", {}, sample, ` ${MEANINGS[kind]}`);
    }),
    element("span.token.oov", {}, network.generates ? "rare: not in the vocabulary" : "rare"),
    present.has("unreachable") && element("span.token.unreachable", {}, "forced in"),
    ...markLegend(marks ?? []),
  ];
}

export class Stage {
  /**
   * @param {object} view See demo/views.py.
   * @param {object} host
   * @param {number} host.step Shown while no word is selected.
   * @param {boolean} host.isProjected
   * @param {(changes: {word?: number | null, part?: string | null}) => void} host.remember
   * @param {((gate: number | null, step: number) => void) | null} host.fixGate
   * @param {(isOn: boolean) => void} host.project
   */
  constructor(view, { step, isProjected, remember, fixGate, project }) {
    const reading = new Reading(view.trace);
    const count = reading.tokens.length;
    this.restingStep = Math.min(step, count - 1);
    this.summary = new SummaryView(reading, (index) => view.marks?.[index]);
    this.summary.colorBy("kind");
    this.diagram = new Diagram(
      reading,
      view.network,
      (part) => remember({ part }),
      fixGate && ((gate) => fixGate(gate, this.step)),
    );
    this.selection = new Selection(count, () => {
      this.update();
      if (this.selection.pinned !== this.word) remember({ word: this.selection.pinned });
    });
    this.stepNumber = element("span.muted", { "aria-live": "polite" });

    const controls = this.selection.controls(() => this.step);
    controls.append(button(isProjected ? "Leave" : "Projector", () => project(!isProjected)));
    const keys = element("div.legend", {}, ...keysFor(reading, view));
    const title = `Summary by ${view.trace.model}`;
    const body = element("div.summary-body", {}, this.summary.node);
    this.node = element(
      "div.stage",
      {},
      card("summary-card", title, [this.stepNumber, controls], body, keys),
      element("section.card.network-card", { "aria-label": "Network" }, this.diagram.node),
    );
    // From across a room, the keys must work wherever the focus is.
    this.selection.follow(this.summary.node, isProjected ? document : this.node);
  }

  get step() {
    return this.selection.step ?? this.restingStep;
  }

  /** @param {{word: number | null, part: string | null}} look */
  follow({ word, part }) {
    this.word = word !== null && word < this.selection.count ? word : null;
    this.part = part;
    if (this.word === this.selection.pinned) this.update();
    else this.selection.set(this.word, this.word !== null);
  }

  update() {
    const { step, selection } = this;
    this.summary.reveal(step);
    this.diagram.show(step, this.part);
    this.summary.mark("selected", [step]);
    this.stepNumber.textContent = `token ${step + 1} of ${selection.count}`;
    this.node.classList.toggle("playing", selection.isPlaying);
  }

  destroy() {
    this.selection.destroy();
    this.diagram.destroy();
  }
}
