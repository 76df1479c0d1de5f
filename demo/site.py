"""What the browser gets from Python: facts to start from, and private routes to ask."""

import inspect
import json
from collections.abc import Callable, Iterator
from typing import Any

import gradio as gr
from pydantic import ValidationError, validate_call

from pgn import InputError
from pgn.errors import first_problem

from .files import script_json, static_text
from .serving.visitors import logged
from .views import View


class Site:
    """Each tab adds to it. static/page/site.js and requests.js are the other ends."""

    def __init__(self) -> None:
        self.facts: dict[str, Any] = {}  # one that is a function is called for each visitor
        self._ready: list[View] = []

    def route(self, handler: Callable[..., View | Iterator[View]], **settings: Any) -> None:
        """Let the page ask `handler`, by its name, with a request that holds its arguments.

        Anyone can, so they are checked against its annotations. A generator's replies are shown
        as they come, each in place of the last.
        """
        checked, name = validate_call(handler), f"page_{handler.__name__}"

        # JSON text both ways: in a dict, Gradio would search every number for files.
        def stream(request: str) -> Iterator[str]:
            try:
                with logged(name):
                    found = checked(**_arguments(request))
                    for reply in [found] if isinstance(found, dict) else found:
                        yield _encoded({"reply": reply})
            except ValidationError as error:
                yield _encoded({"error": f"Bad request: {first_problem(error)}."})
            except InputError as error:
                yield _encoded({"error": str(error)})

        def once(request: str) -> str:
            (reply,) = stream(request)
            return reply

        # Gradio sends a generator's last reply twice.
        respond = stream if inspect.isgeneratorfunction(handler) else once
        gr.api(respond, api_name=name, api_visibility="private", **settings)

    def ready(self, route: str, request: dict[str, Any], reply: View) -> None:
        """A result that comes with the page, so that it opens on something without asking."""
        self._ready.append({"route": route, "request": request, "reply": reply})

    def html(self) -> str:
        facts = {name: fact() if callable(fact) else fact for name, fact in self.facts.items()}
        site = script_json({**facts, "ready": self._ready})
        return static_text("page/index.html").replace("<!--SITE-->", site)


def _arguments(request: str) -> dict[str, Any]:
    try:
        return {**json.loads(request)}
    except (TypeError, ValueError, RecursionError):
        raise InputError("Bad request: it is not a JSON object.") from None


def _encoded(message: View) -> str:
    return json.dumps(message, separators=(",", ":"))
