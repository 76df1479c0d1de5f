// From the record of an answer to Plotly traces. Indices count from 1, and 0 is the end token.

import { ATTENTION, COPIED, rgba } from "../shared/colors.js";
import { percent } from "../shared/dom.js";

export const END = 0;

const MOST_NUMBERED = 60;
const NO_LABEL = " "; // once a label is empty, Plotly.react never draws it again
const CLOSE = 0.07;
// Counter-clockwise from the x axis.
const SIDES = [
  "middle right",
  "top right",
  "top center",
  "top left",
  "middle left",
  "bottom left",
  "bottom center",
  "bottom right",
];
const FAINTEST_DRAWN = 0.001;
const FAINTEST_LABELLED = 0.1;

export function plainTraces(points, theme) {
  return [dots(points, [], [], theme)];
}

export function exactTraces({ points, check, task }, theme) {
  if (!check) return plainTraces(points, theme);
  const answer = {
    name: "exact",
    ...places(points, check.reference),
    mode: "lines",
    line: { color: theme.muted, width: 1.75 },
    ...(task === "hull" && { fill: "toself", fillcolor: "rgba(128, 134, 150, 0.09)" }),
  };
  return [
    answer,
    segments("missed", points, check.missing_edges, { color: theme.alert, width: 3.5 }),
    dots(points, check.reference, task === "hull" ? check.reference : [], theme),
  ];
}

/** The answer as it stands at one step, with that step's distribution on the points. */
export function networkTraces({ points, steps, check }, step, theme) {
  // The end token closes the cycle, so it is drawn on the first point.
  const place = (choice) => (choice === END ? steps[0].choice : choice);
  const stops = steps.map(({ choice }) => place(choice));
  const moves = stops.slice(1).map((stop, i) => [stops[i], stop]);
  const wrong = new Set(check?.extra_edges.map(String));
  const isWrong = ([a, b]) => wrong.has(String([Math.min(a, b), Math.max(a, b)]));
  const made = moves.slice(0, step).filter((move) => !isWrong(move));
  const move = moves[step - 1];
  return [
    halos(points, steps[step].probabilities, place, theme),
    segments("to come", points, moves.slice(step), { color: rgba(COPIED, 0.45), width: 1.5 }),
    segments("chosen", points, made, { color: theme.copied, width: 2.5 }),
    segments("wrong", points, moves.filter(isWrong), { color: theme.alert, width: 3, dash: "4,4" }),
    arrowhead(points, move ?? [], move && isWrong(move) ? theme.alert : theme.copied),
    dots(points, stops, stops.slice(0, step + 1), theme),
  ];
}

function places(points, indices) {
  const along = (axis) => indices.map((index) => points[index - 1]?.[axis] ?? null);
  return { x: along(0), y: along(1) };
}

function segments(name, points, edges, line) {
  const withGaps = edges.flatMap((edge) => [...edge, null]);
  return { name, ...places(points, withGaps), mode: "lines", line };
}

function arrowhead(points, move, color) {
  const marker = { symbol: "arrow", angleref: "previous", standoff: 5, size: [0, 14], color };
  return {
    name: "arrow",
    ...places(points, move),
    mode: "markers",
    marker: { ...marker, opacity: 1, line: { width: 0 } },
  };
}

/** A disc's area grows with its probability. */
function halos(points, probabilities, place, theme) {
  const choices = [...probabilities.keys()].filter((i) => probabilities[i] >= FAINTEST_DRAWN);
  const label = (choice) =>
    `<b>${choice === END ? "end<br>" : ""}${percent(probabilities[choice])}</b>`;
  const { x, y } = places(points, choices.map(place));
  const covers = (j, i) =>
    probabilities[choices[j]] > probabilities[choices[i]] &&
    Math.hypot(x[j] - x[i], y[j] - y[i]) < CLOSE;
  const hasRoom = (i) =>
    probabilities[choices[i]] >= FAINTEST_LABELLED && !choices.some((_, j) => covers(j, i));
  return {
    name: "probability",
    x,
    y,
    mode: "markers+text",
    text: choices.map((choice, i) => (hasRoom(i) ? label(choice) : NO_LABEL)),
    textposition: y.map((height) => (height < 0.12 ? "top center" : "bottom center")),
    textfont: { color: theme.attention, size: 13, shadow: outline(theme) },
    marker: {
      size: choices.map((choice) => 12 + 0.08 * theme.size * Math.sqrt(probabilities[choice])),
      color: rgba(ATTENTION, 0.24),
      line: { color: rgba(ATTENTION, 0.7), width: 1 },
      opacity: 1,
    },
  };
}

/** Every point, the marked ones larger. In a crowd only those are numbered. */
function dots(points, cycle, marked, theme) {
  const indices = points.map((_, i) => i + 1);
  const isCrowded = points.length > MOST_NUMBERED;
  const isMarked = indices.map((index) => marked.includes(index));
  return {
    name: "points",
    ...places(points, indices),
    mode: "markers+text",
    text: indices.map((index, i) => (isCrowded && !isMarked[i] ? NO_LABEL : String(index))),
    textposition: points.map((_, i) => labelSide(points, i, cycle)),
    textfont: { color: theme.muted, size: 11, shadow: outline(theme) },
    marker: {
      size: isMarked.map((is) => (is ? 10 : isCrowded ? 6 : 8)),
      color: isMarked.map((is) => (is ? theme.text : theme.muted)),
      line: { color: theme.card, width: 1 },
      opacity: 1,
    },
  };
}

/** The side of a point that faces away from its edges and from any point close by. */
function labelSide(points, i, cycle) {
  const joined = cycle.filter((_, at) => cycle[at - 1] === i + 1 || cycle[at + 1] === i + 1);
  const [x, y] = points[i];
  let [awayX, awayY] = [0, 0.01];
  for (const [j, [otherX, otherY]] of points.entries()) {
    const distance = Math.hypot(x - otherX, y - otherY);
    if (!distance || (distance > CLOSE && !joined.includes(j + 1))) continue;
    awayX += (x - otherX) / distance;
    awayY += (y - otherY) / distance;
  }
  const angle = Math.atan2(awayY, awayX);
  return SIDES.at(Math.round(angle / (Math.PI / 4)));
}

/** Keeps text legible where a line runs behind it. */
function outline({ floor }) {
  return `0 0 2px ${floor}, 0 0 2px ${floor}, 0 0 3px ${floor}`;
}
