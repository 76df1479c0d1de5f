// The beam search as a tree: the summary along the top, and its rivals below until they end.

import { element, fill, svg } from "../shared/dom.js";
import { spelled } from "../shared/reading.js";
import { branchTo, columnsOf } from "./lanes.js";

// In pixels. Lanes spread out as far as there is room.
const [LABEL, WIDEST_LANE, GUTTER, LETTER, SCORE] = [26, 56, 36, 7.8, 52];
const LONGEST_WORD = 14;
const WORDS_QUOTED = 9;

/** Why a branch ended: the tag on it, and the sentence for it. */
const ENDS = {
  chosen: ["chosen", "It stopped here, with the best score per token of all that did."],
  finished: ["finished", "It stopped here, but another had a better score per token."],
  outscored: ["×", "It was outscored: none of its next words made the beam."],
  repeat: ["repeat", "It was blocked: these three tokens have come before."],
  too_short: ["too short", "It was not allowed to stop: the summary was still too short."],
  mid_sentence: ["mid-sentence", "It was not allowed to stop in the middle of a sentence."],
  too_long: ["too long", "It had reached the length that was asked for."],
  unknown: ["unknown", "It was blocked: a model that can copy may not write [UNK]."],
  not_retold: ["not retold", "It was blocked by retell: no safe edit of the article goes on so."],
  prefix: ["not yours", "It was blocked, since your own words come first."],
  unfinished: ["cut off", "Enough others had finished, so the search ended."],
};
const OUTCOMES = ["chosen", "finished", "outscored", "unfinished"];

const score = ({ log_prob }) => log_prob.toFixed(1).replace("-0.0", "0.0").replace("-", "−");
const tagOf = ({ end }) => ENDS[end]?.[0] ?? end ?? "";

export class Tree {
  /**
   * @param {Trace} trace
   * @param {import("../shared/selection.js").Selection} selection
   * @param {((ids: number[], text: string) => void) | null} continueFrom
   */
  constructor(trace, selection, continueFrom) {
    this.trace = trace;
    this.selection = selection;
    this.continueFrom = continueFrom;
    const among = trace.options.retell ? " among the words that retell allows" : "";
    this.hint = `The summary runs along the top, and below it the rivals that the search kept. A score is a log probability${among}: nearer 0 is likelier. × is outscored.${continueFrom ? " Click a rival to go on from it." : ""}`;
    this.readout = element("p.readout.muted", {}, this.hint);
    this.scroller = element("div.tree", { role: "group", "aria-label": "Beam search" });
    this.scroller.onmouseleave = () => this.point(null);
    this.band = element("div.band");
    this.node = element("div.search", {}, this.scroller, this.readout);
  }

  show(step) {
    const { sections } = this.trace;
    const section = sections.findIndex(({ tokens }) => step < tokens[1]);
    if (section !== this.section) this.lay(section);
    const column = step - sections[section].tokens[0];
    if (!this.columns[column]) return;

    // Only the selected step's hypotheses take the Tab key, or there would be a thousand stops.
    for (const place of this.columns[this.column] ?? []) this.buttons.get(place).tabIndex = -1;
    for (const place of this.columns[column]) this.buttons.get(place).tabIndex = 0;
    this.column = column;
    const [left, right] = [this.lefts[column], this.lefts[column + 1] - GUTTER];
    Object.assign(this.band.style, { left: `${left - 4}px`, width: `${right - left + 8}px` });
    const { scrollLeft, clientWidth } = this.scroller;
    const isInView = scrollLeft <= left && right <= scrollLeft + clientWidth;
    if (!isInView && !this.pointed) this.scroller.scrollLeft = left - clientWidth / 3;
  }

