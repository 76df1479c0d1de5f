// The shapes that every script may name in its JSDoc. docs/formats.md explains a trace's fields.

type Span = [start: number, end: number];

interface Candidate {
  text: string;
  id: number;
  prob: number;
  vocab_part: number;
  copy_part: number;
}

interface Contender {
  text: string;
  id: number;
  p_vocab: number;
  p_copy: number;
}

interface SearchNode {
  parent: number | null;
  section: number;
  id: number;
  text: string;
  log_prob: number;
  step: number | null;
  end: string | null;
}

/** Which parts a model has: see demo/views.py. */
interface NetworkKind {
  copies: boolean;
  generates: boolean;
  isPretrained: boolean;
  isDerived: boolean;
}

interface SourceToken {
  start: number;
  end: number;
  oov: boolean;
  read: boolean;
  sentence: number;
}

interface SummaryToken {
  text: string;
  start: number;
  end: number;
  id: number | null;
  p_gen: number | null;
  p_vocab: number | null;
  p_copy: number | null;
  prob: number | null;
  copy_share: number | null;
  origin: "copied" | "generated" | "unreachable" | "unknown";
  kind: "copied" | "echoed" | "new" | null;
  source_index: number | null;
  attention_start: number;
  attention: number[];
  candidates: Candidate[];
  contenders: Contender[];
}

interface Trace {
  model: string;
  device: string | null;
  options: Record<string, any>;
  text: string;
  source: SourceToken[];
  summary: string;
  tokens: SummaryToken[];
  sections: { source: Span; tokens: Span }[];
  skipped: { start: number; end: number; kind: string }[];
  search: SearchNode[];
  notices: { code: string; message: string }[];
}

/** The element that a selector such as "input.wide" makes. */
type Made<Selector> = Selector extends `${infer Tag}.${string}`
  ? Made<Tag>
  : Selector extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Selector]
    : HTMLElement;

declare var Plotly: any;
