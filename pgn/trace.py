"""The record of one summary. Every model produces one, and every view is drawn from one.

docs/formats.md describes the fields.
"""

import json
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    field_serializer,
    model_validator,
)

from pgn.errors import InputError, first_problem
from pgn.runtime.assets import page_module
from pgn.text.limits import MAX_CHARACTERS, MAX_TRACE_BYTES

Probability = Annotated[float, Field(ge=0, le=1)]
Origin = Literal["copied", "generated", "unreachable", "unknown"]
Kind = Literal["copied", "echoed", "new"]
Ending = Literal[
    "chosen",
    "finished",
    "outscored",
    "unfinished",
    "too_long",
    "too_short",
    "mid_sentence",
    "repeat",
    "not_retold",
    "unknown",
    "prefix",
]

# With this much attention on it, a word is in the article at the place where the model looks.
ATTENDED = 0.2
_MAX_ROW_DRIFT = 0.002


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Notice(_Record):
    code: str
    message: str


class SourceToken(_Record):
    start: NonNegativeInt
    end: NonNegativeInt
    oov: bool
    read: bool
    id: NonNegativeInt | None = None
    sentence: NonNegativeInt = 0


class Candidate(_Record):
    text: str
    id: NonNegativeInt
    prob: Probability
    vocab_part: Probability  # p_gen * p_vocab
    copy_part: Probability  # (1 - p_gen) * p_copy


class Contender(_Record):
    """A word that the vocabulary or the attention favours, whatever the gate."""

    text: str
    id: NonNegativeInt
    p_vocab: Probability
    p_copy: Probability


class SearchNode(_Record):
    """A hypothesis of the beam search: its parent's words, and this one."""

    parent: NonNegativeInt | None
    section: NonNegativeInt
    id: NonNegativeInt
    text: str
    log_prob: float
    step: NonNegativeInt | None  # its index in `tokens`, if the summary has it
    end: Ending | None


class SummaryToken(_Record):
    text: str
    start: NonNegativeInt
    end: NonNegativeInt
    id: NonNegativeInt | None
    word: NonNegativeInt
    p_gen: Probability | None
    p_vocab: Probability | None
    p_copy: Probability | None
    prob: Probability | None
    copy_share: Probability | None
    origin: Origin
    kind: Kind | None = None
    source_index: NonNegativeInt | None
    attention_start: NonNegativeInt
    attention: tuple[Probability, ...] = Field(repr=False)
    candidates: tuple[Candidate, ...] = Field(repr=False)
    contenders: tuple[Contender, ...] = Field(default=(), repr=False)

    @field_serializer("attention", when_used="json")
    def _short_zeros(self, attention: tuple[float, ...]) -> Any:
        """Most weights round to zero, and "0" is half the bytes of "0.0"."""
        return [weight or 0 for weight in attention]


class Section(_Record):
    """Half-open ranges of `source` and of `tokens` that were decoded together."""

    source: tuple[NonNegativeInt, NonNegativeInt]
    tokens: tuple[NonNegativeInt, NonNegativeInt]


class Skipped(_Record):
    """A range of `text` that is not the article's prose, and that the model did not read."""

    start: NonNegativeInt
    end: NonNegativeInt
    kind: str


class Trace(_Record):
    format_version: Literal[1] = 1
    model: str
    weights: str | None
    device: str | None
    options: dict[str, Any]
    text: str = Field(repr=False, max_length=MAX_CHARACTERS)
    source: tuple[SourceToken, ...] = Field(repr=False)
    summary: str
    tokens: tuple[SummaryToken, ...] = Field(repr=False)
    sections: tuple[Section, ...]
    search: tuple[SearchNode, ...] = Field(default=(), repr=False)
    notices: tuple[Notice, ...]
    skipped: tuple[Skipped, ...] = Field(default=(), repr=False)

    def to_json(self) -> str:
        return self.model_dump_json()

    @classmethod
    def from_json(cls, content: str | bytes) -> "Trace":
        return validated(parse_json(content))

    def _repr_html_(self) -> str:
        return page_module("export").notebook_html(self)

    @model_validator(mode="after")
    def _check_references(self) -> "Trace":
        """Views index freely into a trace, so one from a file must hold together."""
        _check_spans("source", [(token.start, token.end) for token in self.source], len(self.text))
        _check_spans("skipped", [(part.start, part.end) for part in self.skipped], len(self.text))
        _check_spans("tokens", [(t.start, t.end) for t in self.tokens], len(self.summary), True)
        _check_spans("sections", [section.tokens for section in self.sections], len(self.tokens))
        for section in self.sections:
            _check_spans("sections", [section.source], len(self.source))
        for token in self.tokens:
            attended = token.attention_start + len(token.attention)
            if max(attended - 1, token.source_index or -1) >= len(self.source):
                raise ValueError("a token points past the end of the source")
        for index, node in enumerate(self.search):
            is_written = node.step is None or node.step < len(self.tokens)
            if not is_written or (node.parent is not None and node.parent >= index):
                raise ValueError('a node of "search" has a step or a parent that is out of place')
        return self


