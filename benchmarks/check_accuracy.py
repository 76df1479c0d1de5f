"""Calibrate Check, and measure how often it is wrong. Both go into calibration.json.

    python -m benchmarks.check_accuracy QAGS.jsonl.gz [--fit]

Each row of the file has `set`, `article` and `sentences`, each with `text`, `yes` and `votes`.
Half of the articles, chosen by hash, and claims/tuning are for fitting. The other half and
claims/reporting give the figures.
"""

import gzip
import hashlib
import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.stats import mannwhitneyu

from pgn.checking import calibration
from pgn.checking.checker import check_claim, read_claim
from pgn.checking.claims import Statement
from pgn.checking.entailment import load_entailment
from pgn.checking.evidence import Passage
from pgn.checking.inputs import read_article
from pgn.text.cleaning import clean

PARTS = ("tuning", "reporting")
RIDGE = 0.05
# The CNN/DailyMail part was tokenized before it was published: "3, 000" and "1. 5 million".
SPLIT_NUMBER = re.compile(r"(?<=\d,) (?=\d{3}\b)|(?<=\d\.) (?=\d)")


class Case(NamedTuple):
    source: str
    kind: str
    article: Passage
    claim: str
    is_true: bool


def qags_cases(path, part):
    with gzip.open(path) as lines:
        rows = list(map(json.loads, lines))
    for row in rows:
        if PARTS[hashlib.sha256(row["article"].encode()).digest()[0] % 2] == part:
            text = row["article"]
            article = read_article(SPLIT_NUMBER.sub("", text) if row["set"] == "cnndm" else text)
            for sentence in row["sentences"]:
                is_true = 2 * sentence["yes"] > sentence["votes"]
                yield Case(row["set"], "", article, clean(sentence["text"]).text, is_true)


def planted_cases(part):
    for path in sorted((Path(__file__).with_name("claims") / part).glob("*.txt")):
        text, claims = path.read_text("utf-8").split("\n---\n")
        article = read_article(text)
        for line in claims.splitlines():
            kind, claim = line.split(": ", 1)
            yield Case("planted", kind, article, claim, kind == "fair")


def balanced_weights(cases):
    """Each source counts equally, and within it true and false claims do."""
    sizes = Counter((case.source, case.is_true) for case in cases)
    weights = np.array([1 / sizes[case.source, case.is_true] for case in cases])
    return weights / weights.mean()


def fit(cases, judge):
    rows = [read_claim(case.article, Passage(case.claim), judge).features for case in cases]
    names = sorted({name for row in rows for name in row})
    features = np.array([[row.get(name, 0) for name in names] for row in rows])
    signs, weights = np.array([2 * case.is_true - 1 for case in cases]), balanced_weights(cases)

    def loss(slopes):
        return weights @ np.logaddexp(0, -signs * (features @ slopes)) + RIDGE * slopes @ slopes

    return dict(zip(names, minimize(loss, np.zeros(len(names))).x.round(3).tolist(), strict=True))


def measure(cases, judge):
    claims = [check_claim(c.article, Statement(c.claim, 0, len(c.claim)), judge) for c in cases]
    scores, truth = np.array([c.support for c in claims]), np.array([c.is_true for c in cases])
    sources, rates = np.array([case.source for case in cases]), {}
    for source in dict.fromkeys(sources.tolist()):
        true, false = (scores[(sources == source) & (truth == side)] for side in (True, False))
        passed, caught = np.mean(true >= 0.5), np.mean(false < 0.5)
        error = np.sqrt(passed * (1 - passed) / len(true) + caught * (1 - caught) / len(false)) / 2
        area = mannwhitneyu(true, false).statistic / len(true) / len(false)
        rates[source] = {
            "true": len(true),
            "passed": int(np.sum(true >= 0.5)),
            "false": len(false),
            "caught": int(np.sum(false < 0.5)),
        }
        accuracy = f"{(passed + caught) / 2:.3f} ± {1.96 * error:.3f}"
        print(f"{source}: {rates[source]}, balanced accuracy {accuracy}, AUC {area:.3f}")

    weights, bins = balanced_weights(cases), np.minimum(scores // 0.2, 4)
    for index in np.unique(bins):
        inside = bins == index
        said, real = (np.average(x[inside], weights=weights[inside]) for x in (scores, truth))
        print(f"{inside.sum()} claims with a mean score of {said:.2f}: {real:.2f} are true")

    verdicts = defaultdict(Counter)
    for case, claim in zip(cases, claims, strict=True):
        verdicts[case.kind][claim.verdict] += 1
    for kind in filter(None, verdicts):
        print(f"{kind}: {dict(verdicts[kind])}")
    return rates


def run(path, judge, refit):
    stored = calibration.stored()  # the checker reads this same object
    if refit:
        stored["weights"] = fit([*qags_cases(path, "tuning"), *planted_cases("tuning")], judge)
    cases = [*qags_cases(path, "reporting"), *planted_cases("reporting")]
    stored["measured"] = measure(cases, judge)
    calibration.FILE.write_text(json.dumps(stored, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    run(sys.argv[1], load_entailment(), "--fit" in sys.argv)
