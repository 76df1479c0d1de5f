// Copying the summary, and saving it. Python has written each file already: see pgn/viz.

import { button, copy, download, element, fill, menu } from "../shared/dom.js";

const PNG_SCALE = 2;
const OFFLINE = "Part of that file never came from the server. Try again once it can be reached.";

/**
 * @param {{trace: Trace, files: Record<string, string>}} view
 * @param {import("./inspector.js").Host} host
 * @param {import("./heatmap.js").HeatmapView} heatmap
 */
export function takeAway(view, { exportHtml }, heatmap) {
  const { trace, files } = view;
  const failure = element("p.problem", { role: "alert" });
  const format = (label, name, content) => {
    const save = async () => {
      try {
        download(name, await content());
        fill(failure);
        panel.hidePopover();
      } catch {
        fill(failure, OFFLINE);
      }
    };
    return button(label, save, { "aria-label": `Save ${name}`, title: name });
  };
  const row = (what, ...formats) =>
    element("div.row", {}, element("span", {}, what), element("span.actions", {}, ...formats));
  const { node, panel } = menu(
    "exports",
    "Export",
    row(
      "The coloured summary",
      format("SVG", "summary.svg", () => files.svg),
      format("PNG", "summary.png", () => png(files.svg)),
      format("LaTeX", "summary.tex", () => files.latex),
    ),
    row(
      "The heatmap, as zoomed",
      format("SVG", "attention.svg", () => heatmap.svg()),
      format("PNG", "attention.png", async () => png(await heatmap.svg())),
    ),
    row(
      "A row for each token",
      format("CSV", "tokens.csv", () => `\ufeff${files.csv}`), // without the mark, Excel guesses
    ),
    row(
      "The trace, to open here again",
      format("JSON", "trace.json", () => JSON.stringify(trace)),
    ),
    exportHtml &&
      row(
        "This view, interactive offline",
        format("HTML", "summary.html", () => exportHtml(view)),
      ),
    failure,
  );
  const copyText = button("Copy text", () => copy(trace.summary, copyText));
  return [copyText, node];
}

async function png(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
