"""Texts, small models and comparisons that many tests share."""

import itertools
import os
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
import torch

import pgn
from pgn.checkpoints.config import CheckpointConfig
from pgn.checkpoints.store import save_checkpoint
from pgn.cli import main
from pgn.editing.sentence import split_sentences
from pgn.models.config import ModelConfig
from pgn.models.extensions import ExtendedPointerGenerator
from pgn.options import Options
from pgn.text.tokenizer import tokenize
from pgn.text.vocabulary import Vocabulary

ROOT = Path(__file__).parent.parent
FILES = ROOT / "tests" / "files"
CPU = torch.device("cpu")
MARKUP = "x<y & <b>z</b> </script> ${1+1} {{x}} [STOP] </s>"

WORDS = "the a . , \" cat dog sat ran on to mat park and met big Paris U.S. said - 's".split()
VOCABULARY = Vocabulary(WORDS)
ADDITIONS = {
    "continuation": True,
    "selective_read": True,
    "source_features": True,
    "tied_embeddings": True,
}


def example(name):
    return (ROOT / "assets" / "examples" / f"{name}.txt").read_text("utf-8").strip()


def prose(words):
    """The examples one after another, as often as it takes."""
    text = "\n\n".join(map(example, ["long-read", "news", "sport", "science", "invented-names"]))
    return " ".join(itertools.islice(itertools.cycle(f"{text}\n\n".split(" ")), words))


def large_trace(folder, source_length, steps):
    """From an untrained model, whose attention is spread wide: the most work for the page."""
    model = pgn.load(write_tiny_checkpoint(folder, max_source_length=source_length))
    text = prose(source_length)
    ids = [token.id for token in model.explain(text, "a").source[:steps]]
    return model.explain(text, ids)


def tiny_model(seed=0, network=ExtendedPointerGenerator, **switches):
    sizes = {"embedding_size": 8, "encoder_size": 6, "decoder_size": 10, "attention_size": 7}
    torch.manual_seed(seed)
    model = network(ModelConfig(vocabulary_size=len(VOCABULARY), **sizes, **switches))
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)  # large enough for every term to matter
    return model.eval()


def write_tiny_checkpoint(folder, **switches):
    model = tiny_model(**{"coverage": True, "max_source_length": 40, **ADDITIONS, **switches})
    options = Options(min_length=6, max_length=14, block_repeats=True)
    config = CheckpointConfig(tokenizer_version=1, model=model.config, options=options)
    save_checkpoint(folder, config, model, VOCABULARY)
    return folder


# A replay runs one row where the search ran four, so a last digit may tip an 8-bit value.
ONE_INT8_STEP = 0.01


def assert_same_trace(one, other, vocabulary_error=1e-4):
    """Equal up to the rounding that differs between batch shapes."""
    assert one.summary == other.summary
    assert one.sections == other.sections
    for a, b in zip(one.tokens, other.tokens, strict=True):
        assert (a.id, a.text, a.start, a.origin) == (b.id, b.text, b.start, b.origin)
        assert a.attention == pytest.approx(b.attention, abs=2e-4)
        assert (a.p_gen, a.p_copy) == pytest.approx((b.p_gen, b.p_copy), abs=1e-4)
        for field in ("p_vocab", "prob", "copy_share"):
            expected = pytest.approx(getattr(b, field), abs=vocabulary_error)
            assert getattr(a, field) == expected, field


def run_cli(capsys, *arguments):
    """The exit status, standard output and standard error of one `pgn` command."""
    with patch.object(sys, "argv", ["pgn", *map(str, arguments)]), pytest.raises(SystemExit) as end:
        main()
    return end.value.code, *capsys.readouterr()


def subprocess_environment(**variables):
    return {**os.environ, "PYTHONPATH": str(ROOT), **variables}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def run_in_two_processes(*arguments):
    """Each one's output. They are started by hand, as on Windows, where torchrun cannot."""
    meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port()), "USE_LIBUV": "0"}
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "pgn", *arguments],
            env=subprocess_environment(WORLD_SIZE="2", RANK=rank, **meeting),
            stdout=subprocess.PIPE,
            text=True,
        )
        for rank in "01"
    ]
    try:
        outputs = [process.communicate(timeout=240)[0] for process in processes]
    finally:
        for process in processes:
            process.kill()
    assert [process.returncode for process in processes] == [0, 0]
    return outputs


def sentences(text):
    return split_sentences(text, tokenize(text))
