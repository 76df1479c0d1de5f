"""Whether a sentence makes sense after a given summary, and the names that it needs to."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from pgn.editing.cuts import body_start
from pgn.editing.sentence import TITLES, Edit, Sentence
from pgn.text.tokenizer import QUOTE

_SPEECH = frozenset("said says told added".split())
_PERSONAL = frozenset({"he", "she"})
_WOMENS = frozenset({"mrs", "ms", "miss"})
_POINTS_BACK = frozenset(
    """he she it they his her its their this these that those both such other others another
    neither there then among each some one""".split()
)
_PRONOUNS = frozenset("he she they him them his her their".split())
_FIRST_PERSON = frozenset("i we my our me you your".split())
# "The move", "the pair": these stand for something that was put in other words.
_STAND_INS = frozenset(
    """move pair two duo trio couple latter former same decision incident comments remarks
    announcement news claims figures findings results statement report study survey other
    images pictures photos footage video firm company""".split()
)
_MOST_RETOLD = 0.4
_LONGEST_NAME = 5
_SUBJECT_TOKENS = 5


class Referents:
    """The people of an article, as far as titles and "said" give them away."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences = sentences
        self._names = [list(_name_runs(sentence)) for sentence in sentences]
        self._first_use: dict[str, int] = {}
        self._full_names: dict[str, tuple[str, ...]] = {}
        self._short_forms: dict[str, int] = {}  # "(OBR)", by the sentence that explains it
        people, shared = set(), set()
        for number, sentence in enumerate(sentences):
            for key in sentence.keys if sentence.is_complete else ():
                self._first_use.setdefault(key, number)
            for run in self._names[number]:
                name = sentence.keys[run.start : run.stop]
                around = (sentence.key(run.start - 1), sentence.key(run.stop))
                speaks = _SPEECH.intersection(around)
                if around == ("(", ")") and len(name) == 1 and run.start > 2:
                    if self._first_use.get(name[0]) == number:
                        self._short_forms[name[0]] = number
                elif _is_short(name):
                    if speaks or TITLES & {name[0], sentence.key(run.start - 1)}:
                        people.add(name[-1])
                elif self._full_names.setdefault(name[-1], name)[-2] != name[-2]:
                    shared.add(name[-1])  # a family's name tells nobody apart
        pairs = {pair for sentence in sentences for pair in pairwise(sentence.keys)}
        shared |= {name for title, name in pairs if title in _WOMENS and ("mr", name) in pairs}
        self._known = self._first_use.keys() - _STAND_INS
        self._surnames = people
        self._full_names = {
            surname: name
            for surname, name in self._full_names.items()
            if surname in people - shared and len(name) <= _LONGEST_NAME
        }

    def naming(self, number: int, last: int | None, said: Collection[str]) -> list[Edit] | None:
        """The edits without which the sentence would dangle, or None if no edit can save it.

        `last` is the sentence that the summary told last, and `said` holds the summary's words.
        """
        sentence = self._sentences[number]
        if any(self._short_forms.get(k, number) < number for k in sentence.keys if k not in said):
            return None
        edits = list(self._introductions(number, said))
        speaker = _nameless_speaker(sentence)
        if last == number - 1 and self._follows_on(number):
            if speaker in _PERSONAL and not self._has_someone(last):
                return None
            return edits
        start = body_start(sentence)
        if sentence.key(start) in _PERSONAL and (surname := self._antecedent(number)):
            name = (surname,) if surname in said else self._full_names[surname]
            return [Edit("pronoun", start, start + 1, name), *edits]
        is_unknown = speaker in _STAND_INS and speaker not in said
        return None if is_unknown or self._leans_back(number, start, said) else edits

    def leans_back(self, number: int) -> bool:
        """Whether the sentence points at something before it, whatever has been said."""
        start = body_start(self._sentences[number])
        return self._leans_back(number, start, self._known)

    def _follows_on(self, number: int) -> bool:
        return self._sentences[number].number == self._sentences[number - 1].number + 1

    def _has_someone(self, number: int) -> bool:
        keys = self._sentences[number].keys
        return bool(self._people(number)) or not (_SPEECH | _PRONOUNS).isdisjoint(keys)

    def _introductions(self, number: int, said: Collection[str]) -> Iterator[Edit]:
        sentence, met = self._sentences[number], set()
        for run in self._names[number]:
            name = sentence.keys[run.start : run.stop]
            is_new = name[-1] not in said and name[-1] not in met
            met.add(name[-1])
            start = run.start - (sentence.key(run.start - 1) in TITLES)
            if not _is_short(name) or name[-1] not in self._full_names or sentence.is_quoted(start):
                continue
            if is_new:
                yield Edit("name", start, run.stop, self._full_names[name[-1]])
            elif run.stop - start > 1:
                yield Edit("name", start, run.stop, name[-1:])

    def _antecedent(self, number: int) -> str | None:
        """The one person in the last sentence with a subject of its own, if it opens with them."""
        for earlier in reversed(range(number)):
            sentence = self._sentences[earlier]
            if not self._follows_on(earlier + 1):
                return None
            if sentence.key(body_start(sentence)) in _PERSONAL and not self._people(earlier):
                continue
            runs = self._people(earlier)
            if len({sentence.keys[run[-1]] for run in runs}) != 1:
                return None
            surname, after = sentence.keys[runs[0][-1]], sentence.key(runs[0].stop)
            is_subject = runs[0].start <= body_start(sentence) + 1 and after not in ("'s", QUOTE)
            speaks = _SPEECH & {after, sentence.key(runs[0].start - 1)} and sentence.key(0) == QUOTE
            return surname if (is_subject or speaks) and surname in self._full_names else None
        return None

    def _people(self, number: int) -> list[range]:
        keys = self._sentences[number].keys
        return [run for run in self._names[number] if keys[run[-1]] in self._surnames]

    def _leans_back(self, number: int, start: int, said: Collection[str]) -> bool:
        sentence = self._sentences[number]
        first, second = sentence.key(start), sentence.key(start + 1)
        if first in _POINTS_BACK or _nameless_speaker(sentence) in _PERSONAL:
            return True
        if first == "the" and second not in said and not sentence.is_name[start + 1]:
            return second in _STAND_INS or self._first_use.get(second, number) < number
        subject = range(start, min(start + _SUBJECT_TOKENS, len(sentence)))
        has_name = any(sentence.is_name[index] for index in subject)
        return not has_name and any(sentence.keys[index] in _PRONOUNS for index in subject)


