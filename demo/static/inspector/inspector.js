// One trace in linked views. The page, the HTML export and a notebook all show this.

import { Diagram } from "../network/diagram.js";
import { Tree } from "../search/tree.js";
import { ArticleView } from "../shared/article.js";
import { Bubble } from "../shared/bubble.js";
import { COLORINGS } from "../shared/colors.js";
import { button, card, decimal, element, fill, onToken, segmented } from "../shared/dom.js";
import { Reading, visible } from "../shared/reading.js";
import { Selection } from "../shared/selection.js";
import { copiedShare, leapLegend, legend, SummaryView } from "../shared/summary.js";
import { HeadsView } from "./heads.js";
import { HeatmapView } from "./heatmap.js";
import { showStep } from "./step-panel.js";
import { takeAway } from "./take-away.js";
import { beforeAndAfter, gateChange, whatIfCard } from "./what-if.js";

// These are said beside the article, with the button that answers them.
const ARTICLE_NOTICES = ["truncated", "skipped", "selected", "focus"];
const GREY = "The rest is grey.";
const SHADINGS = { attention: "attention", coverage: "coverage", copied: "copied" };

/**
 * @typedef {object} Look What the visitor has chosen to see.
 * @property {number | null} word The pinned step.
 * @property {string} coloring
 * @property {string} shading
 * @property {string} panel What stands under the summary.
 * @property {string | null} part The part of the diagram that is open.
 *
 * @typedef {object} Host What the surroundings provide. An exported file has only `plotly`.
 * @property {() => Promise<any>} plotly
 * @property {(view: object) => Promise<string>} [exportHtml]
 * @property {(look: Partial<Look>) => void} [remember] `follow` is the way back in.
 * @property {(trace: Trace) => Node[]} [actions] More buttons, for under the summary.
 * @property {(changes: object, description: string, step?: number) => void} [decode] A what-if.
 * @property {(trace: Trace, signal: AbortSignal) => Promise<any>} [heads] A backbone's.
 * @property {() => void} [project]
 * @property {(changes: object) => void} [setOptions] For this article and later ones.
 */

export class Inspector {
  /**
   * @param {object} view A trace and what Python found in it: see demo/views.py.
   * @param {Host} host
   * @param {{before: object, description: string, goBack: () => void}} [whatIf]
   */
  constructor(view, host, whatIf) {
    this.view = view;
    this.host = host;
    this.reading = new Reading(view.trace);
    const { tokens } = this.reading;
    if (!tokens.length) {
      this.node = element("p.notice", {}, "This trace has no summary to show.");
      return;
    }
    this.canDecode = Boolean(host.decode) && !view.lacks.decoding;
    /** @type {Look} */
    this.look = {
      word: null,
      coloring: "kind",
      shading: "attention",
      panel: "article",
      part: null,
    };
    this.bubble = new Bubble();
    this.selection = new Selection(tokens.length, () => {
      this.update();
      if (this.selection.pinned !== this.look.word) this.choose({ word: this.selection.pinned });
    });
    this.shownStep = this.reading.restingStep();

    this.heatmap = new HeatmapView(this.reading, host.plotly, {
      hover: (step, source) => this.hoverCell(step, source),
      click: (step) => step !== null && this.selection.click(step),
    });
    this.heads = view.hasHeads && host.heads ? new HeadsView(this.heatmap, host.heads) : null;
    if (this.heads) this.heatmap.readout.before(this.heads.node);
    const cards = [
      this.summaryCard(whatIf),
      view.findings && this.findingsCard(),
      this.lowerCard(),
    ];
    const panels = [this.stepCard(), host.decode && whatIfCard(view, this.article, host.decode)];
    this.node = element(
      "div.inspector",
      {},
      element(
        "div.columns",
        {},
        element("div.stack", {}, ...cards),
        element("div.stack", {}, ...panels),
      ),
      this.heatmap.node,
      this.bubble.node,
    );
    this.selection.follow(this.summary.node, this.node);
    this.color();
    this.update();
  }

  /** @param {Partial<Look>} changes */
  choose(changes) {
    this.follow({ ...this.look, ...changes });
    this.host.remember?.(changes);
  }

