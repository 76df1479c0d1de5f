// A backbone's cross-attention heads, as pgn/decoding/heads.py packs them.

/** @typedef {{layer: number, head: number, score: number, rows: Uint8Array[]}} Head */

/**
 * @param {{by_layer: number[], width: number, weights: string}} packed
 * @param {SummaryToken[]} tokens
 * @returns {Promise<Head[]>} Layer after layer, counted from 1.
 */
export async function unpackHeads({ by_layer: byLayer, width, weights }, tokens) {
  const deflated = new Blob([Uint8Array.from(atob(weights), (byte) => byte.charCodeAt(0))]);
  const stream = deflated.stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const places = byLayer.flatMap((count, layer) =>
    Array.from({ length: count }, (_, head) => ({ layer: layer + 1, head: head + 1 })),
  );
  return places.map((place, index) => {
    const rows = tokens.map((token, step) => {
      const start = (index * tokens.length + step) * width;
      return bytes.subarray(start, start + token.attention.length);
    });
    return { ...place, rows, score: pointing(rows, tokens) };
  });
}

/** The mean attention on the place that a word was copied from. */
function pointing(rows, tokens) {
  const weights = tokens.flatMap(
    ({ origin, source_index: source, attention_start: start }, step) =>
      origin === "copied" ? [rows[step][source - start] / 255] : [],
  );
  return weights.reduce((sum, weight) => sum + weight, 0) / (weights.length || 1);
}

/** @returns {Trace} The trace with this head's attention in place of the pointer's. */
export function withHead(/** @type {Trace} */ trace, /** @type {Head} */ { rows }) {
  const attention = (step) => Array.from(rows[step], (byte) => byte / 255);
  const tokens = trace.tokens.map((token, step) => ({ ...token, attention: attention(step) }));
  return { ...trace, tokens };
}

/** Each cell has the largest weight that falls in it: a mean would lose a thin diagonal. */
export function thumbnail(/** @type {Head} */ { rows }, width, height) {
  const cells = new Uint8Array(width * height);
  rows.forEach((row, step) => {
    const first = Math.floor((step * height) / rows.length) * width;
    for (let column = 0; column < row.length; column++) {
      const cell = first + Math.floor((column * width) / row.length);
      cells[cell] = Math.max(cells[cell], row[column]);
    }
  });
  return cells;
}
