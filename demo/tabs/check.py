"""Anyone's summary, held against its article."""

from typing import Any

import gradio as gr

from pgn import Trace

from ..examples import flawed_summary, load_examples
from ..service import Service
from ..serving.tasks import Task
from ..views import View, inspector_view
from ..widgets import RunButton, answer, hint, message, text_box, widget

_PURPOSE = (
    "Paste any summary, such as a chatbot’s, to see what it takes from the article and what it"
    " adds. The example is fictional, with mistakes put in."
)


def build(service: Service) -> None:
    model, options = service.default_model, {"read": "whole"}

    def checked(trace: Trace) -> View:
        return inspector_view(trace, service.models[model].config, with_findings=True)

    def check(text: str, summary: str) -> tuple[Any, str]:
        return answer(lambda: checked(service.explain(text, summary, model, options)))

    example, flawed = next(iter(load_examples().values())), flawed_summary()
    with gr.Column(elem_classes="entry"):
        with gr.Row():
            article = text_box("check-article", "Article", value=example, scale=3)
            summary = text_box("check-summary", "Summary", value=flawed, scale=2)
        with gr.Row(elem_classes="toolbar"):
            hint(_PURPOSE, elem_classes="spacer")
            run = RunButton("Check", "check")
        error = message()
    opening = service.at_start(Task(model, example, options, flawed))
    result = widget("check", checked(opening), elem_id="checked")
    run.runs(check, [article, summary], [result, error])
