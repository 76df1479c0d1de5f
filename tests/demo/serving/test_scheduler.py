"""Real threads on a clock that only their work moves, so that nothing here is timed."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest

from demo.serving import scheduler
from demo.serving.scheduler import Scheduler
from demo.serving.visitors import Abandoned, Visitor
from pgn import InputError
from pgn.runtime.turns import pause

STEP = 0.05


class Machine:
    """Nothing runs until `finish`. Each step's owner is written down."""

    def __init__(self):
        self.now, self.steps, self.futures = 0.0, [], {}
        self.scheduler, self.pool = Scheduler(lambda: self.now), ThreadPoolExecutor(40)
        self.is_on = threading.Event()

    def ask(self, name, seconds, visitor=None, cost=None):
        def work():
            with self.scheduler.turn(visitor or Visitor("school", name), cost or 10 * seconds):
                self.is_on.wait(60)
                for _ in range(round(seconds / STEP)):
                    pause()
                    self.steps.append(name)
                    self.now += STEP

        before = len(self.scheduler.turns)
        future = self.futures[name] = self.pool.submit(work)
        while len(self.scheduler.turns) == before and not future.done():
            time.sleep(0.001)
        return future

    def finish(self):
        """Who ran, in order."""
        self.is_on.set()
        self.pool.shutdown()
        return [name for name, _ in groupby(self.steps)]

    def ended_at(self, name):
        return STEP * (len(self.steps) - self.steps[::-1].index(name))


@pytest.fixture
def machine():
    machine = Machine()
    yield machine
    machine.finish()


def test_cheap_requests_pass_a_dear_one_that_has_begun_and_keep_their_own_order(machine):
    machine.ask("dear", 5)
    for name in "abc":
        machine.ask(name, 0.1)
    assert machine.finish() == ["a", "b", "c", "dear"]


def test_a_request_that_proves_dearer_than_its_estimate_is_passed_too(machine):
    machine.ask("liar", 5, cost=1)
    machine.ask("honest", 0.1)
    assert machine.finish() == ["liar", "honest", "liar"]
    assert machine.ended_at("honest") < 0.5


def test_a_visitor_with_many_requests_gets_no_more_time_than_one_with_one(machine):
    for number in range(6):
        machine.ask(f"greedy {number}", 3, Visitor("school", "greedy"))
    machine.ask("modest", 3)
    machine.finish()
    assert 5 < machine.ended_at("modest") < 7


def test_however_dear_a_request_is_one_busy_visitor_cannot_keep_it_waiting(machine):
    machine.ask("busy", 9, cost=1)
    machine.ask("dear", 0.1, cost=1000)
    machine.finish()
    assert machine.ended_at("dear") < 4


def test_a_batchs_leader_pays_only_its_share(machine):
    for name, seconds, shared_by in [("leader", 0.8, 8), ("alone", 0.4, 1)]:
        with machine.scheduler.turn(Visitor("school", name), 1) as turn:
            turn.shared_by = shared_by
            machine.now += seconds
    for name in ("first", "alone", "leader"):
        machine.ask(name, 0.1)
    assert machine.finish() == ["first", "leader", "alone"]


def test_new_sessions_gain_nothing_against_another_address(machine):
    for number in range(30):
        machine.ask(f"greedy {number}", 0.1)
    machine.ask("elsewhere", 0.1, Visitor("home", "elsewhere"))
    machine.finish()
    assert machine.ended_at("elsewhere") < 0.5


def test_time_that_was_had_long_ago_is_forgotten(machine):
    with machine.scheduler.turn(Visitor("school", "early"), 1):
        machine.now += 5
    machine.now += 300
    machine.ask("early", 0.1)
    machine.ask("late", 0.1)
    assert machine.finish() == ["early", "late"]


def test_only_a_few_are_half_done_at_once_but_a_far_cheaper_one_still_begins(machine):
    for name in "abcdefg":
        machine.ask(name, 1)
    assert set(machine.finish()[:8]) == set("abcd")

    again = Machine()
    for name, seconds in zip("abcde", [1.9, 1.6, 1.3, 1, 0.1], strict=True):
        again.ask(name, seconds)
    assert again.finish()[0] == "e"


def test_dear_requests_have_a_limit_for_each_session_and_address(machine, monkeypatch):
    monkeypatch.setattr(scheduler, "DEAR_PLACES", {"session": 2, "address": 3, "server": 4})
    monkeypatch.setattr(scheduler, "PLACES_AT_AN_ADDRESS", 4)
    asked = ["a1", "a1", "a1", "a2", "a3", "b1", "c1"]
    futures = [machine.ask("dear", 0.1, Visitor(*who), cost=50) for who in asked]
    futures += [machine.ask("cheap", 0.1, Visitor(*who)) for who in ["a1", "a4", "c1"]]
    machine.finish()
    refused = [n for n, future in enumerate(futures) if isinstance(future.exception(), InputError)]
    assert refused == [2, 4, 6, 8]


def test_a_visitor_who_leaves_while_waiting_gives_up_their_place(machine):
    has_left = threading.Event()
    machine.ask("first", 0.1)
    waiting = machine.ask("gone", 5, Visitor("home", "gone", has_left.is_set))
    has_left.set()
    assert isinstance(waiting.exception(60), Abandoned)
    assert machine.finish() == ["first"]


def test_on_closing_short_work_ends_long_work_is_abandoned_and_new_work_is_refused(machine):
    long, short = machine.ask("long", 60), machine.ask("short", 0.1)
    closing = machine.pool.submit(machine.scheduler.close, 4)
    while not machine.scheduler.is_closed:
        time.sleep(0.001)
    assert "stopping" in str(machine.ask("new", 0.1).exception())
    assert not closing.done()
    machine.finish()
    assert (short.exception(), type(long.exception())) == (None, Abandoned)
    assert machine.now == pytest.approx(4, abs=0.1)
