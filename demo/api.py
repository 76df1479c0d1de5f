"""The two public routes, for gradio_client, curl and MCP. Their docstrings describe the tools."""

from collections.abc import Callable
from typing import Any

import gradio as gr

from pgn import InputError, Trace
from pgn.options import Options

from .service import Service
from .serving.visitors import logged

# These would fill a language model's context, and it has the article already.
_NOT_FOR_MCP: dict[str, Any] = {
    "text": True,
    "source": True,
    "sections": True,
    "tokens": {"__all__": {"attention_start", "attention", "candidates", "source_index"}},
}


def build(service: Service) -> None:
    def summarize(
        request: gr.Request,
        text: str,
        model: str = service.default_model,
        options: dict[str, Any] | None = None,
    ) -> dict[str, Any]:
        """Summarize an English article. Returns the summary, and whether each of its tokens was
        copied from the article or generated.

        Args:
            text: The article itself, not a link.
            model: One of {models}.
            options: Any of these. {options}
        """
        return _reply("summarize", request, lambda: service.summarize(text, model, options))

    def explain(
        request: gr.Request,
        text: str,
        summary: str | list[int],
        model: str = service.default_model,
        options: dict[str, Any] | None = None,
    ) -> dict[str, Any]:
        """Trace a given summary. Returns how likely the model finds each of its tokens, and
        whether it would copy or generate it.

        Args:
            text: The article itself, not a link.
            summary: The summary, as text or token ids.
            model: One of {models}.
            options: Any of these. {options}
        """
        return _reply("explain", request, lambda: service.explain(text, summary, model, options))

    options = " ".join(f"{name}: {f.description}" for name, f in Options.model_fields.items())
    for route in (summarize, explain):
        route.__doc__ = str(route.__doc__).format(models=", ".join(service.models), options=options)
        gr.api(route, api_name=route.__name__)


def _reply(route: str, request: gr.Request, compute: Callable[[], Trace]) -> Any:
    try:
        with logged(route):
            trace = compute()
    except InputError as error:
        # It may quote half a surrogate pair, which would break the stream that other replies share.
        message = str(error).encode(errors="replace").decode()
        raise gr.Error(message, print_exception=False) from None
    if request.headers.get("x-gradio-user") == "mcp":
        return trace.model_dump_json(exclude=_NOT_FOR_MCP)  # a dict would go as its Python repr
    return trace  # Gradio makes JSON of it; in a dict it would first search every number for files
