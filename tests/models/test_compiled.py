"""The graphs against the networks that they restate."""

import subprocess
import sys
from itertools import product

import numpy as np
import pytest
import torch

import pgn
from pgn.models.compiled.stepping import Compiled
from pgn.runtime import int8
from pgn.runtime.graph import Graph
from tests.backbones import FAMILIES, write_backbone, write_head
from tests.support import (
    ADDITIONS,
    assert_same_trace,
    example,
    subprocess_environment,
    write_tiny_checkpoint,
)

TEXTS = ["Mayor Muñoz opened the new bridge on Monday. It cost $3.5m.", example("sport")[:200]]


@pytest.fixture(scope="module", params=[*product(FAMILIES, ["head", "derived"])], ids="-".join)
def backbone(request, tmp_path_factory):
    family, gate = request.param
    write = write_head if gate == "head" else write_backbone
    return write(tmp_path_factory.mktemp(family), family)


@pytest.fixture
def unrounded(monkeypatch):
    """The same graphs in float32, so that a slip in an equation cannot pass for rounding."""

    def rows(cls, x):
        mean = x.graph.ReduceMean(x, [0])
        return cls((x - mean) / 2.0, mean * 0.0 + 2.0, mean)

    monkeypatch.setattr(int8.Rounded, "of", classmethod(rows))
    monkeypatch.setattr(int8, "_stored_zero", lambda: np.float32(0))
    monkeypatch.setattr(int8, "rounded_weight", lambda weight: (weight.T, 1.0))
    monkeypatch.setattr(int8, "product", lambda x, levels, *_, **__: x @ levels)
    monkeypatch.setattr(
        int8, "calibrated", lambda x, _, w, bias: x @ w.T + (0.0 if bias is None else bias)
    )


def both(model):
    fast, exact = (pgn.load(model, "cpu", precision=p) for p in ("fast", "float32"))
    assert isinstance(fast._model, Compiled)
    assert not isinstance(exact._model, Compiled)
    return fast, exact


def assert_same_searches(model, **options):
    ours, theirs = (one.summarize_many(TEXTS, hide=[(6, 11)], **options) for one in both(model))
    for pair in zip(ours, theirs, strict=True):
        assert_same_trace(*pair)


@pytest.mark.parametrize(
    "settings", [{}, {"pointer": False}, dict.fromkeys([*ADDITIONS, "coverage"], False)]
)
@pytest.mark.parametrize("coverage", [True, False])
def test_the_lstms_graph_is_its_network(tmp_path, settings, coverage):
    assert_same_searches(write_tiny_checkpoint(tmp_path, **settings), coverage=coverage)


@pytest.mark.usefixtures("unrounded")
def test_a_backbones_graph_is_its_network(backbone, monkeypatch):
    monkeypatch.setattr("pgn.models.compiled.backbone._STEPS_BETWEEN_SWEEPS", 5)
    assert_same_searches(backbone, beam_size=3, min_length=12, max_length=12)


def test_rounding_does_not_depend_on_a_hypothesis_rivals(backbone):
    fast = pgn.load(backbone, "cpu", precision="fast")
    trace = fast.summarize(TEXTS[1], min_length=16, max_length=30, beam_size=5)
    assert_same_trace(trace, fast.explain(TEXTS[1], [token.id for token in trace.tokens]))


def test_rounding_changes_the_bundled_models_probabilities_little():
    fast, exact = both("pgn-coverage")
    trace = exact.summarize(example("news"))
    replay = fast.explain(example("news"), [token.id for token in trace.tokens])
    for ours, theirs in zip(replay.tokens, trace.tokens, strict=True):
        assert ours.attention == pytest.approx(theirs.attention, abs=0.02)
        assert ours.p_gen == pytest.approx(theirs.p_gen, abs=0.01)
        assert ours.p_vocab == pytest.approx(theirs.p_vocab, abs=0.03)


@pytest.mark.parametrize("zero", [int8._stored_zero(), np.uint8(128)])
def test_rows_that_a_graph_rounds_multiply_rightly_with_either_zero(monkeypatch, zero):
    monkeypatch.setattr(int8, "_stored_zero", lambda: zero)
    random, g = np.random.default_rng(0), Graph()
    x, rows = random.dirichlet(np.ones(64), 4).astype("f4"), random.random((64, 48), "f4")
    rounded = int8.Rounded.of(g.input("rows"))
    y = int8.product(g.input("x"), rounded.levels, is_positive=True) * rounded.steps + rounded.mean
    assert g.compile(y=y)(x=x, rows=rows)["y"] == pytest.approx(x @ rows, abs=0.005)


