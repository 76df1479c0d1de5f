"""Anyone's summary, held against its article: a verdict for each claim, then a model's reading."""

from collections.abc import Iterator
from typing import Any

from pgn import InputError
from pgn.checking.calibration import error_rates
from pgn.checking.download import DEFAULT_CHECKER
from pgn.checking.inputs import Inputs, prepare_inputs
from pgn.checking.report import Report

from ..examples import flawed_summary, load_examples
from ..service import Service
from ..serving.tasks import Task
from ..site import Site
from ..views import View, inspector_view

_OPTIONS = {"read": "whole"}


def build(site: Site, service: Service) -> None:
    checker, model = service.checker, service.default_model
    config = service.models[model].config

    def verdicts(inputs: Inputs, may_download: bool) -> Iterator[View]:
        yield {"text": inputs.article.text, "statements": [claim.text for claim in inputs.claims]}
        for news in checker.check(inputs, may_download):
            if isinstance(news, Report):
                yield news.model_dump(mode="json", exclude={"text"})
            else:
                yield {"downloaded": news}

    def check(text: Any, summary: Any, may_download: bool) -> Iterator[View]:
        """Each reply adds to those before it."""
        inputs = checker.prepare(text, summary)
        yield from verdicts(inputs, may_download)
        try:
            trace = service.explain(text, _plain(inputs), model, _OPTIONS)
            yield {"reading": inspector_view(trace, config)}
        except InputError as error:
            yield {"noReading": str(error)}

    site.route(check)
    example, flawed = next(iter(load_examples().values())), flawed_summary()
    site.facts.update(
        summary=flawed,
        checker=lambda: {
            "download": checker.download_megabytes,
            "errors": error_rates() if checker.name == DEFAULT_CHECKER else None,
        },
    )
    # Elsewhere the model loads on first use, so that the server starts quickly.
    if checker.loads_at_start or checker.download_megabytes or not checker.name:
        inputs = prepare_inputs(example, flawed)
        parts = verdicts(inputs, may_download=checker.loads_at_start)
        opening = {name: value for part in parts for name, value in part.items()}
        trace = service.at_start(Task(model, example, _OPTIONS, _plain(inputs)))
        request = {
            "text": example,
            "summary": flawed,
            "may_download": not checker.download_megabytes,
        }
        site.ready("check", request, {**opening, "reading": inspector_view(trace, config)})


def _plain(inputs: Inputs) -> str:
    return "\n".join(claim.text for claim in inputs.claims)
