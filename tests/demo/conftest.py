from pathlib import Path

import pytest

import pgn
from demo.serving import models
from pgn.checkpoints.config import CheckpointConfig
from pgn.models.config import Backbone, HeadConfig
from pgn.options import Options
from tests.support import write_tiny_checkpoint


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """The folder of a user's own checkpoint, which is offered as "small"."""
    return str(write_tiny_checkpoint(tmp_path_factory.mktemp("models") / "small"))


@pytest.fixture
def large(tmp_path):
    """The folder of a model with a backbone. Only its config is there: see `loads`."""
    head = HeadConfig(backbone=Backbone(name="nobody/none", megabytes=1600), max_source_length=40)
    config = CheckpointConfig(
        architecture="pointer-head",
        tokenizer_version=1,
        model=head,
        options=Options(),
        relative_time=50,
    )
    (tmp_path / "large").mkdir()
    (tmp_path / "large" / "config.json").write_text(config.model_dump_json())
    return str(tmp_path / "large")


@pytest.fixture
def loads(monkeypatch, small):
    """Each load's name and device. Each gets the small model's weights, in torch on the CPU."""
    asked, summarizer = [], pgn.load(small, "cpu", precision="float32")

    def load(source, device):
        asked.append((Path(source).name, device))
        return summarizer

    monkeypatch.setattr(models, "load_shared", load)
    return asked
