import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import pgn
from demo.service import Service
from demo.serving import dispatch
from demo.serving.batch_queue import BatchQueue
from demo.serving.costs import estimate
from demo.serving.scheduler import Turn
from demo.serving.settings import Settings
from demo.serving.tasks import Task
from demo.serving.visitors import Abandoned, Visitor
from pgn import load_shared
from pgn.checking.calibration import Inference
from pgn.checkpoints.catalogue import locate
from pgn.checkpoints.config import read_config
from pgn.summarizer import Summarizer
from tests.support import example, prose

PATIENCE = 60  # seconds, after which a test that would hang fails


def arriving_together(tasks):
    """The batches that ran, and each task's future. Turns are given in order, once all wait."""
    batches, has_arrived = [], threading.Semaphore(0)
    may_run, has_run = ([threading.Event() for _ in tasks] for _ in range(2))

    def work(batch):
        batches.append("".join(task.text for task in batch))
        for task in batch:
            if task.text == "!":
                raise RuntimeError("a fault of ours")
            yield task.text.upper()

    @contextmanager
    def turn(number):
        has_arrived.release()
        may_run[number].wait(PATIENCE)
        yield Turn(Visitor(), 1)

    def run(number):
        try:
            return queue.run(tasks[number], lambda: turn(number))
        finally:
            has_run[number].set()

    queue, futures = BatchQueue(work), []
    with ThreadPoolExecutor(len(tasks)) as crowd:
        for number in range(len(tasks)):
            futures.append(crowd.submit(run, number))
            has_arrived.acquire()
        for start, end in zip(may_run, has_run, strict=True):
            start.set()
            end.wait(PATIENCE)
    return batches, futures


def test_waiting_searches_with_the_same_options_are_taken_together():
    unusual = {"b": ({"beam_size": 1},), "c": ({}, "given"), "e": ({"beam_size": 1},)}
    tasks = [Task("m", text, *unusual.get(text, ())) for text in "abcdefghijkl"]
    batches, futures = arriving_together(tasks)
    assert batches == ["adfghijk", "be", "c", "l"]
    assert "".join(future.result() for future in futures) == "ABCDEFGHIJKL"


def test_a_crash_fails_only_the_task_that_caused_it():
    _, (a, crash, b) = arriving_together([Task("m", text) for text in "a!b"])
    assert (a.result(), b.result()) == ("A", "B")
    assert isinstance(crash.exception(), RuntimeError)


def test_each_thing_that_makes_a_request_dear_raises_its_cost():
    def cost(text=example("news"), summary=None, model="pgn", **options):  # noqa: B008
        return estimate(Task(model, text, options, summary), read_config(locate(model)))

    assert cost() == pytest.approx(1, abs=0.2)
    assert cost(beam_size=1) < cost() < cost(beam_size=16) < 3
    assert cost(beam_size=16, prefix="word " * 980, max_length=1000) > 15
    assert cost(summary="word " * 980) > 5 > 1 > cost(summary=[9] * 20)
    assert cost(prose(30_000), read="whole") > 50 > cost(prose(30_000)) > 4
    assert cost(prose(3_000), read="best") > cost(prose(3_000)) + 1
    assert cost(sentences=10) > 4
    assert cost(model="bart-pointer") > 20


def test_a_request_past_the_stated_cost_is_refused_before_any_model_is_loaded(small, large, loads):
    service = Service(Settings("cpu", (small, large), max_cost=50))
    for request in (
        lambda: service.summarize(example("news"), "large", {}),
        lambda: service.compare(example("news"), "", False, with_backbones=True),
    ):
        with pytest.raises(pgn.InputError, match=r"as much as \d+ ordinary .* limit here is 50"):
            request()
    assert loads == [("small", "cpu")]
    assert service.summarize(example("news"), "large", {"max_length": 20}).tokens


def test_a_check_has_a_cost_for_each_claim_and_stops_when_its_visitor_leaves(small, monkeypatch):
    service, asked = Service(Settings("cpu", (small,), max_cost=20)), []

    class Judge:
        def infer(self, premise, claim):
            asked.append(claim)
            return Inference(0.8, 0.1, 0.1)

    def load(_):
        yield from ()
        return Judge()

    monkeypatch.setattr(service.checker, "_load", load)
    monkeypatch.setattr(dispatch, "current_visitor", lambda: Visitor("a", "b", lambda: asked != []))
    with pytest.raises(pgn.InputError, match="as much as 24"):
        service.check(example("news"), "The river rose. " * 6)
    with pytest.raises(Abandoned):
        service.check(example("news"), "The river rose. The town was flooded.")
    assert set(asked) == {"The river rose."}


def test_a_dear_request_takes_no_other_into_its_batch(small, monkeypatch):
    service, queued = Service(Settings("cpu", (small,))), []
    run = BatchQueue.run
    monkeypatch.setattr(BatchQueue, "run", lambda *given: queued.append(1) or run(*given))
    service.summarize(example("news"), "small", {"max_length": 900})
    assert queued == []
    service.summarize(example("news"), "small", {})
    assert queued == [1]


def test_when_its_visitor_leaves_a_request_takes_no_further_step(small, loads, monkeypatch):
    service, steps = Service(Settings("cpu", (small,))), []
    model = service.models["small"].load()._model
    step = model.step
    monkeypatch.setattr(model, "step", lambda *given: steps.append(1) or step(*given))
    monkeypatch.setattr(
        dispatch, "current_visitor", lambda: Visitor(has_left=lambda: len(steps) > 2)
    )
    with pytest.raises(Abandoned):
        service.summarize(example("news"), "small", {})
    assert (len(steps), service.scheduler.turns) == (3, [])


def test_a_model_loads_once_and_keeps_no_other_from_loading(monkeypatch, tmp_path):
    loaded, is_loading, may_finish = [], threading.Event(), threading.Event()
    slow, quick = str(tmp_path / "slow"), str(tmp_path / "quick")

    def load(self, model, device):
        if model == slow:
            is_loading.set()
            may_finish.wait(PATIENCE)
        loaded.append(model)

    monkeypatch.setattr(Summarizer, "__init__", load)
    with ThreadPoolExecutor(4) as crowd:
        asking = [crowd.submit(load_shared, slow, "cpu") for _ in range(4)]
        is_loading.wait(PATIENCE)
        load_shared(quick, "cpu")
        may_finish.set()
    assert loaded == [quick, slow]
    assert len({id(future.result()) for future in asking}) == 1
