import json
from pathlib import Path

import datasets
import pytest

from pgn import InputError
from pgn.training.data import corpus
from pgn.training.data.corpus import prepare
from pgn.training.data.splits import Columns, find_splits

COLUMNS = Columns("text", "gist")
ROWS = [{"text": f"Cat {n} sat.\n\nIt ran.", "gist": f"Cat {n}\nIt ran"} for n in range(22)]


def write_jsonl(path, rows):
    path.with_suffix(".jsonl").write_text("\n".join(map(json.dumps, rows)))


def write_csv(path, rows):
    datasets.Dataset.from_list(rows).to_csv(path.with_suffix(".csv"))


def write_parquet(path, rows):
    datasets.Dataset.from_list(rows).to_parquet(path.with_suffix(".parquet"))


def write_stories(path, rows):
    path.mkdir()
    for n, row in enumerate(rows):
        story = "\n\n@highlight\n\n".join([row["text"], *row["gist"].splitlines()])
        (path / f"{n:02}.story").write_bytes(story.replace("\n", "\r\n").encode("utf-8-sig"))


def numbers(data, cache):
    """For each split, which rows it holds."""
    found = []
    for split in find_splits(data, COLUMNS):
        rows = prepare(split, COLUMNS, 400, cache)
        examples = rows.read(range(len(rows)))
        for article, _, summary in examples:
            assert summary == ["cat", article[1], ".", "it", "ran", "."]
        found.append([int(example.article[1]) for example in examples])
    return found


@pytest.mark.parametrize("write", [write_jsonl, write_csv, write_parquet, write_stories])
def test_every_form_gives_the_same_examples(tmp_path, write):
    write(tmp_path / "train", ROWS[:3])
    write(tmp_path / "validation", ROWS[3:5])
    assert numbers(tmp_path, tmp_path / "cache") == [[0, 1, 2], [3, 4]]


@pytest.mark.parametrize("write", [write_parquet, write_stories])
def test_without_a_validation_split_some_rows_are_held_out(tmp_path, write):
    write(tmp_path / "all", ROWS)
    [data] = tmp_path.iterdir()
    assert numbers(data, tmp_path / "cache") == [[0, *range(2, 21)], [1, 21]]


def test_a_hub_data_set_is_streamed_by_name_and_config(tmp_path, monkeypatch):
    write_parquet(tmp_path / "train", ROWS[:3])
    write_parquet(tmp_path / "validation", ROWS[3:5])
    load, asked = datasets.load_dataset, []

    def load_local_copy(*names, **settings):
        asked.append(names)
        return load(str(tmp_path), **settings, cache_dir=tmp_path / ".hub")

    monkeypatch.setattr(datasets, "load_dataset", load_local_copy)
    assert numbers(Path("owner/news:3.0.0"), tmp_path / ".cache") == [[0, 1, 2], [3, 4]]
    assert asked == [("owner/news", "3.0.0")]


def test_a_damaged_file_or_an_empty_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nor a folder with"):
        find_splits(tmp_path, COLUMNS)
    (tmp_path / "train.parquet").write_bytes(b"PAR1 cut short")
    with pytest.raises(InputError, match=r"Cannot read .*train\.parquet"):
        numbers(tmp_path, tmp_path / "cache")


def test_rare_words_are_forgotten_and_common_ones_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "_MOST_WORDS", 12)
    write_jsonl(tmp_path / "train", ROWS)
    rows = prepare(find_splits(tmp_path, COLUMNS)[0], COLUMNS, 400, tmp_path / "cache")
    words = rows.vocabulary(1000)[0].keys[4:]
    assert set(words[:5]) == {"cat", "sat", "it", "ran", "."}
    assert len(words) < 20
