// What the server sent with the page (see demo/site.py), and the files that it has for later.

import { element } from "../shared/dom.js";

/**
 * @typedef {object} ModelNote See model_note in demo/views.py.
 * @property {string} purpose
 * @property {string} cost
 * @property {string | null} badge
 * @property {boolean} teaches
 * @property {boolean} isSmall
 * @property {number} download The megabytes that its first use would fetch.
 * @property {Record<string, any>} defaults
 */

/** @type {{models: Record<string, ModelNote>, examples: Record<string, string>, [fact: string]: any}} */
export const site = JSON.parse(document.getElementById("site").textContent);

/** An address on this server, which may stand under a path of a proxy's. */
export const address = (path) => new URL(`../../../${path}`, import.meta.url).href;

/** A file's text, fetched now so that it is here if the connection goes. A failure is retried. */
function prefetched(path) {
  const load = async () => {
    const response = await fetch(address(path), { priority: "low" });
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    return response.text();
  };
  let text = load();
  text.catch(() => {});
  return () => {
    text = text.catch(load);
    return text;
  };
}

const plotlySource = prefetched("pgn/plotly.min.js");
const exportTemplate = prefetched("pgn/export.html");

/** Plotly takes a moment to start, so it waits until a figure is in view. */
export async function plotly() {
  const source = await plotlySource();
  if (!window.Plotly) document.head.appendChild(element("script", {}, source)).remove();
  return window.Plotly;
}

/** The same file as demo/export.py writes. */
export async function exportHtml(view) {
  const [template, source] = await Promise.all([exportTemplate(), plotlySource()]);
  const gaps = { VIEW: JSON.stringify(view).replaceAll("<", "\\u003c"), PLOTLY: source };
  return template.replace(/<!--(VIEW|PLOTLY)-->/g, (_, name) => gaps[name]);
}
