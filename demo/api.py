"""The public routes, for gradio_client, curl and MCP. Their docstrings describe the tools."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import gradio as gr

from pgn import InputError, Trace
from pgn.checking.report import Report
from pgn.options import Options

from .service import Service
from .serving.visitors import logged

Result = TypeVar("Result", Trace, Report)

# These would fill a language model's context, and it has the article already.
_NOT_FOR_MCP: dict[str, Any] = {
    "text": True,
    "source": True,
    "sections": True,
    "search": True,
    "tokens": {
        "__all__": {"attention_start", "attention", "candidates", "contenders", "source_index"}
    },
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
        return _reply(
            "summarize", request, lambda: service.summarize(text, model, options), _brief_trace
        )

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
        return _reply(
            "explain", request, lambda: service.explain(text, summary, model, options), _brief_trace
        )

    def check(request: gr.Request, text: str, summary: str) -> dict[str, Any]:
        """Check an English summary against its article. Returns, for each claim, a verdict
        (supported, contradicted or not_found), the sentences that bear on it, and reasons.

        Args:
            text: The article itself, not a link.
            summary: The summary, as prose or Markdown.
        """
        return _reply("check", request, lambda: service.check(text, summary), _brief_report)

    options = " ".join(f"{name}: {f.description}" for name, f in Options.model_fields.items())
    for route in (summarize, explain):
        route.__doc__ = str(route.__doc__).format(models=", ".join(service.models), options=options)
        gr.api(route, api_name=route.__name__)
    gr.api(check, api_name="check")


def _brief_trace(trace: Trace) -> str:
    return trace.model_dump_json(exclude=_NOT_FOR_MCP)


def _brief_report(report: Report) -> str:
    """Without the article, and so with the evidence quoted."""
    brief = report.model_dump(mode="json", exclude={"text"})
    for claim in brief["claims"]:
        claim["evidence"] = [report.text[start:end] for start, end in claim["evidence"]]
    return json.dumps(brief, ensure_ascii=False)


def _reply(
    route: str, request: gr.Request, compute: Callable[[], Result], brief: Callable[[Result], str]
) -> Any:
    try:
        with logged(route):
            result = compute()
    except InputError as error:
        # It may quote half a surrogate pair, which would break the stream that other replies share.
        message = str(error).encode(errors="replace").decode()
        raise gr.Error(message, print_exception=False) from None
    if request.headers.get("x-gradio-user") == "mcp":
        return brief(result)  # a dict would go as its Python repr
    return result  # Gradio makes JSON of it; in a dict it would search every number for files
