// What joins the diagram's parts. CSS places those, at any width, and these are drawn to fit.

import { fill, svg } from "../shared/dom.js";

const HEAD = 5;

/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

const middleX = (box) => (box.left + box.right) / 2;
const middleY = (box) => (box.top + box.bottom) / 2;

/** Straight across the gap between two boxes, or from corner to corner if they face nowhere. */
function arrow(/** @type {Box} */ from, /** @type {Box} */ to) {
  const ends = (low, high) => {
    const [start, end] = [Math.max(from[low], to[low]), Math.min(from[high], to[high])];
    if (start < end) return [(start + end) / 2, (start + end) / 2];
    return from[low] < to[low] ? [from[high], to[low]] : [from[low], to[high]];
  };
  const [[x0, x1], [y0, y1]] = [ends("left", "right"), ends("top", "bottom")];
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const barb = (turn) =>
    `${x1 - HEAD * Math.cos(angle + turn)} ${y1 - HEAD * Math.sin(angle + turn)}`;
  return `M${x0} ${y0}L${x1} ${y1}M${barb(0.6)}L${x1} ${y1}L${barb(-0.6)}`;
}

/** Up from a valve and into the final distribution, by its side or from below. */
function pipe(/** @type {Box} */ valve, /** @type {Box} */ final) {
  const [x, y] = [middleX(valve), middleY(final)];
  const start = `M${x} ${middleY(valve)}`;
  if (final.left < x && x < final.right) return `${start}V${final.bottom}`;
  const side = x < final.left ? final.left : final.right;
  const bend = Math.min(Math.abs(side - x), valve.top - y);
  return `${start}V${y + bend}Q${x} ${y} ${x + Math.sign(side - x) * bend} ${y}H${side}`;
}

export class Wires {
  node = svg("svg.wires", { "aria-hidden": true });

  /**
   * @param {Record<string, HTMLElement>} parts
   * @param {[from: string, to: string][]} links
   * @param {Record<string, string>} paths For each way of writing a word, the part that feeds it.
   */
  constructor(parts, links, paths) {
    this.parts = parts;
    this.links = links;
    this.paths = paths;
  }

  draw() {
    const origin = this.node.getBoundingClientRect();
    const box = (name) => {
      const { x, y, width, height } = this.parts[name].getBoundingClientRect();
      return new DOMRect(x - origin.x, y - origin.y, width, height);
    };
    const arrows = this.links.map(([from, to]) =>
      svg(`path.link.${from}-${to}`, { d: arrow(box(from), box(to)) }),
    );
    // A whole distribution reaches each valve, and the gate's share of it passes.
    const pipes = Object.entries(this.paths).flatMap(([path, source]) => {
      const valve = box(path);
      const stretches = {
        whole: `M${middleX(valve)} ${box(source).top}V${middleY(valve)}`,
        weighed: pipe(valve, box("final")),
      };
      return Object.entries(stretches).map(([name, d]) =>
        svg(`g.${path}.${name}`, {}, svg("path.pipe", { d }), svg("path.flow", { d })),
      );
    });
    fill(this.node, ...arrows, ...pipes);
  }
}
