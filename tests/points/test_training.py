import itertools
import json
from types import SimpleNamespace

import numpy as np
import pytest

from pgn.checkpoints.store import Weights
from pgn.points import solvers
from pgn.points.config import ModelConfig
from pgn.points.geometry import left_to_right, length, signed_area
from pgn.points.instances import make_batch
from pgn.points.presets import PRESETS
from pgn.points.solvers import shortest_tour
from pgn.points.training import PointsTask, train
from tests.support import run_cli

SMALL = {"max_points": 7, "batch_points": 64, "warmup_steps": 2}
FLAGS = [word for name, value in SMALL.items() for word in ("--set", f"{name}={value}")]


def labelled(task, sort, count):
    batch = make_batch(np.random.default_rng(0), ModelConfig(task=task, sort=sort), count, 24, 0.5)
    for points, choices in zip(batch.points.double().numpy(), batch.choices.tolist(), strict=True):
        cycle = [choice - 1 for choice in choices if choice]
        assert (cycle[0], choices[-1]) == (left_to_right(points)[0], 0)
        assert signed_area(points, cycle) > 0
        yield points, cycle


@pytest.mark.parametrize("sort", [False, True])
def test_no_point_is_outside_a_hulls_label(sort):
    for points, cycle in labelled("hull", sort, 12):
        for a, b in zip(cycle, cycle[1:] + cycle[:1], strict=True):
            assert min(signed_area(points, [a, b, c]) for c in range(12)) > -1e-6


def test_a_tours_label_is_the_shortest():
    for points, cycle in labelled("tsp", True, 8):
        assert length(points, cycle) == pytest.approx(
            length(points, shortest_tour(points, 60)), 1e-3
        )


@pytest.mark.parametrize("task", ["hull", "tsp"])
def test_training_lowers_the_loss_and_leaves_a_model_to_go_on_from(capsys, tmp_path, task):
    def final_loss(name, *flags):
        command = ["train", "--preset", task, *FLAGS, "--out", tmp_path / name, *flags]
        assert run_cli(capsys, *command)[0] == 0
        return json.loads((tmp_path / name / "metrics.jsonl").read_text())["validation_loss"]

    fresh, trained = final_loss("fresh", "--steps", 1), final_loss("trained", "--steps", 25)
    continued = final_loss("continued", "--steps", 1, "--init", tmp_path / "trained")
    assert max(trained, continued) < 0.75 * fresh
    flags = ["--model", tmp_path / "continued", "--points", 5, "--limit", 4]
    assert run_cli(capsys, "evaluate", *flags)[0] == 0


def test_a_model_that_was_loaded_is_put_into_training_mode(tmp_path, monkeypatch):
    """Or cuDNN refuses an LSTM's backward pass."""
    modes, backward = [], PointsTask.backward

    def watched(task, model, batch):
        modes.append(model.pointer.decoder.training)
        return backward(task, model, batch)

    monkeypatch.setattr(PointsTask, "backward", watched)
    recipe = PRESETS["hull"].updated({**SMALL, "steps": 2, "validate_every": 1})
    train(tmp_path / "run", recipe, init="hull", device="cpu")
    assert modes == [True, True]


def test_on_windows_a_search_for_a_tour_does_not_wait_for_the_processor_clock(monkeypatch):
    """That clock ticks every 15.6 ms, which is ten times a label's budget."""
    wall = itertools.count(step=0.001)
    monkeypatch.setattr(solvers, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(solvers, "time", SimpleNamespace(perf_counter=wall.__next__))
    tour = solvers.searched_tour(np.random.default_rng(0).random((20, 2)), 0.0016)
    assert (sorted(tour), next(wall)) == (list(range(20)), pytest.approx(0.003))


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    recipe = PRESETS["hull"].updated({**SMALL, "steps": 7, "validate_every": 3})

    def run(name, steps=None):
        seen = []

        def take(reports, _console):
            seen.extend(report.step for report in itertools.islice(reports, steps))

        monkeypatch.setattr("pgn.training.loop.show_progress", take)
        train(tmp_path / name, recipe, device="cpu")
        return seen

    run("unbroken")
    run("stopped", steps=4)
    assert run("stopped") == [4, 5, 6, 7]  # from the last save
    assert Weights(tmp_path / "stopped").hash == Weights(tmp_path / "unbroken").hash


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["articles", "--preset", "hull"], "leave out DATA"),
        (["--preset", "pgn"], "needs DATA"),
        (["--preset", "hull", "--init", "tsp"], "not a hull one"),
        (["--preset", "tsp", "--set", "max_points=500"], "max_points"),
        (["--preset", "tsp", "--set", "model.size=5"], "model.size"),
    ],
)
def test_a_bad_run_is_refused_before_it_writes(capsys, tmp_path, arguments, cause):
    status, _, err = run_cli(capsys, "train", *arguments, "--out", tmp_path / "run")
    assert (status, (tmp_path / "run").exists()) == (2, False)
    assert cause in err
