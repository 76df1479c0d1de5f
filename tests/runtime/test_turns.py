import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from pgn.runtime import turns

TEXT = "The cat sat on the mat, and a big dog ran to the park."
ACTIONS = {
    "search": lambda model: model.summarize(TEXT),
    "forced": lambda model: model.explain(TEXT, "A big dog sat on the mat."),
}


@pytest.fixture
def steps(tiny, monkeypatch):
    """For each step that the tiny model takes: whether the MPS lock was held."""
    taken, sketch = [], tiny._model.sketch

    def counted(*arguments):
        taken.append(turns._mps.locked())
        return sketch(*arguments)

    monkeypatch.setattr(tiny._model, "sketch", counted)
    return taken


@pytest.mark.parametrize("action", ACTIONS)
def test_a_pause_that_raises_stops_the_work_at_the_next_step(tiny, steps, action):
    def stop_after_three():
        if len(steps) == 3:
            raise InterruptedError

    with pytest.raises(InterruptedError), turns.pausing_with(stop_after_three):
        ACTIONS[action](tiny)
    assert len(steps) == 3
    assert ACTIONS[action](tiny).tokens


@pytest.mark.parametrize("has_mps", [False, True])
@pytest.mark.parametrize("action", ACTIONS)
def test_where_there_is_mps_each_step_holds_the_lock(tiny, steps, monkeypatch, action, has_mps):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: has_mps)
    ACTIONS[action](tiny)
    assert set(steps) == {has_mps}
    assert not turns._mps.locked()


def test_a_paused_thread_lets_another_use_mps(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    other_ran = threading.Event()
    with ThreadPoolExecutor(1) as pool, turns.alone_on_mps(), turns.alone_on_mps():
        pool.submit(turns.alone_on_mps()(other_ran.set))
        assert not other_ran.wait(0.05)
        with turns.pausing_with(lambda: other_ran.wait(60)):
            turns.pause()
        assert other_ran.is_set()
        assert turns._mps.locked()
