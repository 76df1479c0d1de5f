// Editing the points. A button lies over each, so that the mouse, a finger and the keys all work.

import { element } from "../shared/dom.js";
import { MARGIN } from "./board.js";

const SPAN = 1 + 2 * MARGIN;
const NUDGE = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
export const KEYS = "Arrow keys move this point, Enter goes to the next, and Delete removes it.";

const clamp = (value) => Math.min(1, Math.max(0, value));

export class Handles {
  /**
   * @param {HTMLElement} board
   * @param {{preview: Function, commit: Function}} listeners Each gets all the points: `preview`
   *   during a move, and `commit` after any change.
   */
  constructor(board, listeners) {
    this.listeners = listeners;
    this.current = 0;
    /** @type {HTMLButtonElement[]} */
    this.buttons = [];
    this.node = element("div.handles", {
      role: "group",
      "aria-label": `Points. ${KEYS}`,
      onclick: (event) => event.target === this.node && this.add(this.at(event).map(clamp)),
    });
    this.full = element("p.board-hint", { role: "status", hidden: true });
    board.append(this.node, this.full);
  }

  /** The buttons are reused, so that the one being dragged or focused lives on. */
  show(points, limit) {
    this.points = points;
    this.limit = limit;
    this.current = Math.max(0, Math.min(this.current, points.length - 1));
    this.full.hidden = true;
    const { buttons } = this;
    while (buttons.length > points.length) buttons.pop().remove();
    while (buttons.length < points.length) buttons.push(this.handle(buttons.length));
    for (const [i, [x, y]] of points.entries()) {
      buttons[i].style.left = `${(100 * (x + MARGIN)) / SPAN}%`;
      buttons[i].style.bottom = `${(100 * (y + MARGIN)) / SPAN}%`;
      buttons[i].ariaLabel = `Point ${i + 1}, at ${x.toFixed(2)}, ${y.toFixed(2)}`;
      buttons[i].tabIndex = i === this.current ? 0 : -1; // one tab stop for them all
    }
  }

  add(point) {
    if (this.points.length < this.limit) return this.listeners.commit([...this.points, point]);
    this.full.textContent = `This board takes ${this.limit} points at most.`;
    this.full.hidden = false;
  }

  remove(index) {
    this.listeners.commit(this.points.filter((_, i) => i !== index));
    this.focus(Math.min(index, this.points.length - 1));
  }

  move(index, point) {
    this.hasMoved = true;
    this.listeners.preview(this.points.map((old, i) => (i === index ? point.map(clamp) : old)));
  }

  /** The network is asked once a move has ended, not at each pixel of it. */
  settle() {
    if (this.hasMoved) this.listeners.commit(this.points);
    this.hasMoved = false;
  }

  focus(index) {
    this.current = index;
    this.show(this.points, this.limit);
    this.buttons[index]?.focus({ preventScroll: true });
  }

  at({ clientX, clientY }) {
    const { left, bottom, width, height } = this.node.getBoundingClientRect();
    return [(clientX - left) / width, (bottom - clientY) / height].map((v) => v * SPAN - MARGIN);
  }

  isOff(event) {
    return this.at(event).some((value) => value < -MARGIN || value > 1 + MARGIN);
  }

  handle(index) {
    const node = element("button.handle", {
      type: "button",
      onpointerdown: (event) => node.setPointerCapture(event.pointerId),
      onpointermove: (event) => {
        if (!node.hasPointerCapture(event.pointerId)) return;
        node.classList.toggle("leaving", this.isOff(event));
        this.move(index, this.at(event));
      },
      onpointerup: (event) => {
        node.classList.remove("leaving");
        if (!this.hasMoved || !this.isOff(event)) return this.settle();
        this.hasMoved = false;
        this.remove(index);
      },
      onpointercancel: () => this.settle(),
      onkeydown: (event) => this.press(index, event),
      onkeyup: () => this.settle(),
      onblur: () => this.settle(),
    });
    return this.node.appendChild(node);
  }

  press(index, event) {
    const count = this.points.length;
    if (event.key in ARROWS) {
      const nudged = this.points[index].map((v, axis) => v + NUDGE * ARROWS[event.key][axis]);
      this.move(index, nudged);
    } else if (event.key === "Enter")
      this.focus((index + (event.shiftKey ? -1 : 1) + count) % count);
    else if (event.key === "Delete" || event.key === "Backspace") this.remove(index);
    else return;
    event.preventDefault();
  }
}
