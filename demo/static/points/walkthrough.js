// Stepping through the network's choices: what it pointed at, and what else it weighed.

import { button, card, decimal, element, fill, percent } from "../shared/dom.js";
import { END } from "./traces.js";

const CANDIDATES = 4;
const SURE = 0.95;
const MILLISECONDS_A_STEP = 650;
const KINSHIP =
  "The summarizer copies a word with this same attention. Here nothing is generated, so the" +
  " attention is the whole output, and any number of points will do.";

const name = (choice) => (choice === END ? "the end token" : `point ${choice}`);
const confidence = ({ choice, probabilities }) => probabilities[choice];

export class Walkthrough {
  /** @param {() => void} onStep */
  constructor(onStep) {
    this.onStep = onStep;
    this.steps = [];
    this.title = element("span", {}, "Steps");
    this.play = button("Play", () => (this.timer ? this.stop() : this.start()), {
      class: "action play",
    });
    const jump = (label, text, to) => button(text, () => this.pick(to()), { "aria-label": label });
    const controls = element(
      "div.actions",
      {},
      jump("First step", "|‹", () => 0),
      jump("Previous step", "‹", () => this.step - 1),
      jump("Next step", "›", () => this.step + 1),
      this.play,
    );
    this.detail = element("div.step", { "aria-live": "polite" });
    this.sequence = element("div.sequence", {
      role: "group",
      "aria-label": "The choices in order",
      onkeydown: (event) => {
        const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!by) return;
        event.preventDefault();
        this.pick(this.step + by);
        this.chips[this.step].focus();
      },
    });
    const heading = element(
      "h3",
      {},
      "Its output",
      element("span.muted", {}, "violet where it was unsure"),
    );
    this.output = element("div", {}, heading, this.sequence);
    this.node = card(
      "walkthrough",
      this.title,
      [controls],
      this.detail,
      this.output,
      element("p.muted.kinship", {}, KINSHIP),
    );
  }

  /** Opens where the network was least sure; if it never doubted, on its finished answer. */
  show(record) {
    this.stop();
    this.steps = record?.steps ?? [];
    this.isUntouched = true;
    this.output.hidden = !record;
    this.chips = this.steps.map((step, i) => this.chip(step, i));
    fill(this.sequence, ...this.chips);
    if (!record) {
      fill(this.title, "Steps");
      return fill(this.detail, element("p.muted", {}, "Its choices will appear here."));
    }
    const confidences = this.steps.map(confidence);
    const least = Math.min(...confidences);
    this.go(least < SURE ? confidences.indexOf(least) : this.steps.length - 1);
  }

  chip(step, index) {
    const chip = element(
      "button",
      { type: "button", title: `Step ${index + 1}`, onclick: () => this.pick(index) },
      step.choice === END ? "end" : String(step.choice),
    );
    chip.style.setProperty("--doubt", Math.sqrt(1 - confidence(step)).toFixed(2));
    return chip;
  }

  pick(step) {
    this.stop();
    this.isUntouched = false;
    if (this.steps[step]) this.go(step);
  }

  start() {
    if (!this.steps.length) return;
    this.play.textContent = "Pause";
    const hasMore = () => this.step + 1 < this.steps.length;
    // From where the visitor left it, it goes on; otherwise it tells the story from the start.
    this.go(this.isUntouched || !hasMore() ? 0 : this.step);
    this.isUntouched = false;
    this.timer = setInterval(() => {
      this.go(this.step + 1);
      if (!hasMore() || !this.node.isConnected) this.stop();
    }, MILLISECONDS_A_STEP);
  }

  stop() {
    clearInterval(this.timer);
    this.timer = null;
    this.play.textContent = "Play";
  }

  go(step) {
    this.step = step;
    for (const [i, chip] of this.chips.entries()) {
      chip.ariaCurrent = i === step ? "step" : null;
      chip.tabIndex = i === step ? 0 : -1;
    }
    const { choice, probabilities } = this.steps[step];
    const ranked = [...probabilities.keys()].sort((a, b) => probabilities[b] - probabilities[a]);
    fill(this.title, `Step ${step + 1} of ${this.steps.length}`);
    fill(
      this.detail,
      element("span.word", {}, choice === END ? "End" : `Point ${choice}`),
      element("p.reason", {}, reason(this.steps, step, ranked)),
      candidates(this.steps[step], ranked),
    );
    this.onStep();
  }
}

function reason(steps, step, ranked) {
  const [best, second] = ranked;
  const { choice, probabilities } = steps[step];
  const share = (index) => percent(probabilities[index]);
  const from = step === 0 ? "As a start" : `From point ${steps[step - 1].choice}`;
  if (choice !== best) {
    return `${from}, ${name(best)} was likelier, at ${share(best)}. The search followed several, and this led to its shortest tour.`;
  }
  if (step === 0) return "It learned to start at the leftmost point, and to go counter-clockwise.";
  if (choice === END) return `${from} it points at the end token, which closes the loop.`;
  if (probabilities[choice] >= SURE) return `${from}, nearly all its attention goes to this point.`;
  return `${from} it hesitates: ${share(choice)} of its attention goes here, and ${share(second)} to ${name(second)}.`;
}

function candidates({ choice, probabilities }, ranked) {
  const shown = ranked.slice(0, CANDIDATES);
  if (!shown.includes(choice)) shown[shown.length - 1] = choice;
  const rows = shown
    .filter((index) => index === choice || probabilities[index] > 0)
    .map((index) => {
      const part = element("span.attention-part");
      part.style.width = `${100 * probabilities[index]}%`;
      return element(
        index === choice ? "li.written" : "li",
        {},
        element("span.candidate", {}, index === END ? "end token" : name(index)),
        element("span.bar", {}, part),
        element("span.value", {}, decimal(probabilities[index])),
      );
    });
  const heading = element(
    "h3",
    {},
    "Its attention",
    element("span.muted", {}, "each choice’s probability"),
  );
  return element("div.candidates", {}, heading, element("ol", {}, ...rows));
}