  /** @param {Look} look From a link or from storage, it may name what this trace lacks. */
  follow({ word, coloring, shading, panel, part }) {
    if (!this.selection) return;
    const last = this.look;
    this.look = {
      word: this.reading.tokens[word] ? word : null,
      coloring,
      shading: Object.hasOwn(SHADINGS, shading) ? shading : "attention",
      panel: Object.hasOwn(this.panels, panel) ? panel : "article",
      part,
    };
    if (this.look.panel !== last.panel) this.showPanel();
    if (coloring !== last.coloring) this.color();
    if (this.look.word !== this.selection.pinned) {
      this.selection.set(this.look.word, this.look.word !== null);
    } else if (["shading", "panel", "part"].some((key) => this.look[key] !== last[key])) {
      this.update();
    }
    this.shadings.show(this.look.shading);
  }

  color() {
    const offered = this.offeredColorings();
    const coloring = offered.includes(this.look.coloring) ? this.look.coloring : offered[0];
    const isFlagged = this.summary.node.querySelector(".mark-absent");
    this.summary.colorBy(coloring);
    this.colorings.show(coloring);
    fill(
      this.legend,
      ...legend(coloring, this.reading.hasCopyShare),
      isFlagged && element("span.token.mark-absent", {}, "not in the article"),
      leapLegend(this.view.leaps),
    );
  }

  offeredColorings() {
    return this.reading.hasCopyShare ? Object.keys(COLORINGS) : ["gate"];
  }

  summaryCard(whatIf) {
    const { reading, view, host } = this;
    const flagged = view.findings?.filter(({ kind }) => kind !== "splice") ?? [];
    const isFlagged = (step) => flagged.some(({ steps }) => steps[0] <= step && step < steps[1]);
    this.summary = new SummaryView(reading, (step) =>
      isFlagged(step) ? "absent" : view.marks?.[step],
    );
    this.summary.markLeaps(view.leaps);
    this.legend = element("div.legend");
    const labels = this.offeredColorings().map((name) => [name, COLORINGS[name].label]);
    this.colorings = segmented("Colour by", Object.fromEntries(labels), null, (coloring) =>
      this.choose({ coloring }),
    );

    const { model, device, notices } = view.trace;
    const facts = [copiedShare(reading), device ? `${model} on ${device.toUpperCase()}` : model];
    const controls = [element("span.muted", {}, facts.filter(Boolean).join(" · ")), this.colorings];
    const before = whatIf?.before && new Reading(whatIf.before.trace);
    const body = element(
      "div.summary-body",
      {},
      ...notices
        .filter(({ code }) => !ARTICLE_NOTICES.includes(code))
        .map(({ message }) => element("p.notice", {}, message)),
      whatIf
        ? beforeAndAfter(before, this.summary, whatIf.description, whatIf.goBack)
        : this.summary.node,
    );
    const actions = [...(host.actions?.(view.trace) ?? []), ...takeAway(view, host, this.heatmap)];
    const footer = element("footer", {}, this.legend, element("div.actions", {}, ...actions));
    return card("summary-card", "Summary", controls, body, footer);
  }

  findingsCard() {
    const items = this.view.findings.map(({ kind, steps: [first, end], message }) => {
      const steps = Array.from({ length: end - first }, (_, offset) => first + offset);
      const listeners = {
        onclick: () => this.selection.click(first),
        onmouseenter: () => this.summary.mark("linked", steps),
        onmouseleave: () => this.summary.mark("linked", []),
      };
      const badge = element(`span.badge.${kind}`, {}, kind);
      return element("li", {}, element("button", { type: "button", ...listeners }, badge, message));
    });
    const caution = "Copied does not mean true: true pieces can be joined into a false claim.";
    const body = items.length
      ? element("ul", {}, ...items)
      : element(
          "p",
          {},
          "Every name and number is in the article, and no distant spans are spliced.",
        );
    return card("findings", "Worth checking", [element("span.muted", {}, caution)], body);
  }