class Heads(_Record):
    """A backbone's cross-attention, which is too large for a trace and is fetched apart.

    `weights` is heads x steps x width bytes, in 255ths, deflated and in base64. A row is laid out
    as that step's `attention` is, and sums to less than 1 where the head looks outside the article.
    """

    by_layer: list[int]
    width: int
    weights: str


def _check_spans(name: str, spans: list[tuple[int, int]], size: int, shared: bool = False) -> None:
    earliest = 0
    for start, end in spans:
        if not earliest <= start <= end <= size:
            raise ValueError(f'the ranges in "{name}" are out of order or out of bounds')
        earliest = start if shared else end


def parse_json(content: str | bytes) -> dict[str, Any]:
    if len(content) > MAX_TRACE_BYTES:
        raise InputError(f"A trace may be {MAX_TRACE_BYTES // 2**20} MB at most.")
    try:
        stored = json.loads(content.removeprefix("\ufeff") if isinstance(content, str) else content)
    except (ValueError, RecursionError):
        raise InputError("This is not a trace: it is not valid JSON.") from None
    if not isinstance(stored, dict):
        raise InputError("This is not a trace: it is not a JSON object.")
    return stored


def validated(fields: dict[str, Any]) -> Trace:
    version = fields.get("format_version")
    if isinstance(version, int) and version > 1:
        raise InputError(f"This trace has format {version}, and needs a newer pgn.")
    try:
        trace = Trace.model_validate(fields)
        trace.to_json()  # JSON can spell half a surrogate pair, which cannot be written back
    except ValidationError as error:
        raise InputError(f"This is not a valid trace: {first_problem(error)}.") from None
    except ValueError:
        raise InputError("This is not a valid trace: it holds broken Unicode.") from None
    return trace if any(token.kind for token in trace.tokens) else with_kinds(trace)


def with_kinds(trace: Trace) -> Trace:
    """Tell the generated words that the article has at that place from those that are new."""

    def kind(step: int) -> Kind | None:
        token = trace.tokens[step]
        if token.origin != "generated":
            return "copied" if token.origin == "copied" else None
        if token.source_index is None:
            return "new"
        before, after = trace.tokens[max(step - 1, 0) : step], trace.tokens[step + 1 : step + 2]
        places = [t.source_index + 1 for t in before if t.source_index is not None]
        places += [t.source_index - 1 for t in after if t.source_index]
        is_in_line = any(s.id == token.id for p in places for s in trace.source[p : p + 1])
        is_mark = not any(map(str.isalnum, token.text))
        return "echoed" if is_in_line or is_mark or (token.p_copy or 0) >= ATTENDED else "new"

    tokens = (t.model_copy(update={"kind": kind(step)}) for step, t in enumerate(trace.tokens))
    return trace.model_copy(update={"tokens": tuple(tokens)})


def round_attention(row: ArrayLike) -> tuple[float, ...]:
    """Four decimals keep the JSON small; a faint, wide row gets more, or it would lose weight."""
    exact = np.asarray(row, float)
    for decimals in range(4, 8):
        rounded = exact.round(decimals)
        if abs((rounded - exact).sum()) <= _MAX_ROW_DRIFT:
            break
    return tuple(rounded.tolist())
