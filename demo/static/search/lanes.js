// Where each hypothesis of a search stands in the tree. docs/formats.md describes the nodes.

/**
 * @typedef {object} Place
 * @property {SearchNode} node
 * @property {Place | null} parent
 * @property {number} column Its number of words, less one.
 * @property {number} lane The summary keeps to lane 0, and every other branch to one of its own.
 * @property {number} reach How many more words its longest branch has.
 */

/**
 * @param {SearchNode[]} search A parent always comes before its children.
 * @param {number} section
 * @returns {Place[][]} By column.
 */
export function columnsOf(search, section) {
  /** @type {Place[]} */
  const places = [];
  const columns = [];
  for (const [index, node] of search.entries()) {
    if (node.section !== section) continue;
    const parent = places[node.parent] ?? null;
    const column = parent ? parent.column + 1 : 0;
    places[index] = { node, parent, column, lane: null, reach: 0 };
    columns[column] = [...(columns[column] ?? []), places[index]];
  }
  for (const { parent, reach } of places.filter(Boolean).reverse()) {
    if (parent) parent.reach = Math.max(parent.reach, reach + 1);
  }
  for (const column of columns) assignLanes(column);
  return columns;
}

const isWritten = ({ node }) => node.step !== null || node.end === "chosen";

/** A branch's longest continuation runs straight on, and the others take the nearest free lanes. */
function assignLanes(column) {
  const taken = new Set();
  const take = (place, lane) => {
    place.lane = lane;
    taken.add(lane);
  };
  for (const place of column.filter(isWritten)) take(place, 0);
  taken.add(0);
  const rivals = column.filter((place) => !isWritten(place));
  for (const place of rivals.toSorted((a, b) => b.reach - a.reach)) {
    if (place.parent && !taken.has(place.parent.lane)) take(place, place.parent.lane);
  }
  let free = 1;
  for (const place of rivals.toSorted((a, b) => b.node.log_prob - a.node.log_prob)) {
    while (taken.has(free)) free++;
    if (place.lane === null) take(place, free);
  }
}

/** @returns {Place[]} From the first word to this one. */
export function branchTo(/** @type {Place} */ place) {
  const branch = [];
  for (let at = place; at; at = at.parent) branch.unshift(at);
  return branch;
}
