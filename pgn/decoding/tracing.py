"""From the decoder's decisions to a Trace."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pgn.decoding.article import Article
from pgn.decoding.branches import Branch, search_nodes
from pgn.decoding.decisions import Decision
from pgn.runtime.turns import pause
from pgn.text.detokenizing import Word, Written
from pgn.trace import (
    ATTENDED,
    Candidate,
    Contender,
    SearchNode,
    Section,
    Skipped,
    SourceToken,
    SummaryToken,
    Trace,
    round_attention,
    with_kinds,
)

_FAINTEST_CONTENDER = 1e-4


class Passage(NamedTuple):
    """The part of a summary that was decoded from one section of the article."""

    section: range
    decisions: Sequence[Decision]
    given: Sequence[Word] = ()  # its first words, if a user wrote them
    tree: Sequence[Branch] = ()


def write_summary(article: Article, passages: Sequence[Passage]) -> Written:
    return _write(article, passages, [_chosen(article, passage) for passage in passages])


def build_trace(article: Article, passages: Sequence[Passage], **provenance: Any) -> Trace:
    chosen = [_chosen(article, passage) for passage in passages]
    prose = _write(article, passages, chosen)
    steps: list[dict[str, Any]] = []
    sections = []
    for passage, mixtures in zip(passages, chosen, strict=True):
        first = len(steps)
        steps += _numbers(article, passage, mixtures)
        indices = _source_indices(article, passage.section)
        source = (indices[0], indices[-1] + 1)
        sections.append(Section(source=source, tokens=(first, len(steps))))

    trace = Trace(
        **provenance,
        text=article.text,
        source=tuple(_source_tokens(article)),
        summary=prose.text,
        tokens=tuple(_summary_tokens(prose, steps)),
        sections=tuple(sections),
        search=tuple(_search(article, passages)),
        notices=tuple(article.notices),
        skipped=tuple(Skipped(**part._asdict()) for part in article.clutter),
    )
    return with_kinds(trace)


def _summary_tokens(prose: Written, steps: Sequence[dict[str, Any]]) -> Iterator[SummaryToken]:
    for (start, end), word, numbers in zip(prose.spans, prose.words, steps, strict=True):
        pause()
        yield SummaryToken(text=prose.text[start:end], start=start, end=end, word=word, **numbers)


def _search(article: Article, passages: Sequence[Passage]) -> Iterator[SearchNode]:
    if any(passage.tree for passage in passages):
        written = [tuple(decision.word for decision in p.decisions) for p in passages]
        yield from search_nodes(article, [passage.tree for passage in passages], written)


def _source_tokens(article: Article) -> Iterator[SourceToken]:
    ids = dict(zip(article.source_indices, article.ids, strict=False))
    for index, token in enumerate(article.all_tokens):
        pause()
        yield SourceToken(
            start=token.start,
            end=token.end,
            oov=token.key not in article.vocabulary.base.ids,
            read=index in ids,
            id=ids.get(index),
            sentence=token.sentence,
        )


def _source_indices(article: Article, section: range) -> list[int]:
    return article.source_indices[section.start : section.stop]


def _positions(article: Article, section: range) -> dict[int, list[int]]:
    positions = defaultdict(list)
    for index in section:
        positions[article.ids[index]].append(index)
    return positions


def _chosen(article: Article, passage: Passage) -> list["_Mixed"]:
    """The mixture of each word that was written."""
    positions, offset = _positions(article, passage.section), passage.section.start
    return [_Mixed.of(d, d.word, positions[d.word], offset) for d in passage.decisions]


def _write(article: Article, passages: Sequence[Passage], chosen: list[list["_Mixed"]]) -> Written:
    return article.write(
        [list(_words(article, *pair)) for pair in zip(passages, chosen, strict=True)]
    )


def _words(article: Article, passage: Passage, mixtures: list["_Mixed"]) -> Iterator[Word]:
    place = None
    for step, (decision, mixed) in enumerate(zip(passage.decisions, mixtures, strict=True)):
        place = _place(mixed, place)
        given = passage.given[step] if step < len(passage.given) else None
        yield (
            given._replace(place=place)
            if given
            else Word(article.vocabulary.key(decision.word), place)
        )


def _numbers(
    article: Article, passage: Passage, mixtures: list["_Mixed"]
) -> Iterator[dict[str, Any]]:
    """Each decision as the fields of its summary token."""
    section = passage.section
    positions, indices = _positions(article, section), _source_indices(article, section)
    columns = np.subtract(indices, indices[0])
    for decision, chosen in zip(passage.decisions, mixtures, strict=True):
        pause()
        mixed = {
            word: chosen
            if word == decision.word
            else _Mixed.of(decision, word, positions[word], section.start)
            for word in [*decision.candidates, *decision.contenders]
        }
        place = chosen.source_index
        attention = np.zeros(columns[-1] + 1)  # it stays zero over the clutter
        attention[columns] = decision.attention[: len(section)]
        yield {
            "id": decision.word,
            "p_gen": _significant(decision.p_gen),
            "p_vocab": _significant(decision.p_vocab[decision.word]),
            "p_copy": _significant(chosen.p_copy),
            "prob": _significant(chosen.prob),
            "copy_share": _significant(chosen.copy_part / chosen.prob) if chosen.prob else None,
            "origin": chosen.origin,
            "source_index": None if place is None else article.source_indices[place],
            "attention_start": indices[0],
            "attention": round_attention(attention),
            "candidates": tuple(
                _candidate(article, word, mixed[word])
                for word in decision.candidates
                if mixed[word].prob > 0
            ),
            "contenders": tuple(_contenders(article, decision, mixed)),
        }


class _Mixed(NamedTuple):
    """P(w) = p_gen P_vocab(w) + (1 - p_gen) * sum of a_ti where w_i = w, with its parts kept."""

    attention: dict[int, float]  # on each article token that holds w
    source_index: int | None  # the most attended of those
    p_copy: float
    vocab_part: float
    copy_part: float

    @classmethod
    def of(cls, decision: Decision, word: int, places: list[int], offset: int) -> "_Mixed":
        attention = {place: decision.attention.item(place - offset) for place in places}
        peak = max(attention, key=attention.__getitem__) if attention else None
        p_gen, p_copy = decision.p_gen, sum(attention.values())
        return cls(attention, peak, p_copy, p_gen * decision.p_vocab[word], (1 - p_gen) * p_copy)

    @property
    def prob(self) -> float:
        return self.vocab_part + self.copy_part

    @property
    def origin(self) -> str:
        if not self.prob:
            return "unreachable"
        return "copied" if _significant(self.copy_part / self.prob) > 0.5 else "generated"


def _place(word: _Mixed, last_place: int | None) -> int | None:
    """The article token whose spelling and spacing a word takes, if any."""
    is_attended = word.origin == "copied" or word.p_copy >= ATTENDED
    if last_place is not None and last_place + 1 in word.attention:
        return last_place + 1
    return word.source_index if is_attended else None


def _spelling(article: Article, word: int, mixed: _Mixed) -> str:
    spellings, text = article.vocabulary.base.spellings, ""
    if mixed.source_index is not None and (word >= len(spellings) or mixed.origin == "copied"):
        token = article.tokens[mixed.source_index]
        text = article.text[token.start : token.end]
    return text or spellings[word]


def _contenders(
    article: Article, decision: Decision, mixed: dict[int, _Mixed]
) -> Iterator[Contender]:
    for word, own in mixed.items() if decision.contenders else ():
        p_vocab, p_copy = _significant(decision.p_vocab[word]), _significant(own.p_copy)
        if max(p_vocab, p_copy) >= _FAINTEST_CONTENDER:
            text = _spelling(article, word, own)
            yield Contender(text=text, id=word, p_vocab=p_vocab, p_copy=p_copy)


def _candidate(article: Article, word: int, mixed: _Mixed) -> Candidate:
    return Candidate(
        text=_spelling(article, word, mixed),
        id=word,
        prob=_significant(mixed.prob),
        vocab_part=_significant(mixed.vocab_part),
        copy_part=_significant(mixed.copy_part),
    )


def _significant(probability: float) -> float:
    return min(float(f"{probability:.6g}"), 1.0)
