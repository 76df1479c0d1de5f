// One decoder step: the gate, the sum that it weighs, and the words that came close.

import { KINDS, kindOf } from "../shared/colors.js";
import { button, decimal, element, fill, percent } from "../shared/dom.js";
import { visible } from "../shared/reading.js";
import { mixtureFigures } from "./arithmetic.js";

const NOT_WORDS = { "[STOP]": "stop here", "[UNK]": "unknown word" };

const REFUSALS = {
  repeat: "the first would be a repeat",
  not_retold: "retell does not allow the first",
  too_short: "it is too early to stop",
  prefix: "you chose this one",
};

const TERMS = {
  attention: "The attention on this word, summed over every place where the article has it",
  vocabulary: "The probability that the model’s own vocabulary gives this word",
};

/**
 * @param {string | null} gateNote What sets this model's gate apart from the paper's.
 * @param {((candidate: object) => void) | null} onContinue Null where nothing can be decoded.
 */
export function showStep(node, reading, step, gateNote, onContinue) {
  const token = reading.tokens[step];
  const kind = kindOf(token);
  fill(
    node,
    element(
      "div.chosen",
      {},
      element("span.word", {}, visible(token.text)),
      kind !== "unknown" && element(`span.badge.${kind}`, {}, kind),
      element("span.muted", {}, KINDS[kind]?.meaning),
    ),
    element("p.reason", {}, reason(reading, step)),
    token.p_gen !== null && gate(token.p_gen, gateNote),
    token.prob !== null && sum(token),
    token.candidates.length > 0 && candidates(token, whyNotLikeliest(reading, step), onContinue),
  );
}

function reason(reading, step) {
  const token = reading.tokens[step];
  const share = token.copy_share;
  if (token.origin === "unknown") {
    return `${percent(token.p_copy)} of the attention was on this word in the article.`;
  }
  if (token.origin === "unreachable") {
    return "The model could neither generate this word nor copy it here, so its probability is 0.";
  }
  if (token.p_vocab === 0 && token.p_gen === 0) {
    return "Nothing could be generated here, so pointing at this word was the only way to write it.";
  }
  if (reading.isOutsideVocabulary(step)) {
    return "The model’s vocabulary lacks this word, so pointing at it was the only way to write it.";
  }
  if (token.p_vocab === 0) return "Attention on this word accounts for all of its probability.";
  if (token.p_gen === 1) return "Nothing could be copied here, so it came from the vocabulary.";
  if (token.source_index === null) {
    return "It is not in the text that the model read, so it could only come from the vocabulary.";
  }
  const source =
    share > 0.5
      ? `${percent(share)} came from copying`
      : `${percent(1 - share)} came from generating`;
  if (share > 0.5 && token.p_gen > 0.5) {
    return `The gate favoured generating, but the vocabulary gave this word little. Of its probability, ${source}.`;
  }
  if (share <= 0.5 && token.p_gen < 0.5) {
    return `The gate favoured copying, but little attention was on this word. Of its probability, ${source}.`;
  }
  return `The word is in both the article and the model’s vocabulary. Of its probability, ${source}.`;
}

function bar(copied, generated) {
  const parts = [element("span.copied-part"), element("span.generated-part")];
  parts[0].style.width = `${100 * copied}%`;
  parts[1].style.width = `${100 * generated}%`;
  return element("span.bar", {}, ...parts);
}

function gate(pGen, note) {
  return element(
    "div.gate",
    {},
    element(
      "h3",
      {},
      "The gate, p_gen",
      element("span.muted", {}, "0 only copies, 1 only generates"),
    ),
    bar(1 - pGen, pGen),
    note && element("p.muted", {}, note),
  );
}

function sum(token) {
  const cell = (label, value) =>
    element("span.term", { title: TERMS[label] }, element("small", {}, label), value);
  const sign = (text) => element("span.sign", {}, text);
  const path = (name, verb, weightLabel, weight, label, value, product) => [
    element(`span.path.${name}`, {}, verb),
    cell(weightLabel, weight),
    sign("×"),
    cell(label, value),
    sign("="),
    element("span.product", {}, product),
  ];
  const { copyGate, attention, copied, gate, vocabulary, generated, total } = mixtureFigures(token);
  const share = token.copy_share === null ? "" : `copy share ${percent(token.copy_share)}`;
  return element(
    "div.sum",
    {},
    ...path("copied", "Copy", "1 − p_gen", copyGate, "attention", attention, copied),
    ...path("generated", "Generate", "p_gen", gate, "vocabulary", vocabulary, generated),
    element("span.total-label", {}, "Probability", element("span.muted", {}, share)),
    element("span.product.total", {}, total),
  );
}

/** A kept search knows if a rule refused the likeliest word. */
function whyNotLikeliest({ trace, tokens }, step) {
  const [likeliest] = tokens[step].candidates;
  if (likeliest.id === tokens[step].id) return "";
  const written = trace.search?.find((node) => node.step === step);
  const isRival = ({ parent, section, id }) =>
    parent === written.parent && section === written.section && id === likeliest.id;
  const refusal = written && REFUSALS[trace.search.find(isRival)?.end];
  return refusal || "the best summary can need a lower one";
}

function candidates(token, hint, onContinue) {
  const rows = token.candidates.map((candidate) => {
    const isChosen = candidate.id === token.id;
    const special = Object.hasOwn(NOT_WORDS, candidate.text) && NOT_WORDS[candidate.text];
    const label = `Continue with “${candidate.text}”`;
    const canContinue = onContinue && !isChosen && !special;
    return element(
      isChosen ? "li.written" : "li",
      {},
      element(special ? "span.candidate.muted" : "span.candidate", {}, special || candidate.text),
      bar(candidate.copy_part, candidate.vocab_part),
      element("span.value", {}, isChosen ? mixtureFigures(token).total : decimal(candidate.prob)),
      canContinue
        ? button("use", () => onContinue(candidate), { title: label, "aria-label": label })
        : element("span.muted.written-label", {}, isChosen ? "written" : ""),
    );
  });
  return element(
    "div.candidates",
    {},
    element("h3", {}, "Likeliest words", element("span.muted", {}, hint)),
    element("ol", {}, ...rows),
  );
}
