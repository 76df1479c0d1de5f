"""The file format of abisee/attn_vis, the viewer that came with the paper."""

import html
import json
from itertools import accumulate
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from pgn.errors import InputError, first_problem
from pgn.text.limits import MAX_CHARACTERS, MAX_SUMMARY_TOKENS
from pgn.text.tokenizer import SENTENCE_ENDS
from pgn.trace import Probability, Trace, parse_json, round_attention, validated

_NOTICE = (
    "This attn_vis file has no vocabulary probabilities, so it cannot show which words were"
    " copied. Words are coloured by p_gen instead, where the file has it."
)


class _File(BaseModel):
    article_lst: list[str] = Field(min_length=1, max_length=MAX_CHARACTERS // 2)
    decoded_lst: list[str] = Field(max_length=MAX_SUMMARY_TOKENS)
    attn_dists: list[list[Probability]]
    p_gens: list[Annotated[list[Probability], Field(min_length=1)] | Probability | None] | None = (
        None
    )


def open_trace(content: str | bytes) -> Trace:
    """A saved trace or an attn_vis file, whichever this is."""
    stored = parse_json(content)
    return _imported(stored) if "article_lst" in stored else validated(stored)


def to_attn_vis(trace: Trace) -> str:
    def word(text: str) -> str:
        return html.escape(text, quote=False)  # the viewer inserts words as raw HTML

    words = [trace.text[token.start : token.end] for token in trace.source]
    width = max((t.attention_start + len(t.attention) for t in trace.tokens), default=0)
    content: dict[str, Any] = {
        "article_lst": [
            f"__{word(text)}__" if token.oov else word(text)
            for text, token in zip(words, trace.source, strict=True)
        ],
        "decoded_lst": [word(token.text) for token in trace.tokens],
        "abstract_str": "",
        "attn_dists": [
            ([0] * token.attention_start + [*token.attention] + [0] * width)[:width]
            for token in trace.tokens
        ],
    }
    if all(token.p_gen is not None for token in trace.tokens):
        content["p_gens"] = [[token.p_gen] for token in trace.tokens]
    return json.dumps(content)


def _imported(stored: dict[str, Any]) -> Trace:
    try:
        file = _File.model_validate(stored)
    except ValidationError as error:
        raise InputError(f"This is not a valid attn_vis file: {first_problem(error)}.") from None
    steps = len(file.decoded_lst)
    gates = file.p_gens or [None] * steps
    # Both have one row more than the words when decoding ended on the stop token.
    if not {len(file.attn_dists), len(gates)} <= {steps, steps + 1}:
        raise InputError("This is not a valid attn_vis file: it needs a row for each decoded word.")

    unknown = [len(w) > 4 and w.startswith("__") and w.endswith("__") for w in file.article_lst]
    words = [
        html.unescape(word[2:-2] if is_unknown else word)
        for word, is_unknown in zip(file.article_lst, unknown, strict=True)
    ]
    decoded = [html.unescape(word) for word in file.decoded_lst]
    # Padded rows are longer than a short article.
    rows = [row[: len(words)] for row in file.attn_dists]
    read = max(map(len, rows), default=0)
    sentences = accumulate((word in SENTENCE_ENDS for word in words), initial=0)
    source = [
        {"start": start, "end": end, "oov": is_unknown, "read": index < read, "sentence": sentence}
        for index, ((start, end), is_unknown, sentence) in enumerate(
            zip(_spans(words), unknown, sentences, strict=False)
        )
    ]
    tokens = [
        {"start": start, "end": end, "word": step, **_step(word, words, row, gate)}
        for step, ((start, end), word, row, gate) in enumerate(
            zip(_spans(decoded), decoded, rows, gates, strict=False)
        )
    ]
    return validated(
        {
            "model": "attn_vis",
            "weights": None,
            "device": None,
            "options": {},
            "text": " ".join(words),
            "source": source,
            "summary": "".join(w + ("\n" if w in SENTENCE_ENDS else " ") for w in decoded)[:-1],
            "tokens": tokens,
            "sections": [{"source": (0, read), "tokens": (0, steps)}],
            "notices": [{"code": "imported", "message": _NOTICE}],
        }
    )


def _spans(words: list[str]) -> list[tuple[int, int]]:
    ends = accumulate(len(word) + 1 for word in words)
    return [(end - 1 - len(word), end - 1) for word, end in zip(words, ends, strict=True)]


def _step(
    word: str, article: list[str], row: list[float], gate: list[float] | float | None
) -> dict[str, Any]:
    places = [index for index in range(len(row)) if article[index] == word]
    return {
        **dict.fromkeys(["id", "p_vocab", "prob", "copy_share"]),
        "text": word,
        "p_gen": gate[0] if isinstance(gate, list) else gate,
        "p_copy": min(1.0, sum(row[index] for index in places)),
        "origin": "unknown",
        "source_index": max(places, key=row.__getitem__, default=None),
        "attention_start": 0,
        "attention": round_attention(row),
        "candidates": [],
    }
