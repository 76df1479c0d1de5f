// The Pointer Network tab: the visitor's points, the network's answer and the exact one.

import { statusLine } from "../page/parts.js";
import { ask, askOnce, outcome } from "../page/requests.js";
import { plotly, site } from "../page/site.js";
import { bringBack, replace, state, update } from "../page/state.js";
import { button, card, element, fill, segmented, whenChanged } from "../shared/dom.js";
import { Board } from "./board.js";
import { Handles, KEYS } from "./handles.js";
import { exactTraces, networkTraces, plainTraces } from "./traces.js";
import { Walkthrough } from "./walkthrough.js";

const TASKS = {
  hull: {
    label: "convex hull",
    exact: "Exact hull",
    sizes: [5, 10, 20, 50, 200],
    purpose: "the corners of the smallest convex shape that holds all the points",
  },
  tsp: {
    label: "shortest tour",
    exact: "Shortest tour",
    sizes: [5, 10, 20, 35, 50],
    purpose: "a round trip through all the points, as short as it can",
  },
};
const CLASSICAL = "by a classical algorithm";
const HOW_TO_EDIT = "Click to add a point. Drag to move it, or off the board to remove it.";

const request = () => ({ task: state.task, points: state.points, greedy: state.greedy });
const earlierPoints = () => state.earlier.find(({ field }) => field === "points");

/** A View: see page/main.js. */
export class PointsTab {
  fields = ["points", "arePlaced", "task", "greedy"];

  constructor() {
    this.network = new Board(plotly, "The points, and the network’s choices among them");
    this.exact = new Board(plotly, "The points, and the exact answer");
    this.handles = new Handles(this.network.node, {
      preview: (points) => update({ points, arePlaced: true }),
      commit: (points) => this.change({ points, arePlaced: true }),
    });
    this.walkthrough = new Walkthrough(() => this.drawNetwork());
    this.purpose = element("p.purpose");
    this.choices = element("div.points-toolbar");
    this.verdict = element("span.muted", { role: "status" });
    this.best = element("span.muted");
    this.exactTitle = element("span");
    this.finding = element("p.finding");
    this.status = statusLine("point", () => ask("point", request()));
    const goBack = () => {
      bringBack(earlierPoints());
      this.arrive();
    };
    this.back = button("↩ Your points", goBack);

    const tasks = Object.fromEntries(Object.entries(TASKS).map(([k, { label }]) => [k, label]));
    this.tasks = segmented("Find the", tasks, state.task, (task) => this.change({ task }));
    const network = card(
      "network-card",
      "The network’s answer",
      [this.verdict],
      element("div.board-frame", {}, this.network.node, this.status.node),
      legend({ chosen: "chosen so far", halo: "probability at this step", wrong: "wrong edge" }),
      element("p.muted.for-pointer", {}, HOW_TO_EDIT),
      element("p.muted.for-keys", {}, KEYS),
    );
    const exact = card(
      "exact-card",
      this.exactTitle,
      [this.best],
      this.exact.node,
      legend({ exact: "exact answer", missed: "edge that the network missed" }),
      this.finding,
    );
    this.node = element(
      "div.points-tab",
      {},
      this.purpose,
      element("div.points-toolbar", {}, this.tasks, this.choices),
      element("div.points-columns", {}, network, this.walkthrough.node, exact),
    );
  }

  arrive() {
    askOnce("point", request());
  }

  change(changes) {
    update(changes);
    this.arrive();
  }

  draw() {
    const now = outcome("point", request());
    this.tasks.show(state.task);
    this.drawControls(state.task);
    this.searches.show(state.greedy ? "greedy" : "beam");
    this.back.hidden = state.arePlaced || !earlierPoints();
    this.node.ariaBusy = String(Boolean(now.isPending));
    this.status.draw({ ...now, isPending: false }, "");
    this.drawAnswer(state.points, now.reply?.record, state.task);
  }

