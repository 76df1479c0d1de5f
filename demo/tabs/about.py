"""How the model works, and each model's card."""

import html
import re
from collections.abc import Iterable
from pathlib import Path

from markdown_it import MarkdownIt

from pgn.checkpoints.catalogue import bundled_models, describe

from ..files import static_text
from ..service import Service
from ..serving.models import OfferedModel
from ..site import Site

_FRONT_MATTER_AND_TITLE = re.compile(r"\A(---\n.*?\n---\n)?\s*(# [^\n]*)?", re.DOTALL)
# With tables. Without raw HTML, and without images, which would come from another host.
_MARKDOWN = MarkdownIt("js-default").disable("image")


def build(site: Site, service: Service) -> None:
    folders = {name: model.folder for name, model in service.models.items()}
    cards = "".join(_card(*model) for model in (folders | bundled_models(points=True)).items())
    page = static_text("about/about.html").replace("<!--TABLE-->", _table(service.models.values()))
    site.facts["about"] = page.replace("<!--MODELS-->", cards)


def _table(models: Iterable[OfferedModel]) -> str:
    def row(name: str, *cells: str, tag: str = "td") -> str:
        rest = "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells)
        return f"<tr><th>{html.escape(name)}</th>{rest}</tr>"

    rows = [row("model", "generates", "copies", "gate", "coverage", "network", "size", tag="th")]
    for model in sorted(models, key=lambda model: model.abilities):
        config = model.config
        parts = (config.can_generate, config.can_copy, config.has_gate, config.has_coverage)
        generates, copies, gate, coverage = ("yes" if has else "–" for has in parts)
        if config.has_derived_gate:
            copies = gate = "derived"
        own = sum(file.stat().st_size for file in model.folder.glob("*.safetensors")) / 1e6
        size = f"{own + config.download_megabytes:,.0f} MB"
        network = "pretrained Transformer" if config.is_pretrained else "LSTM"
        rows.append(row(model.name, generates, copies, gate, coverage, network, size))
    return f"<table>{''.join(rows)}</table>"


def _card(name: str, folder: Path) -> str:
    readme = folder / "README.md"
    text = readme.read_text("utf-8", "replace") if readme.exists() else "It has no model card."
    return (
        f'<details class="model-card"><summary><b>{html.escape(name)}</b>'
        f"<span>{html.escape(describe(folder))}</span></summary>"
        f"{_MARKDOWN.render(_FRONT_MATTER_AND_TITLE.sub('', text))}</details>"
    )
