"""ZeroGPU's process boundary, with a stand-in for `spaces.GPU` that also forks and pickles."""

import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

import gradio as gr
import pytest
import spaces
import torch

import pgn
from demo.service import Service
from demo.serving.settings import Settings, read_settings
from tests.support import assert_same_trace, example, prose

TEXT = example("news")

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="ZeroGPU forks"),
    pytest.mark.filterwarnings("ignore:.*use of fork"),
]


class Lender:
    def __init__(self):
        self.durations, self.refusal = [], None

    def decorate(self, function, duration):
        def work(pipe):
            with ThreadPoolExecutor() as thread:
                pipe.send(thread.submit(function, *pipe.recv()).result())

        def call(*arguments):
            self.durations.append(duration(*arguments))
            if self.refusal:
                raise self.refusal
            ours, theirs = multiprocessing.Pipe()
            worker = multiprocessing.get_context("fork").Process(target=work, args=[theirs])
            worker.start()
            theirs.close()
            try:
                ours.send(arguments)
                return ours.recv()
            finally:
                worker.join()

        return call


@pytest.fixture
def lender(monkeypatch):
    lender = Lender()
    monkeypatch.setattr(spaces, "GPU", lender.decorate)
    monkeypatch.setattr("pgn.runtime.devices.choose_device", lambda _: torch.device("cuda"))
    return lender


@pytest.fixture
def start(lender, small, large, loads):
    return lambda **settings: Service(
        Settings(
            "auto", (small, large), max_cost=10**6, is_space=True, is_zero_gpu=True, **settings
        )
    )


def test_each_action_is_one_short_call_whose_results_cross_back(start, lender, loads, tiny):
    service = start()
    assert loads == [("small", "cuda"), ("large", "cuda")]
    assert_same_trace(service.summarize(TEXT, "small", {}), tiny.summarize(TEXT))
    assert_same_trace(service.explain(TEXT, "A cat.", "large", {}), tiny.explain(TEXT, "A cat."))
    rows = service.compare(TEXT, "", False, with_backbones=True)["rows"]
    assert [row["title"] for row in rows] == ["small", "large"]
    assert "cpu_fallback" not in {n["code"] for row in rows for n in row["trace"]["notices"]}
    assert len(lender.durations) == 3
    assert 15 < min(lender.durations) <= max(lender.durations) <= 25
    assert len(loads) == 2


def test_a_reason_crosses_back_and_what_can_be_refused_first_costs_no_call(start, lender):
    service = start()
    with pytest.raises(pgn.InputError, match="too short"):
        service.summarize("Oslo", "small", {})
    with pytest.raises(pgn.InputError, match="summary is empty"):
        service.explain(TEXT, "", "small", {})
    for request in [(" ", "small", {}), (TEXT, "other", {}), (TEXT, "small", {"beam_size": 0})]:
        with pytest.raises(pgn.InputError):
            service.summarize(*request)
    service.warm_up(TEXT)
    assert len(lender.durations) == 2


@pytest.mark.parametrize(
    ("refusal", "reason"),
    [
        (gr.Error("Try again in 3:00:00.", title="ZeroGPU quota exceeded"), "allowance is used up"),
        (gr.Error("RuntimeError", title="ZeroGPU worker error"), "No GPU could take"),
        (RuntimeError("Unexpected end of stream"), "No GPU could take"),
    ],
)
def test_without_a_gpu_small_models_answer_from_the_cpu(start, lender, loads, refusal, reason):
    service, lender.refusal = start(), refusal
    notice = service.summarize(TEXT, "small", {}).notices[-1]
    assert notice.code == "cpu_fallback"
    assert reason in notice.message
    with pytest.raises(pgn.InputError, match=f"{reason}.*choose a small model"):
        service.summarize(prose(30_000), "large", {"read": "whole"})
    assert loads[2:] == [("small", "cpu")]
    assert lender.durations[0] < lender.durations[1] <= 60


def test_by_default_small_models_are_kept_off_the_gpu(start, lender, monkeypatch):
    monkeypatch.setenv("SPACES_ZERO_GPU", "true")
    service = start(small_models_on_cpu=read_settings("auto").small_models_on_cpu)
    assert service.summarize(TEXT, "small", {}).notices[-1].code != "cpu_fallback"
    assert lender.durations == []
    service.compare(TEXT, "", False, with_backbones=True)
    assert len(lender.durations) == 1


def test_the_worker_puts_each_lstms_weights_into_one_block(start, monkeypatch, tmp_path):
    service = start()
    monkeypatch.setattr(torch.nn.LSTM, "flatten_parameters", lambda _: (tmp_path / "done").touch())
    service.summarize(TEXT, "small", {})
    assert (tmp_path / "done").exists()
