// Results, each filed under the request that it answers. A view looks up the request that the
// state makes now, so it cannot show a late answer, or an old one under new inputs.

import { canonical } from "./fields.js";
import { call, Refusal, Setback } from "./gradio.js";
import { site } from "./site.js";
import { redraw } from "./state.js";
import { storedResults } from "./storage.js";

const KEPT_FOR_A_ROUTE = 10;
const OFFLINE = "The server could not be reached. Your work is still here.";

/**
 * @typedef {object} Outcome
 * @property {any} [reply] While it is pending, as much as has come.
 * @property {boolean} [isPending]
 * @property {string} [error]
 * @property {boolean} [canRetry]
 */

const keyOf = (route, request) => `${route} ${canonical(request)}`;

/** What came with the page. */
const ready = new Map(site.ready.map((item) => [keyOf(item.route, item.request), item.reply]));
/** @type {Map<string, {route: string, reply: any}>} The oldest first. */
const kept = new Map();
/** @type {Map<string, Outcome & {key: string, stop: AbortController}>} By route, until it succeeds. */
const latest = new Map();

/** @returns {Outcome} */
export function outcome(route, request) {
  const key = keyOf(route, request);
  const attempt = latest.get(route)?.key === key ? latest.get(route) : null;
  return { ...attempt, reply: attempt?.reply ?? kept.get(key)?.reply ?? ready.get(key) };
}

/**
 * Ask the server. An earlier request to the same route is given up, unless it is this very one.
 * @param {string} route
 * @param {object} request
 * @param {(signal: AbortSignal) => AsyncIterable<any>} [replies] For more than one plain call.
 * @returns {Promise<any>} The reply, or nothing if there was none.
 */
export async function ask(route, request, replies = (signal) => call(route, request, signal)) {
  if (outcome(route, request).isPending) return;
  latest.get(route)?.stop.abort();
  const [key, stop] = [keyOf(route, request), new AbortController()];
  const show = (/** @type {Outcome} */ progress) => {
    if (stop.signal.aborted) return;
    latest.set(route, { key, stop, ...progress });
    redraw();
  };
  let reply;
  show({ isPending: true });
  try {
    for await (reply of replies(stop.signal)) show({ isPending: true, reply });
  } catch (error) {
    const isAnswer = error instanceof Refusal || error instanceof Setback;
    return show({
      error: isAnswer ? error.message : OFFLINE,
      canRetry: !(error instanceof Refusal),
    });
  }
  if (stop.signal.aborted) return;
  latest.delete(route);
  keep(key, route, reply);
  redraw();
  return reply;
}

/** Ask, unless the answer is here. */
export async function askOnce(route, request) {
  if (!outcome(route, request).reply) return ask(route, request);
}

export function cancel(route) {
  latest.get(route)?.stop.abort();
  latest.delete(route);
  redraw();
}

export function clearResults() {
  for (const route of latest.keys()) cancel(route);
  kept.clear();
  return storedResults((store) => store.clear());
}

export async function restoreResults() {
  const records = (await storedResults((store) => store.getAll())) ?? [];
  for (const record of records.sort((a, b) => a.time - b.time)) {
    // Other weights would give another answer, but an opened file stays what it was.
    const holds = record.edition === site.edition || record.route === "open_file";
    if (holds) kept.set(record.key, record);
    else drop(record.key);
  }
}

function keep(key, route, reply) {
  kept.delete(key);
  kept.set(key, { route, reply });
  const record = { key, route, reply, edition: site.edition, time: Date.now() };
  storedResults((store) => store.put(record));
  const sameRoute = [...kept].filter(([, other]) => other.route === route);
  for (const [oldest] of sameRoute.slice(0, -KEPT_FOR_A_ROUTE)) drop(oldest);
}

function drop(key) {
  kept.delete(key);
  storedResults((store) => store.delete(key));
}
