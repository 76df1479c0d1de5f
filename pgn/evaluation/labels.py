"""The figures of a filled labelling sheet."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scipy.stats import binomtest

from pgn.errors import InputError, unreadable
from pgn.evaluation.report import format_statistics, markdown_table
from pgn.evaluation.sheet import LABELS, key_path
from pgn.io.rows import Row, read_rows

Labels = dict[str, bool]

_ANSWERS = dict.fromkeys(["y", "yes", "1", "true"], True) | dict.fromkeys(
    ["n", "no", "0", "false"], False
)


def _is_sound(labels: Labels) -> bool:
    return not (labels["garbled"] or labels["false"])


_FIGURES: dict[str, Callable[[Labels], bool]] = {
    "sound": _is_sound,
    "good": lambda labels: _is_sound(labels) and labels["main_point"],
    "dangling_or_clutter": lambda labels: labels["dangling"] or labels["clutter"],
}


def score_sheet(sheet: Path) -> dict[str, Any]:
    systems, statistics = _read_key(key_path(sheet))
    labelled: dict[str, Labels] = {}
    for row in read_rows(sheet, "id"):
        if isinstance(row, InputError):
            raise row
        name = str(row.get("id", "")).strip()
        if name not in systems or name in labelled:
            raise InputError(f'Row "{name}" of {sheet} comes twice, or is not in its key.')
        labelled[name] = {label: _answer(row, label) for label in LABELS}
    if missing := [name for name in systems if name not in labelled]:
        raise InputError(f"{sheet} has lost {len(missing):,} rows, the first being {missing[0]}.")

    def figures(system: str) -> dict[str, Any]:
        rows = [labels for name, labels in labelled.items() if systems[name] == system]
        counts = {name: sum(map(holds, rows)) for name, holds in _FIGURES.items()}
        counts |= {label: sum(labels[label] for labels in rows) for label in LABELS}
        shares = {name: _with_interval(count, len(rows)) for name, count in counts.items()}
        return {"labels": shares, "statistics": statistics[system]}

    return {
        "articles": len(labelled) // len(statistics),
        "systems": {system: figures(system) for system in statistics},
    }


def format_labels(report: dict[str, Any]) -> str:
    systems = report["systems"]
    rows = [
        [figure.replace("_", " ")]
        + [
            "{share:.0%} [{low:.0%}, {high:.0%}]".format(**s["labels"][figure])
            for s in systems.values()
        ]
        for figure in (*_FIGURES, *LABELS)
    ]
    return "\n\n".join(
        [
            f"{report['articles']:,} articles. Brackets hold 95% Wilson intervals.",
            markdown_table(["", *systems], rows),
            format_statistics(systems),
        ]
    )


def _read_key(path: Path) -> tuple[dict[str, str], dict[str, Any]]:
    try:
        key = json.loads(path.read_bytes())
        return dict(key["systems"]), dict(key["statistics"])
    except OSError as error:
        raise unreadable(path, error) from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged, or is not a sheet's key.") from None


def _answer(row: Row, label: str) -> bool:
    answer = str(row.get(label, "")).strip().lower()
    if answer not in _ANSWERS:
        raise InputError(f'Row {row["id"]} has "{answer:.20}" under {label}: write y or n.')
    return _ANSWERS[answer]


def _with_interval(count: int, total: int) -> dict[str, float]:
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return {"count": count, "share": count / total, "low": float(low), "high": float(high)}