@pytest.mark.parametrize("is_positive", [False, True])
def test_each_row_is_rounded_on_its_own_scale(is_positive):
    torch.manual_seed(0)
    layer, g = torch.nn.Linear(64, 48, bias=False), Graph()
    sizes = torch.tensor([[1e-3], [1], [1e3], [0]])
    x = (torch.rand(4, 64) - 0.5 * (not is_positive)) * sizes
    run = g.compile(y=int8.linear(g.input("x"), layer, is_positive=is_positive))
    y = run(x=x.numpy())["y"]
    assert ((layer(x) - torch.from_numpy(y)).abs() <= 0.01 * sizes).all()
    assert (run(x=x[:1].numpy())["y"] == y[:1]).all()


@pytest.mark.parametrize("features", [64, 65])
def test_the_largest_weights_and_inputs_do_not_overflow(features):
    layer, g = torch.nn.Linear(features, 48, bias=False), Graph()
    layer.weight.data = torch.tensor([[1.0], [-1.0]]).repeat(24, features)
    levels = int8.rounded_weight(layer.weight.data)[0].astype(int)
    assert 255 * np.abs(levels[:64:2] + levels[1::2]).max() < 2**15
    run = g.compile(y=int8.linear(g.input("x"), layer, is_positive=True))
    y = run(x=np.ones((4, features), np.float32))["y"]
    assert np.abs(y) == pytest.approx(features, rel=0.01)


def test_a_weight_with_one_feature_can_be_rounded():
    levels, _ = int8.rounded_weight(torch.tensor([[2.0], [-3.0]]))
    assert levels.tolist() == [[127, -127]]


def test_on_a_fixed_scale_a_huge_feature_does_not_coarsen_the_others():
    torch.manual_seed(0)
    sizes, g = torch.ones(64), Graph()
    sizes[0] = 300
    x, weight, bias = (
        (2 * torch.rand(8, 64) - 1) * sizes,
        torch.randn(48, 64) / sizes,
        torch.randn(48),
    )
    run = g.compile(y=int8.calibrated(g.input("x"), sizes, weight, bias))
    assert run(x=x.numpy())["y"] == pytest.approx((x @ weight.T + bias).numpy(), abs=0.2)


def test_rounding_changes_a_backbones_probabilities_little(backbone):
    fast, exact = both(backbone)
    trace = exact.summarize(TEXTS[1], min_length=12, max_length=12)
    replay = fast.explain(TEXTS[1], [token.id for token in trace.tokens])
    errors = [abs(a.prob / b.prob - 1) for a, b in zip(replay.tokens, trace.tokens, strict=True)]
    assert 0 < np.median(errors) < 0.1


def test_a_backbone_with_a_rare_activation_stays_in_torch(tmp_path):
    config = write_backbone(tmp_path, "bart") / "config.json"
    config.write_text(config.read_text().replace('"gelu"', '"mish"'))
    summarizer = pgn.load(tmp_path, "cpu", precision="fast")
    assert not isinstance(summarizer._model, Compiled)
    assert summarizer.summarize(TEXTS[0], max_length=3).tokens


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks its workers.")
def test_a_threaded_graph_runs_in_forked_workers_and_reports_to_no_one():
    script = """if True:
        import os, numpy as np, torch
        from pgn.runtime.graph import Graph
        from pgn.runtime.workers import map_on_cores
        torch.set_num_threads(2)
        g, ones = Graph(), np.ones((256, 256), np.float32)
        run = g.compile(True, y=g.input("x") @ ones)
        work = lambda n: [(int(run(x=n * ones)["y"][-1, -1]), len(run._sessions))]
        print(*work(1), *map_on_cores(work, [2, 3]), os.environ["ORT_DISABLE_TELEMETRY"])"""
    environment = subprocess_environment()
    environment.pop("ORT_DISABLE_TELEMETRY", None)
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert done.stdout.decode().strip() == "(256, 1) (512, 2) (768, 2) 1"
