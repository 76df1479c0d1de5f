import hashlib
import json
import random
import shutil

import pytest
import torch

import pgn
from pgn.checkpoints.store import load_checkpoint
from pgn.io.outputs import locked
from pgn.runtime.distributed import DistributedContext
from pgn.text.vocabulary import PAD, START, STOP
from pgn.training import loop, text
from pgn.training.data.batches import batch_order, make_batch
from pgn.training.data.corpus import Example, prepare
from pgn.training.data.references import reference_keys
from pgn.training.data.splits import Columns, file_split
from pgn.training.presets import PRESETS
from tests.support import CPU, FILES, VOCABULARY, run_cli, run_in_two_processes

FILLER = "the cat dog sat ran on mat park big and".split()
SMALL = {
    "model.vocabulary_size": 19,  # the filler and the fixed words, but no name
    "model.embedding_size": 16,
    "model.encoder_size": 16,
    "model.decoder_size": 16,
    "model.attention_size": 16,
    "options.min_length": 0,
    "batch_size": 16,
    "warmup_steps": 5,
    "validate_every": 4,
    "validation_size": 8,
    "bfloat16": False,
    "lead_only": False,
}
FLAGS = [f"--set={name}={json.dumps(value)}" for name, value in SMALL.items()]


def toy_row(rng):
    """The summary is a name that is new each time, which must be copied, and a generated word."""
    name, decoy = ("".join(rng.choices("bcdfgklmz", k=8)).title() for _ in range(2))
    words = rng.choices(FILLER, k=8)
    for phrase in (f"mayor {name}", decoy):
        words.insert(rng.randrange(len(words) + 1), phrase)
    return {"article": " ".join(words) + " today.", "highlights": f"{name} won"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("data"), random.Random(0)
    for split, size in [("train", 600), ("validation", 20)]:
        (folder / f"{split}.jsonl").write_text(
            "\n".join(json.dumps(toy_row(rng)) for _ in range(size))
        )
    return folder


def prepared(file):
    return prepare(file_split([file], Columns()), Columns(), 400, file.parent)


def train(data, out, preset="pgn", init=None, **changes):
    short = {"reward.min_length": 2, "reward.max_length": 5} if PRESETS[preset].reward else {}
    recipe = PRESETS[preset].updated(SMALL | short | changes)
    text.train(data, out, recipe, Columns(), init, "cpu")
    return load_checkpoint(out)


@pytest.mark.parametrize(("preset", "rate"), [("paper", 0.5), ("pgn-coverage", 0.02)])
def test_a_tiny_model_learns_to_copy_names_that_it_has_never_seen(data, tmp_path, preset, rate):
    train(data, tmp_path / "toy", preset, steps=150, validate_every=150, learning_rate=rate)
    rng = random.Random(1)
    rows = [toy_row(rng) for _ in range(20)]
    traces = pgn.load(tmp_path / "toy").summarize_many(row["article"] for row in rows)
    assert [trace.summary for trace in traces] == [f"{row['highlights']}." for row in rows]
    assert {(trace.tokens[0].origin, trace.tokens[1].origin) for trace in traces} == {
        ("copied", "generated")
    }


@pytest.mark.parametrize("preset", ["paper", "pgn", "pgn-faithful"])
def test_a_stopped_run_ends_with_the_same_weights_as_an_unbroken_one(
    data, tmp_path, monkeypatch, preset
):
    unbroken = train(data, tmp_path / "a", preset, steps=10)
    steps_run = []

    def stop_once_at_step_six(reports, _console):
        for report in reports:
            steps_run.append(report.step)
            if len(steps_run) == 6:
                raise KeyboardInterrupt

    monkeypatch.setattr(loop, "show_progress", stop_once_at_step_six)
    with pytest.raises(KeyboardInterrupt):
        train(data, tmp_path / "b", preset, steps=10)
    assert train(data, tmp_path / "b", preset, steps=10).weights_hash == unbroken.weights_hash
    assert steps_run == [*range(1, 7), *range(5, 11)]  # the last save was at step 4
    logged = (tmp_path / "b" / "metrics.jsonl").read_text().splitlines()
    assert [json.loads(line)["step"] for line in logged] == [4, 8, 10]


@pytest.mark.parametrize(
    ("preset", "released"),
    [("pgn", "014d755fa27e"), ("pgn-rewarded", "9136e748ab50"), ("paper", "48d56b0eeb17")],
)
def test_a_preset_still_matches_the_runs_that_a_release_started(preset, released):
    assert hashlib.sha256(PRESETS[preset].model_dump_json().encode()).hexdigest()[:12] == released


@pytest.mark.parametrize("setting", ["vocabulary_weight", "front_matter"])
def test_a_setting_that_is_off_by_default_changes_the_run_when_set(data, tmp_path, setting):
    plain = train(data, tmp_path / "a", steps=2)
    assert train(data, tmp_path / "b", steps=2, **{setting: 1}).weights_hash != plain.weights_hash
    with pytest.raises(pgn.InputError, match="other settings"):
        train(data, tmp_path / "b", steps=2)


def test_a_coverage_phase_starts_from_the_given_model(data, tmp_path):
    first = train(data, tmp_path / "a", steps=4)
    second = train(
        data, tmp_path / "b", "pgn-coverage", str(tmp_path / "a"), steps=2, learning_rate=1e-4
    )
    assert second.config.model.coverage
    assert second.model.attention.w_c.abs().sum() > 0
    torch.testing.assert_close(second.model.V.weight, first.model.V.weight, atol=1e-3, rtol=0)


@pytest.mark.parametrize("preset", ["seq2seq", "pointer-net"])
def test_either_parent_can_start_from_a_pointer_generator(data, tmp_path, preset):
    first = train(data, tmp_path / "a", steps=2).model
    init = str(tmp_path / "a")
    second = train(data, tmp_path / "b", preset, init, steps=2, learning_rate=1e-9)
    assert not second.config.has_gate
    network = getattr(second.model, "network", second.model)
    for layer in ("encoder.leftward", "decoder", "attention"):
        torch.testing.assert_close(
            network.get_submodule(layer).state_dict(), first.get_submodule(layer).state_dict()
        )


def test_training_never_overwrites_another_run_or_model(data, tmp_path):
    before = train(data, tmp_path / "a", steps=2).weights_hash
    with pytest.raises(pgn.InputError, match="other settings"):
        train(data, tmp_path / "a", steps=3)
    (tmp_path / "a" / "resume.safetensors").unlink()
    with pytest.raises(pgn.InputError, match="overwrite"):
        train(data, tmp_path / "a", steps=2)
    assert load_checkpoint(tmp_path / "a").weights_hash == before


def test_a_run_knows_its_data_by_content_and_not_by_size_or_place(data, tmp_path):
    train(data, tmp_path / "a", steps=2)
    config = tmp_path / "a" / "config.json"
    config.write_text(config.read_text().replace('"description": "', '"description": "Mine. '))
    before = {file: file.read_bytes() for file in (tmp_path / "a").glob("[!c]*")}
    moved = shutil.copytree(data, tmp_path / "moved")
    assert train(moved, tmp_path / "a", steps=2).config.description.startswith("Mine.")
    rows = (moved / "train.jsonl").read_text().splitlines()
    (moved / "train.jsonl").write_text("\n".join(rows[::-1]))  # the vocabulary is the same
    with pytest.raises(pgn.InputError, match="other settings or data"):
        train(moved, tmp_path / "a", steps=2)
    assert {file: file.read_bytes() for file in before} == before


def test_a_run_that_version_0_1_started_keeps_its_vocabulary(tmp_path, capsys):
    release = FILES / "release-0.1"
    out = shutil.copytree(release / "stopped-text", tmp_path / "run")
    word = (out / "vocabulary.txt").read_text().split()[-1]
    (tmp_path / "rows.jsonl").write_text((release / "rows.jsonl").read_text().replace(word, "zebu"))
    _, *flags = json.loads((release / "runs.json").read_bytes())["text"]["flags"].split()
    status, _, message = run_cli(capsys, "train", tmp_path / "rows.jsonl", "--out", out, *flags)
    assert (status, "other settings or data" in message) == (2, True)
    assert "zebu" not in (out / "vocabulary.txt").read_text()


def test_a_run_mends_what_a_kill_between_its_files_left(data, tmp_path):
    before, log = (
        train(data, tmp_path / "a", steps=2).weights_hash,
        tmp_path / "a" / "metrics.jsonl",
    )
    logged = log.read_text()
    log.write_text(f'{logged}{{"step": 3}}\n{{"step": 1, "minu')
    (tmp_path / "a" / "config.json").unlink()
    assert train(data, tmp_path / "a", steps=2).weights_hash == before
    assert log.read_text() == logged


def test_a_second_run_cannot_train_into_the_same_folder(data, tmp_path):
    (tmp_path / "a").mkdir()
    with locked(tmp_path / "a"), pytest.raises(pgn.InputError, match="Another run"):
        train(data, tmp_path / "a", steps=2)


def test_the_command_trains_for_a_time_and_reports_validation(data, tmp_path, capsys):
    status, _, err = run_cli(
        capsys, "train", data, "--out", tmp_path / "a", "--minutes", "0.005", *FLAGS
    )
    assert status == 0
    assert "validation loss" in err
    last = json.loads((tmp_path / "a" / "metrics.jsonl").read_text().splitlines()[-1])
    assert f"{last['validation_loss']}]" in (tmp_path / "a" / "curves.html").read_text("utf-8")
    assert pgn.load(tmp_path / "a").summarize("the cat sat on mayor Zed.").tokens


def test_an_output_folder_that_cannot_be_made_is_one_line(data, capsys):
    status, _, err = run_cli(capsys, "train", data, "--out", data / "train.jsonl" / "run")
    assert (status, err.strip().count("\n")) == (2, 0)
    assert "Cannot write" in err


def test_two_processes_learn_what_one_does_from_the_same_batches(data, tmp_path):
    alone = train(data, tmp_path / "a", "paper", steps=4, batch_size=32)
    flags = ["--out", tmp_path / "b", "--preset=paper", "--steps=4", "--device=cpu", *FLAGS]
    run_in_two_processes("train", data, *flags)
    together = load_checkpoint(tmp_path / "b")
    torch.testing.assert_close(
        together.model.state_dict(), alone.model.state_dict(), atol=2e-3, rtol=2e-3
    )


def test_each_process_takes_its_own_share_of_a_batch(data):
    corpus = prepared(data / "validation.jsonl")

    def first_batch(batch_size, *place):
        recipe = PRESETS["pgn"].updated(SMALL | {"batch_size": batch_size})
        world = DistributedContext(CPU, *place)
        return next(text.TextTask(recipe, None, world, None, None, corpus, corpus).batches())

    assert sorted(first_batch(3, 0, 2) + first_batch(3, 1, 2)) == sorted(first_batch(6))


def test_unusable_rows_are_skipped_and_counted(tmp_path):
    good = {"article": "A cat sat.", "highlights": "A cat"}
    bad = [{**good, "article": blank} for blank in ["", " \n", "\u200b", None]] + [
        {**good, "highlights": ""},
        [1],
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join([*map(json.dumps, [*bad, good]), "{"]))
    corpus = prepared(tmp_path / "rows.jsonl")
    assert corpus.skipped == 7
    assert corpus.read(range(len(corpus))) == [
        (["a", "cat", "sat", "."], [0] * 4, ["a", "cat", "."])
    ]


def test_an_epoch_draws_each_row_as_often_as_its_publisher_says(tmp_path):
    rows = [{"article": "A cat.", "highlights": "Cat", "publisher": name} for name in "aabb"]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    order = batch_order(prepared(tmp_path / "rows.jsonl"), 3, {"b": 2}, 0)
    assert sorted(next(order) + next(order)) == [0, 1, 2, 2, 3, 3]


def test_each_epoch_is_shuffled_anew(data):
    order = batch_order(prepared(data / "validation.jsonl"), 20, {}, 0)
    first, second = next(order), next(order)
    assert first != second
    assert sorted(first) == sorted(second)


def test_lead_only_draws_the_rows_whose_summary_opens_with_the_lead(tmp_path):
    article = f"The river flooded Harlow overnight. {'It did. ' * 20}Four people were hurt."
    summaries = ["Four people were hurt\nRiver flooded Harlow", "River flooded Harlow homes"]
    rows = [json.dumps({"article": article, "highlights": summary}) for summary in summaries]
    (tmp_path / "rows.jsonl").write_text("\n".join(rows))
    corpus = prepared(tmp_path / "rows.jsonl")
    assert next(batch_order(corpus, 2, {}, 0, lead_only=True)) == [1, 1]


def test_targets_are_one_step_ahead_and_a_cut_summary_does_not_stop():
    examples = [Example(["cat", "zed"], [0, 0], summary) for summary in (["zed"], ["cat"] * 5)]
    batch, cat, zed = (
        make_batch(examples, VOCABULARY, 3, CPU),
        VOCABULARY.ids["cat"],
        len(VOCABULARY),
    )
    assert batch.previous.tolist() == [[START, zed, PAD], [START, cat, cat]]
    assert batch.target.tolist() == [[zed, STOP, PAD], [cat, cat, cat]]


def test_references_lose_their_page_furniture():
    summary = "NEW: Dam fails\nA. Writer: It was old\nPolice: None hurt.\nCLICK HERE\nread: x"
    assert (
        " ".join(reference_keys(summary, {"police"}))
        == "dam fails . it was old . police : none hurt ."
    )


def test_the_learning_rate_rises_holds_and_falls():
    recipe = PRESETS["pgn"].updated({"learning_rate": 1, "warmup_steps": 3, "cooldown": 0.5})
    rates = [
        recipe.rate(step, progress) for step, progress in [(0, 0), (9, 0.4), (9, 0.75), (9, 1)]
    ]
    assert rates == [0.25, 1, 0.5, 0]
