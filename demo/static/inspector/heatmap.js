// The heatmap's card: drawing the figure, and tying it to the selection.

import { card, element, fill, segmented, whenSeen } from "../shared/dom.js";
import { Figure } from "./figure.js";

const HINT =
  "A row for each word written, a column for each word read. A diagonal is a span being copied." +
  " Drag across it to zoom in on the words.";
const NO_PLOTLY = "The heatmap could not be fetched from the server.";
const EXPORT_WIDTH = 1200;

export class HeatmapView {
  /**
   * @param {import("../shared/reading.js").Reading} reading
   * @param {() => Promise<any>} plotly The library is large, so the text views do not wait for it.
   * @param {{hover: Function, click: Function}} listeners Each gets a step and an article token.
   */
  constructor(reading, plotly, listeners) {
    this.figure = new Figure(reading);
    this.range = this.figure.attendedRange;
    this.listeners = listeners;
    this.plotly = plotly;
    /** @type {any} Plotly adds its own properties. */
    this.plot = element("div.plot", { role: "img", "aria-label": `Attention heatmap. ${HINT}` });
    // Plain elements over the plot: moving them is instant, where a Plotly relayout is not.
    this.row = element("div.guide", { hidden: true });
    this.column = element("div.guide", { hidden: true });
    this.frame = element("div.plot-frame", {}, this.plot, this.row, this.column);
    this.readout = element("p.readout.muted", {}, HINT);

    const ranges = { attendedRange: "attended part", fullRange: "all that was read" };
    this.zoom = "attendedRange";
    const zoom = (name) => {
      this.zoom = name;
      this.draw(this.figure[name]);
    };
    this.extent = element("span.muted.extent", {}, this.figure.extent(this.range));
    const controls = [this.extent, segmented("Show", ranges, "attendedRange", zoom)];
    this.node = card("heatmap-card", "Attention", controls, this.readout, this.frame);
    this.stopWatching = whenSeen(this.frame, () => this.draw(this.range));
  }

  /** Show other attention for the same summary, such as one head's, under that name. */
  replace(reading, name) {
    this.figure = new Figure(reading);
    fill(this.node.querySelector("h2"), name ? `Attention of ${name}` : "Attention");
    this.draw(this.figure[this.zoom]);
  }

  theme() {
    const style = getComputedStyle(this.frame);
    const [paper, floor, peak, text] = ["card", "floor", "peak", "muted"].map((name) =>
      style.getPropertyValue(`--pgn-${name}`).trim(),
    );
    return { paper, floor, peak, text, font: style.fontFamily };
  }

  /** The figure as a file, at a width that does not depend on the screen. */
  async svg() {
    const theme = this.theme();
    const layout = this.figure.layout(theme, EXPORT_WIDTH, this.range);
    layout.margin.b += 20;
    const place = { xref: "paper", yref: "paper", x: 0, y: 0, yshift: -layout.margin.b };
    const extent = { ...place, text: this.figure.extent(this.range), showarrow: false };
    const figure = { data: this.figure.data(theme), layout: { ...layout, annotations: [extent] } };
    const size = { width: layout.width, height: layout.height };
    return (await this.plotly()).toImage(figure, { format: "svg", imageDataOnly: true, ...size });
  }

  async draw(range) {
    this.range = range;
    fill(this.extent, this.figure.extent(range));
    this.Plotly = await this.plotly().catch(() => this.say(NO_PLOTLY));
    if (!this.Plotly || this.isDestroyed || !this.frame.clientWidth) return;
    const theme = this.theme();
    const layout = this.figure.layout(theme, this.frame.clientWidth, range);
    const config = { displayModeBar: false, doubleClick: false, showTips: false };
    const isFirst = !this.plot.data;
    await this.Plotly.react(this.plot, this.figure.data(theme), layout, config);
    if (isFirst && !this.isDestroyed) this.listen();
    this.mark(this.step, this.source);
  }

  listen() {
    const cellOf = ({ points: [{ x, y, curveNumber }] }) => {
      const source = this.figure.columns[x];
      return [
        [y, source],
        [y, null],
        [y, null],
        [null, source],
      ][curveNumber];
    };
    this.plot.on("plotly_hover", (event) => this.listeners.hover(...cellOf(event)));
    this.plot.on("plotly_click", (event) => this.listeners.click(...cellOf(event)));
    this.plot.on("plotly_unhover", () => this.listeners.hover(null, null));
    this.plot.on("plotly_doubleclick", () => this.draw(this.figure.attendedRange));
    // A zoom changes which labels fit.
    this.plot.on("plotly_relayout", (change) => {
      if ("xaxis.range[0]" in change)
        this.draw([change["xaxis.range[0]"], change["xaxis.range[1]"]]);
    });
  }

  /** Outline a step's row and an article token's column. Either may be null. */
  mark(step, source) {
    this.step = step;
    this.source = source;
    const layout = this.plot.layout;
    if (!layout) return;
    const { margin, xaxis, yaxis } = layout;
    const width = layout.width - margin.l - margin.r;
    const rows = (layout.height - margin.t - margin.b) * yaxis.domain[1];
    const top = layout.height - margin.b - rows;
    const rowHeight = rows / this.figure.reading.tokens.length;
    place(this.row, step != null && [0, top + step * rowHeight, margin.l + width, rowHeight]);

    const [from, to] = this.range;
    const column = this.figure.columns.indexOf(source);
    const columnWidth = (width * xaxis.domain[1]) / (to - from);
    const left = margin.l + (column - 0.5 - from) * columnWidth;
    place(this.column, from < column && column < to && [left, top, columnWidth, rows]);
  }

  say(text) {
    this.readout.textContent = text ?? HINT;
  }

  destroy() {
    this.isDestroyed = true;
    this.stopWatching();
    this.Plotly?.purge(this.plot);
  }
}

function place(guide, box) {
  guide.hidden = !box;
  if (!box) return;
  const [left, top, width, height] = box.map((pixels) => `${pixels}px`);
  Object.assign(guide.style, { left, top, width, height });
}
