/** A trace of an article and a summary that are split at spaces. `steps` adds to each token. */
export function traceOf(text, summary, steps = []) {
  const spans = (words) =>
    [...words.matchAll(/\S+/g)].map(({ 0: word, index }) => {
      const start = Array.from(words.slice(0, index)).length;
      return { text: word, start, end: start + Array.from(word).length };
    });
  const source = spans(text).map((span) => ({ ...span, oov: false, read: true, sentence: 0 }));
  const usual = { origin: "generated", source_index: null, attention_start: 0, attention: [1] };
  const tokens = spans(summary).map((span, step) => ({ ...usual, ...span, ...steps[step] }));
  const sections = [{ source: [0, source.length], tokens: [0, tokens.length] }];
  return { text, source, summary, tokens, sections, options: {}, notices: [] };
}

/** Like Math.random, but the same at every run. */
export function seeded(seed) {
  let value = seed;
  return () => {
    value = (value * 48271) % 2147483647;
    return value / 2147483647;
  };
}
