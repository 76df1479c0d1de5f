// The lesson's words. demo/lesson.py runs the models, and finds the facts that these quote.

import { decimal } from "../shared/dom.js";

/**
 * @typedef {object} Telling What a sentence about the live result can draw on.
 * @property {Record<string, any>} facts
 * @property {Trace} trace The one on the stage.
 * @property {(text: string, step: number) => Node} word A quoted word that selects its step.
 *
 * @typedef {object} Stop
 * @property {string} title
 * @property {string[]} text Paragraphs, in which *this* is a term being introduced.
 * @property {string | null} part The part of the diagram that is open at first.
 * @property {(telling: Telling) => (Node | string)[]} before
 * @property {(facts: Record<string, any>) => string} action
 * @property {boolean} [isGate] Whether the thing to do is to move the gate.
 * @property {(telling: Telling) => (Node | string)[]} after
 * @property {string} lack Why an article may not show the effect.
 */

/** @type {Stop[]} */
export const STOPS = [
  {
    title: "A fixed vocabulary cannot write a rare name",
    text: [
      "A summarizer writes one *token*, a word or a mark, at a time. Read the diagram upwards: the *encoder* reads the article, the *decoder* reads the summary so far, and at the top is each candidate’s probability.",
      "*Attention* (violet) picks out the part of the article that matters now, and passes it on as the *context*.",
      "This first model must then *generate* the word: choose it from its *vocabulary*, a fixed list of common words.",
    ],
    part: null,
    before: ({ facts }) => [`The article has “${facts.name}”, which is not on that list.`],
    action: ({ name }) => `See it try “${name}”`,
    after: ({ facts, word }) => [
      `Its attention is on “${facts.name}” (${decimal(facts.weight)}), so it has found the place. But it can only choose from its list, and writes `,
      word("[UNK]", facts.step),
      ", for “unknown”.",
    ],
    lack: "the model never looks at a rare name and writes [UNK]",
  },
  {
    title: "A pointer can, but it can only copy",
    text: [
      "A *pointer network* has no vocabulary. Its attention is its answer: it *copies* the word of the article that it points at.",
      "So a name that it has never seen is no harder than any other word.",
    ],
    part: "final",
    before: ({ facts, trace, word }) => [
      "It points at ",
      word(facts.name, facts.step),
      ` with attention ${decimal(trace.tokens[facts.step].p_copy)}, and copies it.`,
    ],
    action: ({ absent }) => `Ask it to begin with “${absent}”`,
    after: ({ facts, trace, word }) => [
      word(facts.absent, 0),
      ` is not in the article, so there is nothing to point at: its probability is ${trace.tokens[0].prob}. We forced it in. By itself this model can never use a word of its own.`,
    ],
    lack: "the pointer copies no rare name",
  },
  {
    title: "The gate mixes the two",
    text: [
      "A *pointer-generator* has both paths. Before each word it works out, from what it is looking at, a number from 0 to 1: the gate, *p_gen*.",
      "That share of the probability goes to generating from the vocabulary (orange). The rest goes to copying from the article (blue). The two are added up for each word.",
    ],
    part: "final",
    before: ({ facts, trace, word }) => {
      const [name, other] = [facts.step, facts.generated].map((step) => trace.tokens[step]);
      return [
        "The vocabulary lacks ",
        word(name.text, facts.step),
        `, but attention is on it and the model sets p_gen to ${name.p_gen.toFixed(2)}, so it is copied. For `,
        word(other.text, facts.generated),
        ` it sets ${other.p_gen.toFixed(2)}, and generates.${facts.isLengthened ? " (We asked for a long summary, to find one.)" : ""} Now drag the gate yourself, or:`,
      ];
    },
    action: () => "Push the gate to 1",
    isGate: true,
    after: ({ facts, trace }) => {
      const copied = trace.tokens.filter(({ origin }) => origin === "copied").length;
      const fate = trace.summary.includes(facts.name) ? "is still there" : "is gone";
      const cost = copied
        ? ""
        : " Unlike the first model, this one learned to rely on copying, and writes nonsense without it.";
      return [
        `With p_gen held at ${decimal(trace.options.force_p_gen)} for every word, it copies ${copied} of its ${trace.tokens.length} tokens, and “${facts.name}” ${fate}.${cost} Left free, it sets the gate afresh for each word.`,
      ];
    },
    lack: "the model does not both copy a rare name and generate a word",
  },
  {
    title: "Without coverage, it repeats itself",
    text: [
      "Attention keeps no record of where it has been, so it can go back to words that it has used, and write them again.",
      "*Coverage* is that record: for each word of the article, all the attention that it has had so far (the grey row). A model with coverage sees it, and is trained to look elsewhere.",
    ],
    part: "coverage",
    before: ({ facts, trace, word }) => [
      "This is stop 3’s model trained without coverage: it cannot see the grey row. At ",
      word(trace.tokens[facts.step].text, facts.step),
      ` it is back on words that it has used. In all, ${facts.repeats[0]} tokens are repeats, struck through in red.`,
      facts.isLengthened ? " (Both models here are asked for a long summary.)" : "",
    ],
    action: () => "Give it coverage",
    after: ({ facts }) => [
      `Its twin, trained with coverage, writes the summary afresh. It leaves the grey words alone and moves on to fresh ones, so repeated tokens fall from ${facts.repeats[0]} to ${facts.repeats[1]}. Nothing forbids a repeat: it has learned not to.`,
    ],
    lack: "the model without coverage repeats itself no more than the one with it",
  },
  {
    title: "Copied does not mean true",
    text: [
      "Blue says where a word came from. It does not say that the word is right.",
      "A model that points at the wrong name or number writes a fluent, false sentence, in the article’s own words.",
    ],
    part: null,
    before: ({ facts, word }) => [
      "Here it copied ",
      word(facts.right, facts.step),
      `, rightly. But another sentence of the article has “${facts.wrong}”, which it could point at by mistake.`,
    ],
    action: ({ wrong }) => `Make it copy “${wrong}” instead`,
    after: ({ facts, word }) => [
      `Its attention is still on “${facts.right}”: we forced this slip, of a kind that summarizers do make. `,
      word(facts.wrong, facts.step),
      ` comes from the article too, so it is just as blue. The summary now says “${facts.summary}…”, where the article says “${facts.article}…”. Only checking it against the article shows that.`,
    ],
    lack: "its summary has no copied name or number that another could replace",
  },
];
