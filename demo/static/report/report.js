// The report of `pgn analyze`: a plot for each measure, and the inspector for its extreme rows.

import { Inspector } from "../inspector/inspector.js";
import { button, card, element, fill, followTheme } from "../shared/dom.js";
import { barChart, colorOf, scoreText } from "./bars.js";

followTheme();
const report = JSON.parse(document.getElementById("view").textContent);
const example = element("section.example", { tabindex: "-1" });
/** @type {Inspector} */
let inspector;

/** @param {HTMLElement} opener Gets the focus back. */
function inspect(index, row, reason, opener) {
  inspector?.destroy();
  inspector = new Inspector(report.views[index][row], { plotly: async () => window.Plotly });
  const title = element("h2", {}, `Row ${row}, ${report.models[index].model}`);
  const back = button("Back to the plots", () => opener.focus());
  const why = element("span.muted", {}, reason);
  fill(example, element("div.row", {}, title, why, back), inspector.node);
  example.focus({ preventScroll: true });
  example.scrollIntoView();
}

function modelName(index) {
  const swatch = element("span.swatch", { style: `background: ${colorOf(index)}` });
  return element("span.model", {}, swatch, report.models[index].model);
}

/** A line for each model: its mean score, and the rows at each end. */
function extremes(plot) {
  const ends = ["highest", "lowest"].filter((end) =>
    report.models.some(({ measures }) => measures[plot.name][end].length),
  );
  const lines = report.models.map(({ measures }, index) => {
    const own = measures[plot.name];
    const opener = (end, { row, score }) => {
      const text = scoreText(plot, score);
      const open = (event) =>
        inspect(index, row, `Among the ${end} for ${plot.score}: ${text}.`, event.currentTarget);
      return button(`row ${row}: ${text}`, open);
    };
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, modelName(index)),
      element("td", {}, scoreText(plot, own.mean_score)),
      ...ends.map((end) => element("td", {}, ...own[end].map((each) => opener(end, each)))),
    );
  });
  const heads = [plot.score, "mean", ...ends].map((text) => element("th.muted", {}, text));
  return element("table", {}, element("tr", {}, ...heads), ...lines);
}

function facts() {
  const options = Object.entries(report.options).map(([k, v]) => `${k} = ${JSON.stringify(v)}`);
  const settings = options.length ? options.join(", ") : "each model’s own options";
  const lines = report.models.map(({ summaries, weights, first_failure: failure }, index) => {
    const text = `${summaries.toLocaleString("en")} summaries, weights ${weights}. ${failure ?? ""}`;
    return element("p", {}, modelName(index), " ", element("span.muted", {}, text));
  });
  const rows = `${report.rows.toLocaleString("en")} rows of ${report.file}, with ${settings}.`;
  return element("div", {}, element("p", {}, `${rows} Press a row to see its trace.`), ...lines);
}

const cards = report.plots.map((plot) =>
  card(plot.name, plot.title, [], barChart(plot, report.models), extremes(plot)),
);
document.querySelector("main").append(facts(), element("div.plots", {}, ...cards), example);
