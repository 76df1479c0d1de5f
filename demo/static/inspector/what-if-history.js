// An inspector on the page: new results, what-ifs, and the way back through them.

import { button, element, fill } from "../shared/dom.js";
import { Inspector } from "./inspector.js";

export class WhatIfHistory {
  /**
   * @param {HTMLElement} root
   * @param {import("./inspector.js").Host} host
   * @param {((request: object) => void) | null} ask Sends a what-if to the server.
   */
  constructor(root, host, ask) {
    this.root = root;
    this.ask = ask;
    this.host = ask ? { ...host, decode: (...request) => this.decode(...request) } : host;
    /** @type {{view: object, description?: string, step?: number}[]} */
    this.results = [];
    this.requests = 0;
    this.status = element("div.status", { role: "status" });
  }

  receive(view) {
    if (view.answers === undefined) {
      this.results = [{ view }];
      this.show();
      return;
    }
    if (view.answers !== this.pending?.id) return; // cancelled, or overtaken by a newer one
    if (!view.error) this.results.push({ ...this.pending, view });
    this.show(view.error);
    this.root.querySelector(".summary-card").scrollIntoView({ block: "nearest" });
  }

  decode(changes, description, step) {
    const { text, model, options } = this.results.at(-1).view.trace;
    const merged = { ...options, ...changes };
    if (changes.read) delete merged.max_length; // a whole article has its own default
    this.pending = { id: ++this.requests, description, step };
    this.ask({ id: this.pending.id, text, model, options: merged });
    fill(
      this.status,
      `Decoding with ${description}…`,
      button("Cancel", () => this.show()),
    );
    this.root.classList.add("busy");
  }

  /** Draw the latest result, which also puts the controls back to what produced it. */
  show(error) {
    this.pending = null;
    const { view, step } = this.results.at(-1);
    const description = this.results
      .slice(1)
      .map((change) => change.description)
      .join(", then ");
    const goBack = () => {
      this.results.pop();
      this.show();
    };
    const whatIf = description && { before: this.results.at(-2).view, description, step, goBack };
    const focused = this.root.querySelector(":focus")?.getAttribute("name");
    this.inspector?.destroy();
    this.inspector = new Inspector(view, this.host, whatIf);
    fill(this.status, error, error && button("Close", () => fill(this.status)));
    this.root.classList.remove("busy");
    fill(this.root, this.inspector.node, this.status);
    if (focused) document.getElementsByName(focused)[0]?.focus({ preventScroll: true });
  }
}