def _nameless_speaker(sentence: Sentence) -> str:
    """The "she" of "she says", or the "firm" of "the firm says". Empty if there is none."""
    for index, key in enumerate(sentence.keys):
        if sentence.key(index + 1) in _SPEECH and not sentence.is_quoted(index):
            is_pronoun = key in _PERSONAL and not any(sentence.is_name[:index])
            if is_pronoun or sentence.key(index - 1) == "the":
                return key
    return ""


def is_someones_words(sentence: Sentence) -> bool:
    """A quotation, or what reads like the middle of one. Alone, it would pass for a fact."""
    unquoted = (key for index, key in enumerate(sentence.keys) if not sentence.is_quoted(index))
    is_quoted = sentence.is_in_quotation or sentence.key(body_start(sentence)) == QUOTE
    return is_quoted or not _FIRST_PERSON.isdisjoint(unquoted)


def is_old_news(keys: Sequence[str], said: Collection[str]) -> bool:
    """Like a caption or a pull quote, which tells again what the text has told."""
    long_words = {key for key in keys if len(key) > 3}
    return len(long_words.intersection(said)) > _MOST_RETOLD * len(long_words)


def _name_runs(sentence: Sentence) -> Iterator[range]:
    def is_part(index: int) -> bool:
        is_hyphen = sentence.keys[index] == "-" and 0 < index < len(sentence) - 1
        return sentence.is_name[index] or (
            is_hyphen and sentence.is_name[index - 1] and sentence.is_name[index + 1]
        )

    for is_name, group in groupby(range(len(sentence)), is_part):
        if is_name:
            indices = list(group)
            yield range(indices[0], indices[-1] + 1)


def _is_short(name: tuple[str, ...]) -> bool:
    return len(name) == 1 or (len(name) == 2 and name[0] in TITLES)
