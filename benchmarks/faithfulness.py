"""How often summaries are true to the article, as an entailment model sees it:
`python -m benchmarks.faithfulness FILE ROWS FIELD...`

Each sentence is judged against the three article sentences that between them hold most of its
words. Both are lower-cased, since some systems' outputs have no capitals.
"""

import sys
from itertools import islice
from pathlib import Path

from transformers import pipeline

from pgn.io.rows import read_rows
from pgn.text.sentences import sentence_spans
from pgn.text.tokenizer import is_word, tokenize

JUDGE = "facebook/bart-large-mnli"
EVIDENCE = 3


def sentences(text):
    return [text[start:end].lower() for start, end in sentence_spans(text)]


def words(text):
    return {token.key for token in tokenize(text) if is_word(token.key)}


def evidence(claim, article):
    wanted = missing = words(claim)
    left = dict(enumerate(map(words, article)))
    chosen = []
    while left and len(chosen) < EVIDENCE:
        *_, place = max((len(has & missing), len(has & wanted), -i) for i, has in left.items())
        missing = missing - left.pop(-place)
        chosen.append(-place)
    return " ".join(article[place] for place in sorted(chosen))


def verdicts(judge, article, summary):
    source = sentences(article)
    pairs = [{"text": evidence(claim, source), "text_pair": claim} for claim in sentences(summary)]
    return [answer["label"] == "entailment" for answer in judge(pairs, truncation=True)]


if __name__ == "__main__":
    path, count, *fields = sys.argv[1:]
    rows = list(islice(read_rows(Path(path), "article"), int(count)))
    judge = pipeline("text-classification", JUDGE)
    for field in fields:
        found = [verdicts(judge, row["article"], row[field]) for row in rows]
        entailed, total = sum(map(sum, found)), sum(map(len, found))
        whole = sum(map(all, found))
        print(f"{field}: {entailed} of {total} sentences, and all of {whole} summaries")
