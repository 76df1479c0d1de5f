"""What was written against version 0.1, or stored by it. That version made each file read here."""

import json
import runpy
import shutil

import pytest
import torch
import typer

from pgn.checkpoints.catalogue import bundled_models
from pgn.checkpoints.config import CheckpointConfig
from pgn.cli import app
from pgn.models.pretrained.head import PointerHead
from pgn.models.registry import ARCHITECTURES
from pgn.points import presets as points_presets
from pgn.points.config import PointsConfig
from pgn.points.model import PointsModel
from pgn.training.presets import HEAD_PRESETS, PRESETS
from tests.support import FILES, run_cli

RELEASE = FILES / "release-0.1"
SURFACE, RUNS = (json.loads((RELEASE / f"{n}.json").read_bytes()) for n in ("surface", "runs"))


def test_a_program_prints_what_it_did(capsys):
    runpy.run_path(str(RELEASE / "program.py"))
    assert json.loads(capsys.readouterr().out) == json.loads((RELEASE / "output.json").read_bytes())


@pytest.mark.parametrize("command", SURFACE["commands"])
def test_a_command_keeps_its_flags(command):
    parameters = typer.main.get_command(app).commands[command].params
    flags = {flag for each in parameters for flag in (*each.opts, *each.secondary_opts)}
    assert flags >= set(SURFACE["commands"][command].split())


def test_each_preset_and_each_name_for_set_remains():
    presets = PRESETS | HEAD_PRESETS | points_presets.PRESETS
    assert presets.keys() >= set(SURFACE["presets"].split())
    for preset, names in SURFACE["settings"].items():
        for name in names.split():
            with pytest.raises(ValueError, match=rf"Bad setting {name}\b(?!.*extra inputs)"):
                presets[preset].updated({name: object()})


@pytest.mark.parametrize("name", SURFACE["models"])
def test_a_models_config_keeps_its_keys_and_builds_weights_of_the_same_names(name):
    assert name in bundled_models() | bundled_models(points=True)
    stored, weights = SURFACE["models"][name].values()
    kind = PointsConfig if name in ("hull", "tsp") else CheckpointConfig
    config = kind.model_validate_json(stored)
    assert config.model_dump(mode="json", exclude_unset=True) == json.loads(stored)
    with torch.device("meta"):
        if kind is PointsConfig:
            model = PointsModel(config.model)
        elif config.is_pretrained:
            model = PointerHead(1, 1, config.model.spread_rest)
        else:
            model = ARCHITECTURES[config.architecture].network(config.model)
    assert sorted(dict(model.named_parameters())) == weights.split()


@pytest.mark.parametrize("kind", RUNS)
def test_a_stopped_run_goes_on_to_the_loss_that_it_would_have_reached(
    kind, tmp_path, monkeypatch, capsys
):
    out = shutil.copytree(RELEASE / f"stopped-{kind}", tmp_path / "run")
    monkeypatch.chdir(RELEASE)
    status, _, error = run_cli(capsys, "train", *RUNS[kind]["flags"].split(), "--out", out)
    assert status == 0, error
    rows = map(json.loads, (out / "metrics.jsonl").read_text().splitlines())
    losses = [row["validation_loss"] for row in rows]
    assert losses == pytest.approx(RUNS[kind]["validation_losses"], abs=0.01)
