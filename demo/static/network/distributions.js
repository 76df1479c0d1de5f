// The numbers that the diagram draws for one step, all of them from the trace.

/**
 * The words for which the trace has both paths' probabilities, the written one among them.
 * @param {SummaryToken} token
 * @returns {Contender[]}
 */
export function contenders(token) {
  const { id, text, p_gen, p_vocab, p_copy } = token;
  // A trace made without keep_search has only the likeliest words, already weighed by the gate.
  /** @type {(candidate: Candidate) => Contender} */
  const unweighed = ({ vocab_part, copy_part, ...word }) => ({
    ...word,
    p_vocab: p_gen > 0 ? vocab_part / p_gen : 0,
    p_copy: p_gen < 1 ? copy_part / (1 - p_gen) : 0,
  });
  const known = token.contenders?.length ? token.contenders : token.candidates.map(unweighed);
  return [{ id, text, p_vocab, p_copy }, ...known.filter((word) => word.id !== id)];
}

/**
 * The mixture under any gate: its likeliest words, and the written one even if it is not.
 * @param {SummaryToken} token
 * @param {number} gate
 * @param {number} count
 * @returns {Candidate[]}
 */
export function mixture(token, gate, count) {
  const [written, ...others] = contenders(token).map(({ id, text, p_vocab, p_copy }) => {
    const [vocab_part, copy_part] = [gate * p_vocab, (1 - gate) * p_copy];
    return { id, text, vocab_part, copy_part, prob: vocab_part + copy_part };
  });
  const likeliestFirst = (a, b) => b.prob - a.prob;
  const rivals = others.filter(({ prob }) => prob > 0).sort(likeliestFirst);
  return [written, ...rivals.slice(0, count - 1)].sort(likeliestFirst);
}

/**
 * The run of items that fits and has the peak in it. It stays where it was for as long as it can.
 * @param {number[]} widths
 * @param {number} room
 * @param {number} peak
 * @param {number} [start] Where it was.
 * @returns {Span}
 */
export function windowAround(widths, room, peak, start) {
  const fitFrom = (first) => {
    let [end, used] = [first + 1, widths[first]];
    while (used + widths[end] <= room) used += widths[end++];
    return end;
  };
  const holds = (first) => first <= peak && Math.min(peak + 1, widths.length - 1) < fitFrom(first);
  // Copying moves rightwards, so most of a new window lies ahead of the peak.
  let first = [start, peak - 2, peak - 1].find((place) => place >= 0 && holds(place)) ?? peak;
  while (first > 0 && fitFrom(first - 1) === widths.length) first--;
  return [first, fitFrom(first)];
}
