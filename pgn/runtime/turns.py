"""Taking turns: where long work can be held or stopped, and one thread at a time on Apple's MPS."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_on_pause: ContextVar[Callable[[], None] | None] = ContextVar("on_pause", default=None)
_holds_mps = ContextVar("holds_mps", default=False)
_mps = threading.Lock()


def pause() -> None:
    """Long work calls this between its steps. It does nothing outside `pausing_with`."""
    if on_pause := _on_pause.get():
        with _holding_mps(False):
            on_pause()


@contextmanager
def pausing_with(on_pause: Callable[[], None]) -> Iterator[None]:
    """In this thread each `pause` calls the function, which may wait, or raise to stop the work."""
    token = _on_pause.set(on_pause)
    try:
        yield
    finally:
        _on_pause.reset(token)


@contextmanager
def alone_on_mps() -> Iterator[None]:
    """Around all that a shared model does with tensors: two threads on MPS abort the process."""
    import torch

    with _holding_mps(torch.backends.mps.is_available()):
        yield


@contextmanager
def _holding_mps(holds: bool) -> Iterator[None]:
    if holds == _holds_mps.get():
        yield
        return
    enter, leave = (_mps.acquire, _mps.release) if holds else (_mps.release, _mps.acquire)
    enter()
    token = _holds_mps.set(holds)
    try:
        yield
    finally:
        _holds_mps.reset(token)
        leave()
