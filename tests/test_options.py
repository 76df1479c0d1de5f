"""Any options give a result or one sentence. FUZZ_ROUNDS makes the runs longer."""

import os
import random

import pgn
from demo.service import Service
from demo.serving.settings import Settings
from pgn.options import Options
from tests.support import run_cli, write_tiny_checkpoint

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))
TEXT = "Zorvik met a cat in Paris. The dog ran to the park, and a big cat sat on the mat. " * 4
NAMES = [*Options.model_fields, *Options.model_fields, "", "text", "self", "model_config", "\ud800"]
CHOICES = [
    choice
    for schema in Options.model_json_schema()["properties"].values()
    for choice in schema.get("enum", [])
]
SCALARS = [
    *(None, True, False, 0, 1, 2, 5, 16, 17, 30, -1, 2**63, 10**400, 0.5, 1e-320, 1e308),
    *(float("nan"), float("inf"), "", " ", "3", "²", "٣", "0:5", "9:2", "The cat", "Zorvik", "."),
    *("[STOP]", "\0", "\ud800", "a\nb", "😀", "((", "cat " * 40, "9" * 5000, *CHOICES),
]


def value(rng, depth=2):
    kind = rng.random() if depth else 0
    if kind < 0.7:
        return rng.choice(SCALARS)
    if kind < 0.8:
        return [sorted(rng.sample(range(400), 2)) for _ in range(rng.randrange(3))]
    if kind < 0.9:
        return [rng.randrange(30) for _ in range(rng.randrange(5))]
    return [value(rng, depth - 1) for _ in range(rng.randrange(3))] or {"a": value(rng, depth - 1)}


def is_taken(options):
    try:
        return bool(Options().updated(options))
    except pgn.InputError:
        return False


def options(rng):
    """Mostly ones that are each allowed, since the faults lie in how they combine."""
    drawn = [{rng.choice(NAMES): value(rng)} for _ in range(rng.randrange(40))]
    kept = [one for one in drawn if is_taken(one) or rng.random() < 0.01]
    return {name: chosen for one in kept for name, chosen in one.items()}


def test_over_http(tmp_path):
    service = Service(Settings("cpu", (str(write_tiny_checkpoint(tmp_path / "tiny")),)))
    rng, answered = random.Random(0), 0
    for _ in range(ROUNDS):
        given, summary = options(rng), value(rng)
        try:
            if rng.random() < 0.2:
                trace = service.explain(TEXT, summary, "tiny", given)
            else:
                trace = service.summarize(TEXT, "tiny", given)
        except pgn.InputError as error:
            assert str(error).endswith("."), given  # noqa: PT017
        else:
            assert pgn.Trace.from_json(trace.to_json()) == trace, given
            answered += 1
    assert ROUNDS / 5 < answered < ROUNDS


def test_as_flags(tmp_path, capsys):
    (tmp_path / "article.txt").write_text(TEXT)
    command = [
        "summarize",
        tmp_path / "article.txt",
        "--model",
        write_tiny_checkpoint(tmp_path / "m"),
    ]
    rng = random.Random(0)
    for _ in range(ROUNDS // 3):
        flag = f"--{rng.choice(NAMES).replace('_', '-')}={rng.choice(SCALARS)}"
        if rng.random() < 0.1:
            flag = f"--hide={rng.choice(SCALARS)}:{rng.choice(SCALARS)}"
        status, _, error = run_cli(capsys, *command, flag)
        assert status == 0 or (status, error.count("\n")) == (2, 1), flag


def test_a_range_of_more_digits_than_python_will_read(capsys):
    status, _, error = run_cli(capsys, "summarize", "article.txt", f"--hide=0:{'9' * 5000}")
    assert (status, "START:END" in error) == (2, True)