  /** With no record, the points alone: they are being moved, or their answer is on its way. */
  drawAnswer = whenChanged((points, record, task) => {
    this.record = record;
    this.handles.show(points, site.tasks[task].limit);
    this.walkthrough.show(record);
    fill(this.verdict);
    fill(this.finding);
    fill(this.best, CLASSICAL);
    if (record) {
      this.exact.draw((theme) => exactTraces(record, theme));
      return this.showVerdict();
    }
    for (const board of [this.network, this.exact]) {
      board.draw((theme) => plainTraces(points, theme));
    }
  });

  drawControls = whenChanged((task) => {
    const { sizes, exact, purpose } = TASKS[task];
    const { beam } = site.tasks[task];
    const startOver = (points) => {
      replace({ points, arePlaced: false });
      this.arrive();
    };
    const scatter = (size) =>
      button(String(size), () => startOver(randomPoints(size)), {
        "aria-label": `${size} random points`,
      });
    const searches = { beam: `shortest of a beam of ${beam}`, greedy: "greedy" };
    this.searches = segmented("Search", searches, null, (search) =>
      this.change({ greedy: search === "greedy" }),
    );
    fill(
      this.choices,
      element("div.actions", {}, element("span.muted", {}, "Random points"), ...sizes.map(scatter)),
      element(
        "div.actions",
        {},
        button("Add a point", () => this.handles.add(randomPoints(1, state.points).at(-1))),
        button("Clear", () => startOver([])),
        this.back,
      ),
      beam > 1 && this.searches,
    );
    fill(this.exactTitle, exact);
    fill(
      this.purpose,
      "A Pointer Network has no vocabulary: all it can do is ",
      element("b", {}, "point"),
      ` at its own input, one item at a time. Here it points out ${purpose}.`,
    );
  });

  drawNetwork() {
    const { record } = this;
    if (record) this.network.draw((theme) => networkTraces(record, this.walkthrough.step, theme));
  }

  showVerdict() {
    const { check, task, points, indices } = this.record;
    const size = (cycle) => task === "tsp" && `length ${tourLength(points, cycle).toFixed(3)} `;
    fill(this.verdict, size(indices));
    if (check && task === "tsp") fill(this.best, size(check.reference), CLASSICAL);
    if (!check) return fill(this.finding, "Proving a tour the shortest took too long here.");
    const excess = Math.max(0.01, 100 * (check.ratio - 1)).toFixed(2);
    const [right, wrong] = task === "hull" ? ["exact", "wrong"] : ["shortest", `${excess}% longer`];
    const badge = check.is_right ? "span.badge.copied" : "span.badge";
    this.verdict.append(element(badge, {}, check.is_right ? right : wrong));

    const { trained } = site.tasks[task];
    const beyond = points.length > trained ? ` It learned on up to ${trained} points.` : "";
    const fault =
      task === "hull"
        ? check.message
        : `The network’s tour differs in ${check.extra_edges.length} edges.`;
    const agreement = task === "hull" ? "the same hull" : "a tour just as short";
    fill(this.finding, (check.is_right ? `The network found ${agreement}.` : fault) + beyond);
  }
}

/** In sides of the board. `cycle` counts from 1, and ends where it starts. */
function tourLength(points, cycle) {
  const stops = cycle.map((index) => points[index - 1]);
  return stops
    .slice(1)
    .reduce((sum, [x, y], i) => sum + Math.hypot(x - stops[i][0], y - stops[i][1]), 0);
}

/** The given points and `count` more, far enough apart that each can be seen and picked up. */
function randomPoints(count, given = []) {
  const points = [...given];
  const total = given.length + count;
  const gap = total > 60 ? 0 : 0.05;
  while (points.length < total) {
    const [x, y] = [Math.random(), Math.random()];
    if (points.every((other) => Math.hypot(x - other[0], y - other[1]) >= gap)) points.push([x, y]);
  }
  return points;
}

function legend(labels) {
  const keys = Object.entries(labels).map(([name, label]) =>
    element("span.muted.points-key", {}, element(`i.key-${name}`), label),
  );
  return element("div.legend", {}, ...keys);
}
