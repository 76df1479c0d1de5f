// Equations as MathML, which the browser typesets itself.

import { element } from "./dom.js";

const NAMESPACE = "http://www.w3.org/1998/Math/MathML";
const TOKEN = /(?<symbol>[A-Za-zσλ∑]+[′*]?)(?:_(?:\{(?<long>[^}]+)\}|(?<short>\w+)))?|[\d.]+|\S/gu;
const FIGURE = /^[−<]?[\d.]+$/;
const BRACKETS = "()[]";

function node(tag, ...children) {
  const made = document.createElementNS(NAMESPACE, tag);
  made.append(...children);
  return made;
}

function atom(text) {
  if (text.endsWith("*")) return node("msup", atom(text.slice(0, -1)), node("mo", "∗"));
  if (text.endsWith("′")) return node("mrow", atom(text.slice(0, -1)), node("mi", "′"));
  if (/^\p{L}/u.test(text)) return node("mi", text);
  const made = node(/^\d/.test(text) ? "mn" : "mo", text);
  if (BRACKETS.includes(text)) made.setAttribute("stretchy", "false");
  // Even where it opens a piece of an equation.
  if ("+=".includes(text)) made.setAttribute("form", "infix");
  return made;
}

function parse(source) {
  return [...source.matchAll(TOKEN)].map(({ 0: text, groups: { symbol, long, short } }) => {
    const below = long ?? short;
    return below ? node("msub", atom(symbol), node("mrow", ...parse(below))) : atom(text);
  });
}

/**
 * As in math`p_gen P_vocab(${word})`. A string that is put in stays text, whatever it holds.
 * @param {TemplateStringsArray} sources
 * @param {...(Element | string)} values
 */
export function math(sources, ...values) {
  const inserted = values.map((value) =>
    value instanceof Element ? value : node(FIGURE.test(value) ? "mn" : "mtext", value),
  );
  return node("mrow", ...sources.flatMap((source, i) => [...parse(source), inserted[i] ?? ""]));
}

/** @param {"copy" | "generate" | "attend"} path */
function colored(path) {
  return (/** @type {TemplateStringsArray} */ sources, ...values) => {
    const row = math(sources, ...values);
    row.classList.add(path);
    return row;
  };
}

/** The same, in a path's colour. */
export const [copying, generating, attending] = [
  colored("copy"),
  colored("generate"),
  colored("attend"),
];

/** MathML breaks no lines, so an equation comes in pieces between which one may break. */
export function equation(...pieces) {
  return element("div.equation", {}, ...pieces.map((piece) => piece && node("math", piece)));
}
