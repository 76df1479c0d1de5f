import re
import subprocess
import sys
import zipfile
from importlib.metadata import metadata, requires

import pytest
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from pgn.checkpoints.catalogue import bundled_models
from pgn.checkpoints.config import read_config
from tests.support import ROOT, subprocess_environment


def listed(name):
    lines = (ROOT / name).read_text().splitlines()
    return [Requirement(line) for line in lines if re.match(r"\w", line)]


def test_requirements_are_the_packages_dependencies_and_the_constraints_satisfy_them():
    dependencies = [r for r in map(Requirement, requires("pgn")) if not r.marker]
    assert set(listed("requirements.txt")) == set(dependencies)
    for dependency in dependencies:
        pins = [pin for pin in listed("constraints.txt") if pin.name == dependency.name]
        assert pins, dependency
        assert all(next(iter(pin.specifier)).version in dependency.specifier for pin in pins)


def test_the_spaces_front_matter_agrees_with_the_package():
    space = SpaceCard.load(ROOT / "README.md").data.to_dict()
    required = {requirement.name: requirement for requirement in listed("requirements.txt")}
    pins = {pin.name: pin.specifier for pin in listed("constraints.txt")}
    assert space["sdk"] == "gradio"
    assert space["sdk_version"] in required["gradio"].specifier & pins["gradio"]
    assert (ROOT / space["app_file"]).is_file()
    assert len(space["short_description"]) <= 60
    assert space["license"].upper() == metadata("pgn")["License-Expression"]

    # What ZeroGPU runs.
    assert space["python_version"] in {"3.10", "3.12"}
    assert space["python_version"] in SpecifierSet(metadata("pgn")["Requires-Python"])
    assert list(required["torch"].specifier.filter(["2.7", "2.13", "2.14"])) == ["2.13"]

    configs = map(read_config, bundled_models().values())
    preloaded = {name: commit for name, _, *commit in map(str.split, space["preload_from_hub"])}
    assert list(preloaded) == space["models"]
    for backbone in (config.model.backbone for config in configs if config.is_pretrained):
        assert preloaded[backbone.name] == [backbone.revision]


def test_requirements_need_no_other_file():
    """A Space installs them before it has the rest of the repository."""
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    assert all(Requirement(line).url is None and "+" not in line for line in lines)


@pytest.mark.skipif(sys.platform == "win32", reason="There is no make.")
def test_make_refuses_a_wrong_python_and_replaces_an_environment_that_one_made(tmp_path):
    def make(*arguments):
        command = ["make", "-f", ROOT / "Makefile", *arguments, "run"]
        alone = subprocess_environment(MAKEFLAGS="")  # of the make that runs the tests
        done = subprocess.run(command, cwd=tmp_path, env=alone, capture_output=True, text=True)
        return done.stdout + done.stderr

    def pretend(version):
        script = f"import sys; sys.version_info = {version}; exec(sys.argv[2])"
        python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{script}" "$@"')
        python.chmod(0o755)

    python = tmp_path / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    for name in ("pyproject.toml", "constraints.txt", ".venv/pyvenv.cfg", ".venv/run.stamp"):
        (tmp_path / name).touch()
    pretend((3, 12))
    assert make("--dry-run", "--no-print-directory") == ".venv/bin/pgn serve --open\n"
    pretend((3, 15))
    assert re.search("(?s)venv --clear.*pip install", make("--dry-run"))
    assert "needs Python 3.10 to 3.14" in make(f"PYTHON={python}")


def test_the_wheel_claims_one_name_and_works_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert [path.name for path in (tmp_path / "site").iterdir() if path.suffix != ".dist-info"] == [
        "pgn"
    ]

    script = (
        "import sys, pgn, pgn._demo.server\n"
        "trace = pgn.summarize('The mayor opened the Vexmoor bridge.')\n"
        "print(pgn.__file__, 'Vexmoor' in trace._repr_html_(), 'demo' in sys.modules)"
    )
    environment = subprocess_environment(PYTHONPATH=str(tmp_path / "site"))
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert result.stdout.strip() == f"{tmp_path / 'site' / 'pgn' / '__init__.py'} True False", (
        result.stderr
    )
