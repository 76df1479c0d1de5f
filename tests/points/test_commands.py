"""`pgn points` and `pgn evaluate`, with the bundled models."""

import io
import json
import shutil
import sys

import numpy as np
import pytest

from pgn.checkpoints.catalogue import bundled_models
from pgn.points.geometry import length
from pgn.points.record import Record
from tests.support import FILES, run_cli

STORED = FILES / "points-format-1"  # an untrained hull model, and a record that it wrote
THINNING = np.array([[[1, 0], [0, 1]], [[1, 1], [0, 1e-4]], [[1, -3], [1e-4, 0]]])


@pytest.fixture
def ask(capsys, tmp_path):
    def run(task, *sets, flags=()):
        lines = [
            s if isinstance(s, str) else " ".join(map(repr, np.ravel(s).tolist())) for s in sets
        ]
        (tmp_path / "sets.txt").write_text("\n".join(lines))
        status, out, err = run_cli(capsys, "points", task, tmp_path / "sets.txt", *flags)
        assert status == 0
        return out.splitlines(), err

    return run


def indices(line):
    return [int(word) for word in line.split()]


def scattered(count):
    return np.random.default_rng(count).random((count, 2))


def test_a_hull_runs_counter_clockwise_from_its_lowest_index(ask):
    out, err = ask("hull", "1 1 2 2 0 0 2 0 0 2", "0 0 0 1 1 0 output 1 3 2 1")
    assert (out, err) == (["2 5 3 4 2", "1 3 2 1"], "")


def test_standard_input(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"0 0 0 1 1 0\n")))
    assert run_cli(capsys, "points", "hull", "-")[:2] == (0, "1 3 2 1\n")


@pytest.mark.parametrize("task", ["hull", "tsp"])
def test_scale_place_and_order_change_nothing(ask, task):
    points, order = scattered(14), np.random.default_rng(0).permutation(14)
    moved = [points * 1e-200, points * 1.7e308, points * 50 - [4e6, 9e6]]
    (plain, *others, shuffled), _ = ask(task, points, *moved, points[order])
    assert others == [plain] * 3
    restored = [order[index - 1] + 1 for index in indices(shuffled)[:-1]]
    start = restored.index(indices(plain)[0])
    assert restored[start:] + restored[: start + 1] == indices(plain)


def test_repeats_count_once_in_a_hull_and_are_all_visited_by_a_tour(ask):
    line = "0 0 1 0 0 0 1 1 0 1 1 0"
    assert ask("hull", line) == (["1 2 4 5 1"], "")
    assert ask("tsp", line) == (["1 3 2 6 4 5 1"], "")


def test_points_in_a_row(ask):
    grid = [(x, y) for x in range(4) for y in range(4)]
    assert ask("hull", grid)[1] == ""  # no fault to report
    row = np.array([(x, 2 * x) for x in (3, 0, 5, 1, 4, 2)], dtype=float)
    (tour,), _ = ask("tsp", row)
    assert length(row, [i - 1 for i in indices(tour)[:-1]]) == pytest.approx(10 * 5**0.5)


def test_points_nearly_in_a_row_have_the_hull_that_they_would_have_if_spread_out(ask):
    (spread, *thin), err = ask("hull", *(scattered(15) @ m for m in THINNING))
    assert (thin, err) == ([spread] * 2, "")


def test_a_wrong_hull_is_printed_as_it_is_and_reported(ask):
    record = Record.model_validate_json((STORED / "record.json").read_bytes())
    (out,), err = ask("hull", record.points, flags=["--model", STORED])
    assert indices(out) == record.indices != record.check.reference
    assert err == f"Line 1: {record.check.message}\n"


def test_a_tour_is_checked_against_the_given_one_or_the_shortest(ask):
    points, greedy = scattered(45), ["--beam-size", 1]
    assert ask("tsp", points, flags=greedy)[1] == ""
    (out,), err = ask("tsp", points, flags=[*greedy, "--check", "--format", "json"])
    assert "% longer" in err
    line = [*points.ravel().tolist(), "output", *json.loads(out)["check"]["reference"]]
    assert ask("tsp", " ".join(map(str, line)), flags=greedy)[1] == err


