// What the views derive from a trace. docs/formats.md describes the trace itself.

/** A trace's offsets count code points, but a JavaScript string's count UTF-16 units. */
function slicer(text) {
  const characters = Array.from(text);
  return (start, end) => characters.slice(start, end).join("");
}

/** A subword that is only a space, or only part of a character, has no text of its own. */
export function visible(text) {
  return text || "(blank)";
}

/** The stop token is no word, and is not shown as one. */
export function spelled(text) {
  return text === "[STOP]" ? "(stop)" : visible(text.trim());
}

export class Reading {
  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    this.tokens = trace.tokens;
    this.articleText = slicer(trace.text);
    this.summaryText = slicer(trace.summary);
    this.words = trace.source.map(({ start, end }) => this.articleText(start, end));
    /** An imported attn_vis file has no vocabulary probabilities. */
    this.hasCopyShare = !trace.tokens.some((token) => token.origin === "unknown");

    /** The text between each summary token and the one before. */
    this.gaps = trace.tokens.map((token, step) =>
      this.summaryText(trace.tokens[step - 1]?.end ?? 0, token.start),
    );
    /** The summary sentence of each step. */
    this.lines = [];
    for (const gap of this.gaps) this.lines.push((this.lines.at(-1) ?? 0) + gap.includes("\n"));
  }

  /** The attention that a step gave to an article token. */
  weight(step, source) {
    const token = this.tokens[step];
    return token.attention[source - token.attention_start] ?? 0;
  }

  /** @returns {Map<number, number>} A step's attention, by article token. */
  attention(step) {
    const { attention, attention_start: start } = this.tokens[step];
    const weights = new Map();
    attention.forEach((weight, offset) => {
      if (weight > 0) weights.set(start + offset, weight);
    });
    return weights;
  }

  /** @returns {Map<number, number>} The attention summed before a step, or over all if null. */
  coverage(step) {
    const section = this.trace.sections.find(({ tokens }) => tokens[0] <= step && step < tokens[1]);
    const earlier = step === null ? this.tokens : this.tokens.slice(section?.tokens[0], step);
    const total = new Map();
    for (const { attention, attention_start: start } of earlier) {
      attention.forEach((weight, offset) => {
        if (weight > 0) total.set(start + offset, (total.get(start + offset) ?? 0) + weight);
      });
    }
    return total;
  }

  /** The article token with the most attention at a step. */
  peak(step) {
    const { attention, attention_start: start } = this.tokens[step];
    return start + largest(attention);
  }

  /** The step that gave an article token the most attention. */
  keenestStep(source) {
    return largest(this.tokens.map((_, step) => this.weight(step, source)));
  }

  /** @returns {Map<number, number>} For each copied article token, its summary sentence. */
  copies() {
    const copies = new Map();
    this.tokens.forEach((token, step) => {
      const source = token.source_index;
      // With no copy share, attention on the same word is the only evidence of copying.
      const isCopied =
        token.origin === "copied" || (token.origin === "unknown" && token.p_copy > 0.5);
      if (isCopied && source !== null && !copies.has(source)) copies.set(source, this.lines[step]);
    });
    return copies;
  }

  /** Whether the word written at a step is one that the model's vocabulary lacks. */
  isOutsideVocabulary(step) {
    return this.trace.source[this.tokens[step].source_index]?.oov ?? false;
  }

  /** What is shown while no word is selected: the case that the pointer exists for. */
  restingStep() {
    return Math.max(
      0,
      this.tokens.findIndex((_, step) => this.isOutsideVocabulary(step)),
    );
  }

  /** @returns {(string | undefined)[]} For each article token, the kind of clutter that it is in. */
  clutter() {
    const skipped = this.trace.skipped ?? [];
    let next = 0;
    return this.trace.source.map(({ start }) => {
      while (skipped[next]?.end <= start) next++;
      return skipped[next]?.start <= start ? skipped[next].kind : undefined;
    });
  }

  /** Whether an article token was hidden from attention by the `hide` option. */
  isHidden(source) {
    const { start, end } = this.trace.source[source];
    const ranges = this.trace.options.hide;
    return Array.isArray(ranges) && ranges.some((range) => range?.[0] < end && start < range?.[1]);
  }
}

function largest(values) {
  return values.reduce((best, value, index) => (value > values[best] ? index : best), 0);
}

/**
 * The positions in each list that are not part of their longest common subsequence.
 * @param {string[]} before
 * @param {string[]} after
 * @returns {[Set<number>, Set<number>]}
 */
export function differences(before, after) {
  const common = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      common[i][j] =
        before[i] === after[j]
          ? common[i + 1][j + 1] + 1
          : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const removed = new Set(before.keys());
  const added = new Set(after.keys());
  for (let i = 0, j = 0; i < before.length && j < after.length; ) {
    if (before[i] === after[j]) {
      removed.delete(i++);
      added.delete(j++);
    } else if (common[i + 1][j] >= common[i][j + 1]) i++;
    else j++;
  }
  return [removed, added];
}
