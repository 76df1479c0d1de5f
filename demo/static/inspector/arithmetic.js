// Rounding a step's figures so that a reader who works the sum out gets what is printed.

const FEWEST_DECIMALS = 2;
const MOST_DECIMALS = 4;

/**
 * The mixture's terms, to the fewest decimals at which their roundings agree with each other.
 * If none do, the products are worked out from the rounded factors, and may be off in the last place.
 * @param {{p_gen: number, p_copy: number, p_vocab: number, prob: number}} token
 */
export function mixtureFigures({ p_gen, p_copy, p_vocab, prob }) {
  for (let decimals = FEWEST_DECIMALS; ; decimals++) {
    // In whole units of the last place, which add exactly.
    const one = 10 ** decimals;
    const units = (value) => Math.round(value * one);
    const [gate, attention, vocabulary] = [p_gen, p_copy, p_vocab].map(units);
    const copied = Math.round(((one - gate) * attention) / one);
    const generated = Math.round((gate * vocabulary) / one);
    const total = copied + generated;
    const agrees = total === units(prob) && (total > 0 || prob === 0);
    if (!agrees && decimals < MOST_DECIMALS) continue;
    const figures = { copyGate: one - gate, attention, copied, gate, vocabulary, generated, total };
    const text = ([name, value]) => [name, (value / one).toFixed(decimals)];
    return Object.fromEntries(Object.entries(figures).map(text));
  }
}
