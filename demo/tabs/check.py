"""Anyone's summary, held against its article."""

from typing import Any

from pgn import Trace

from ..examples import flawed_summary, load_examples
from ..service import Service
from ..serving.tasks import Task
from ..site import Site
from ..views import View, inspector_view


def build(site: Site, service: Service) -> None:
    model, options = service.default_model, {"read": "whole"}

    def checked(trace: Trace) -> View:
        return inspector_view(trace, service.models[model].config, with_findings=True)

    def check(text: Any, summary: Any) -> View:
        return checked(service.explain(text, summary, model, options))

    site.route(check)
    example, flawed = next(iter(load_examples().values())), flawed_summary()
    opening = service.at_start(Task(model, example, options, flawed))
    site.ready("check", {"text": example, "summary": flawed}, checked(opening))
    site.facts["summary"] = flawed
