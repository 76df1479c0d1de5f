"""The first tab: an article in, the inspector out."""

import json
from functools import partial
from typing import Any

import gradio as gr

from pgn import InputError, Trace
from pgn.options import Options

from ..examples import load_examples
from ..service import Service
from ..uploads import take_upload
from ..views import View
from ..widgets import EVENT, RunButton, answer, encoded, hint, message, text_box, widget

_LONGEST_OFFERED = 400


def build(service: Service) -> gr.Textbox:
    """Returns the article box, which the other tabs start from."""
    examples = load_examples()
    first = next(iter(examples.values()))
    opening = service.warm_up(first)
    defaults = {name: model.config.options for name, model in service.models.items()}

    def notes(name: str) -> View:
        return {"chosen": name, "notes": service.model_notes()}

    with gr.Column(elem_classes=["entry", "takes-files"]):
        placeholder = "Paste an article, or drop a file here"
        article = text_box(
            "article", "Article", value=first, placeholder=placeholder, show_label=False
        )
        with gr.Row(elem_classes="toolbar"):
            hint("Fictional examples")
            chips = {label: gr.Button(label, size="sm", elem_classes="chip") for label in examples}
            note = widget(
                "models", notes(service.default_model), elem_id="model-note", elem_classes="spacer"
            )
            model = gr.Dropdown(
                list(service.models),
                label="Model",
                container=False,
                filterable=False,
                elem_id="model",
            )
            upload = gr.UploadButton("Open a file", size="md")
            show_options = gr.Button("Options", size="md")
            run = RunButton("Summarize", "summarize")
        with gr.Row(elem_id="options"):
            controls = _option_controls(defaults[service.default_model])
        error = message()
    result = widget("inspector", service.inspect(opening), elem_id="result")

    def summarize(text: str, name: str, *values: Any) -> tuple[Any, ...]:
        if not (isinstance(name, str) and name in service.models):
            raise gr.Error("That model is not offered here.", print_exception=False)
        if megabytes := service.models[name].download_megabytes:
            gr.Info(f"{name} is fetching its backbone of {megabytes:,} MB.")
        # Only what the visitor changed, so that the model's other defaults can make room for it.
        options = {
            option: value
            for option, value in zip(controls, values, strict=True)
            if value != getattr(defaults[name], option)
        }
        shown = answer(lambda: service.inspect(service.summarize(text, name, options)))
        return *shown, encoded(notes(name))

    def show_example(text: str, *settings: Any) -> tuple[Any, ...]:
        return text, *summarize(text, *settings)

    def open_file(file: dict[str, Any] | None, *settings: Any) -> tuple[Any, ...]:
        if not file:
            return (gr.skip(),) * 4
        try:
            content = take_upload(file["path"])
        except InputError as problem:
            return gr.skip(), gr.skip(), encoded({"error": str(problem)}), gr.skip()
        if isinstance(content, Trace):
            return content.text, *answer(partial(service.inspect_saved, content)), gr.skip()
        return show_example(content, *settings)

    def what_if(event: gr.EventData) -> str:
        try:
            view = service.inspect(service.summarize(event.text, event.model, event.options))
        except InputError as problem:
            view = {"error": str(problem)}
        return encoded({**view, "answers": event.id})

    settings, outputs = [model, *controls.values()], [result, error, note]
    run.runs(summarize, [article, *settings], outputs)
    run.runs(summarize, [article, *settings], outputs, article.submit)
    # Gradio's preprocessing leaves an empty file behind for each upload.
    run.runs(open_file, [upload, *settings], [article, *outputs], upload.upload, preprocess=False)
    for label, chip in chips.items():
        run.runs(partial(show_example, examples[label]), settings, [article, *outputs], chip.click)
    quietly = {**EVENT, "show_progress": "hidden"}
    result.submit(what_if, None, result, **quietly)
    for event in (model.focus, model.change):
        event(lambda name: encoded(notes(name)), model, note, queue=False, **quietly)

    # In the browser, so that no click can come between a model and its defaults.
    table = {name: [getattr(own, option) for option in controls] for name, own in defaults.items()}
    own_defaults = f"(name) => ({json.dumps(table)})[name]"
    model.change(None, model, list(controls.values()), js=own_defaults, api_visibility="private")
    show_options.click(
        None,
        js="() => { document.getElementById('options').classList.toggle('open') }",
        api_visibility="private",
    )
    return article


def _option_controls(defaults: Options) -> dict[str, Any]:
    def described(name: str) -> dict[str, Any]:
        label = name.replace("_", " ").capitalize()
        return {
            "value": getattr(defaults, name),
            "label": label,
            "info": Options.model_fields[name].description,
        }

    return {
        "beam_size": gr.Slider(1, 16, step=1, **described("beam_size")),
        "min_length": gr.Slider(0, _LONGEST_OFFERED, step=1, **described("min_length")),
        "max_length": gr.Slider(1, _LONGEST_OFFERED, step=1, **described("max_length")),
        "read": gr.Radio(["opening", "whole"], **described("read")),
    }
