// The diagram's left half: the article's words around the attention's peak, and what stands on each.

import { decimal, element, fill, svg } from "../shared/dom.js";
import { visible } from "../shared/reading.js";
import { column } from "./bars.js";
import { windowAround } from "./distributions.js";

const LONGEST_WORD = 13;
const FAINT = 0.005;

/** In ems. */
const widthOf = (word) => Math.max(2.7, 0.8 + 0.52 * Math.min(word.length, LONGEST_WORD));

export class Reader {
  rows = {
    attention: element("div.cells"),
    coverage: element("div.cells"),
    encoder: element("div.cells"),
    article: element("div.cells"),
  };

  /** @param {import("../shared/reading.js").Reading} reading */
  constructor(reading) {
    this.reading = reading;
    const { source } = reading.trace;
    this.read = [...source.keys()].filter((index) => source[index].read);
    this.widths = this.read.map((index) => widthOf(reading.words[index]));

    this.used = svg("path.used");
    this.looks = svg("path.looks");
    this.frame = svg("rect", { y: 0, height: 1 });
    const view = { viewBox: `0 0 ${this.read.length} 1`, preserveAspectRatio: "none" };
    this.extent = element("span");
    const picture = svg("svg", { ...view, "aria-hidden": true }, this.frame, this.used, this.looks);
    this.map = element("div.map", {}, picture, this.extent);
  }

  show(step) {
    const { reading, read, rows } = this;
    const room =
      rows.article.clientWidth / Number.parseFloat(getComputedStyle(rows.article).fontSize);
    const peak = Math.max(read.indexOf(reading.peak(step)), 0);
    const [start, end] = windowAround(this.widths, room, peak, this.start);
    if (start !== this.start || end !== this.end) this.lay(start, end);

    const [attention, coverage] = [reading.attention(step), reading.coverage(step)];
    const figure = (value) => (value < FAINT ? "" : decimal(value));
    let inView = 0;
    for (const { index, bar, total, nodes } of this.cells) {
      const [weight, covered] = [attention.get(index) ?? 0, coverage.get(index) ?? 0];
      bar.show(figure(weight), weight);
      total.textContent = figure(covered);
      total.style.setProperty("--covered", String(Math.min(covered, 1)));
      for (const node of nodes) node.classList.toggle("peak", index === read[peak]);
      inView += weight;
    }

    const ticks = (weights) =>
      read
        .map((index, x) => [x + 0.5, Math.sqrt(Math.min(weights.get(index) ?? 0, 1))])
        .flatMap(([x, height]) => (height > 0.1 ? `M${x} 1v${-height.toFixed(2)}` : []))
        .join("");
    this.used.setAttribute("d", ticks(coverage));
    this.looks.setAttribute("d", ticks(attention));
    const elsewhere = [...attention.values()].reduce((sum, weight) => sum + weight, -inView);
    const more = elsewhere < FAINT ? "" : `; attention elsewhere: ${decimal(elsewhere)}`;
    fill(this.extent, `all ${read.length.toLocaleString("en")} tokens${more}`);
  }

  lay(start, end) {
    const { reading } = this;
    this.start = start;
    this.end = end;
    this.cells = this.read.slice(start, end).map((index) => {
      const word = element("span.label", {}, visible(reading.words[index]));
      word.classList.toggle("oov", reading.trace.source[index].oov);
      const [total, state] = [element("span.covered"), element("span.state", {}, "h")];
      return { index, bar: column("attention"), total, state, word, nodes: [] };
    });
    const row = (name, nodeOf) => {
      const cells = this.cells.map((cell, offset) => {
        const node = element("div.cell", { "data-token": cell.index }, nodeOf(cell));
        node.style.flexGrow = String(this.widths[start + offset]);
        cell.nodes.push(node);
        return node;
      });
      fill(this.rows[name], ...cells);
    };
    row("attention", (cell) => cell.bar.node);
    row("coverage", (cell) => cell.total);
    row("encoder", (cell) => cell.state);
    row("article", (cell) => cell.word);
    this.frame.setAttribute("x", String(start));
    this.frame.setAttribute("width", String(end - start));
  }
}
