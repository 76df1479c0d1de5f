// What each part of the diagram opens to: its job in words, and its equation with a step's numbers.

import { mixtureFigures } from "../inspector/arithmetic.js";
import { decimal } from "../shared/dom.js";
import { attending, copying, generating, math } from "../shared/math.js";
import { visible } from "../shared/reading.js";
import { EQUATIONS } from "./equations.js";

const TERMS_SHOWN = 3;

const quoted = (text) => `“${visible(text)}”`;

/**
 * @typedef {object} Moment
 * @property {import("../shared/reading.js").Reading} reading
 * @property {number} step
 * @property {SummaryToken} token
 * @property {number} gate The token's p_gen, or where the visitor is holding it.
 * @property {NetworkKind} network
 */

/** @type {Record<string, (moment: Moment) => [words: string, ...equations: Element[][]]>} */
export const EXPLANATIONS = {
  source({ reading, step }) {
    const peak = reading.peak(step);
    return [
      "The article, split into tokens. A dotted line marks one that the vocabulary lacks. The strip below is all that was read: violet is this step’s attention, and grey is earlier steps’.",
      [math`w_i = ${quoted(reading.words[peak])},`, math`i = ${String(peak + 1)}`],
    ];
  },

  encoder({ network }) {
    const reader = network.isPretrained ? "A Transformer" : "A pair of LSTMs, one each way,";
    return [
      `${reader} reads the article once, and makes a vector h for each token: that word in its setting. A trace does not keep the vectors, so these boxes only stand for them.`,
      [math`h_1, …, h_n = Encoder(w_1, …, w_n)`],
    ];
  },

  decoder({ reading, step }) {
    const last = step > 0 ? quoted(reading.tokens[step - 1].text) : "the start";
    return [
      "The decoder reads the word that it wrote last, x, and updates its state s: what it has said so far, and so what it needs next.",
      [math`s = Decoder(s_{before}, x),`, math`x = ${last}`],
    ];
  },

  attention({ reading, step, network }) {
    const peak = reading.peak(step);
    const weight = decimal(reading.weight(step, peak));
    const here = [attending`a(${quoted(reading.words[peak])}) = ${weight}`];
    if (network.isDerived) {
      return [
        "This model has many heads of attention and no pointer. These bars are derived: where its heads look, as far as that agrees with the words that it finds likely.",
        here,
      ];
    }
    const general = network.isPretrained
      ? [attending`a_i`, math`= softmax(score(h_i, s))`]
      : EQUATIONS.attention(Boolean(reading.trace.options.coverage));
    return [
      "Attention scores every token of the article against the decoder’s state, and scales the scores so that they add up to 1. Our models add a term that helps it keep its place in a span.",
      general,
      here,
    ];
  },

  coverage({ reading, step }) {
    const peak = reading.peak(step);
    const total = decimal(reading.coverage(step).get(peak) ?? 0);
    const use = reading.trace.options.coverage
      ? "Attention sees this total, and was trained not to go back to where it is high."
      : "Here attention cannot see this total, so nothing warns it that it is going back.";
    return [
      `Coverage is the attention that each token has had at all earlier steps, added up. ${use}`,
      EQUATIONS.coverage(),
      [math`c(${quoted(reading.words[peak])}) = ${total}`],
    ];
  },

  context({ reading, step }) {
    const strongest = [...reading.attention(step)].sort((a, b) => b[1] - a[1]);
    const terms = strongest.slice(0, TERMS_SHOWN).map(([index, weight], rank) => {
      const term = math`${attending`${decimal(weight)}`} × h(${quoted(reading.words[index])})`;
      return rank === 0 ? math`= ${term}` : math`+ ${term}`;
    });
    return [
      "The context is the encoder’s vectors, averaged by attention: the gist of what the model is looking at.",
      [...EQUATIONS.context(), ...terms, strongest.length > TERMS_SHOWN && math`+ …`],
    ];
  },

  vocabulary({ token, reading, step, network }) {
    const here = [generating`P_vocab(${quoted(token.text)}) = ${decimal(token.p_vocab)}`];
    if (network.isDerived) {
      return ["What is left of the model’s own distribution, once the copied part is out.", here];
    }
    const lack = reading.isOutsideVocabulary(step)
      ? ` ${quoted(token.text)} is not on the list, so this path can never write it.`
      : "";
    return [
      `From the decoder’s state and the context comes a probability for each word of a fixed list, whether the article has it or not.${lack}`,
      network.isPretrained
        ? [generating`P_vocab`, math`= softmax(Transformer(w_1, …, w_n, x))`]
        : EQUATIONS.vocabulary(),
      here,
    ];
  },

  gate({ token, gate, reading, network }) {
    if (network.isDerived) {
      return [
        "This model has no gate. Its p_gen is derived afterwards: the share of its probability that attention on the same words cannot account for. It decides nothing.",
        [generating`p_gen`, math`= 1 − ∑_w copied(w)`, math`= ${generating`${decimal(gate)}`}`],
      ];
    }
    const purpose =
      "The gate, p_gen, is the share of the probability that goes to generating from the vocabulary. The rest goes to copying from the article.";
    if (gate !== token.p_gen || reading.trace.options.force_p_gen != null) {
      return [`${purpose} Here it is held fixed.`, [generating`p_gen = ${decimal(gate)}`]];
    }
    const logit = Math.log(gate / (1 - gate));
    const inner = Number.isFinite(logit) && math`= σ(${logit.toFixed(2).replace("-", "−")})`;
    return [
      `${purpose} The model sets it afresh for each word, before it knows which word will win.`,
      [...EQUATIONS.gate(), inner, math`= ${generating`${decimal(gate)}`}`],
    ];
  },

  final({ token, gate, network }) {
    const word = quoted(token.text);
    if (!network.copies) {
      return [
        "This model cannot copy, so its final distribution is the vocabulary’s.",
        [math`P(w) = ${generating`P_vocab(w)`}`],
        [math`P(${word}) = ${generating`${decimal(token.prob)}`}`],
      ];
    }
    if (!network.generates) {
      return [
        "This model has no vocabulary: a word’s probability is the attention on it, wherever the article has it.",
        [math`P(w) = ${copying`∑_{i: w_i = w} a_i`}`],
        [math`P(${word}) = ${copying`${decimal(token.prob)}`}`],
      ];
    }
    const prob =
      gate === token.p_gen ? token.prob : gate * token.p_vocab + (1 - gate) * token.p_copy;
    const figures = mixtureFigures({ ...token, p_gen: gate, prob });
    return [
      "A word’s probability is what copying gives it plus what generating gives it. It counts as copied if the blue part is the larger.",
      EQUATIONS.final(),
      [
        math`P(${word}) =`,
        copying`${figures.copyGate} × ${figures.attention}`,
        math`+ ${generating`${figures.gate} × ${figures.vocabulary}`}`,
        math`= ${figures.total}`,
      ],
    ];
  },
};
