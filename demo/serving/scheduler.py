"""Whose work runs now.

Each request has its own thread, and one at a time computes. Between the steps of a search it asks
whether the turn is still its own. The turn goes to the request with the lowest rank: the time that
its address and its session have had lately, plus its own cost. So a cheap request passes a dear one
in mid-search, and whoever has had much waits for those who have had little.
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pgn import InputError
from pgn.runtime.turns import pausing_with

from .visitors import Abandoned, Visitor

# A request keeps a thread while it waits, so no one may take all of them.
THREADS = 192
PLACES_AT_AN_ADDRESS = 128
DEAR_PLACES = {"session": 16, "address": 48, "server": 64}
DEAR = 10  # costs are in ordinary summaries: see costs.py

_SECONDS_FOR_A_COST = 0.1
_DEAREST_RANK = 2.0  # or a very dear request could be passed for ever
_LEAD_TO_PASS = 0.25  # or equals would pass each other at every step
_HALF_LIFE = 10.0  # of the time that someone has had
_MOST_HALF_DONE = 4  # each holds its model's states in memory
_SECONDS_BETWEEN_CHOICES = 0.01
_SECONDS_BETWEEN_LOOKS = 0.25  # at whether a waiting request's visitor has left

_STOPPING = "The server is stopping: try again soon."


@dataclass(eq=False)
class Turn:
    visitor: Visitor
    cost: float
    shared_by: int = 1  # a batch's leader pays only its own share
    has_begun: bool = False
    is_chosen: threading.Event = field(default_factory=threading.Event)

    @property
    def accounts(self) -> tuple[object, object]:
        return self.visitor.address, self.visitor[:2]


class Scheduler:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.turns: list[Turn] = []  # in order of arrival
        self._running: Turn | None = None
        self._lock = threading.Condition()
        self._clock = clock
        self._used: dict[object, float] = {}  # seconds, by address and by session
        self._chosen_at = self._faded_at = clock()
        self._stops_at = math.inf

    @contextmanager
    def turn(self, visitor: Visitor, cost: float) -> Iterator[Turn]:
        """The block starts when it is chosen, and at each `pause` may wait or be abandoned."""
        turn = Turn(visitor, cost)
        with self._lock:
            self._admit(turn)
            self._choose()
        try:
            self._wait(turn)
            with pausing_with(lambda: self._wait(turn)):
                yield turn
        finally:
            with self._lock:
                self.turns.remove(turn)
                self._choose()
                self._lock.notify_all()

    def close(self, seconds: float) -> None:
        """Refuse new work, and abandon what has not ended in that time."""
        with self._lock:
            self._stops_at = self._clock() + seconds
            self._lock.wait_for(lambda: not self.turns, seconds + 2)

    @property
    def is_closed(self) -> bool:
        return self._stops_at < math.inf

    def _admit(self, turn: Turn) -> None:
        if self.is_closed:
            raise Abandoned(_STOPPING)
        address, session = turn.accounts
        if sum(address in other.accounts for other in self.turns) >= PLACES_AT_AN_ADDRESS:
            raise InputError("Too many requests from your address are waiting: try again soon.")
        if turn.cost > DEAR:
            dear = [other for other in self.turns if other.cost > DEAR]
            held = Counter(account for other in dear for account in other.accounts)
            taken = {"session": held[session], "address": held[address], "server": len(dear)}
            if any(taken[whose] >= places for whose, places in DEAR_PLACES.items()):
                raise InputError(
                    "Too many slow requests are waiting: try again soon, or let a small model read"
                    " the opening."
                )
        self.turns.append(turn)

    def _wait(self, turn: Turn) -> None:
        while True:
            now = self._clock()
            if now >= self._stops_at:
                raise Abandoned(_STOPPING)
            if turn.visitor.has_left():
                raise Abandoned("The request was cancelled.")
            if now >= self._chosen_at + _SECONDS_BETWEEN_CHOICES:
                with self._lock:
                    self._choose()
            if turn.is_chosen.is_set():
                return
            turn.is_chosen.wait(_SECONDS_BETWEEN_LOOKS)

    def _choose(self) -> None:
        """The chosen one starts at once, and the one that it passes stops at its next pause."""
        self._charge()
        begun = [turn.cost for turn in self.turns if turn.has_begun]
        dearest_new = min(begun) / 2 if len(begun) >= _MOST_HALF_DONE else math.inf
        ready = (turn for turn in self.turns if turn.has_begun or turn.cost < dearest_new)
        chosen = min(ready, key=self._rank, default=None)
        if self._running and self._running is not chosen:
            self._running.is_chosen.clear()
        self._running = chosen
        if chosen:
            chosen.has_begun = True
            chosen.is_chosen.set()

    def _rank(self, turn: Turn) -> float:
        used = sum(self._used.get(account, 0) for account in turn.accounts)
        own = min(turn.cost * _SECONDS_FOR_A_COST, _DEAREST_RANK)
        return used + own - _LEAD_TO_PASS * (turn is self._running)

    def _charge(self) -> None:
        """With the time that was really taken, so that a wrong estimate gains little."""
        now = self._clock()
        if turn := self._running:
            address, session = turn.accounts
            for account, share in [(address, 1), (session, 1 / turn.shared_by)]:
                self._used[account] = self._used.get(account, 0) + share * (now - self._chosen_at)
        self._chosen_at = now
        if now > self._faded_at + 1:
            kept = 0.5 ** ((now - self._faded_at) / _HALF_LIFE)
            self._used = {key: kept * used for key, used in self._used.items() if used > 0.01}
            self._faded_at = now
