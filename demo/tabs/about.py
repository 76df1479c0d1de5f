"""How the model works, and each model's card."""

import html
import re
from pathlib import Path

from markdown_it import MarkdownIt

from pgn.checkpoints.catalogue import bundled_models, describe

from ..files import static_text
from ..service import Service
from ..site import Site

_FRONT_MATTER_AND_TITLE = re.compile(r"\A(---\n.*?\n---\n)?\s*(# [^\n]*)?", re.DOTALL)
# With tables. Without raw HTML, and without images, which would come from another host.
_MARKDOWN = MarkdownIt("js-default").disable("image")


def build(site: Site, service: Service) -> None:
    folders = {name: model.folder for name, model in service.models.items()}
    cards = "".join(_card(*model) for model in (folders | bundled_models(points=True)).items())
    site.facts["about"] = static_text("about/about.html").replace("<!--MODELS-->", cards)


def _card(name: str, folder: Path) -> str:
    readme = folder / "README.md"
    text = readme.read_text("utf-8", "replace") if readme.exists() else "It has no model card."
    return (
        f'<details class="model-card"><summary><b>{html.escape(name)}</b>'
        f"<span>{html.escape(describe(folder))}</span></summary>"
        f"{_MARKDOWN.render(_FRONT_MATTER_AND_TITLE.sub('', text))}</details>"
    )