  /** The article, or in its place the network or the search. */
  lowerCard() {
    const { trace, network } = this.view;
    const { project } = this.host;
    this.panels = { article: this.articlePanel() };
    if (network) {
      const fixGate = (gate) => this.host.decode(...gateChange(gate), this.shownStep);
      const open = (part) => this.choose({ part });
      this.diagram = new Diagram(this.reading, network, open, this.canDecode ? fixGate : null);
      const controls = element("div.actions", {}, project && button("Projector", project));
      this.panels.network = [controls, this.diagram.node];
    }
    if (trace.search?.length) {
      const goOn = (ids, text) => this.continueWith(ids, text);
      this.tree = new Tree(trace, this.selection, this.canContinue() ? goOn : null);
      const beam = element("span.muted", {}, `a beam of ${trace.options.beam_size}`);
      this.panels.search = [beam, this.tree.node];
    }
    const labels = Object.fromEntries(Object.keys(this.panels).map((name) => [name, name]));
    this.switch = segmented("Show", labels, "article", (panel) => this.choose({ panel }));
    this.switch.className = "panels";
    const panels = Object.values(this.panels);
    const header = element("header", {}, this.switch, ...panels.map(([controls]) => controls));
    const bodies = panels.flatMap(([, ...body]) => body);
    this.showPanel();
    return element("section.card.article-card", {}, header, ...bodies);
  }

  showPanel() {
    this.switch.show(this.look.panel);
    for (const [name, nodes] of Object.entries(this.panels)) {
      for (const node of nodes) node.hidden = name !== this.look.panel;
    }
  }

  /** @returns {HTMLElement[]} Its controls, then its body. */
  articlePanel() {
    const { trace } = this.view;
    const { setOptions } = this.host;
    const notice = (code) => trace.notices.find((other) => other.code === code);
    const sections = new Set(trace.sections.map(({ source }) => source[0])).size;
    this.article = new ArticleView(this.reading);
    const { node } = this.article;
    onToken(node, "mouseover", "source", (source) => this.hoverSource(source));
    node.addEventListener("mouseleave", () => this.hoverSource(null));
    onToken(node, "click", "source", (source) => {
      const step = source === null ? null : this.reading.keenestStep(source);
      const isAttended = step !== null && this.reading.weight(step, source) >= 0.01;
      if (!isAttended || !getSelection().isCollapsed) return;
      this.selection.click(step);
      this.bubble.show(this.reading, step, this.article.spans[source]);
    });

    this.shadings = segmented("Shade by", SHADINGS, this.look.shading, (shading) =>
      this.choose({ shading }),
    );
    const offer = (text, label, changes) =>
      element(
        "span.row",
        {},
        element("span.muted", {}, text),
        setOptions && button(label, () => setOptions(changes)),
      );
    const remarks = [
      notice("truncated") && offer(notice("truncated").message, "Read it all", { read: "best" }),
      notice("selected") &&
        offer(`${notice("selected").message} ${GREY}`, "Read it all", { read: "whole" }),
      notice("focus") && offer(`${notice("focus").message} ${GREY}`, "No focus", { focus: "" }),
      trace.skipped?.length > 0 &&
        offer("Grey lines were skipped.", "Read them too", { clutter: "keep" }),
      trace.options.clutter === "keep" &&
        offer("Every line was kept.", "Skip clutter", { clutter: "skip" }),
      sections > 1 &&
        element("span.muted", {}, `Read whole; the summary draws on ${sections} sections.`),
    ];
    this.caption = element("p.readout.muted");
    return [this.shadings, element("div.remarks", {}, ...remarks), node, this.caption];
  }

  stepCard() {
    this.stepNumber = element("span", { "aria-live": "polite" });
    this.stepBody = element("div.step");
    return card(
      "step-card",
      this.stepNumber,
      [this.selection.controls(() => this.shownStep)],
      this.stepBody,
    );
  }

