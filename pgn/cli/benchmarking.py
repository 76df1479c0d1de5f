"""`pgn bench`."""

from typing import Annotated

from typer import Option

from pgn.checkpoints.catalogue import DEFAULT_MODEL
from pgn.cli.flags import Device
from pgn.viz.terminal import note


def bench(
    model: Annotated[
        list[str] | None,
        Option(
            help=f"A model to time; may be repeated. By default {DEFAULT_MODEL} and t5-pointer."
        ),
    ] = None,
    peers: Annotated[
        bool, Option(help="Also time each backbone in transformers and CTranslate2.")
    ] = True,
    repeats: Annotated[int, Option(min=1, help="Runs of each, after one to warm up.")] = 7,
    device: Device = "auto",
) -> None:
    """Time models on this machine. Close other programs first."""
    import torch

    from pgn.checkpoints.catalogue import locate
    from pgn.evaluation.bench import BEAMS, TOKENS_OUT, cpu_name, time_models
    from pgn.evaluation.peers import has_ctranslate2
    from pgn.runtime.devices import choose_device

    models = model or [DEFAULT_MODEL, "t5-pointer"]
    for name in models:
        locate(name)  # a mistyped name is refused before the minutes that the others take
    if peers and not has_ctranslate2():
        note('CTranslate2 is left out: the "bench" extra installs it.')
    print(
        f"{TOKENS_OUT} tokens out, beam {BEAMS}, on {choose_device(device)} ({cpu_name()})"
        f" with {torch.get_num_threads()} threads; the median of {repeats}."
    )
    for system, tokens_in, seconds in time_models(models, device, peers, repeats):
        print(f"{system:<44}{tokens_in:5} tokens in {seconds:8.3f} s", flush=True)
