// The one article that Summarize, Compare and Check share: its box, the examples, and files.

import { button, element, fill, whenChanged } from "../shared/dom.js";
import { fileStepper } from "./file-stepper.js";
import { call, upload } from "./gradio.js";
import { statusLine, textBox } from "./parts.js";
import { ask, cancel, outcome } from "./requests.js";
import { site } from "./site.js";
import { bringBack, replace, state, update } from "./state.js";

export class Entry {
  /** @param {() => void} onArticle When one has come other than by typing. */
  constructor(onArticle) {
    this.onArticle = onArticle;
    this.box = textBox("article", "Article", "Paste an article, or drop a file here");
    this.chips = Object.entries(site.examples).map(([label, text]) => {
      const choose = () => {
        replace({ article: text, opened: null });
        onArticle();
      };
      return { text, node: button(label, choose, { class: "action chip" }) };
    });
    const goBack = () => {
      bringBack(this.earlierArticle());
      onArticle();
    };
    this.back = button("↩ Your text", goBack, { class: "action chip back" });
    this.files = fileStepper((file) => this.open(file));
    const input = element("input", { type: "file", multiple: true, hidden: true });
    input.onchange = () => {
      this.files.take(input.files);
      input.value = ""; // so that the same file can be chosen again
    };
    this.status = statusLine("open_file", () => this.open(this.upload.file));

    const sources = element(
      "div.sources",
      {},
      button("Open a file", () => input.click()),
      this.files.node,
      this.back,
      element("span.muted", {}, "Fictional examples"),
      ...this.chips.map((chip) => chip.node),
    );
    const [beside, controls] = [element("div.beside"), element("div.tab-controls")];
    this.node = element(
      "div.entry.takes-files",
      { ondragover: (event) => this.drop(event), ondrop: (event) => this.drop(event) },
      element("div.boxes", {}, this.box.node, beside),
      element("div.toolbar", {}, sources, controls),
      this.status.node,
      input,
    );
    this.lend = whenChanged((view) => {
      fill(beside, view.beside);
      fill(controls, view.controls);
    });
  }

  /** @param {import("./main.js").View} view The open tab's, whose controls stand here. */
  draw(view) {
    this.lend(view);
    this.box.draw();
    for (const { text, node } of this.chips) node.ariaPressed = String(text === state.article);
    const isOurs = !state.article || this.chips.some(({ text }) => text === state.article);
    this.back.hidden = !(isOurs && this.earlierArticle());

    const { id, file, article } = this.upload ?? {};
    const opening = outcome("open_file", { id });
    this.status.draw(opening, `Reading ${file?.name}…`);
    // The visitor has moved on, so neither the file nor its error belongs here now.
    if (article !== state.article && (opening.error || (opening.isPending && !opening.reply))) {
      cancel("open_file");
    }
  }

  earlierArticle() {
    return state.earlier.find(({ field }) => field === "article");
  }

  drop(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") this.files.take(event.dataTransfer.files);
  }

  async open(file) {
    const id = `${Date.now()} ${file.name}`;
    this.upload = { id, file, article: state.article };
    const reply = await ask("open_file", { id }, async function* (signal) {
      yield* call("open_file", { path: await upload(file, signal) }, signal);
    });
    if (!reply) return;
    // A trace that is stepped past is still in its file, and would crowd out the visitor's own text.
    const put = state.opened && !this.files.node.hidden ? update : replace;
    if (reply.trace) put({ article: reply.trace.text, opened: id, tab: "summarize" });
    else replace({ article: reply.text, opened: null });
    this.onArticle();
  }
}
