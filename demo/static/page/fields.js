// What the state holds, and what a value must look like to come in from storage or a link.

/**
 * @typedef {object} WhatIf
 * @property {Record<string, any>} changes To the options.
 * @property {string} description
 *
 * @typedef {object} State
 * @property {string} tab
 * @property {string} article One for Summarize, Compare and Check.
 * @property {{field: string, value: any}[]} earlier The visitor's work that something replaced.
 * @property {string} model
 * @property {Record<string, any>} options Only those that the visitor has set.
 * @property {string | null} opened The upload whose trace is shown in place of a new summary.
 * @property {WhatIf[]} whatIfs
 * @property {number | null} word The pinned step.
 * @property {string} coloring
 * @property {string} shading
 * @property {string} panel What stands under the summary.
 * @property {string | null} part Of the diagram: the one whose equation is open.
 * @property {boolean} isProjected
 * @property {number} stop The lesson's, from 1.
 * @property {boolean} hasActed Whether its one thing to do has been done.
 * @property {number | null} fixedGate
 * @property {number | null} lessonWord
 * @property {string} reference Compare's.
 * @property {boolean} blockRepeats
 * @property {boolean} withBackbones
 * @property {string} summary The one to check.
 * @property {[number, number][]} points
 * @property {boolean} arePlaced Whether the points are the visitor's own, and not random ones.
 * @property {string} task
 * @property {boolean} greedy
 */

const isText = (value) => typeof value === "string";
const isSwitch = (value) => typeof value === "boolean";
const isRecord = (value) => value?.constructor === Object;
const listOf = (isItem) => (value) => Array.isArray(value) && value.every(isItem);
const orNull = (isValue) => (value) => value === null || isValue(value);
const isIndex = (value) => Number.isInteger(value) && value >= 0;
const isPoint = (value) => listOf(Number.isFinite)(value) && value.length === 2;

/** @type {Record<keyof State, (value: any) => boolean>} */
export const FIELDS = {
  tab: isText,
  article: isText,
  earlier: listOf((item) => isValid(item?.field, item?.value)),
  model: isText,
  options: isRecord,
  opened: orNull(isText),
  whatIfs: listOf((item) => isRecord(item?.changes) && isText(item.description)),
  word: orNull(isIndex),
  coloring: isText,
  shading: isText,
  panel: isText,
  part: orNull(isText),
  isProjected: isSwitch,
  stop: (value) => [1, 2, 3, 4, 5].includes(value),
  hasActed: isSwitch,
  fixedGate: orNull((value) => Number.isFinite(value) && value >= 0 && value <= 1),
  lessonWord: orNull(isIndex),
  reference: isText,
  blockRepeats: isSwitch,
  withBackbones: isSwitch,
  summary: isText,
  points: listOf(isPoint),
  arePlaced: isSwitch,
  task: (value) => value === "hull" || value === "tsp",
  greedy: isSwitch,
};

/** The fields that hold a visitor's own work, which is set aside and never overwritten. */
export const WORK = {
  article: "Article",
  summary: "Summary",
  reference: "Reference",
  points: "Points",
};

// About a third of what a browser lets a site store.
const MOST_CHARACTERS_SET_ASIDE = 1_000_000;

export function isValid(field, value) {
  return Object.hasOwn(FIELDS, field) && FIELDS[field](value);
}

/** JSON with its keys in order, so that equal values give equal text. */
export function canonical(value) {
  const inOrder = (record) => Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
  return JSON.stringify(value, (_, part) =>
    isRecord(part) ? Object.fromEntries(inOrder(part)) : part,
  );
}

/**
 * The changes, with those that follow from them: a what-if and a pinned word belong to one summary.
 * @param {State} state
 * @param {Partial<State>} changes
 * @returns {Partial<State>}
 */
export function withConsequences(state, changes) {
  const differs = (field) =>
    field in changes && canonical(changes[field]) !== canonical(state[field]);
  const isNewSummary = ["article", "model", "options", "opened"].some(differs);
  return {
    ...(isNewSummary && { opened: null, whatIfs: [], word: null }),
    ...(differs("article") && { hasActed: false, fixedGate: null, lessonWord: null }),
    ...changes,
  };
}

/** The list of earlier work with these items first, each once, and the oldest gone if it is full. */
export function setAside(earlier, items) {
  const once = new Map([...items, ...earlier].map((item) => [canonical(item), item]));
  let room = MOST_CHARACTERS_SET_ASIDE;
  return [...once].flatMap(([text, item], index) => {
    room -= text.length;
    return room >= 0 || index === 0 ? [item] : [];
  });
}
