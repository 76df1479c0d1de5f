// The summary as prose, a coloured span for each decoder step.

import { COLORINGS, KINDS, kindOf } from "./colors.js";
import { element, percent } from "./dom.js";

/** A paragraph for each sentence, holding `spanOf(token, step)` for each of its tokens. */
export function sentences(reading, spanOf) {
  const lines = [];
  reading.tokens.forEach((token, step) => {
    const gap = reading.gaps[step];
    if (step === 0 || gap.includes("\n")) lines.push(element("p"));
    else lines.at(-1).append(gap);
    lines.at(-1).append(spanOf(token, step));
  });
  return lines;
}

export class SummaryView {
  /**
   * @param {import("./reading.js").Reading} reading
   * @param {(step: number) => string | null | undefined} [markOf] An extra class for a token.
   */
  constructor(reading, markOf = () => null) {
    this.reading = reading;
    this.spans = reading.tokens.map((token, step) => {
      const span = element(`span.token.${kindOf(token)}`, { "data-step": step }, token.text);
      span.classList.toggle("oov", reading.isOutsideVocabulary(step));
      if (markOf(step)) span.classList.add(`mark-${markOf(step)}`);
      return span;
    });
    this.node = element(
      "div.summary",
      { tabindex: 0, role: "group", "aria-label": "Summary. The arrow keys move through it." },
      ...sentences(reading, (_, step) => this.spans[step]),
    );
    this.marked = new Map();
  }

  /** @param {{step: number, message: string}[]} [leaps] From one article sentence to another. */
  markLeaps(leaps = []) {
    for (const { step, message } of leaps) {
      this.spans[step].classList.add("leap");
      this.spans[step].title = message;
    }
  }

  colorBy(coloring) {
    this.reading.tokens.forEach((token, step) => {
      this.spans[step].style.backgroundColor = COLORINGS[coloring].color(token);
    });
  }

  /** Bring a word into view in the box that holds the summary, without moving the page. */
  reveal(step) {
    const box = this.node.parentElement;
    const [word, frame] = [this.spans[step], box].map((node) => node.getBoundingClientRect());
    if (word.top < frame.top || word.bottom > frame.bottom) {
      box.scrollTop += word.top - frame.top - (frame.height - word.height) / 2;
    }
  }

  /** Give a class to these steps, and take it from those that had it. */
  mark(name, steps) {
    for (const step of this.marked.get(name) ?? []) this.spans[step].classList.remove(name);
    for (const step of steps) this.spans[step].classList.add(name);
    this.marked.set(name, steps);
  }
}

export const MARKS = {
  unknown: "[UNK], a word it could not write",
  repeat: "repeated",
  absent: "not in the article",
};

/** The key to those of the marks that are in use. */
export function markLegend(/** @type {string[]} */ used) {
  return Object.entries(MARKS)
    .filter(([mark]) => used.includes(mark))
    .map(([mark, label]) => element(`span.token.mark-${mark}`, {}, label));
}

/** The underlines tell the kinds apart under any colouring, unless the trace has no kinds. */
export function legend(coloring, hasKinds = true) {
  const { ends, color } = COLORINGS[coloring];
  const kinds = Object.entries(KINDS).map(([kind, { meaning }]) => {
    const sample = element(`span.token.${kind}`, {}, kind);
    if (!ends) sample.style.backgroundColor = color({ kind });
    return element("span", { title: meaning }, sample, kind === "echoed" && ` ${meaning}`);
  });
  const oov = element("span.token.oov", {}, "not in the vocabulary");
  if (!ends) return [...kinds, oov];
  const ramp = element("span.ramp");
  const low = color({ copy_share: 1, p_gen: 0, prob: 1 });
  const high = color({ copy_share: 0, p_gen: 1, prob: 0 });
  ramp.style.backgroundImage = `linear-gradient(to right, ${low}, ${high})`;
  const scale = element("span.scale", {}, ends[0], ramp, ends[1]);
  return [scale, ...(hasKinds ? kinds.slice(1) : []), oov];
}

export function leapLegend(leaps) {
  return leaps?.length > 0 && element("span.leap", {}, "leaps to another sentence of the article");
}

/** As in "92% of tokens copied". */
export function copiedShare({ tokens, hasCopyShare }) {
  if (!hasCopyShare || !tokens.length) return null;
  const copied = tokens.filter((token) => token.origin === "copied").length;
  return `${percent(copied / tokens.length)} of tokens copied`;
}

/** The step that a key moves to, or undefined if it is not one that moves. */
export function stepAfterKey(key, step, count) {
  const next = step === null ? 0 : step + 1;
  const previous = step === null ? 0 : step - 1;
  const forward = { ArrowRight: next, ArrowDown: next, PageDown: next, End: count - 1 };
  const back = { ArrowLeft: previous, ArrowUp: previous, PageUp: previous, Home: 0 };
  const target = { ...forward, ...back }[key];
  return target === undefined || !count ? undefined : Math.max(0, Math.min(target, count - 1));
}
