// One trace in linked views. The page, the HTML export and a notebook all show this.

import { ArticleView } from "../shared/article.js";
import { COLORINGS } from "../shared/colors.js";
import { button, card, decimal, element, fill, onToken, segmented } from "../shared/dom.js";
import { Reading, visible } from "../shared/reading.js";
import { Selection } from "../shared/selection.js";
import { copiedShare, legend, SummaryView } from "../shared/summary.js";
import { HeatmapView } from "./heatmap.js";
import { showStep } from "./step-panel.js";
import { takeAway } from "./take-away.js";
import { beforeAndAfter, whatIfCard } from "./what-if.js";

const SHADINGS = { attention: "attention", coverage: "coverage", copied: "copied" };

/**
 * @typedef {object} Host What the surroundings provide. An exported file has only `plotly`.
 * @property {Promise<any>} plotly
 * @property {(changes: object, description: string, step?: number) => void} [decode]
 * @property {(view: object) => Promise<string>} [exportHtml]
 */

export class Inspector {
  /**
   * @param {object} view A trace and what Python found in it: see demo/views.py.
   * @param {Host} host
   * @param {{before: object, description: string, step?: number, goBack: () => void}} [whatIf]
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
    this.shading = "attention";
    this.selection = new Selection(tokens.length, () => this.update());
    // At rest the step panel shows the case that the pointer exists for.
    this.shownStep = Math.max(
      0,
      tokens.findIndex((_, step) => this.reading.isOutsideVocabulary(step)),
    );

    this.heatmap = new HeatmapView(this.reading, host.plotly, {
      hover: (step, source) => this.hoverCell(step, source),
      click: (step) => step !== null && this.selection.click(step),
    });
    const cards = [
      this.summaryCard(whatIf),
      view.findings && this.findingsCard(),
      this.articleCard(),
    ];
    const panels = [this.stepCard(), host.decode && whatIfCard(view, this.article, host.decode)];
    const notices = view.trace.notices.filter(({ code }) => code !== "truncated");
    this.node = element(
      "div.inspector",
      {},
      ...notices.map(({ message }) => element("p.notice", {}, message)),
      element(
        "div.columns",
        {},
        element("div.stack", {}, ...cards),
        element("div.stack", {}, ...panels),
      ),
      this.heatmap.node,
    );
    this.selection.follow(this.summary.node, this.node);
    const chosenStep = whatIf?.step ?? null;
    this.selection.set(chosenStep, chosenStep !== null);
  }

  summaryCard(whatIf) {
    const { reading, view } = this;
    const flagged = view.findings?.filter(({ kind }) => kind !== "splice") ?? [];
    const markOf = (step) =>
      flagged.some(({ steps }) => steps[0] <= step && step < steps[1]) && "absent";
    this.summary = new SummaryView(reading, markOf);

    const key = element("div.legend");
    const colorBy = (coloring) => {
      this.summary.colorBy(coloring);
      fill(
        key,
        ...legend(coloring),
        flagged.length > 0 && element("span.token.mark-absent", {}, "not in the article"),
      );
    };
    const colorings = reading.hasCopyShare ? Object.keys(COLORINGS) : ["gate"];
    const labels = Object.fromEntries(colorings.map((name) => [name, COLORINGS[name].label]));
    colorBy(colorings[0]);

    const { model, device } = view.trace;
    const facts = [copiedShare(reading), device ? `${model} on ${device.toUpperCase()}` : model];
    const controls = [
      element("span.muted", {}, facts.filter(Boolean).join(" · ")),
      segmented("Colour by", labels, colorings[0], colorBy),
    ];
    const body = whatIf
      ? beforeAndAfter(
          new Reading(whatIf.before.trace),
          this.summary,
          whatIf.description,
          whatIf.goBack,
        )
      : this.summary.node;
    const footer = element("footer", {}, key, takeAway(view, this.host.exportHtml));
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

  articleCard() {
    const readWhole = () =>
      this.host.decode({ read: "whole", prefix: "" }, "the whole article read");
    const truncated = this.view.trace.notices.find(({ code }) => code === "truncated");
    const sections = new Set(this.view.trace.sections.map(({ source }) => source[0])).size;
    this.article = new ArticleView(this.reading);
    const { node } = this.article;
    onToken(node, "mouseover", "source", (source) => this.hoverSource(source));
    node.addEventListener("mouseleave", () => this.hoverSource(null));
    onToken(node, "click", "source", (source) => {
      const step = source === null ? null : this.reading.keenestStep(source);
      const isAttended = step !== null && this.reading.weight(step, source) >= 0.01;
      if (isAttended && getSelection().isCollapsed) this.selection.click(step);
    });

    const shadeBy = (shading) => {
      this.shading = shading;
      this.update();
    };
    const controls = [
      truncated && element("span.muted", {}, truncated.message),
      sections > 1 &&
        element("span.muted", {}, `Read whole; the summary draws on ${sections} sections.`),
      truncated && this.canDecode && button("Read it all", readWhole),
      segmented("Shade by", SHADINGS, this.shading, shadeBy),
    ];
    this.caption = element("p.readout.muted");
    return card("article-card", "Article", controls, node, this.caption);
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
    this.summary.mark("shown", [this.shownStep]);
    this.summary.mark("selected", step === null ? [] : [step]);
    this.summary.node.classList.toggle("pinned", isPinned);

    this.stepNumber.textContent = `Step ${this.shownStep + 1} of ${reading.tokens.length}`;
    const canContinue = this.canDecode && reading.trace.options.read !== "whole";
    showStep(
      this.stepBody,
      reading,
      this.shownStep,
      this.view.gateNote,
      canContinue ? (word) => this.continueWith(word) : null,
    );

    if (this.shading === "coverage") this.article.showWeights(reading.coverage(step));
    else if (this.shading === "copied" || step === null) this.article.showCopies();
    else this.article.showWeights(reading.attention(step));
    this.article.point(step === null ? null : reading.peak(step));
    this.caption.textContent = this.describeShading();
    this.heatmap.mark(step, null);
  }

  describeShading() {
    const { step } = this.selection;
    if (this.shading === "coverage") {
      const when = step === null ? "over the whole summary" : `before step ${step + 1}`;
      return `Coverage: the attention summed ${when}. It tells the model what it has already used.`;
    }
    if (this.shading === "copied" || step === null) {
      return "Blue was copied into the numbered sentence. Point at a summary word to see its attention, in violet; click to keep it.";
    }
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
    if (!reading.trace.source[source].read) return `${word} is past the part that the model read.`;
    const step = reading.keenestStep(source);
    const weight = reading.weight(step, source);
    if (weight < 0.005) return `${word} had next to no attention at any step.`;
    return `${word} had its most attention, ${decimal(weight)}, at step ${step + 1}, which wrote “${visible(reading.tokens[step].text)}”.`;
  }

  hoverCell(step, source) {
    const { reading } = this;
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
        `Coverage of “${visible(reading.words[source])}”: ${decimal(reading.coverage(null).get(source))}.`,
    ];
    this.heatmap.say(parts.filter(Boolean).join(" ") || null);
  }

  continueWith(candidate) {
    const prefix = [
      ...this.reading.tokens.slice(0, this.shownStep).map(({ id }) => id),
      candidate.id,
    ];
    this.host.decode(
      { prefix },
      `“${candidate.text}” at step ${this.shownStep + 1}`,
      this.shownStep,
    );
  }

  destroy() {
    this.selection?.pause();
    this.heatmap?.destroy();
  }
}
