// The Plotly figure: attention by step and article token, with the gate beside and coverage above.

import { ATTENTION, COPIED, GENERATED, rgba } from "../shared/colors.js";

const ROW_HEIGHT = 12;
const MAX_ROWS_LABELLED = 110;
const MAX_COLUMNS = 1500;
const ATTENDED = 0.2;
const ABOVE = 104;
const BELOW = 104;

/** Plotly reads labels as a kind of HTML. */
function label(text, length = 14) {
  const characters = Array.from(text);
  const short = characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
  return short.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export class Figure {
  /** @param {import("../shared/reading.js").Reading} reading */
  constructor(reading) {
    this.reading = reading;
    this.coverage = reading.coverage(null);
    const { source } = reading.trace;
    const read = [...source.keys()].filter((i) => source[i].read || this.coverage.has(i));
    /** The article token in each column. A very long text keeps only those that were attended. */
    this.columns =
      read.length > MAX_COLUMNS ? read.filter((i) => this.coverage.get(i) >= 0.01) : read;
    this.readCount = read.length;

    const isAttended = (source) => reading.weight(reading.keenestStep(source), source) >= ATTENDED;
    const last = this.columns.length - 1;
    const lastAttended = this.columns.findLastIndex(isAttended);
    this.fullRange = [-0.5, last + 0.5];
    this.attendedRange = [
      Math.max(this.columns.findIndex(isAttended) - 3, 0) - 0.5,
      (lastAttended < 0 ? last : Math.min(lastAttended + 3, last)) + 0.5,
    ];
  }

  /** How much of the article a range of columns shows, and where the rest is. */
  extent(range) {
    const [from, to] = range;
    const { columns, readCount } = this;
    const total = this.reading.trace.source.length;
    const shown = Math.min(Math.floor(to), columns.length - 1) - Math.max(Math.ceil(from), 0) + 1;
    const count = (number) => number.toLocaleString("en");
    if (shown === total) return `All ${count(total)} of the article’s tokens`;
    const rest = Object.entries({
      "out of view": columns.length - shown,
      "left out, with next to no attention": readCount - columns.length,
      "not read": total - readCount,
    }).flatMap(([reason, number]) => (number > 0 ? `${count(number)} ${reason}` : []));
    return `${count(shown)} of the article’s ${count(total)} tokens (${rest.join("; ")})`;
  }

  data(theme) {
    const { tokens } = this.reading;
    const steps = [...tokens.keys()];
    const ticks = [0, 0.1, 0.5, 1];
    const beside = { y: steps, xaxis: "x2", hoverinfo: "none" };
    return [
      {
        type: "heatmap",
        // The square root lets faint attention show; the colour bar is labelled in true weights.
        z: steps.map((step) => this.columns.map((i) => Math.sqrt(this.reading.weight(step, i)))),
        zmin: 0,
        zmax: 1,
        colorscale: [
          [0, theme.floor],
          [0.55, rgba(ATTENTION)],
          [1, theme.peak],
        ],
        hoverinfo: "none",
        colorbar: {
          orientation: "h",
          title: { text: "attention", side: "top" },
          tickvals: ticks.map(Math.sqrt),
          ticktext: ticks.map(String),
          thickness: 7,
          outlinewidth: 0,
          len: 130,
          lenmode: "pixels",
          x: 0,
          xanchor: "left",
          xpad: 0,
          y: 1,
          yref: "container",
          yanchor: "top",
          ypad: 0,
        },
      },
      {
        ...beside,
        type: "bar",
        name: "p_gen",
        orientation: "h",
        x: tokens.map((token) => token.p_gen),
        marker: { color: rgba(GENERATED) },
      },
      {
        ...beside,
        type: "scatter",
        name: "copy share",
        mode: "markers",
        x: tokens.map((token) => token.copy_share),
        marker: { color: rgba(COPIED), size: 5 },
        showlegend: this.reading.hasCopyShare,
      },
      {
        type: "bar",
        yaxis: "y2",
        y: this.columns.map((source) => this.coverage.get(source) ?? 0),
        marker: { color: rgba(ATTENTION, 0.8) },
        hoverinfo: "none",
        showlegend: false,
      },
    ];
  }

  layout(theme, width, range) {
    const { tokens } = this.reading;
    const rows = Math.max(160, ROW_HEIGHT * Math.min(tokens.length, MAX_ROWS_LABELLED));
    const every = Math.ceil(tokens.length / MAX_ROWS_LABELLED);
    const labelled = [...tokens.keys()].filter((step) => step % every === 0);
    const [strip, gap] = [44, 8];
    const plotHeight = rows + gap + strip;
    const margin = { l: width < 600 ? 74 : 96, r: 8, t: ABOVE - strip, b: BELOW };
    const plotWidth = width - margin.l - margin.r;
    const side = (width < 600 ? 44 : 110) / plotWidth;
    const mainWidth = 1 - side - 14 / plotWidth;
    // The margins fit every label, so Plotly need not measure each to see whether it overflows.
    const axis = { showgrid: false, zeroline: false, fixedrange: true, ticklabeloverflow: "allow" };
    return {
      width,
      height: plotHeight + margin.t + margin.b,
      // Fixed margins, since the guides in heatmap.js are placed by them.
      margin: { ...margin, autoexpand: false },
      font: { family: theme.font, size: 11, color: theme.text },
      paper_bgcolor: theme.paper,
      plot_bgcolor: theme.floor,
      bargap: 0.15,
      hovermode: "closest",
      // On a touch screen a drag has to scroll the page.
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
      legend: {
        x: 1,
        xanchor: "right",
        y: 1,
        yanchor: "bottom",
        itemclick: false,
        itemdoubleclick: false,
      },
      xaxis: {
        ...axis,
        fixedrange: false,
        domain: [0, mainWidth],
        range: [...range],
        minallowed: this.fullRange[0],
        maxallowed: this.fullRange[1],
        ticks: "outside",
        tickcolor: theme.text,
        tickangle: -55,
        ...this.articleTicks(range, plotWidth * mainWidth),
      },
      yaxis: {
        ...axis,
        domain: [0, rows / plotHeight],
        range: [tokens.length - 0.5, -0.5],
        // Positions, not categories: Plotly would merge the rows of a repeated word.
        tickvals: labelled,
        ticktext: labelled.map((step) => label(tokens[step].text, width < 600 ? 11 : 14)),
        tickfont: { size: 10 },
        ticklabelstandoff: 4,
      },
      xaxis2: { ...axis, domain: [1 - side, 1], range: [0, 1.07], tickvals: [0, 1], side: "top" },
      yaxis2: {
        ...axis,
        domain: [1 - strip / plotHeight, 1],
        tickvals: [0.6],
        ticktext: ["coverage"],
        ticklabelstandoff: 4,
        range: [0, Math.max(1.2, ...this.columns.map((source) => this.coverage.get(source) ?? 0))],
      },
    };
  }

  /** A label for each word where they fit, and for each sentence where they do not. */
  articleTicks([from, to], width) {
    const { words, trace } = this.reading;
    const spacing = width / (to - from);
    const sentenceAt = (column) => trace.source[this.columns[column]]?.sentence;
    const ticks = { tickvals: [], ticktext: [] };
    const last = Math.min(to, this.columns.length - 1);
    for (let column = Math.max(0, Math.ceil(from)); column <= last; column++) {
      const source = this.columns[column];
      const hasRoom = (column - (ticks.tickvals.at(-1) ?? -Infinity)) * spacing >= 16;
      if (spacing >= 11) ticks.ticktext.push(label(words[source]));
      else if (hasRoom && sentenceAt(column) !== sentenceAt(column - 1)) {
        const { start } = trace.source[source];
        ticks.ticktext.push(label(this.reading.articleText(start, start + 20).split("\n")[0], 17));
      } else continue;
      ticks.tickvals.push(column);
    }
    return ticks;
  }
}
