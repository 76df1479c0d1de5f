// Blue is copying, orange is generating, and violet is attention, in every view. Among words,
// only a new one gets the strong orange.
// Shades are translucent, so that one set serves the light theme and the dark.

export const COPIED = [47, 124, 246];
export const GENERATED = [245, 130, 20];
export const ATTENTION = [139, 92, 246];
const ECHOED = [176, 152, 112];
const UNLIKELY = [225, 45, 70];

export function rgba(color, alpha = 1) {
  return `rgba(${color.map(Math.round).join(", ")}, ${alpha.toFixed(3)})`;
}

/** The three kinds of word, with the legend's words for each. pgn/viz/words.py has the same. */
export const KINDS = {
  copied: { meaning: "pointed at in the article", color: rgba(COPIED, 0.2) },
  echoed: { meaning: "generated, but the article has it there", color: rgba(ECHOED, 0.16) },
  new: { meaning: "generated, and the model’s own", color: rgba(GENERATED, 0.45) },
};

/** @param {SummaryToken} token One that has no kind is "unknown" or "unreachable". */
export const kindOf = (token) => token.kind ?? token.origin;

function betweenCopiedAndGenerated(generated) {
  if (generated == null) return "transparent";
  const color = COPIED.map((channel, i) => channel + (ECHOED[i] - channel) * generated);
  return rgba(color, 0.3 + 0.1 * generated);
}

/** The ways to colour a summary token, with the words at each end of the legend. */
export const COLORINGS = {
  kind: { label: "kind", color: (token) => KINDS[kindOf(token)]?.color ?? "transparent" },
  share: {
    label: "copy share",
    ends: ["copied", "generated"],
    color: ({ copy_share: share }) => betweenCopiedAndGenerated(share == null ? null : 1 - share),
  },
  gate: {
    label: "p_gen",
    ends: ["set to copy (0)", "set to generate (1)"],
    color: (token) => betweenCopiedAndGenerated(token.p_gen),
  },
  surprise: {
    label: "surprise",
    ends: ["expected", "unlikely to the model"],
    // Full strength at a probability of one in 10,000.
    color: ({ prob }) => rgba(UNLIKELY, 0.48 * Math.min(1, -Math.log10(prob ?? 1) / 4) ** 0.7),
  },
};

/** The square root lets faint attention show. In steps, so that a flat row is seldom painted again. */
export function attentionShade(weight) {
  const steps = Math.round(20 * Math.sqrt(Math.min(weight, 1)));
  return weight < 0.002 ? "" : rgba(ATTENTION, 0.03 * steps);
}
