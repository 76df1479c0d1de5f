"""One article through every model."""

from typing import Any

from ..service import Service
from ..site import Site
from ..views import View


def build(site: Site, service: Service) -> None:
    def compare(text: Any, reference: Any, block_repeats: bool, with_backbones: bool) -> View:
        view = service.compare(text, reference, block_repeats, with_backbones)
        return {**view, "models": service.model_notes()}

    site.route(compare)
