"""Gradio components that hold JSON for our scripts to draw, and handlers that fill them."""

import json
import secrets
from collections.abc import Callable
from typing import Any

import gradio as gr

from pgn import InputError

from .files import static_text
from .views import View

EVENT: dict[str, Any] = {
    "api_visibility": "private",
    "show_progress": "minimal",  # marks the outputs as pending, which page.css shows
    "trigger_mode": "multiple",
}


def widget(kind: str, view: View | None = None, **settings: Any) -> gr.HTML:
    """`kind` names one of the widgets in static/page/widgets.js.

    The value never enters the template: Gradio would run the article's "${...}" as JavaScript.
    """
    return gr.HTML(
        encoded(view) if view else "",
        html_template="",
        js_on_load=static_text("page/on-load.js"),
        apply_default_css=False,
        widget=kind,
        **settings,
    )


def markup(html: str, **settings: Any) -> gr.HTML:
    """For our own fixed HTML only."""
    return gr.HTML(html, js_on_load=None, apply_default_css=False, **settings)


def text_box(elem_id: str, label: str, **settings: Any) -> gr.Textbox:
    """Three lines high whatever it holds, so that the result stays on the first screen."""
    return gr.Textbox(
        label=label,
        min_width=280,
        lines=3,
        max_lines=3,
        autoscroll=False,
        elem_id=elem_id,
        **settings,
    )


def hint(text: str, **settings: Any) -> gr.HTML:
    return markup(f'<p class="pgn"><span class="muted">{text}</span></p>', **settings)


def message() -> gr.HTML:
    return widget("message", elem_classes="message")


def encoded(view: View) -> str:
    # The nonce makes an unchanged result count as new, so that it replaces any what-ifs.
    return json.dumps({**view, "nonce": secrets.token_hex(4)}, separators=(",", ":"))


def answer(compute: Callable[[], View]) -> tuple[Any, str]:
    """Values for a result and its message. An error leaves the last result where it is."""
    try:
        return encoded(compute()), encoded({})
    except InputError as error:
        return gr.skip(), encoded({"error": str(error)})


class RunButton:
    """The button that starts a tab's work. While that runs, a Cancel button takes its place."""

    def __init__(self, label: str, elem_id: str) -> None:
        self.start = gr.Button(label, variant="primary", size="md", elem_id=elem_id)
        self.cancel = gr.Button("Cancel", size="md", elem_classes="cancel")

    def runs(
        self,
        handler: Callable[..., Any],
        inputs: list[Any],
        outputs: list[Any],
        trigger: Any = None,
        **settings: Any,
    ) -> None:
        """Run a handler on a trigger, by default the button's own click. Cancel stops it."""
        event = (trigger or self.start.click)(handler, inputs, outputs, **EVENT, **settings)
        self.cancel.click(None, cancels=[event], api_visibility="private")
