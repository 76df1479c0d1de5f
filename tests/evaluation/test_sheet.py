import csv
import json

import pytest

from tests.support import example, run_cli, write_tiny_checkpoint


@pytest.fixture
def sheet(tmp_path, capsys):
    rows = [{"article": example("news") + f" Item {n}.", "rival": "=RIVAL()"} for n in range(10)]
    source, sheet = tmp_path / "rows.jsonl", tmp_path / "sheet.csv"
    source.write_text("\n".join(map(json.dumps, rows)), "utf-8")
    model = write_tiny_checkpoint(tmp_path / "secret")
    command = ["evaluate", source, "--model", model, "--compare", "rival", "--sheet", sheet]
    assert not run_cli(capsys, *command)[0]
    assert run_cli(capsys, *command)[0] == 2  # it might hold labels by now
    return sheet


def read(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(sheet, rows):
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def filled(sheet):
    """The rival is false four times in ten, and has the main point in three of the other six."""
    fine = {"garbled": "n", "false": "No", "dangling": "0", "clutter": "n", "main_point": "Y"}
    rows = [row | fine for row in read(sheet)]
    for number, row in enumerate(row for row in rows if "RIVAL" in row["summary"]):
        row |= {"false": "y"} if number < 4 else {"main_point": "n"} if number < 7 else {}
    return rows


def test_the_sheet_is_blind_shuffled_and_safe_in_a_spreadsheet(sheet):
    rows = read(sheet)
    assert len(rows) == 30
    assert "secret" not in sheet.read_text("utf-8")
    rivals = [row for row in rows if "RIVAL" in row["summary"]]
    assert {row["summary"] for row in rivals} == {"'=RIVAL()"}
    assert len({row["id"][-1] for row in rivals}) > 1


def test_a_filled_sheet_is_scored_in_any_order_with_wilson_intervals(sheet, capsys):
    save(sheet, filled(sheet)[::-1])
    report = json.loads(run_cli(capsys, "evaluate", "--labels", sheet, "--json")[1])
    rival = report["systems"].pop("rival")["labels"]
    assert rival["sound"] == pytest.approx(
        {"count": 6, "share": 0.6, "low": 0.3127, "high": 0.8318}, abs=1e-4
    )
    assert rival["good"]["count"] == 3
    assert [own["labels"]["good"]["share"] for own in report["systems"].values()] == [1, 1]
    assert "60% [31%, 83%]" in run_cli(capsys, "evaluate", "--labels", sheet)[1]


def test_an_unfinished_sheet_is_refused_by_row(sheet, capsys):
    rows = filled(sheet)
    for broken in (rows[1:], [rows[0] | {"false": ""}, *rows[1:]], [*rows, rows[0]]):
        save(sheet, broken)
        status, _, errors = run_cli(capsys, "evaluate", "--labels", sheet)
        assert status == 2
        assert rows[0]["id"] in errors