  lay(section) {
    this.section = section;
    const { search, tokens } = this.trace;
    const asWritten = search.map((node) => ({
      ...node,
      text: tokens[node.step]?.text ?? node.text,
    }));
    this.columns = columnsOf(asWritten, section);
    this.lefts = [GUTTER];
    for (const column of this.columns) {
      const letters = ({ node }) =>
        Math.min(spelled(node.text).length, LONGEST_WORD) + tagOf(node).length;
      const width = SCORE + LETTER * Math.max(...column.map(letters));
      this.lefts.push(this.lefts.at(-1) + width + GUTTER);
    }
    const places = this.columns.flat();
    const lanes = 1 + places.reduce((most, { lane }) => Math.max(most, lane), 0);
    const room = Math.floor((this.scroller.clientHeight - LABEL) / lanes);
    this.laneHeight = Math.max(LABEL, Math.min(room, WIDEST_LANE));
    const height = lanes * this.laneHeight;
    this.buttons = new Map(places.map((place) => [place, this.button(place)]));
    this.edges = new Map(places.map((place) => [place, this.edge(place)]));
    const size = { width: this.lefts.at(-1), height, "aria-hidden": true };
    const edges = svg("svg", size, ...this.edges.values());
    fill(this.scroller, this.band, edges, ...this.buttons.values());
  }

  /** From the middle of the parent's column, where its label covers it. */
  edge({ parent, column, lane, node }) {
    const [to, from] = [lane, parent?.lane ?? 0].map((row) => row * this.laneHeight + LABEL / 2);
    const x = this.lefts[column];
    const bend = `H${x - GUTTER}C${x - GUTTER / 2} ${from} ${x - GUTTER / 2} ${to} ${x} ${to}`;
    const d = `M${this.lefts[column - 1] ?? 0} ${from}${bend}`;
    return svg(node.step !== null || node.end === "chosen" ? "path.kept" : "path", { d });
  }

  button(place) {
    const { node, column, lane } = place;
    const isBlocked = node.end && !OUTCOMES.includes(node.end);
    const made = element(
      "button.hypothesis",
      {
        type: "button",
        tabindex: -1,
        onmouseenter: () => this.point(place),
        onfocus: () => this.point(place, false),
        onblur: () => this.point(null, false),
        onclick: () => this.choose(place),
      },
      element("span.text", {}, spelled(node.text)),
      element("span.score", {}, score(node)),
      node.end && element("span.end", {}, tagOf(node)),
    );
    made.classList.toggle("kept", node.step !== null || node.end === "chosen");
    made.classList.toggle("blocked", Boolean(isBlocked));
    Object.assign(made.style, {
      left: `${this.lefts[column]}px`,
      top: `${lane * this.laneHeight}px`,
    });
    made.style.maxWidth = `${this.lefts[column + 1] - this.lefts[column] - GUTTER}px`;
    return made;
  }

  choose(place) {
    const { node } = place;
    if (node.step !== null) this.selection.click(node.step);
    else if (this.canContinue(place)) {
      const ids = branchTo(place).map((at) => at.node.id);
      this.continueFrom(ids, node.text);
    }
  }

  canContinue({ node, column }) {
    const isWord = !["[STOP]", "[UNK]"].includes(node.text);
    const hasRoom = column + 1 < this.trace.options.max_length;
    return Boolean(this.continueFrom) && node.step === null && isWord && hasRoom;
  }

  /** Light up a hypothesis's whole branch, and say what became of it. */
  point(place, movesSelection = true) {
    const light = (branch, isOn) => {
      for (const at of branch) this.edges.get(at)?.classList.toggle("lit", isOn);
    };
    light(branchTo(this.pointed), false);
    light(branchTo(place), true);
    this.pointed = place;
    this.readout.textContent = place ? this.describe(place) : this.hint;
    const [first, end] = this.trace.sections[this.section].tokens;
    if (movesSelection)
      this.selection.hover(place ? Math.min(first + place.column, end - 1) : null);
  }

  describe(place) {
    const { node } = place;
    const words = branchTo(place).map((at) => spelled(at.node.text));
    const quote = `${words.length > WORDS_QUOTED ? "…" : ""}${words.slice(-WORDS_QUOTED).join(" ")}`;
    const perToken = (node.log_prob / words.length).toFixed(2).replace("-", "−");
    const fate = node.step === null ? "It stayed in the beam." : "It is part of the summary.";
    const offer = this.canContinue(place) ? " Click to go on from here." : "";
    return `“${quote}” scores ${score(node)}, or ${perToken} a token. ${ENDS[node.end]?.[1] ?? fate}${offer}`;
  }
}
