// One measure as bars: a group for each bin, and in it a bar for each model.

import { element, percent, whenSeen } from "../shared/dom.js";

// Not blue, orange or violet, which mean copying, generating and attention.
const COLORS = ["#0f8f84", "#d1568f", "#7d8799", "#a3a014", "#8c5a3c", "#58b9d6"];
const HEIGHT = 230;

export const colorOf = (index) => COLORS[index % COLORS.length];

export function scoreText(plot, score) {
  if (score === null) return "none";
  return plot.is_share ? percent(score) : String(Number(score.toFixed(2)));
}

export function barChart(plot, models) {
  const isShare = plot.y.startsWith("share");
  const series = models.map(({ measures }, index) => {
    const bins = measures[plot.name].bins;
    return {
      type: "bar",
      x: plot.bins,
      y: plot.bins.map((label) => bins[label].value),
      customdata: plot.bins.map((label) => bins[label].out_of),
      marker: { color: colorOf(index) },
      // No model's name, which Plotly would take as markup: the table below is the legend.
      hovertemplate: `%{x}: %{y:${isShare ? ".1%" : ".3f"}} (of %{customdata:,})<extra></extra>`,
    };
  });
  const spoken = series.map(({ x, y }, index) => {
    const values = x.map((label, bin) => `${label}: ${y[bin] ?? "none"}`);
    return `${models[index].model}. ${values.join(", ")}.`;
  });
  const label = `${plot.y}, by ${plot.x}. ${spoken.join(" ")}`;
  const node = element("div.chart", {
    role: "img",
    "aria-label": label,
    style: `height: ${HEIGHT}px`,
  });
  const draw = () => {
    const style = getComputedStyle(node);
    const [color, gridcolor] = ["muted", "line"].map((name) =>
      style.getPropertyValue(`--pgn-${name}`).trim(),
    );
    const axis = (text) => ({ title: { text, standoff: 8 }, fixedrange: true, automargin: true });
    const layout = {
      width: node.clientWidth,
      height: HEIGHT,
      margin: { t: 6, r: 4, b: 40, l: 50 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      font: { family: style.fontFamily, size: 11, color },
      showlegend: false,
      xaxis: { ...axis(plot.x), type: "category" },
      yaxis: {
        ...axis(plot.y),
        gridcolor,
        rangemode: "nonnegative",
        tickformat: isShare ? "~%" : "",
      },
    };
    Plotly.react(node, series, layout, { displayModeBar: false });
  };
  whenSeen(node, draw, "10000px"); // all at once, so that a printed report has every plot
  return node;
}
