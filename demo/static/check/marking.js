// Cutting a text at the ranges that Python gives, which count code points and may overlap.

/**
 * @param {string} text
 * @param {Span[]} ranges
 * @returns {{text: string, rank: number}[]} `rank` is that of the first range over a piece, or -1.
 */
export function pieces(text, ranges) {
  const characters = Array.from(text);
  const edges = [...new Set([0, ...ranges.flat(), characters.length])].sort((a, b) => a - b);
  return edges.slice(1).map((end, index) => ({
    text: characters.slice(edges[index], end).join(""),
    rank: ranges.findIndex((range) => range[0] < end && end <= range[1]),
  }));
}

/** @returns {Span[]} A splice covers most of a claim, so it is a reason and marks nothing. */
export function wordsAtFault({ verdict, reasons }) {
  const blaming = verdict === "supported" ? [] : reasons.filter(({ kind }) => kind !== "splice");
  return blaming.flatMap(({ words }) => (words ? [words] : []));
}
