"""What the browser is sent: a trace, and the few things about it that only Python can work out."""

from typing import Any

from pgn import Trace
from pgn.checking.findings import find_leaps, find_problems, mark_words
from pgn.checkpoints.config import CheckpointConfig
from pgn.viz.latex import to_latex
from pgn.viz.svg import summary_svg
from pgn.viz.table import to_csv

from .controls import UNAIDED

View = dict[str, Any]

# By the figures in docs/results.md.
_BADGES = {"pgn-coverage": "fast, reads best", "bart-pointer": "best ROUGE"}
_TEACHING_MODELS = {"seq2seq", "pointer-net", "pgn"}
_DERIVED_GATE = "This gate is derived from the model’s attention, not learned, and decides nothing."
_TAUGHT_GATE = "This gate was taught to prefer copying, where the LSTM’s learned it unaided."


def inspector_view(
    trace: Trace, config: CheckpointConfig | None, with_findings: bool = False
) -> View:
    """`config` is that of the trace's model, where it is known."""
    view = {
        "trace": trace.model_dump(mode="json"),
        # Written now, so that saving one needs no server.
        "files": {"svg": summary_svg(trace), "latex": to_latex(trace), "csv": to_csv(trace)},
        "leaps": _leaps(trace),
        "gateNote": config and _gate_note(trace.model, config),
        "network": _network(trace, config),
        "lacks": {"decoding": "Nothing runs here."},
    }
    if with_findings:
        findings = [
            {"kind": kind, "steps": [steps.start, steps.stop], "message": message}
            for kind, steps, message in find_problems(trace)
        ]
        return {**view, "findings": findings}
    return view


def what_if_view(trace: Trace, config: CheckpointConfig | None) -> View:
    """With `lacks`: for each what-if that cannot be run, the reason."""
    lacks: dict[str, str | None] = {}
    if config is None:
        lacks["decoding"] = "This trace came from weights that are not here, so it cannot be rerun."
    if config and (config.has_derived_gate or not config.has_gate):
        is_derived = config.has_derived_gate
        lacks["force_p_gen"] = (
            "it is only derived" if is_derived else _gate_note(trace.model, config)
        )
    if config and not config.has_coverage:
        reason = "’s backbone has none" if config.is_pretrained else " was trained without it"
        lacks["coverage"] = f"{trace.model}{reason}."
    if trace.options.get("force_p_gen") is not None:
        lacks |= {
            aid: "off while the gate is fixed" for aid in UNAIDED if not trace.options.get(aid)
        }
    if config and not config.can_retell:
        lacks["retell"] = f"{trace.model} cannot be held to that."
    has_heads = bool(config and config.is_pretrained)
    return {**inspector_view(trace, config), "lacks": lacks, "hasHeads": has_heads}


def comparison_row(trace: Trace, config: CheckpointConfig, reference: str) -> View:
    from pgn.evaluation.rouge import rouge

    trained = "Its pointer was trained" if config.is_pretrained else "Trained"
    origin = f"{trained} for {config.training_minutes:.0f} minutes."
    return {
        "trace": trace.model_dump(mode="json", exclude={"tokens": {"__all__": {"candidates"}}}),
        "marks": mark_words(trace),
        "leaps": _leaps(trace),
        "title": trace.model,
        "note": f"{config.description} {_DERIVED_GATE if config.has_derived_gate else origin}",
        "rouge": rouge(reference, trace.summary) if reference else None,
    }


def model_note(
    name: str, config: CheckpointConfig, device: str, seconds: float | None, download_megabytes: int
) -> View:
    """What the picker says of a model."""
    cost = f"Runs on {device}"
    if seconds is not None:
        cost = f"About {round(seconds) if seconds >= 1 else f'{seconds:.1g}'} s on {device}"
    if download_megabytes:
        cost += f", after a download of {download_megabytes:,} MB on first use"
    elif config.is_pretrained:
        cost += f"; its {config.download_megabytes:,} MB are downloaded"
    else:
        cost += "; nothing to download"
    return {
        "purpose": config.description,
        "cost": f"{cost}.",
        "badge": _BADGES.get(name),
        "teaches": name in _TEACHING_MODELS,
        "isSmall": not config.is_pretrained,
        "download": download_megabytes,
        "defaults": config.options.model_dump(mode="json"),
    }


def _leaps(trace: Trace) -> list[View]:
    return [{"step": leap.steps.start, "message": leap.message} for leap in find_leaps(trace)]


def _network(trace: Trace, config: CheckpointConfig | None) -> View | None:
    """The parts that the diagram has. An imported trace lacks the numbers for one."""
    if not trace.tokens or any(token.prob is None for token in trace.tokens):
        return None
    gates = {token.p_gen for token in trace.tokens}
    is_derived = any(notice.code == "derived_gate" for notice in trace.notices)
    is_forced = trace.options.get("force_p_gen") is not None
    return {
        "copies": config.can_copy if config else is_forced or gates != {1},
        "generates": config.can_generate if config else is_forced or gates != {0},
        "isPretrained": is_derived or bool(config and config.is_pretrained),
        "isDerived": is_derived,
    }


def _gate_note(name: str, config: CheckpointConfig) -> str | None:
    if not config.has_gate:
        return f"{name} has no gate: it only {'copies' if config.can_copy else 'generates'}."
    if config.has_derived_gate:
        return _DERIVED_GATE
    return _TAUGHT_GATE if config.is_pretrained else None
