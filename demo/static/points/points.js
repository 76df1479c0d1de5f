// The Pointer Network tab: the visitor's points, the network's answer and the exact one.

import { button, card, element, fill, segmented } from "../shared/dom.js";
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
const DEFAULT_SIZE = 20;
const HOW_TO_EDIT = "Click to add a point. Drag to move it, or off the board to remove it.";

export class PointsTab {
  /**
   * @param {HTMLElement} root
   * @param {Promise<any>} plotly
   * @param {(payload: object) => void} send Asks Python, whose reply comes to `receive`.
   */
  constructor(root, plotly, send) {
    this.send = send;
    this.task = "tsp";
    this.asked = 0;
    this.network = new Board(plotly, "The points, and the network’s choices among them");
    this.exact = new Board(plotly, "The points, and the exact answer");
    this.handles = new Handles(this.network.node, {
      preview: (points) => this.showOnly(points),
      commit: (points) => this.ask(points),
    });
    this.walkthrough = new Walkthrough(() => this.drawNetwork());
    this.purpose = element("p.purpose");
    this.toolbar = element("div.points-toolbar");
    this.choices = element("div.points-toolbar");
    this.verdict = element("span.muted", { role: "status" });
    this.exactTitle = element("span");
    this.finding = element("p.finding");
    this.error = element("div.points-error", { role: "alert" });

    const tasks = Object.fromEntries(Object.entries(TASKS).map(([k, { label }]) => [k, label]));
    fill(this.toolbar, segmented("Find the", tasks, this.task, this.setTask), this.choices);
    const network = card(
      "network-card",
      "The network’s answer",
      [this.verdict],
      element("div.board-frame", {}, this.network.node, this.error),
      legend({ chosen: "chosen so far", halo: "probability at this step", wrong: "wrong edge" }),
      element("p.muted.for-pointer", {}, HOW_TO_EDIT),
      element("p.muted.for-keys", {}, KEYS),
    );
    const exact = card(
      "exact-card",
      this.exactTitle,
      [element("span.muted", {}, "by a classical algorithm")],
      this.exact.node,
      legend({ exact: "exact answer", missed: "edge that the network missed" }),
      this.finding,
    );
    this.node = element(
      "div.points-tab",
      {},
      this.purpose,
      this.toolbar,
      element("div.points-columns", {}, network, this.walkthrough.node, exact),
    );
    const href = new URL("points.css", import.meta.url);
    const sheet = element("link", {
      rel: "stylesheet",
      href,
      onload: () => root.append(this.node),
    });
    root.append(sheet);
  }

  receive({ record, error, answers, settings }) {
    if (settings) {
      this.settings = settings;
      this.showControls();
    } else if (answers !== this.asked) {
      return; // the points have changed since
    }
    this.node.ariaBusy = "false";
    fill(this.error, error && element("p.error", {}, error));
    if (error) return this.walkthrough.show(null);
    this.record = record;
    this.points = record.points;
    this.handles.show(this.points, this.settings[this.task].limit);
    this.walkthrough.show(record);
    this.exact.draw((theme) => exactTraces(record, theme));
    this.showVerdict();
  }

  setTask = (task) => {
    this.task = task;
    this.showControls();
    const fits = this.points.length <= this.settings[task].limit;
    this.ask(fits ? this.points : randomPoints(DEFAULT_SIZE));
  };

  showControls() {
    const { sizes, exact, purpose } = TASKS[this.task];
    const { beam } = this.settings[this.task];
    const scatter = (size) =>
      button(String(size), () => this.ask(randomPoints(size)), {
        "aria-label": `${size} random points`,
      });
    const searches = { beam: `shortest of a beam of ${beam}`, greedy: "greedy" };
    const setSearch = (search) => {
      this.greedy = search === "greedy";
      this.ask(this.points);
    };
    fill(
      this.choices,
      element("div.actions", {}, element("span.muted", {}, "Random points"), ...sizes.map(scatter)),
      element(
        "div.actions",
        {},
        button("Add a point", () => this.handles.add(randomPoints(1, this.points).at(-1))),
        button("Clear", () => this.ask([])),
      ),
      beam > 1 && segmented("Search", searches, this.greedy ? "greedy" : "beam", setSearch),
    );
    fill(this.exactTitle, exact);
    fill(
      this.purpose,
      "A Pointer Network has no vocabulary: all it can do is ",
      element("b", {}, "point"),
      ` at its own input, one item at a time. Here it points out ${purpose}.`,
    );
  }

  ask(points) {
    this.showOnly(points);
    this.node.ariaBusy = "true";
    const request = { task: this.task, points, greedy: this.greedy ?? false };
    this.send({ id: this.asked, request });
  }

  /** The points alone, while they are being moved or their answer is on its way. */
  showOnly(points) {
    Object.assign(this, { points, record: null, asked: this.asked + 1 });
    this.handles.show(points, this.settings[this.task].limit);
    this.walkthrough.stop();
    for (const board of [this.network, this.exact]) {
      board.draw((theme) => plainTraces(points, theme));
    }
    fill(this.verdict);
    fill(this.finding);
  }

  drawNetwork() {
    const { record } = this;
    if (record) this.network.draw((theme) => networkTraces(record, this.walkthrough.step, theme));
  }

  showVerdict() {
    const { check, task, points } = this.record;
    if (!check) return fill(this.finding, "Proving a tour the shortest took too long here.");
    const excess = Math.max(0.01, 100 * (check.ratio - 1)).toFixed(2);
    const [right, wrong] = task === "hull" ? ["exact", "wrong"] : ["shortest", `${excess}% longer`];
    const badge = check.is_right ? "span.badge.copied" : "span.badge";
    fill(this.verdict, element(badge, {}, check.is_right ? right : wrong));

    const { trained } = this.settings[task];
    const beyond = points.length > trained ? ` It learned on up to ${trained} points.` : "";
    const fault =
      task === "hull"
        ? check.message
        : `The network’s tour differs in ${check.extra_edges.length} edges.`;
    const agreement = task === "hull" ? "the same hull" : "a tour just as short";
    fill(this.finding, (check.is_right ? `The network found ${agreement}.` : fault) + beyond);
  }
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
