// On a narrow screen, a small readout that stays by the word under the finger.

import { KINDS, kindOf } from "./colors.js";
import { decimal, element, fill, percent } from "./dom.js";
import { visible } from "./reading.js";

const WORDS_AROUND = 4;
// Clear of the fingertip.
const GAP = 14;

export class Bubble {
  /** A screen reader has the step panel, which says the same. */
  node = element("div.bubble", { hidden: true, "aria-hidden": "true" });
  isNarrow = matchMedia("(max-width: 900px)");

  /**
   * @param {import("./reading.js").Reading} reading
   * @param {number | null} step
   * @param {HTMLElement} [word] What it stands by.
   */
  show(reading, step, word) {
    this.node.hidden = step === null || !this.isNarrow.matches || !word.isConnected;
    if (this.node.hidden) return;
    const token = reading.tokens[step];
    const kind = kindOf(token);
    const share = token.copy_share !== null && `copy share ${percent(token.copy_share)}`;
    const facts = [share, `p_gen ${decimal(token.p_gen)}`].filter(Boolean).join(" · ");
    fill(
      this.node,
      element(
        "div.row",
        {},
        element("b", {}, visible(token.text)),
        kind in KINDS && element(`span.badge.${kind}`, {}, kind),
        element("span.muted", {}, facts),
      ),
      element("p", {}, element("span.muted", {}, "Looked at "), ...passage(reading, step)),
    );
    const [box, frame] = [word, this.node.parentElement].map((n) => n.getBoundingClientRect());
    const above = box.top - GAP - this.node.offsetHeight;
    this.node.style.top = `${(above >= 0 ? above : box.bottom + 3 * GAP) - frame.top}px`;
  }
}

/** The article around the word that had the most attention. */
function passage(reading, step) {
  const { source } = reading.trace;
  const peak = reading.peak(step);
  const first = source[Math.max(peak - WORDS_AROUND, 0)];
  const last = source[Math.min(peak + WORDS_AROUND, source.length - 1)];
  return [
    `…${reading.articleText(first.start, source[peak].start)}`,
    element("mark", {}, reading.words[peak]),
    `${reading.articleText(source[peak].end, last.end)}…`,
  ];
}
