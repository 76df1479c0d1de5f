// The article as its author set it, shaded by what the model did with it.

import { attentionShade, COPIED, rgba } from "./colors.js";
import { element } from "./dom.js";

// The model skips these too, but a reader finds their way by them.
const HEADINGS = ["headline", "subheading"];

/** Neighbouring lines of clutter, closed until they are asked for. */
class Fold {
  kinds = new Set();
  label = element("summary");
  node = element("details.skipped", {}, this.label);

  constructor(parent) {
    parent.append(this.node);
  }

  count(kind) {
    if (this.kinds.has(kind)) return;
    this.label.textContent = `Skipped: ${[...this.kinds.add(kind)].join(", ")}`;
  }
}

export class ArticleView {
  /** @param {import("./reading.js").Reading} reading */
  constructor(reading) {
    this.reading = reading;
    this.spans = [];
    this.shaded = [];
    this.node = element("div.article", { tabindex: 0, role: "group", "aria-label": "Article" });

    const { source, notices } = reading.trace;
    const clutter = reading.clutter();
    const isTruncated = notices.some(({ code }) => code === "truncated");
    const cut = isTruncated && source.findLastIndex(({ read }) => read) + 1;
    let paragraph = null;
    let fold = null;
    source.forEach((token, index) => {
      const gap = reading.articleText(source[index - 1]?.end ?? 0, token.start);
      const kind = clutter[index];
      const isFolded = kind && !HEADINGS.includes(kind);
      if (index === cut) this.node.append(element("div.cut", {}, "The model read up to here"));
      if (!isFolded || index === cut) fold = null;
      if (isFolded) {
        fold ??= new Fold(this.node);
        fold.count(kind);
      }
      if (!paragraph || index === cut || gap.includes("\n") || kind !== clutter[index - 1]) {
        paragraph = element(kind && !isFolded ? "p.heading" : "p", { dir: "auto" });
        (fold?.node ?? this.node).append(paragraph);
      } else paragraph.append(gap);

      const span = document.createElement("span");
      span.dataset.source = String(index);
      span.textContent = reading.words[index];
      if (!token.read) span.classList.add("unread");
      if (token.oov && token.read) span.classList.add("oov");
      if (reading.isHidden(index)) span.classList.add("hidden-source");
      this.spans.push(paragraph.appendChild(span));
    });
  }

  /** @param {Map<number, number>} weights */
  showWeights(weights) {
    this.clear();
    for (const [index, weight] of weights) this.shade(index, attentionShade(weight));
  }

  /** Mark the copied spans. In each article sentence, the first has its summary sentence's number. */
  showCopies() {
    this.clear();
    const copies = this.reading.copies();
    const numbered = new Set();
    for (const [index, line] of copies) {
      this.shade(index, rgba(COPIED, 0.22));
      const pair = `${this.reading.trace.source[index].sentence} ${line}`;
      const isInSpan = copies.get(index + 1) === line || copies.get(index + 2) === line;
      if (!isInSpan || numbered.has(pair)) continue;
      numbered.add(pair);
      this.spans[index].dataset.line = line + 1;
    }
  }

  /** Outline one token, or none, and bring it into view without moving the page. */
  point(index, scroll = true) {
    const span = this.spans[index];
    if (span && scroll) {
      const top = span.offsetTop - this.node.scrollTop;
      const room = this.node.clientHeight;
      if (top < 8 || top > room - 40) this.node.scrollTop = span.offsetTop - room / 2;
    }
    this.pointed?.classList.remove("pointed");
    this.pointed = span;
    span?.classList.add("pointed");
  }

  /** @returns {[number, number] | null} The selected tokens' range in the trace's text. */
  selectedRange() {
    const selection = getSelection();
    if (selection.isCollapsed || !this.node.contains(selection.anchorNode)) return null;
    const range = selection.getRangeAt(0);
    const chosen = this.reading.trace.source.filter((token, index) => {
      const text = this.spans[index].firstChild;
      const touchesOnly =
        (range.startContainer === text && range.startOffset === text.length) ||
        (range.endContainer === text && range.endOffset === 0);
      return token.read && text && range.intersectsNode(text) && !touchesOnly;
    });
    return chosen.length ? [chosen[0].start, chosen.at(-1).end] : null;
  }

  shade(index, color) {
    if (!color) return;
    this.spans[index].style.backgroundColor = color;
    this.shaded.push(this.spans[index]);
  }

  clear() {
    for (const span of this.shaded.splice(0)) {
      span.style.backgroundColor = "";
      delete span.dataset.line;
    }
  }
}
