import itertools
import os
import sys

import pytest
import torch

from pgn import InputError
from pgn.runtime.workers import map_on_cores

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)


def test_turns_are_shared_among_processes_and_come_back_in_order():
    results = list(map_on_cores(lambda turn: [(turn, os.getpid())], range(9)))
    assert [turn for turn, _ in results] == list(range(9))
    assert len({process for _, process in results} - {os.getpid()}) == 2


def test_a_single_turn_starts_no_process():
    assert list(map_on_cores(lambda turn: [os.getpid()], [0])) == [os.getpid()]


def test_only_a_few_turns_are_read_ahead():
    turns = itertools.count()
    assert next(map_on_cores(lambda turn: [turn], turns)) == 0
    assert next(turns) < 10


def test_a_workers_input_error_keeps_its_one_sentence():
    def refuse(turn):
        raise InputError("Bad option.")

    with pytest.raises(InputError, match=r"^Bad option\.$"):
        list(map_on_cores(refuse, range(3)))