@pytest.mark.parametrize("task", ["hull", "tsp"])
def test_the_record_holds_each_steps_distribution_in_the_users_order(ask, task):
    points = np.concatenate([scattered(9), scattered(9)[:1]])
    (out,), _ = ask(task, points, flags=["--format", "json", "--beam-size", 1])
    record = Record.model_validate_json(out)
    assert np.array_equal(record.points, points)
    assert {step.choice for step in record.steps} == {0, *record.indices} - {10}
    for step in record.steps:
        assert (len(step.probabilities), step.probabilities[10]) == (11, 0)
        assert sum(step.probabilities) == pytest.approx(1, abs=1e-4)
        assert np.argmax(step.probabilities) == step.choice


def test_a_format_1_checkpoint_still_writes_its_format_1_record(ask):
    stored = json.loads((STORED / "record.json").read_bytes())
    (out,), _ = ask("hull", stored["points"], flags=["--model", STORED, "--format", "json"])
    fresh = json.loads(out)
    for old, new in zip(stored.pop("steps"), fresh.pop("steps"), strict=True):
        assert new["choice"] == old["choice"]
        assert new["probabilities"] == pytest.approx(old["probabilities"], abs=1e-4)
    assert fresh == {**stored, "model": str(STORED)}


def test_the_largest_hull_is_answered_with_a_warning(ask):
    (out,), err = ask("hull", scattered(1_000))
    assert len(indices(out)) > 10
    assert "learned on up to 50 points" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["points", "tsp", "nowhere.txt"], "Cannot read"),
        (["points", "cube", "SETS"], "cube"),
        (["points", "tsp", "SETS", "--model", "hull"], "not a tsp one"),
        (["points", "tsp", "SETS", "--model", "pgn"], "not a model of points"),
        (["points", "tsp", "SETS", "--model", "typo"], "hull, tsp"),
        (["points", "tsp", "SETS", "--beam-size", 0], "beam_size"),
        (["evaluate", "--model", "tsp", "--points", 201], "200 points"),
        (["evaluate", "SETS", "--model", "tsp", "--points", 5], "not both"),
        (["evaluate", "--model", "tsp", "--min-length", 5], "--min-length"),
        (["evaluate", "SETS", "--points", 5], "hull and tsp"),
        (["evaluate"], "FILE"),
    ],
)
def test_bad_input_exits_with_status_2_and_one_line(capsys, tmp_path, arguments, cause):
    (tmp_path / "sets.txt").write_text("0 0 1 0 0 1")
    arguments = [tmp_path / "sets.txt" if word == "SETS" else word for word in arguments]
    status, out, err = run_cli(capsys, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("config.json", b'"format_version": 1', b'"format_version": 2', "newer pgn"),
        ("config.json", b'"decoder_size": 4', b'"decoder_size": 5', "does not match"),
        ("config.json", b"{", b"", "not valid JSON"),
        ("model.safetensors", b"F16", b"", "not a weights file"),
    ],
)
def test_a_damaged_checkpoint_is_refused(capsys, tmp_path, file, old, new, cause):
    path = shutil.copytree(STORED, tmp_path / "model") / file
    path.write_bytes(path.read_bytes().replace(old, new))
    (tmp_path / "sets.txt").write_text("0 0 1 0 0 1")
    status, _, err = run_cli(
        capsys, "points", "hull", tmp_path / "sets.txt", "--model", path.parent
    )
    assert status == 2
    assert cause in err


def evaluated(capsys, *arguments):
    status, out, _ = run_cli(capsys, "evaluate", "--json", *arguments)
    assert status == 0
    return json.loads(out)["sizes"]


def test_the_bundled_models_keep_their_accuracy(capsys):
    (hulls,) = evaluated(capsys, "--model", "hull", "--points", 50, "--limit", 100)
    (tours,) = evaluated(capsys, "--model", "tsp", "--points", 20, "--limit", 40)
    assert hulls["exact"] >= 0.9
    assert tours["gap"] < 0.01
    for folder in bundled_models(points=True).values():
        assert sum(file.stat().st_size for file in folder.iterdir()) < 3e6


def test_a_file_is_scored_against_its_own_answers(capsys, tmp_path):
    file, corners = tmp_path / "sets.txt", "0 0 4 0 4 3 0 3"
    file.write_text(f"{corners} output 1 2 3 4 1\n{corners} output 1 3 2 4 1\n0 0 3 0 0 4")
    triangles, squares = evaluated(capsys, file, "--model", "tsp")
    assert (triangles["instances"], triangles["reference_length"]) == (1, 12)
    assert (squares["length"], squares["reference_length"]) == (14, 15)
    file.write_text(f"{corners} output 1 2 3 4 1\n{corners} output 1 2 3 1")
    assert "50.0%" in run_cli(capsys, "evaluate", file, "--model", "hull")[1]
