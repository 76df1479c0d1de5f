"""Hold the derived gate to transformers: `python -m benchmarks.hub_models ROWS COUNT MODEL...`

Each model writes 60 tokens at most, greedily, here and there. A probability is the mixture's, as
the trace gives it, for the written word and for the four others that were likeliest.
"""

import sys
from itertools import islice
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import pgn
from pgn.checkpoints.catalogue import locate
from pgn.evaluation.statistics import gate_statistics
from pgn.io.rows import read_rows
from pgn.text.cleaning import clean
from pgn.text.tokenizer import STRAIGHT_QUOTES
from pgn.text.vocabulary import SPECIALS, STOP, UNK

WORDS_IN, TOKENS_OUT = 250, 60


def compare(name, articles):
    folder = locate(name)
    ours = pgn.load(name, "cpu")
    theirs, tokenizer = (k.from_pretrained(folder) for k in (AutoModelForSeq2SeqLM, AutoTokenizer))
    prefix = "summarize: " if theirs.config.model_type == "t5" else ""
    opening = 1 + (theirs.generation_config.forced_bos_token_id is not None)
    specials = {UNK: tokenizer.unk_token_id, STOP: tokenizer.eos_token_id}

    def piece(word):
        return specials.get(word, word - len(SPECIALS))

    equal, error, copied, in_spans = 0, 0.0, 0, 0
    for article in articles:
        settings = {"min_length": 0, "max_length": TOKENS_OUT, "block_repeats": False}
        trace = ours.summarize(article, beam_size=1, clutter="keep", **settings)
        output = theirs.generate(
            **tokenizer(prefix + article, return_tensors="pt"),
            num_beams=1,
            min_length=0,
            max_length=opening + TOKENS_OUT,
            no_repeat_ngram_size=0,
            forced_eos_token_id=None,
            output_logits=True,
            return_dict_in_generate=True,
        )
        written = [w for w in output.sequences[0, opening:].tolist() if w != specials[STOP]]
        if written == [piece(token.id) for token in trace.tokens]:
            equal += 1
            for token, logits in zip(trace.tokens, output.logits[opening - 1 :], strict=False):
                probs = logits[0].softmax(-1, torch.float64)
                error = max(error, *(abs(c.prob - probs[piece(c.id)]) for c in token.candidates))
        count, total = gate_statistics(trace)["copied_in_spans"]
        copied, in_spans = copied + count, in_spans + total
    print(
        f"{name}: {equal} of {len(articles)} equal; probabilities differ by {error:.1e} at most;"
        f" {copied / in_spans:.0%} of the tokens in shared spans count as copied",
        flush=True,
    )


def cased_articles(path, count):
    """A backbone expects capitals, which some corpora have lost."""
    texts = (row["article"] for row in read_rows(Path(path), "article"))
    return list(islice((text for text in texts if not text.islower()), int(count)))


if __name__ == "__main__":
    # Both are given what pgn would make of the text: single spaces and straight quotes.
    texts = [clean(text).text.translate(STRAIGHT_QUOTES) for text in cased_articles(*sys.argv[1:3])]
    for model in sys.argv[3:]:
        compare(model, [" ".join(text.split()[:WORDS_IN]) for text in texts])
