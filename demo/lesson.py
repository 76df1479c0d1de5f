"""The lesson's five stops: what each runs on an article, and whether its effect shows there.

Nothing is assumed of the weights. static/learn/stops.js has the words.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple, Protocol

from pgn import Trace
from pgn.checking.findings import mark_words
from pgn.trace import SummaryToken

_LOOKING = 0.2  # attention on a word, for the model to be looking at it
_JOINING_WORDS = ("Meanwhile", "However", "Reportedly", "Furthermore", "Nevertheless")
_FEWEST_REPEATS = 5
# A short summary may lack an effect that a longer one has. The model's own length comes first.
_LENGTHS = [{}, *({"min_length": least, "max_length": least + 40} for least in (70, 100, 150))]
_WORDS_AROUND = 3
_SWAPS_TRIED = 4


class Run(Protocol):
    def __call__(self, model: str, **options: Any) -> Trace: ...


class Scene(NamedTuple):
    trace: Trace
    step: int = 0


class Showing(NamedTuple):
    """Around a stop's one thing to do. There is no `after` if the effect does not show."""

    before: Scene
    after: Scene | None = None
    facts: dict[str, Any] | None = None


def unknown_name(run: Run) -> Showing:
    trace = run("seq2seq")
    misses = [
        (weight, -step, source)
        for step, token in enumerate(trace.tokens)
        if token.text == "[UNK]"
        for source, weight in enumerate(token.attention, token.attention_start)
        if weight >= _LOOKING and _is_rare_name(trace, source)
    ]
    if not misses:
        return Showing(Scene(trace))
    weight, step, source = max(misses)
    facts = {"step": -step, "name": _word(trace, source), "weight": weight}
    return Showing(Scene(trace, max(-step - 1, 0)), Scene(trace, -step), facts)


def only_copies(run: Run) -> Showing:
    trace = run("pointer-net")
    step = _copied_name(trace)
    absent = next((word for word in _JOINING_WORDS if word.lower() not in trace.text.lower()), None)
    if step is None or absent is None:
        return Showing(Scene(trace))
    facts = {"step": step, "name": trace.tokens[step].text, "absent": absent}
    return Showing(Scene(trace, step), Scene(run("pointer-net", prefix=absent)), facts)


def gate(run: Run) -> Showing:
    """The visitor moves the gate, so the page asks for the summary that comes after."""
    tried = []
    for lengths in _LENGTHS[:-1]:
        trace = run("pgn-coverage", **lengths)
        tried.append(trace)
        step = _copied_name(trace)
        generated = [
            (token.kind == "new", token.p_gen, index)
            for index, token in enumerate(trace.tokens)
            if token.origin == "generated" and (token.p_gen or 0) > 0.5 and token.text.isalpha()
        ]
        if step is not None and generated:
            facts = {"step": step, "name": trace.tokens[step].text, "generated": max(generated)[-1]}
            facts["isLengthened"] = bool(lengths)
            return Showing(Scene(trace, step), Scene(trace, step), facts)
    return Showing(Scene(tried[0]))


def repetition(run: Run) -> Showing:
    """A model repeats itself most when it has run out of things to say, so it may be kept going."""
    tried = []
    for lengths in _LENGTHS:
        plain = run("pgn", **lengths)
        tried.append(plain)
        repeats = _repeats(plain)
        returns = [step for step in repeats if _coverage_at_peak(plain, step) > 0.5]
        if len(repeats) < _FEWEST_REPEATS or not returns:
            continue
        limits = {name: plain.options[name] for name in ("min_length", "max_length")}
        covered = run("pgn-coverage", **limits)
        if 2 * len(_repeats(covered)) <= len(repeats):
            # Well inside a repeated run, where all the words in view have been used.
            inside = [s for s in returns if {s - 2, s - 1, s + 1} <= {*repeats}]
            step = next((s for s in inside if _is_telling(plain.tokens[s])), returns[0])
            counts = [len(repeats), len(_repeats(covered))]
            facts = {"step": step, "repeats": counts, "isLengthened": bool(lengths)}
            return Showing(Scene(plain, step), Scene(covered, _fresh_step(covered, step)), facts)
    return Showing(Scene(tried[0]))


