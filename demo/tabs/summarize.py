"""The first tab: an article or a file in, the inspector's view out."""

from typing import Any

from pgn import Trace

from ..controls import PAGE_OPTIONS, UNAIDED, option_controls
from ..examples import load_examples
from ..service import Service
from ..site import Site
from ..uploads import take_upload
from ..views import View

_COST_OF_A_FILE = 5


def build(site: Site, service: Service) -> None:
    def summarize(text: Any, model: Any, options: Any) -> View:
        view = service.inspect(service.summarize(text, model, options))
        return {**view, "models": service.model_notes()}  # a time or a download may have changed

    def heads(text: Any, model: Any, options: Any, summary: list[int], starts: list[int]) -> View:
        return dict(service.heads(text, model, options, summary, starts))

    def open_file(path: str) -> View:
        with service.turn(_COST_OF_A_FILE):
            content = take_upload(path)
        return service.inspect_saved(content) if isinstance(content, Trace) else {"text": content}

    site.route(summarize)
    site.route(heads)
    site.route(open_file)

    examples = load_examples()
    first = next(iter(examples.values()))
    request = {"text": first, "model": service.default_model, "options": PAGE_OPTIONS}
    site.ready("summarize", request, service.inspect(service.warm_up(first)))
    site.facts.update(
        examples=examples,
        models=service.model_notes,
        controls=option_controls(),
        options=PAGE_OPTIONS,
        unaided=UNAIDED,
    )
