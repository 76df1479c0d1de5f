// One article through several models, a row each, beside the article.

import { checkButton } from "../check/check.js";
import { ArticleView } from "../shared/article.js";
import { Bubble } from "../shared/bubble.js";
import { card, decimal, element, fill } from "../shared/dom.js";
import { Reading, visible } from "../shared/reading.js";
import { Selection } from "../shared/selection.js";
import {
  copiedShare,
  leapLegend,
  legend,
  MARKS,
  markLegend,
  SummaryView,
} from "../shared/summary.js";

const HINT = "Point at a word in any row to see where that model looked.";
const BARE =
  "Each network writes unaided, so that its own habits show. The Summarize tab adds two safety rules: no repeats, and only safe edits of the article’s sentences (retell).";

/** @param {{rows: object[], errors: string[]}} comparison See demo/service.py. */
export function comparison({ rows, errors }) {
  const caption = element("p.readout.muted", {}, HINT);
  const bubble = new Bubble();
  const frame = element("div.article-frame");
  const show = (article) => frame.firstChild === article.node || fill(frame, article.node);

  const cards = rows.map(({ trace, marks, leaps, title, note, rouge }, index) => {
    const reading = new Reading(trace);
    const summary = new SummaryView(reading, (step) => marks[step]);
    summary.markLeaps(leaps);
    const article = new ArticleView(reading);
    const selection = new Selection(reading.tokens.length, () => {
      const { step } = selection;
      show(article);
      summary.mark("selected", step === null ? [] : [step]);
      if (step === null) article.showCopies();
      else article.showWeights(reading.attention(step));
      article.point(step === null ? null : reading.peak(step));
      bubble.show(reading, step, summary.spans[step]);
      caption.textContent = step === null ? HINT : describe(title, reading.tokens[step]);
    });
    selection.follow(summary.node, summary.node);
    summary.colorBy("kind");
    if (index === rows.length - 1) selection.release();

    const count = (mark) => marks.filter((other) => other === mark).length;
    const facts = [
      copiedShare(reading),
      ...Object.entries(MARKS).map(([mark, label]) => count(mark) > 0 && `${count(mark)} ${label}`),
      rouge &&
        `ROUGE-1/2/Lsum ${Object.values(rouge)
          .map((score) => score.toFixed(1))
          .join(" / ")}`,
    ];
    const footer = element(
      "footer",
      {},
      element("span.muted", {}, facts.filter(Boolean).join(" · ")),
      element("div.actions", {}, checkButton(trace)),
    );
    return card("model-row", title, [element("span.muted", {}, note)], summary.node, footer);
  });

  return element(
    "div.inspector.comparison",
    {},
    ...errors.map((message) => element("p.error", {}, message)),
    ...rows[0].trace.notices.map(({ message }) => element("p.notice", {}, message)),
    !rows[0].trace.options.block_repeats && element("p.muted", {}, BARE),
    element(
      "div.legend",
      {},
      ...legend("kind"),
      ...markLegend(Object.keys(MARKS)),
      leapLegend(rows.flatMap((row) => row.leaps ?? [])),
    ),
    element(
      "div.columns",
      {},
      element("div.stack", {}, ...cards),
      card("article-card", "Article", [], frame, caption),
    ),
    bubble.node,
  );
}

function describe(title, token) {
  return `${title} wrote “${visible(token.text)}”: p_gen ${decimal(token.p_gen)}, copy share ${decimal(token.copy_share)}.`;
}
