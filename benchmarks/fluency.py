"""How well summaries read, as distilgpt2's loss: `python -m benchmarks.fluency FILE FIELD...`

The text is lower-cased and put on one line, since some systems' outputs have no capitals.
"""

import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from pgn.io.rows import read_rows

JUDGE = "distilbert/distilgpt2"
ROWS = 500


@torch.inference_mode()
def loss_per_token(summaries):
    tokenizer = AutoTokenizer.from_pretrained(JUDGE)
    model = AutoModelForCausalLM.from_pretrained(JUDGE)
    total = count = 0
    for summary in summaries:
        ids = tokenizer(" ".join(summary.lower().split()), return_tensors="pt").input_ids
        predicted = ids.size(1) - 1
        total += model(ids, labels=ids).loss.item() * predicted
        count += predicted
    return total / count


if __name__ == "__main__":
    path, *fields = sys.argv[1:]
    rows = list(read_rows(Path(path), fields[0]))[:ROWS]
    for field in fields:
        print(f"{field}: {loss_per_token(row[field] for row in rows):.3f}")
