"""Who is asking, whether they still are, and the line that the log gets for each request."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import gradio as gr
from gradio.context import LocalContext
from pydantic import ValidationError

from pgn import InputError

log = logging.getLogger("pgn.requests")


class Visitor(NamedTuple):
    """The defaults stand for the server itself."""

    address: str = ""
    session: str = ""  # a browser's tab or an API client; a class has many at one address
    has_left: Callable[[], bool] = lambda: False


class Abandoned(Exception):
    """The work was stopped. It is not an InputError, which a batch would blame on an article."""


def current_visitor() -> Visitor:
    """In the thread that runs one of Gradio's handlers."""
    request, event_id = LocalContext.request.get(None), LocalContext.event_id.get(None)
    if not (request and event_id and (page := LocalContext.blocks.get(None))):
        return Visitor()

    def has_left() -> bool:
        # Gradio forgets an event that was cancelled, and marks one whose stream was closed.
        event = page._queue.event_ids_to_events.get(event_id)
        return not (event and event.alive)

    session = request.headers.get("x-pgn-session") or request.session_hash or event_id
    return Visitor(request.client.host if request.client else "", session[:64], has_left)


@contextmanager
def logged(route: str) -> Iterator[None]:
    """Around a handler. No message goes into the log, since one may quote the visitor's text."""
    address, start, outcome = current_visitor().address, time.monotonic(), "failed"
    try:
        yield
        outcome = "answered"
    except (Abandoned, GeneratorExit) as error:
        outcome = "abandoned"
        if isinstance(error, Abandoned):
            raise gr.Error(str(error), print_exception=False) from None
        raise
    except (InputError, ValidationError):
        outcome = "refused"
        raise
    finally:
        log.info("%s %s %s %.2fs", address, route, outcome, time.monotonic() - start)
