"""`pgn models` and `pgn serve`."""

from typing import Annotated

from typer import Option

from pgn.checkpoints.catalogue import DEFAULT_MODEL, bundled_models, describe
from pgn.cli.flags import Device
from pgn.runtime.assets import page_module


def models() -> None:
    """List the bundled models."""
    for name, folder in (bundled_models() | bundled_models(points=True)).items():
        megabytes = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
        default = " The default." if name == DEFAULT_MODEL else ""
        print(f"{name:<14}{megabytes:4.1f} MB  {describe(folder)}{default}")


def serve(
    host: Annotated[
        str | None, Option(help="The address to listen on: GRADIO_SERVER_NAME, or 127.0.0.1.")
    ] = None,
    port: Annotated[
        int | None,
        Option(min=1, max=65535, help="GRADIO_SERVER_PORT, or the first free from 7860."),
    ] = None,
    device: Device = "auto",
    open_browser: Annotated[bool, Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Serve the web page, its API and its MCP tools. PGN_MODELS chooses the models."""
    page_module("server").serve(host, port, device, open_browser)
