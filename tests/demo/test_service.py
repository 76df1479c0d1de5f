from pathlib import Path

import pytest
import torch

import pgn
from demo.service import Service
from demo.serving import models
from demo.serving.latency import LatencyEstimate
from demo.serving.settings import Settings, read_settings
from demo.serving.tasks import Task
from demo.uploads import take_upload
from demo.views import what_if_view
from pgn.checkpoints.catalogue import bundled_models
from pgn.checkpoints.config import read_config
from tests.support import example, write_tiny_checkpoint

TEXT = example("news")


@pytest.fixture
def a_gpu(monkeypatch):
    monkeypatch.setattr("pgn.runtime.devices.choose_device", lambda _: torch.device("cuda"))


def test_every_bundled_model_is_offered_unless_the_environment_chooses(monkeypatch, small):
    monkeypatch.delenv("PGN_MODELS", raising=False)
    assert list(models.offered_models(read_settings("cpu"))) == list(bundled_models())

    monkeypatch.setenv("PGN_MODELS", f" {small}/, pgn,")
    service = Service(read_settings("cpu"))
    assert (list(service.models), service.default_model) == (["small", "pgn"], "small")
    trace = service.summarize(TEXT, "small", None)
    assert (trace.model, trace.summary) == ("small", pgn.summarize(TEXT, small).summary)
    for name in (small, "pgn-coverage", "owner/repo"):
        with pytest.raises(pgn.InputError, match="choose from small, pgn"):
            service.summarize(TEXT, name, None)


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("PGN_MODELS", "pgn,typo", 'PGN_MODELS: There is no model "typo"'),
        ("PGN_MODELS", "pgn,pgn", 'both be called "pgn"'),
        ("PGN_SMALL_MODELS_ON_CPU", "please", "must be 1 or 0"),
        ("PGN_MAX_COST", "-5", "whole number above 0"),
    ],
)
def test_a_bad_variable_gets_its_reason(monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    with pytest.raises(pgn.InputError, match=cause):
        Service(read_settings("cpu"))


def test_a_reference_past_its_limit_is_refused(small):
    with pytest.raises(pgn.InputError, match="5,000 characters"):
        Service(Settings("cpu", (small,))).compare(TEXT, "It sank. " * 600, False, False)


def test_an_error_does_not_show_a_checkpoints_path(tmp_path):
    folder = write_tiny_checkpoint(tmp_path / "plain", pointer=False)
    with pytest.raises(pgn.InputError, match=r"^plain has no gate"):
        Service(Settings("cpu", (str(folder),))).summarize(TEXT, "plain", {"force_p_gen": 0})


@pytest.mark.parametrize(("setting", "device"), [("0", "cuda"), ("1", "cpu")])
@pytest.mark.usefixtures("a_gpu")
def test_a_gpu_takes_every_model_unless_the_small_ones_are_kept_off_it(
    monkeypatch, small, large, loads, setting, device
):
    monkeypatch.setenv("PGN_MODELS", f"{small},{large}")
    monkeypatch.setenv("PGN_SMALL_MODELS_ON_CPU", setting)
    service = Service(read_settings("auto"))
    service.compare(TEXT, "", False, with_backbones=True)
    assert set(loads) == {("small", device), ("large", "cuda")}
    assert device.upper() in service.model_notes()["small"]["cost"]


@pytest.mark.usefixtures("a_gpu", "loads")
def test_on_a_gpu_each_loaded_model_is_timed_at_the_start(small, large):
    service = Service(Settings("auto", (small, large), is_space=True))
    assert service.model_notes()["large"]["cost"].startswith("Runs on CUDA")
    service.warm_up(TEXT)
    assert " s on CUDA" in service.model_notes()["large"]["cost"]


@pytest.mark.parametrize("is_space", [False, True])
def test_a_backbone_loads_at_the_start_only_on_a_space(small, large, loads, is_space):
    service = Service(Settings("cpu", (small, large), is_space=is_space))
    assert (("large", "cpu") in loads) == is_space
    assert ("download of 1,600 MB" in service.model_notes()["large"]["cost"]) != is_space


def test_a_backbone_that_cannot_be_fetched_leaves_the_others_working(monkeypatch, small, large):
    def load(source, device):
        if source == large:
            raise pgn.InputError("It could not be downloaded.")
        return pgn.load(source, device)

    monkeypatch.setattr(models, "load_shared", load)
    assert list(Service(Settings("cpu", (large, small), is_space=True)).models) == ["small"]
    comparison = Service(Settings("cpu", (small, large))).compare(TEXT, "", False, True)
    assert [row["title"] for row in comparison["rows"]] == ["small"]
    assert comparison["errors"] == ["It could not be downloaded."]


def test_a_saved_trace_has_what_ifs_only_with_its_weights_and_starts_no_download(
    small, large, loads
):
    service = Service(Settings("cpu", (small, large)))
    trace = service.summarize(TEXT, "small", None)
    assert service.inspect_saved(trace)["lacks"] == {}
    for change in ({"weights": "0"}, {"model": "large"}, {"model": small}, {"options": {"x": 1}}):
        assert "decoding" in service.inspect_saved(trace.model_copy(update=change))["lacks"]
    assert ("large", "cpu") not in loads


def test_each_kind_of_model_says_what_it_lacks(small, large, tiny):
    full, trace = read_config(Path(small)), tiny.summarize(TEXT)
    generates = full.model_copy(update={"model": full.model.model_copy(update={"pointer": False})})
    copies = full.model_copy(update={"architecture": "pointer-network"})
    assert "only generates" in what_if_view(trace, generates)["lacks"]["force_p_gen"]
    assert "only copies" in what_if_view(trace, copies)["lacks"]["force_p_gen"]
    assert what_if_view(trace, full)["gateNote"] is None
    view = what_if_view(trace, read_config(Path(large)))
    assert list(view["lacks"]) == ["coverage", "retell"]
    assert "taught to prefer copying" in view["gateNote"]


def test_the_pace_is_scaled_from_another_model_until_it_is_measured(small, large, tiny):
    quick, slow = offered = models.offered_models(Settings("cpu", (small, large))).values()
    pace, trace = LatencyEstimate(), tiny.summarize(TEXT)
    assert pace.seconds(slow, offered) is None
    for seconds in (3.0, 0.2):  # a cold start, then a warm run
        pace.record(Task("small", TEXT), trace, seconds)
    for unusual in (Task("small", TEXT, {"beam_size": 1}), Task("small", TEXT, {}, "A cat.")) * 2:
        pace.record(unusual, trace, 0.01)
    assert (pace.seconds(quick, offered), pace.seconds(slow, offered)) == (0.2, 10.0)
    pace.record(Task("large", TEXT), trace, 7.0)
    assert pace.seconds(slow, offered) == 7.0


def test_only_an_upload_is_read_and_deleted(monkeypatch, tmp_path):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path / "uploads"))
    (tmp_path / "uploads" / "a").mkdir(parents=True)
    for name in ("uploads/a/news.txt", "private.txt"):
        (tmp_path / name).write_text(TEXT, "utf-8")
    with pytest.raises(pgn.InputError, match="no longer here"):
        take_upload(str(tmp_path / "uploads/a/../../private.txt"))
    assert take_upload(str(tmp_path / "uploads/a/news.txt")) == TEXT
    assert {path.name for path in tmp_path.rglob("*")} == {"uploads", "private.txt"}
