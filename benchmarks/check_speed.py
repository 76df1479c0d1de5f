"""How long Check takes once its model is loaded: `python -m benchmarks.check_speed`."""

import statistics
import time
from pathlib import Path
from unittest.mock import patch

import torch

from pgn.checking.checker import check_claims
from pgn.checking.download import DEFAULT_CHECKER
from pgn.checking.entailment import EntailmentModel
from pgn.checking.inputs import prepare_inputs
from pgn.runtime.devices import has_bfloat16
from tests.support import CPU, prose

TEXT, LINES = (
    (Path(__file__).with_name("claims") / "tuning/ferry.txt").read_text("utf-8").split("---")
)
# Reworded claims, which cost more than copied ones.
CLAIMS = [line.removeprefix("fair: ") for line in LINES.splitlines() if line.startswith("fair")]


def seconds(judge, claims, words):
    article = TEXT + prose(words - len(TEXT.split()))
    times = []
    for _ in range(3):
        start = time.perf_counter()
        list(check_claims(prepare_inputs(article, "\n".join(CLAIMS[:claims])), judge))
        times.append(time.perf_counter() - start)
    return statistics.median(times)


if __name__ == "__main__":
    print(f"{torch.get_num_threads()} threads; native bfloat16: {has_bfloat16(CPU)}")
    judge = EntailmentModel(DEFAULT_CHECKER, "cpu")
    for claims, words in [(5, 800), (15, 800), (5, 25_000)]:
        print(f"{claims} claims, {words:,} words: {seconds(judge, claims, words):.1f} s")
    with patch("pgn.checking.entailment.has_bfloat16", return_value=False):
        judge = EntailmentModel(DEFAULT_CHECKER, "cpu")
    print(f"5 claims, 800 words, in float32: {seconds(judge, 5, 800):.1f} s")
