"""From each row's scores to means, bootstrap intervals and Markdown tables."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgn.evaluation.rouge import ROUGE_TYPES
from pgn.evaluation.run import Scores
from pgn.evaluation.statistics import ratios

_RESAMPLES = 1_000
_NOT_SHARES = {"words": "{:.1f}"} | dict.fromkeys(
    ["p_gen", "p_gen_in_spans", "p_gen_if_absent", "copy_share"], "{:.2f}"
)


def make_report(scores: Scores) -> dict[str, Any]:
    tables = {
        system: np.array([[row[name] for name in ROUGE_TYPES] for row in rows])
        for system, rows in scores.rouge.items()
    }
    model, publishers = next(iter(tables)), np.array(scores.publishers)
    return {
        "articles": len(publishers),
        "model": model,
        "systems": {
            system: {
                "rouge": _with_intervals(table),
                "model_minus_this": None
                if system == model
                else _with_intervals(tables[model] - table),
                "by_publisher": {
                    publisher: table[publishers == publisher].mean(0).tolist()
                    for publisher in sorted(set(scores.publishers) - {""})
                },
                "statistics": ratios(scores.counts[system]),
            }
            for system, table in tables.items()
        },
    }


def format_report(report: dict[str, Any]) -> str:
    systems, model = report["systems"], report["model"]
    names = ["ROUGE-1", "ROUGE-2", "ROUGE-Lsum"]
    publishers = list(systems[model]["by_publisher"])
    scores = [
        [name, *_spread(system["rouge"], "")]
        + [" / ".join(f"{mean:.2f}" for mean in means) for means in system["by_publisher"].values()]
        for name, system in systems.items()
    ]
    differences = [
        [name, *_spread(system["model_minus_this"], "+")]
        for name, system in systems.items()
        if name != model
    ]
    return "\n\n".join(
        [
            f"{report['articles']:,} articles. Brackets hold 95% bootstrap intervals.",
            markdown_table(["system", *names, *publishers], scores),
            markdown_table([f"{model} minus", *names], differences),
            format_statistics(systems),
        ]
    )


def format_statistics(systems: dict[str, Any]) -> str:
    rows = [
        [figure.replace("_", " ")]
        + [_figure(figure, system["statistics"].get(figure)) for system in systems.values()]
        for figure in next(iter(systems.values()))["statistics"]
    ]
    return markdown_table(["", *systems], rows)


def _with_intervals(table: NDArray[np.float64]) -> dict[str, dict[str, float]]:
    random = np.random.default_rng(0)
    means = [table[random.integers(len(table), size=len(table))].mean(0) for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5], axis=0)
    return {
        name: {"mean": float(table[:, i].mean()), "low": float(low[i]), "high": float(high[i])}
        for i, name in enumerate(ROUGE_TYPES)
    }


def _spread(scores: dict[str, dict[str, float]], sign: str) -> list[str]:
    return [
        f"{s['mean']:{sign}.2f} [{s['low']:{sign}.2f}, {s['high']:{sign}.2f}]"
        for s in scores.values()
    ]


def _figure(name: str, value: float | None) -> str:
    return "" if value is None else _NOT_SHARES.get(name, "{:.1%}").format(value)


def markdown_table(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
