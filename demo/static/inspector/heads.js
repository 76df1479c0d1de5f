// Small multiples of a backbone's heads, fetched when asked for. A click puts one in the heatmap.

import { ATTENTION } from "../shared/colors.js";
import { button, decimal, element, fill, segmented } from "../shared/dom.js";
import { Reading } from "../shared/reading.js";
import { thumbnail, unpackHeads, withHead } from "./head-weights.js";

const [WIDTH, HEIGHT] = [112, 48];
const ORDERS = { score: "pointing", layer: "layer" };
const HINT =
  "Each number is the head’s mean attention on the word being copied. Attention on the" +
  " instruction and on special tokens is not shown.";

export class HeadsView {
  /**
   * @param {import("./heatmap.js").HeatmapView} heatmap
   * @param {(trace: Trace, signal: AbortSignal) => Promise<any>} fetchHeads
   */
  constructor(heatmap, fetchHeads) {
    this.heatmap = heatmap;
    this.reading = heatmap.figure.reading;
    this.fetchHeads = fetchHeads;
    this.node = element("div.heads");
    this.offer();
  }

  offer(problem) {
    const show = button("Show each layer and head", () => this.load());
    fill(
      this.node,
      element("div.row", {}, show, element("span.problem", { role: "alert" }, problem)),
    );
  }

  async load() {
    const stop = new AbortController();
    this.stop = stop;
    const cancel = button("Cancel", () => stop.abort());
    fill(this.node, element("div.row", { role: "status" }, "Running the model again…", cancel));
    try {
      const packed = await this.fetchHeads(this.reading.trace, stop.signal);
      this.show(await unpackHeads(packed, this.reading.tokens));
    } catch (error) {
      this.offer(stop.signal.aborted ? null : error.message);
    }
  }

  /** @param {import("./head-weights.js").Head[]} heads */
  show(heads) {
    const choose = (chosen, reading, name) => {
      for (const { node } of tiles) node.ariaPressed = String(node === chosen);
      back.hidden = !chosen;
      this.heatmap.replace(reading, name);
    };
    const tiles = heads.map((head) => {
      const name = `layer ${head.layer}, head ${head.head}`;
      const node = element(
        "button.head",
        { type: "button", "aria-pressed": "false", title: name },
        picture(head),
        element("span", {}, `L${head.layer} H${head.head}`, element("b", {}, decimal(head.score))),
      );
      node.onclick = () => choose(node, new Reading(withHead(this.reading.trace, head)), name);
      return { node, score: head.score };
    });
    const back = button("Back to the pointer", () => choose(null, this.reading), { hidden: true });
    const grid = element("div.head-grid", { role: "group", "aria-label": "Heads" });
    const arrange = (order) => {
      const ordered = order === "layer" ? tiles : tiles.toSorted((a, b) => b.score - a.score);
      fill(grid, ...ordered.map(({ node }) => node));
    };
    arrange("score");
    const orders = segmented(`${heads.length} heads, by`, ORDERS, "score", arrange);
    fill(this.node, element("div.row", {}, orders, back, element("span.muted", {}, HINT)), grid);
  }

  destroy() {
    this.stop?.abort();
  }
}

function picture(head) {
  const [width, height] = [
    Math.min(WIDTH, head.rows[0].length),
    Math.min(HEIGHT, head.rows.length),
  ];
  const canvas = element("canvas", { width, height, "aria-hidden": "true" });
  const image = new ImageData(width, height);
  thumbnail(head, width, height).forEach((byte, cell) => {
    image.data.set([...ATTENTION, 255 * Math.sqrt(byte / 255)], 4 * cell);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}