def wrong_copy(run: Run) -> Showing:
    """The rest of the summary is kept. Left free, the model would go on from the new word's own
    place in the article, and the sentence would be true again."""
    trace = run("pgn-coverage")
    same_length = {"sentences": min(len(trace.summary.splitlines()), 10)}
    for step, source in islice(_swaps(trace), _SWAPS_TRIED):
        prefix = [token.id for token in trace.tokens]
        prefix[step] = trace.source[source].id
        other = run("pgn-coverage", prefix=prefix, **same_length)
        if other.tokens[step].origin == "copied":
            facts = {
                "step": step,
                "right": trace.tokens[step].text,
                "wrong": other.tokens[step].text,
                "article": _in_article(trace, trace.tokens[step].source_index or 0),
                "summary": _in_summary(other, step),
            }
            return Showing(Scene(trace, step), Scene(other, step), facts)
    return Showing(Scene(trace))


STOPS: list[Callable[[Run], Showing]] = [unknown_name, only_copies, gate, repetition, wrong_copy]


def _word(trace: Trace, source: int) -> str:
    return trace.text[trace.source[source].start : trace.source[source].end]


def _around(index: int) -> slice:
    return slice(max(index - _WORDS_AROUND, 0), index + _WORDS_AROUND + 1)


def _in_article(trace: Trace, source: int) -> str:
    """A word with its neighbours in the sentence."""
    words = [
        w for w in trace.source[_around(source)] if w.sentence == trace.source[source].sentence
    ]
    return trace.text[words[0].start : words[-1].end].strip(" ,.")


def _in_summary(trace: Trace, step: int) -> str:
    word, words = trace.tokens[step], trace.tokens[_around(step)]
    before = trace.summary[words[0].start : word.start].rpartition("\n")[2]
    after = trace.summary[word.start : words[-1].end].partition("\n")[0]
    return (before + after).strip(" ,.")


def _is_rare_name(trace: Trace, source: int) -> bool:
    return trace.source[source].oov and _word(trace, source).istitle()


def _copied_name(trace: Trace) -> int | None:
    """The step of the first rare name that was copied with confidence."""
    for step, token in enumerate(trace.tokens):
        source = token.source_index
        if source is not None and _is_rare_name(trace, source) and (token.prob or 0) > 0.5:
            return step
    return None


def _is_telling(token: SummaryToken) -> bool:
    """Not a little word, which would be lost in the sentence that quotes it."""
    return token.origin == "copied" and len(token.text) > 4


def _repeats(trace: Trace) -> list[int]:
    return [step for step, mark in enumerate(mark_words(trace)) if mark == "repeat"]


def _attention(token: SummaryToken, source: int) -> float:
    offset = source - token.attention_start
    return token.attention[offset] if 0 <= offset < len(token.attention) else 0


def _coverage_at_peak(trace: Trace, step: int) -> float:
    token = trace.tokens[step]
    peak = token.attention_start + token.attention.index(max(token.attention))
    return sum(_attention(earlier, peak) for earlier in trace.tokens[:step])


def _fresh_step(trace: Trace, near: int) -> int:
    """The nearest step that is looking at a word which it has not used."""
    return min(
        range(len(trace.tokens)), key=lambda s: (_coverage_at_peak(trace, s) > 0.2, abs(s - near))
    )


def _swaps(trace: Trace) -> Iterator[tuple[int, int]]:
    """Each copied number, then each copied name, with another of its kind that was read."""
    read = [index for index, token in enumerate(trace.source) if token.read]

    def is_number(index: int) -> bool:
        return _word(trace, index).replace(",", "").isdigit()

    def is_lone_name(index: int) -> bool:
        """Half of a name, or a word that opens a sentence, would make nonsense and not a claim."""
        near = [_word(trace, i) for i in (index - 1, index + 1) if 0 <= i < len(trace.source)]
        is_inside = index > 0 and near[0].islower()
        return is_inside and _word(trace, index).istitle() and not near[-1].istitle()

    for is_kind in (is_number, is_lone_name):
        others = list(filter(is_kind, read))
        for step, token in enumerate(trace.tokens):
            right = token.source_index
            if token.origin != "copied" or right not in others or right is None:
                continue
            sentence = trace.source[right].sentence
            near = {trace.source[i].id for i in others if trace.source[i].sentence == sentence}
            rivals = [
                # One of the same shape reads best, and a rare one can only have been copied.
                (
                    trace.source[index].oov == trace.source[right].oov or is_kind is is_number,
                    -abs(len(_word(trace, index)) - len(token.text)) * (is_kind is is_number),
                    trace.source[index].oov,
                    _attention(token, index),
                    index,
                )
                for index in others
                if trace.source[index].id not in near
            ]
            if rivals:
                yield step, max(rivals)[-1]
