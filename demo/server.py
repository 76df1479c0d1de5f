"""Putting the page together, and serving it."""

import logging
import os
import signal
import time
from contextlib import suppress
from functools import partial
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from pgn import InputError
from pgn.text.limits import MAX_CHARACTERS, MAX_FILE_BYTES

from . import api, export
from .files import PAPERS_CODE, PLOTLY_JS, STATIC
from .service import Service
from .serving.guards import Guard, GuardedBlocks
from .serving.scheduler import THREADS, Scheduler
from .serving.settings import read_settings
from .serving.visitors import log
from .site import Site
from .tabs import about, check, compare, learn, points, summarize

_QUEUE_SIZE = 64
_SECONDS_TO_FINISH = 4  # Docker kills a process ten seconds after it asks it to stop


def build_page(site: Site, service: Service) -> gr.Blocks:
    """Gradio has the queue, the API and MCP. The browser draws the page, from static/."""
    with GuardedBlocks(title="pgn", analytics_enabled=False, delete_cache=(600, 600)) as page:
        api.build(service)
        for tab in (summarize, learn, compare, check, points, about):
            tab.build(site, service)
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
    site, service = Site(), Service(read_settings(device))
    page = build_page(site, service)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        page.launch(
            server_name=host,
            server_port=port,
            inbrowser=open_browser,
            favicon_path=STATIC / "page" / "icon.svg",
            app_kwargs={
                "routes": _routes(site, service.scheduler),
                "middleware": [Middleware(Guard)],
            },
            prevent_thread_lock=True,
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
    with suppress(KeyboardInterrupt):
        while page.is_running:
            time.sleep(0.2)
    service.scheduler.close(_SECONDS_TO_FINISH)
    page.app.stop_event.set()  # ends gradio_client's heartbeats
    if page.server:
        page.server.close()  # once the last replies have gone out
    log.info("stopped")


def _tune_libraries() -> None:
    # After each request Gradio would put its record of the last 10,000 through pandas.
    os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "1")
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(2**62))
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False


class _Scripts(StaticFiles):
    def file_response(self, *arguments: Any, **settings: Any) -> Response:
        response = super().file_response(*arguments, **settings)
        # A browser that guessed how long to keep each would mix two versions after an upgrade.
        response.headers["Cache-Control"] = "no-cache"
        return response


def _code(name: str, _: Request) -> Response:
    return Response(PAPERS_CODE[name].read_bytes(), media_type="text/plain")


def _routes(site: Site, scheduler: Scheduler) -> list[BaseRoute]:
    """These come before Gradio's own."""

    async def health(_: Request) -> Response:
        status, code = ("stopping", 503) if scheduler.is_closed else ("ok", 200)
        return JSONResponse({"status": status, "requests": len(scheduler.turns)}, code)

    return [
        Route("/health", health),
        Route("/", lambda _: HTMLResponse(site.html())),
        Mount("/pgn/static", _Scripts(directory=STATIC)),
        Route(
            "/pgn/plotly.min.js", lambda _: FileResponse(PLOTLY_JS, media_type="text/javascript")
        ),
        *(Route(f"/pgn/code/{name}", partial(_code, name)) for name in PAPERS_CODE),
        Route("/pgn/export.html", lambda _: HTMLResponse(export.template())),
    ]
