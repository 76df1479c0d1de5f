"""One article's target: its lead, and the edited sentences that best retell its highlights."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from pgn.editing.cuts import possible_cuts
from pgn.editing.referents import Referents, is_old_news, is_someones_words
from pgn.editing.rewrites import possible_rewrites
from pgn.editing.sentence import Edit, Sentence
from pgn.text.tokenizer import is_word
from pgn.training.targets.grammar import is_furniture, is_sound, is_whole
from pgn.training.targets.parsing import Parse

_OPENING, _BEST_MATCHES = 3, 4  # the sentences worth parsing
_FEWEST_WORDS, _MOST_WORDS = 50, 84
_WORTH_KEEPING = 0.4  # of a clause's longer words, the share that the highlights use
_LONG_LEAD = 38
# Highlights stand under a headline and skip about. A summary alone has to read on from its lead.
_COST_OF_A_GAP = 0.012

Told = list[tuple[str, int | None]]  # each word, and its place in the article if it was kept


class Choice(NamedTuple):
    number: int
    edits: list[Edit]
    length: int  # in words, after them


def shortlist(sentences: Sequence[Sentence], highlights: Sequence[str]) -> list[int]:
    usable = [n for n, s in enumerate(sentences) if s.is_complete and not is_someones_words(s)]
    wanted = _units(highlights)
    later = sorted(usable[_OPENING:], key=lambda n: -_overlap(_units(sentences[n].keys), wanted))
    return sorted(usable[:_OPENING] + later[:_BEST_MATCHES])


def choose_target(
    sentences: Sequence[Sentence], parses: dict[int, Parse], highlights: Sequence[str]
) -> list[Told]:
    """Empty if the article has no sound lead, or too little after it."""
    choices: list[Choice] = []
    for number, parse in parses.items():
        sentence = sentences[number]
        if is_whole(sentence, parse):
            edits = _choose_edits(sentence, parse, set(highlights), is_lead=not choices)
            words = [word for word, _ in sentence.edited(edits)]
            if not is_furniture(words):
                choices.append(Choice(number, edits, sum(map(is_word, words))))
    if not choices or sum(map(len, sentences[: choices[0].number])) > 45:
        return []

    referents, wanted = Referents(sentences), _units(highlights)
    best: tuple[float, list[Told]] = (-1.0, [])
    for rest in (rest for size in (1, 2, 3) for rest in combinations(choices[1:], size)):
        chosen = [choices[0], *rest]
        length = sum(choice.length for choice in chosen)
        is_sized = length - rest[-1].length < _FEWEST_WORDS <= length <= _MOST_WORDS
        if is_sized and (told := _tell(sentences, chosen, referents)):
            gaps = sum(b.number - a.number > 1 for a, b in pairwise(chosen))
            words = [word for sentence in told for word, _ in sentence]
            score = _overlap(_units(words), wanted) - _COST_OF_A_GAP * gaps
            best = max(best, (score, told), key=lambda pair: pair[0])
    return best[1]


def _choose_edits(
    sentence: Sentence, parse: Parse, highlights: set[str], is_lead: bool
) -> list[Edit]:
    """Every sound rewrite, and every sound cut of what the highlights make little use of."""

    def is_wanted(edit: Edit) -> bool:
        if edit.kind not in ("aside", "tail", "clause"):
            return True
        # A lead's clauses carry its point, unless it is very long.
        is_short = sentence.count_words() < _LONG_LEAD or edit.start < _LONG_LEAD // 2
        if is_lead and edit.kind != "aside" and is_short:
            return False
        words = [key for key in sentence.keys[edit.start : edit.stop] if len(key) > 3]
        return sum(word in highlights for word in words) <= _WORTH_KEEPING * len(words)

    edits: list[Edit] = []
    offered = [*possible_cuts(sentence), *possible_rewrites(sentence, is_lead)]
    for edit in sorted(offered, key=lambda edit: (edit.start - edit.stop, edit.kind == "past")):
        if _is_free(edit, edits) and is_wanted(edit) and is_sound(edit, sentence, parse):
            edits.append(edit)
    return edits


def _tell(sentences: Sequence[Sentence], chosen: list[Choice], referents: Referents) -> list[Told]:
    """The sentences in turn, with the names that they need; nothing if one dangles or repeats."""
    told: list[Told] = []
    said: set[str] = set()
    for last, (number, edits, _) in zip([None, *chosen], chosen, strict=False):
        names = referents.naming(number, last.number, said) if last else []
        if names is None:
            return []
        names = [name for name in names if _is_free(name, edits)]
        told.append(list(sentences[number].edited([*edits, *names])))
        words = [word for word, _ in told[-1]]
        if is_old_news(words, said):
            return []
        said.update(words)
    return told


def _is_free(edit: Edit, taken: list[Edit]) -> bool:
    return all(edit.stop <= other.start or other.stop <= edit.start for other in taken)


def _units(keys: Sequence[str]) -> Counter[object]:
    """Words and pairs of words. Five letters stand in for a stem."""
    stems = [key[:5] for key in keys if is_word(key)]
    return Counter([*stems, *pairwise(stems)])


def _overlap(own: Counter[object], wanted: Counter[object]) -> float:
    """The F-score, which is about the mean of ROUGE-1 and ROUGE-2."""
    return 2 * (own & wanted).total() / max(1, own.total() + wanted.total())
