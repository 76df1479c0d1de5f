"""A stop of the lesson, on the visitor's article."""

from functools import cache
from typing import Annotated, Any

from pydantic import Field

from pgn import InputError, Trace
from pgn.checking.findings import mark_words

from ..controls import UNAIDED
from ..examples import load_examples
from ..lesson import STOPS, Scene, Showing
from ..service import Service
from ..site import Site
from ..views import View


def build(site: Site, service: Service) -> None:
    examples = load_examples()

    def show(text: Any, stop: int) -> Showing:
        def run(model: str, **options: Any) -> Trace:
            if model not in service.models:
                raise InputError(f"This stop needs the model {model}, which is not offered here.")
            return service.summarize(text, model, {**UNAIDED, "keep_search": True, **options})

        return STOPS[stop - 1](run)

    @cache  # a class goes through the same examples together
    def show_example(label: str, stop: int) -> Showing:
        return show(examples[label], stop)

    def staged(scene: Scene) -> View:
        trace = scene.trace.model_copy(update={"search": ()})
        marks = [mark if mark != "absent" else None for mark in mark_words(trace)]
        return {"view": {**service.inspect(trace), "marks": marks}, "step": scene.step}

    def lesson(text: Any, stop: Annotated[int, Field(ge=1, le=len(STOPS))]) -> View:
        label = next((label for label, example in examples.items() if example == text), None)
        before, after, facts = show_example(label, stop) if label else show(text, stop)
        if after:
            return {"before": staged(before), "after": staged(after), "facts": facts}
        offer = next((label for label in examples if show_example(label, stop).after), None)
        return {"before": staged(before), "offer": offer}

    site.route(lesson)
