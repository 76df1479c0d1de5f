import errno
import json
import pathlib

import pytest
import safetensors.torch
import torch

import pgn
from pgn.checkpoints.catalogue import bundled_models
from pgn.checkpoints.config import read_config
from pgn.checkpoints.store import load_checkpoint
from pgn.runtime.devices import choose_device
from tests.support import ADDITIONS, FILES, assert_same_trace, tiny_model, write_tiny_checkpoint


def test_weights_come_back_to_half_precision_and_stay_tied(tmp_path):
    loaded = load_checkpoint(write_tiny_checkpoint(tmp_path)).model
    saved = tiny_model(coverage=True, **ADDITIONS)
    for name, value in saved.state_dict().items():
        assert torch.equal(loaded.state_dict()[name], value.half().float()), name
    assert loaded.V_prime.weight is loaded.embedding.weight


def test_a_stored_checkpoint_of_format_1_still_gives_its_stored_trace():
    stored = pgn.Trace.from_json((FILES / "trace-format-1.json").read_bytes())
    assert_same_trace(pgn.load(FILES / "checkpoint-format-1", "cpu").summarize(stored.text), stored)


def edit_config(change):
    def damage(folder):
        config = json.loads((folder / "config.json").read_text())
        change(config)
        (folder / "config.json").write_text(json.dumps(config))

    return damage


def poison_weights(folder):
    weights = safetensors.torch.load((folder / "model.safetensors").read_bytes())
    weights["gate.bias"] = torch.tensor([float("nan")])
    (folder / "model.safetensors").write_bytes(safetensors.torch.save(weights))


def swap_two_words(folder):
    first, second, *rest = (folder / "vocabulary.txt").read_bytes().splitlines(keepends=True)
    (folder / "vocabulary.txt").write_bytes(b"".join([second, first, *rest]))


def overwrite(name, content):
    return lambda folder: (folder / name).write_bytes(content)


def delete(name):
    return lambda folder: (folder / name).unlink()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (delete("config.json"), "has no config.json"),
        (delete("model.safetensors"), "model.safetensors is missing"),
        (delete("vocabulary.txt"), "vocabulary.txt is missing"),
        (overwrite("config.json", b"{"), "not valid JSON"),
        (overwrite("config.json", b"[]"), "not a pgn checkpoint"),
        (overwrite("model.safetensors", b""), "cut short"),
        (overwrite("model.safetensors", b"version https://git-lfs"), "cut short"),
        (overwrite("vocabulary.txt", b"the\n"), "vocabulary.txt does not match"),
        (overwrite("vocabulary.txt", b"\xff"), "not UTF-8"),
        (swap_two_words, "trained with another vocabulary.txt"),
        (poison_weights, "not numbers"),
        (edit_config(lambda c: c.update(format_version=2)), "newer pgn"),
        (edit_config(lambda c: c.update(tokenizer_version=2)), "newer pgn"),
        (edit_config(lambda c: c["model"].update(decoder_size=11)), "does not match"),
        (edit_config(lambda c: c["model"].update(decoder_size="x")), "decoder_size"),
    ],
)
def test_a_damaged_checkpoint_gives_one_sentence_with_the_cause(tmp_path, damage, cause):
    damage(write_tiny_checkpoint(tmp_path))
    with pytest.raises(pgn.InputError, match=cause) as error:
        pgn.load(tmp_path)
    assert "\n" not in str(error.value)


def test_a_vocabulary_still_matches_with_windows_line_endings(tmp_path):
    words = write_tiny_checkpoint(tmp_path) / "vocabulary.txt"
    words.write_bytes(words.read_bytes().replace(b"\n", b"\r\n"))
    assert load_checkpoint(tmp_path).vocabulary.spellings[-4] == "U.S."


@pytest.mark.parametrize("last", ["config.json", "model.safetensors", "vocabulary.txt"])
def test_a_disk_that_fills_at_any_file_leaves_the_old_checkpoint(tmp_path, monkeypatch, last):
    def files():
        return {file.name: file.read_bytes() for file in tmp_path.iterdir()}

    def open_unless_full(path, mode="r", *rest, real=pathlib.Path.open, **others):
        if last in path.name and "w" in mode:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, mode, *rest, **others)

    write_tiny_checkpoint(tmp_path)
    before = files()
    monkeypatch.setattr(pathlib.Path, "open", open_unless_full)
    with pytest.raises(pgn.InputError, match=f"Cannot write .*{last}: No space left"):
        write_tiny_checkpoint(tmp_path, coverage=False)
    assert files() == before


@pytest.mark.parametrize("name", ["nope", "", "/no/such/folder", "tests/typo"])
def test_a_missing_model_lists_the_choices(name):
    with pytest.raises(pgn.InputError, match=r"no model .* pgn-coverage"):
        pgn.load(name)


def test_a_repo_id_is_fetched_from_the_hub(tmp_path, monkeypatch):
    folders = {"owner/tiny": write_tiny_checkpoint(tmp_path)}
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda name, **_: folders[name])
    assert pgn.load("owner/tiny").weights == pgn.load(tmp_path).weights
    with pytest.raises(pgn.InputError, match="could not be fetched"):
        pgn.load("owner/absent")


@pytest.mark.parametrize("name", bundled_models())
def test_each_bundled_model_loads_has_a_card_and_is_under_ten_megabytes(name):
    folder = bundled_models()[name]
    config = read_config(folder)
    assert config.description
    assert (
        config.is_pretrained or load_checkpoint(folder).config == config
    )  # a backbone is a download
    assert "ROUGE" in (folder / "README.md").read_text("utf-8")
    assert sum(file.stat().st_size for file in folder.iterdir()) < 10_000_000


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(1, True, "cuda"), (0, True, "mps"), (0, False, "cpu")]
)
def test_the_best_device_is_chosen(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(cuda))
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device().type == expected


@pytest.mark.parametrize("name", ["tpu", "cuda:99", "cuda:x", ""])
def test_a_device_that_is_not_here_is_refused(name):
    with pytest.raises(pgn.InputError, match="device"):
        choose_device(name)
