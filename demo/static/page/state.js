// The one state that every view is drawn from. It outlives a reload, in this browser alone.

import { canonical, FIELDS, isValid, setAside, WORK, withConsequences } from "./fields.js";
import { site } from "./site.js";
import { clearFields, readField, writeField } from "./storage.js";

/** @typedef {import("./fields.js").State} State */

/** @type {State} */
const AT_FIRST = {
  tab: "summarize",
  article: Object.values(site.examples)[0],
  earlier: [],
  model: Object.keys(site.models)[0],
  options: {},
  opened: null,
  whatIfs: [],
  word: null,
  coloring: "kind",
  shading: "attention",
  panel: "article",
  part: null,
  isProjected: false,
  stop: 1,
  hasActed: false,
  fixedGate: null,
  lessonWord: null,
  reference: "",
  blockRepeats: false,
  withBackbones: false,
  summary: site.summary,
  points: site.points,
  arePlaced: false,
  task: "tsp",
  greedy: false,
};

/** Read it anywhere, but change it only through `update` and `replace`. */
export const state = { ...AT_FIRST };

/** Whether the browser has refused to store something. */
export let isUnsaved = false;

const listeners = [];

/** @param {() => void} listener Called when the state or a result changes. */
export function subscribe(listener) {
  listeners.push(listener);
}

export function redraw() {
  for (const listener of listeners) listener();
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const all = withConsequences(state, changes);
  // Another tab of the browser may have stored work that this is about to be written over.
  const theirs = Object.keys(all)
    .map((field) => ({ field, value: readField(field, "shared") }))
    .filter((item) => isWork(item) && canonical(item.value) !== canonical(state[item.field]))
    .filter((item) => canonical(item.value) !== canonical(all[item.field]));
  if (theirs.length) all.earlier = setAside(all.earlier ?? state.earlier, theirs);

  Object.assign(state, all);
  const saved = Object.entries(all).map(([field, value]) => writeField(field, value));
  isUnsaved = saved.includes(false) || (isUnsaved && !("article" in all));
  redraw();
}

/** Like `update`, for what the visitor did not type: work that it covers can be brought back. */
export function replace(/** @type {Partial<State>} */ changes) {
  const covered = Object.keys(changes)
    .map((field) => ({ field, value: state[field] }))
    .filter((item) => isWork(item) && (item.field !== "points" || state.arePlaced));
  const isBack = ({ field, value }) => canonical(value) === canonical(changes[field]);
  const earlier = setAside(state.earlier, covered).filter((item) => !isBack(item));
  update({ ...changes, earlier });
}

/** @param {State["earlier"][number]} item */
export function bringBack({ field, value }) {
  replace({ [field]: value, ...(field === "points" && { arePlaced: true }) });
}

export function clearState() {
  clearFields();
  Object.assign(state, AT_FIRST, { tab: state.tab });
  redraw();
}

function isWork({ field, value }) {
  if (!Object.hasOwn(WORK, field) || !isValid(field, value) || !value.length) return false;
  const ours = [AT_FIRST[field], ...Object.values(site.examples)];
  return !ours.some((other) => canonical(other) === canonical(value));
}

for (const field of Object.keys(FIELDS)) {
  // The browser's tabs share one list of earlier work, and otherwise each keeps to its own.
  const value = readField(field, field === "earlier" ? "shared" : "own") ?? null;
  if (isValid(field, value)) state[field] = value;
}
if (!Object.hasOwn(site.models, state.model)) state.model = AT_FIRST.model;

addEventListener("storage", () => {
  const earlier = readField("earlier", "shared") ?? [];
  if (!isValid("earlier", earlier) || canonical(earlier) === canonical(state.earlier)) return;
  state.earlier = earlier;
  redraw();
});
