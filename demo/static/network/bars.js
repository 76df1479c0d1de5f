// A distribution as a row of bars, each over its word.

import { decimal, element, fill } from "../shared/dom.js";
import { spelled } from "../shared/reading.js";

/** A bar of one or more parts, with its value above it. */
export function column(...parts) {
  const value = element("span.value");
  const pieces = parts.map((part) => element(`span.${part}-part`));
  const node = element("div.column", {}, element("div", {}, value, ...pieces));
  const show = (/** @type {string} */ text, /** @type {number[]} */ ...heights) => {
    value.textContent = text;
    for (const [index, piece] of pieces.entries()) {
      piece.style.setProperty("--height", String(heights[index]));
    }
  };
  return { node, show };
}

export class Bars {
  /** @param {number} count How many words have a bar. The rest share one. */
  constructor(count) {
    this.count = count;
    this.slots = Array.from({ length: count + 1 }, () => {
      const [bar, label] = [column("generated", "copied"), element("span.label")];
      return { bar, label, node: element("div.slot", {}, bar.node, label) };
    });
    this.node = element("div.bars", {}, ...this.slots.map((slot) => slot.node));
  }

  /**
   * @param {Candidate[]} words
   * @param {number} gate The share of the whole distribution that is generated.
   * @param {number} written Its id.
   */
  show(words, gate, written) {
    const left = (whole, part) => Math.max(whole - words.reduce((sum, w) => sum + w[part], 0), 0);
    const [vocab_part, copy_part] = [left(gate, "vocab_part"), left(1 - gate, "copy_part")];
    const rest = { id: -1, text: "others", vocab_part, copy_part, prob: vocab_part + copy_part };
    for (const [index, { bar, label, node }] of this.slots.entries()) {
      const word = index === this.count ? rest : words[index];
      node.hidden = !word;
      if (!word) continue;
      bar.show(decimal(word.prob), word.vocab_part, word.copy_part);
      fill(label, spelled(word.text));
      label.title = word.text;
      node.classList.toggle("written", word.id === written);
      node.classList.toggle("rest", word === rest);
    }
  }
}
