"""Putting the page together, and serving it."""

import os

import gradio as gr
from starlette.responses import FileResponse, HTMLResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from pgn import InputError
from pgn.text.limits import MAX_FILE_BYTES

from . import api, export
from .files import INSPECTOR_STYLES, PLOTLY_JS, STATIC, static_text, style_element
from .service import Service
from .serving.dispatch import THREADS
from .serving.settings import read_settings
from .tabs import about, check, compare, points, summarize
from .theme import THEME
from .widgets import markup

_QUEUE_SIZE = 64


def build_page(service: Service) -> gr.Blocks:
    title = "pgn: see what a summarizer copies"
    with gr.Blocks(
        title=title, analytics_enabled=False, fill_width=True, delete_cache=(600, 600)
    ) as page:
        api.build(service)  # first, or a private event with the same name would take a route's
        markup(static_text("page/masthead.html"))
        with gr.Tabs(elem_id="tabs", overflow_behavior="wrap"):
            with gr.Tab("Summarize"):
                article = summarize.build(service)
            with gr.Tab("Compare") as tab:
                compare.build(service, tab, article)
            with gr.Tab("Check"):
                check.build(service)
            with gr.Tab("Pointer Network"):
                points.build(service.local_device)
            with gr.Tab("About"):
                about.build(service)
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
    page = build_page(Service(read_settings(device)))
    try:
        page.launch(
            server_name=host,
            server_port=port,
            inbrowser=open_browser,
            theme=THEME,
            head=style_element(*INSPECTOR_STYLES, "page/page.css"),
            favicon_path=STATIC / "page" / "icon.svg",
            app_kwargs={"routes": _routes()},
            max_file_size=MAX_FILE_BYTES,
            max_threads=THREADS,
            mcp_server=True,
            footer_links=[],
            enable_monitoring=False,
            state_session_capacity=1,  # Gradio would keep 10,000 visitors' articles and results
            run_history=False,  # it would keep visitors' articles in their browsers
            ssr_mode=False,  # Spaces turns it on, and then the page is not the one that is tested
        )
    except OSError:
        raise InputError(
            "Cannot listen on that address: the port is in use, or the host is wrong."
        ) from None


def _tune_libraries() -> None:
    if cores := os.environ.get("CPU_CORES"):
        # In a Space's container torch would start a thread for each core of the whole machine.
        os.environ.setdefault("OMP_NUM_THREADS", cores)
    # After each request Gradio would put its record of the last 10,000 through pandas.
    os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "1")
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(2**62))


def _routes() -> list[BaseRoute]:
    return [
        Mount("/pgn/static", StaticFiles(directory=STATIC)),
        Route(
            "/pgn/plotly.min.js", lambda _: FileResponse(PLOTLY_JS, media_type="text/javascript")
        ),
        Route("/pgn/export.html", lambda _: HTMLResponse(export.template())),
    ]