  update() {
    const { reading } = this;
    const { step, isPinned } = this.selection;
    this.shownStep = step ?? this.shownStep;
    // These measure the page, which is free until something in it has changed.
    if (this.look.panel === "network") this.diagram.show(this.shownStep, this.look.part);
    if (this.look.panel === "search") this.tree.show(this.shownStep);
    if (this.look.panel === "article")
      this.article.point(step === null ? null : reading.peak(step));

    this.summary.mark("shown", [this.shownStep]);
    this.summary.mark("selected", step === null ? [] : [step]);
    this.summary.node.classList.toggle("pinned", isPinned);

    this.stepNumber.textContent = `Step ${this.shownStep + 1} of ${reading.tokens.length}`;
    const written = reading.tokens.slice(0, this.shownStep).map(({ id }) => id);
    showStep(
      this.stepBody,
      reading,
      this.shownStep,
      this.view.gateNote,
      this.canContinue() ? ({ id, text }) => this.continueWith([...written, id], text) : null,
    );
    this.node.classList.toggle("playing", this.selection.isPlaying);

    if (this.look.shading === "coverage") this.article.showWeights(reading.coverage(step));
    else if (this.look.shading === "copied" || step === null) this.article.showCopies();
    else this.article.showWeights(reading.attention(step));
    this.caption.textContent = this.describeShading();
    this.heatmap.mark(step, null);
    this.bubble.show(reading, step, this.summary.spans[step]);
  }

  describeShading() {
    const { step } = this.selection;
    if (this.look.shading === "coverage") {
      const when = step === null ? "over the whole summary" : `before step ${step + 1}`;
      return `Coverage: the attention summed ${when}. It tells the model what it has already used.`;
    }
    if (this.look.shading === "copied" || step === null) {
      return "Blue was copied into the numbered sentence. Point at a summary word to see its attention, in violet; click to keep it.";
    }
    const leap = this.view.leaps?.find((other) => other.step === step);
    if (leap) return `A leap: ${leap.message}`;
    const peak = this.reading.peak(step);
    const weight = decimal(this.reading.weight(step, peak));
    return `Attention: where the model looked at step ${step + 1}. The most, ${weight}, went to “${visible(this.reading.words[peak])}”.`;
  }

  /** The reverse of selecting a step: which summary words looked at this article word? */
  hoverSource(source) {
    const { reading } = this;
    const steps = source === null ? [] : [...reading.tokens.keys()];
    this.summary.mark(
      "linked",
      steps.filter((step) => reading.weight(step, source) >= 0.1),
    );
    this.heatmap.mark(this.selection.step, source);
    this.caption.textContent =
      source === null ? this.describeShading() : this.describeSource(source);
  }

  describeSource(source) {
    const { reading } = this;
    const word = `“${visible(reading.words[source])}”`;
    if (!reading.trace.source[source].read)
      return `${word} is in a part that the model did not read.`;
    const step = reading.keenestStep(source);
    const weight = reading.weight(step, source);
    if (weight < 0.005) return `${word} had next to no attention at any step.`;
    return `${word} had its most attention, ${decimal(weight)}, at step ${step + 1}, which wrote “${visible(reading.tokens[step].text)}”.`;
  }

  hoverCell(step, source) {
    const { reading } = this.heatmap.figure;
    this.selection.hover(step);
    this.hoverSource(source);
    this.article.point(
      source ?? (this.selection.step === null ? null : reading.peak(this.selection.step)),
    );
    const token = reading.tokens[step];
    const parts = [
      token &&
        `Step ${step + 1} wrote “${visible(token.text)}”, with p_gen ${decimal(token.p_gen)}.`,
      token &&
        source !== null &&
        `Attention on “${visible(reading.words[source])}”: ${decimal(reading.weight(step, source))}.`,
      !token &&
        source !== null &&
        `Coverage of “${visible(reading.words[source])}”: ${decimal(this.heatmap.figure.coverage.get(source) ?? 0)}.`,
    ];
    this.heatmap.say(parts.filter(Boolean).join(" ") || null);
  }

  canContinue() {
    return this.canDecode && this.reading.trace.options.read !== "whole";
  }

  /** Decode again, with these ids for the summary's first words. `text` is the last one's. */
  continueWith(prefix, text) {
    this.host.decode({ prefix }, `“${text}” at step ${prefix.length}`, prefix.length - 1);
  }

  destroy() {
    this.selection?.destroy();
    this.heatmap?.destroy();
    this.heads?.destroy();
    this.diagram?.destroy();
  }
}
