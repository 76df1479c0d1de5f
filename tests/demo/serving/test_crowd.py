import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

import pgn
from demo.service import Service
from demo.serving import models
from demo.serving.batch_queue import BatchQueue
from demo.serving.dispatch import SLOW_PLACES
from demo.serving.settings import Settings
from demo.serving.tasks import Task
from pgn import load_shared
from pgn.summarizer import Summarizer
from tests.support import prose

TEXT = "The cat sat on the mat, and a big dog ran to the park."
PATIENCE = 60  # seconds, after which a test that would hang fails


def behind_one_that_runs(tasks, batch_size):
    """The batches in which a lane takes tasks that arrive while it is busy, and their futures."""
    batches, is_running, may_finish = [], threading.Event(), threading.Event()

    def work(batch):
        is_running.set()
        may_finish.wait(PATIENCE)
        batches.append([task.text for task in batch])
        for task in batch:
            if task.text == "crash":
                raise RuntimeError("a fault of ours")
            yield task.text.upper()

    lane = BatchQueue(work, batch_size)
    lane.submit(Task("m", "first"))
    is_running.wait(PATIENCE)
    futures = [lane.submit(task) for task in tasks]
    may_finish.set()
    list(as_completed(futures, PATIENCE))
    return batches[1:], futures


def test_waiting_searches_with_the_same_options_are_taken_together():
    narrow = {"beam_size": 1}
    tasks = [
        Task("m", "a"),
        Task("m", "b", narrow),
        Task("m", "c", summary="given"),
        Task("m", "d"),
        Task("m", "e", narrow),
        Task("m", "f"),
        Task("m", "g"),
    ]
    batches, futures = behind_one_that_runs(tasks, batch_size=3)
    assert batches == [["a", "d", "f"], ["b", "e"], ["c"], ["g"]]
    assert [future.result() for future in futures] == list("ABCDEFG")


def test_a_crash_fails_only_the_task_that_caused_it():
    _, (a, crash, b) = behind_one_that_runs([Task("m", t) for t in ("a", "crash", "b")], 8)
    assert (a.result(), b.result()) == ("A", "B")
    assert isinstance(crash.exception(), RuntimeError)


@pytest.mark.parametrize("kind", ["a backbone", "a long article"])
def test_slow_requests_are_bounded_and_hold_up_no_quick_one(monkeypatch, small, large, kind):
    may_finish, real = threading.Event(), pgn.load(small, "cpu")

    class HeldUp:
        def summarize_each(self, texts, **options):
            if texts != [TEXT]:
                may_finish.wait(PATIENCE)
            return real.summarize_each([TEXT])

    monkeypatch.setattr(models, "load_shared", lambda *_: HeldUp())
    service = Service(Settings("cpu", (small, large)))
    slow = ("large", {}) if kind == "a backbone" else ("small", {"read": "whole"})
    with ThreadPoolExecutor(SLOW_PLACES + 1) as crowd:
        waiting = [
            crowd.submit(service.summarize, prose(3000), *slow) for _ in range(SLOW_PLACES + 1)
        ]
        refused = next(as_completed(waiting, PATIENCE))
        assert "Too many slow requests" in str(refused.exception())
        assert service.summarize(TEXT, "small", {}).summary
        assert [future for future in waiting if future.done()] == [refused]
        may_finish.set()
    assert [future for future in waiting if future.exception()] == [refused]
    assert service.summarize(prose(3000), *slow).summary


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
