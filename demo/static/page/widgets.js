// Where Gradio meets our views. Each gr.HTML holds JSON, and one of these draws it.

import { compare } from "../compare/compare.js";
import { WhatIfHistory } from "../inspector/what-if-history.js";
import { PointsTab } from "../points/points.js";
import { element, fill } from "../shared/dom.js";
import { modelNotes } from "./picker.js";

const served = (name) => new URL(`../../${name}`, import.meta.url);

const host = {
  plotly: new Promise((resolve) => {
    const onload = () => resolve(window.Plotly);
    document.head.append(element("script", { src: served("plotly.min.js"), onload }));
  }),
  async exportHtml(view) {
    const template = await (await fetch(served("export.html"))).text();
    // As in export.py: no "<" may reach the inside of a script element.
    const json = JSON.stringify(view).replaceAll("<", "\\u003c");
    return template.replace("<!--VIEW-->", () => json);
  },
};

/** Each takes a root element and a way to reach Python, and returns what shows a value. */
const WIDGETS = {
  inspector(root, trigger) {
    const history = new WhatIfHistory(root, host, (request) => trigger("submit", request));
    return (view) => history.receive(view);
  },
  check(root) {
    const history = new WhatIfHistory(root, host, null);
    return (view) => history.receive(view);
  },
  models: modelNotes,
  compare: (root) => (comparison) => fill(root, compare(comparison)),
  points(root, trigger) {
    const tab = new PointsTab(root, host.plotly, (request) => trigger("submit", request));
    return (view) => tab.receive(view);
  },
  message(root) {
    root.role = "alert";
    return ({ error }) => fill(root, error && element("p.error", {}, error));
  },
};

export function mount(gradio) {
  // Beside Gradio's element, not in it: Gradio resets its own whenever the value changes.
  const root = element("div.pgn");
  gradio.element.after(root);
  const show = WIDGETS[gradio.props.widget](root, gradio.trigger);
  const update = () => gradio.props.value && show(JSON.parse(gradio.props.value));
  gradio.watch("value", update);
  update();
}

/** A file dropped on the article box goes to the upload button, as though it had been chosen. */
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (/** @type {DragEvent & {target: any}} */ event) => {
    const form = event.target.closest?.(".takes-files");
    if (!form || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type !== "drop") return;
    const input = form.querySelector("input[type=file]");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
