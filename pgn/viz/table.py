"""A row for each token of a summary, as CSV."""

import csv
import io

from pgn.io.cells import text_cell
from pgn.trace import Trace
from pgn.viz.words import sentences

_FIELDS = ("origin", "p_gen", "p_copy", "p_vocab", "prob", "copy_share", "source_index")


def to_csv(trace: Trace) -> str:
    output = io.StringIO()
    rows = csv.writer(output, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(["step", "sentence", "text", "kind", *_FIELDS])
    tokens = [(n, word.token) for n, words in enumerate(sentences(trace), 1) for word in words]
    for step, (sentence, token) in enumerate(tokens, 1):
        text = text_cell(token.text)
        rows.writerow([step, sentence, text, token.kind, *(getattr(token, f) for f in _FIELDS)])
    return output.getvalue()
