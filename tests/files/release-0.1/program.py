"""Written against version 0.1, and never changed. output.json is what it printed there."""

import json
from pathlib import Path

import pgn

FOLDER = Path(__file__).parent.parent / "checkpoint-format-1"
TEXT = "Zorvik met a cat in Paris. The dog ran to the park, and a big cat sat on the mat."
OPTIONS = {
    "beam_size": 2,
    "min_length": 4,
    "max_length": 12,
    "block_repeats": False,
    "coverage": False,
    "force_p_gen": 0.3,
    "prefix": "The dog",
    "hide": [(0, 6)],
    "read": "opening",
}


def outline(trace):
    tokens = [[t.text, t.origin, t.source_index, round(t.p_gen, 2)] for t in trace.tokens]
    return [trace.summary, tokens, [notice.code for notice in trace.notices]]


model = pgn.load(model=FOLDER, device="cpu")
trace = pgn.summarize(text=TEXT, model=str(FOLDER), device="cpu")
ids = [token.id for token in trace.tokens]
good, bad = model.summarize_each(texts=[TEXT, "Oslo"])
results = {
    "summarize": outline(trace),
    "options": outline(model.summarize(TEXT, **OPTIONS)),
    "whole": outline(model.summarize(f"{TEXT} Quill said the mat ran. " * 3, read="whole")),
    "explain": outline(pgn.explain(text=TEXT, summary="Zorvik sat.", model=FOLDER, device="cpu")),
    "replay": outline(model.explain(TEXT, ids)),
    "many": [each.summary for each in model.summarize_many(texts=[TEXT, TEXT[27:]])],
    "each": [good.summary, isinstance(bad, pgn.InputError), isinstance(bad, ValueError)],
    "summaries": list(model.summaries(texts=[TEXT], beam_size=1)),
    "weights": [model.weights, trace.weights],
    "json": pgn.Trace.from_json(trace.to_json()) == trace,
    "dict": pgn.Trace.model_validate(json.loads(trace.to_json())) == trace,
    "notebook": "Zorvik" in trace._repr_html_(),
}
print(json.dumps(results))
