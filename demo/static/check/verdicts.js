// A verdict for each claim, beside the article. The selected claim's evidence is marked there.

import { card, element, fill, percent } from "../shared/dom.js";
import { pieces, wordsAtFault } from "./marking.js";

const VERDICTS = { supported: "supported", contradicted: "contradicted", not_found: "not found" };
const SIGNS = { supported: "✓", contradicted: "✕", not_found: "?" };

export class Verdicts {
  /**
   * @param {string[]} statements
   * @param {string} text The article.
   * @param {{missed: number, flagged: number, claims: number} | null} errors
   */
  constructor(statements, text, errors) {
    this.text = text;
    this.errors = errors;
    /** @type {any[]} Those that are done. docs/check.md has their fields. */
    this.claims = [];
    this.rows = statements.map((statement) =>
      element("li.claim.waiting", {}, element("span.badge", {}, "…"), element("q", {}, statement)),
    );
    this.tally = element("span.tally", { role: "status" });
    this.notices = element("div.notices");
    this.caution = element("p.muted.caution");
    this.caption = element("p.readout.muted");
    const region = { tabindex: 0, role: "group", "aria-label": "Article", dir: "auto" };
    this.article = element("div.article.evidence", region, text);
    const list = element("ol.claims", { tabindex: 0, "aria-label": "Claims" }, ...this.rows);
    this.node = element(
      "div.columns.check",
      {},
      card("verdicts", "Verdicts", [this.tally], this.notices, list, this.caution),
      card("article-card", "Evidence", [], this.article, this.caption),
    );
  }

  /**
   * @param {{claims?: any[], notices?: any[], model?: string | null}} report As far as it has come.
   * @param {boolean} isPending
   * @param {Node | false} offer The way to the full check, for where only strings were compared.
   */
  show({ claims = [], notices = [], model }, isPending, offer) {
    for (let index = this.claims.length; index < claims.length; index++) {
      const row = this.row(claims[index], index);
      this.rows[index].replaceWith(row);
      this.rows[index] = row;
    }
    this.claims = claims;
    fill(
      this.notices,
      ...notices.map(({ code, message }) =>
        element(`p.notice.${code}`, {}, message, code === "strings_only" && offer),
      ),
    );
    const counts = Object.entries(VERDICTS).flatMap(([verdict, label]) => {
      const count = claims.filter((claim) => claim.verdict === verdict).length;
      return count ? [`${count} ${label}`] : [];
    });
    fill(this.tally, counts.join(" · "));
    fill(this.caution, model && describeErrors(this.errors));
    if (!this.isChosen && claims.length) {
      const firstFlagged = claims.findIndex(({ verdict }) => verdict && verdict !== "supported");
      this.select(Math.max(firstFlagged, 0));
    }
    this.node.ariaBusy = String(Boolean(isPending));
  }

  row(claim, index) {
    const { verdict, support, overlap, reasons, evidence } = claim;
    const label = verdict ? `${SIGNS[verdict]} ${VERDICTS[verdict]}` : "no verdict";
    const score = verdict
      ? `${percent(Math.min(Math.max(support, 0.01), 0.99))} likely to be supported`
      : `${percent(overlap)} of its words are in the marked sentences`;
    const choose = () => {
      this.isChosen = true;
      this.select(index);
    };
    const quotes = pieces(this.text, evidence).filter(({ rank }) => rank >= 0);
    return element(
      `li.claim.${verdict ?? "undecided"}`,
      { onclick: choose },
      element("span.badge", {}, label),
      element(
        "button",
        { type: "button", dir: "auto" },
        ...marked(claim.text, wordsAtFault(claim)),
      ),
      element(
        "ul.reasons",
        {},
        ...reasons.map(({ message }) => element("li", {}, message)),
        element("li.muted", {}, score),
      ),
      element("blockquote", {}, ...quotes.map(({ text }) => element("p", {}, text))),
    );
  }

  select(index) {
    this.rows.forEach((row, other) => {
      row.querySelector("button")?.setAttribute("aria-pressed", String(other === index));
    });
    const { evidence } = this.claims[index];
    fill(this.article, ...marked(this.text, evidence));
    this.caption.textContent = evidence.length
      ? `The sentences that bear on claim ${index + 1}, the closest in the strongest shade.`
      : `No sentence shares a word that matters with claim ${index + 1}.`;
    // In the next frame, since a result may be drawn before its tab is in the page.
    requestAnimationFrame(() => {
      const best = /** @type {HTMLElement} */ (this.article.querySelector('[data-rank="0"]'));
      if (best) this.article.scrollTop = best.offsetTop - this.article.clientHeight / 3;
    });
  }
}

function marked(text, ranges) {
  return pieces(text, ranges).map((piece) =>
    piece.rank < 0 ? piece.text : element("mark", { "data-rank": piece.rank }, piece.text),
  );
}

function describeErrors(errors) {
  const advice = "Read the evidence before you rely on a verdict.";
  if (!errors) return `How often this checker is wrong has not been measured. ${advice}`;
  return (
    `The checker is often wrong. Of ${errors.claims} sentences from news summaries that people` +
    ` had judged, it passed ${percent(errors.missed)} of the false ones and flagged` +
    ` ${percent(errors.flagged)} of the true ones. ${advice}`
  );
}
