"""Putting the page together, and serving it."""

import os
from typing import Any

import gradio as gr
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from pgn import InputError
from pgn.text.limits import MAX_CHARACTERS, MAX_FILE_BYTES

from . import api, export
from .files import PLOTLY_JS, STATIC
from .service import Service
from .serving.dispatch import THREADS
from .serving.settings import read_settings
from .site import Site
from .tabs import about, check, compare, points, summarize

_QUEUE_SIZE = 64


def build_page(site: Site, service: Service) -> gr.Blocks:
    """Gradio has the queue, the API and MCP. The browser draws the page, from static/."""
    with gr.Blocks(title="pgn", analytics_enabled=False, delete_cache=(600, 600)) as page:
        api.build(service)
        for tab in (summarize, compare, check, about):
            tab.build(site, service)
        points.build(site, service.local_device)
    limits = {"characters": MAX_CHARACTERS, "fileBytes": MAX_FILE_BYTES}
    site.facts.update(edition=service.edition(), limits=limits)
    # The dispatcher decides what runs together. An open API would let requests skip the queue.
    return page.queue(max_size=_QUEUE_SIZE, default_concurrency_limit=None, api_open=False)


def serve(
    host: str | None = None,
    port: int | None = None,
    device: str = "auto",
    open_browser: bool = False,
) -> None:
    """Serve until interrupted. Gradio's own variables fill in a host or port left as None."""
    _tune_libraries()
    site = Site()
    page = build_page(site, Service(read_settings(device)))
    try:
        page.launch(
            server_name=host,
            server_port=port,
            inbrowser=open_browser,
            favicon_path=STATIC / "page" / "icon.svg",
            app_kwargs={"routes": _routes(site)},
            max_file_size=MAX_FILE_BYTES,
            max_threads=THREADS,
            mcp_server=True,
            enable_monitoring=False,
            state_session_capacity=1,  # Gradio would keep 10,000 visitors' articles and results
            run_history=False,
            ssr_mode=False,  # Spaces turns it on, and then the page is not the one that is tested
        )
    except OSError:
        raise InputError(
            "Cannot listen on that address: the port is in use, or the host is wrong."
        ) from None


def _tune_libraries() -> None:
    # After each request Gradio would put its record of the last 10,000 through pandas.
    os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "1")
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(2**62))


class _Scripts(StaticFiles):
    def file_response(self, *arguments: Any, **settings: Any) -> Response:
        response = super().file_response(*arguments, **settings)
        # A browser that guessed how long to keep each would mix two versions after an upgrade.
        response.headers["Cache-Control"] = "no-cache"
        return response


def _routes(site: Site) -> list[BaseRoute]:
    """These come before Gradio's own."""
    return [
        Route("/", lambda _: HTMLResponse(site.html())),
        Mount("/pgn/static", _Scripts(directory=STATIC)),
        Route(
            "/pgn/plotly.min.js", lambda _: FileResponse(PLOTLY_JS, media_type="text/javascript")
        ),
        Route("/pgn/export.html", lambda _: HTMLResponse(export.template())),
    ]
