"""The rewordings that writers of highlights make: the present tense, and shorter words."""

from collections.abc import Iterator
from itertools import takewhile

from pgn.editing.cuts import day_phrase
from pgn.editing.sentence import FUNCTION_WORDS, MONTHS, TITLES, Edit, Sentence
from pgn.editing.verbs import EVENTS, REPORTING, third_person

_LISTENERS = [("cnn",), ("reporters",), ("reuters",), ("mailonline",), ("the", "bbc")]
_AUXILIARIES = frozenset("has have had having was were is are be been being to 's".split())
_BEFORE_INFINITIVES = frozenset(
    "to will would could should may might must cannot 'd 'll n't never".split()
)
_ONLY_PARTICIPLES = frozenset(
    """been beaten begun broken chosen done drawn driven fallen given gone grown risen seen shown
    spoken taken thrown withdrawn written""".split()
)
# With one of these, the present tense would misdate what happened.
_OTHER_TIMES = MONTHS - {"may"} | set(
    "ago since previously once already ever earlier then time".split()
)


def _phrases(table: str) -> dict[tuple[str, ...], tuple[str, ...]]:
    pairs = (entry.split(">") for entry in table.split(";"))
    return {tuple(long.split()): tuple(short.split()) for long, short in pairs}


_PLAIN_WORDS = _phrases(
    """in order to > to; in an effort to > to; in a bid to > to; in an attempt to > to;
    prior to > before; ahead of > before; as a result of > because of; a number of > several;
    the majority of > most of; numerous > many; additional > extra; assistance > help;
    individuals > people; purchased > bought; attempted to > tried to; attempting to > trying to;
    photographs > photos; television > tv; passed away > died; took place > happened;
    throughout the country > nationwide; amongst > among; whilst > while; following > after;
    is to > will; are to > will; is going to > will; are going to > will; chief executive > ceo;
    the united states > the u.s; the united nations > the u.n; the european union > the eu;
    the united kingdom > the uk"""
)
_BEFORE_NUMBERS = _phrases(
    """more than > over; less than > under; fewer than > under; as much as > up to;
    as many as > up to; approximately > about; roughly > about; around > about; a total of >;
    a further > another"""
)
# The same words in another sense: "the following day", "the aim is to", "went ahead of him".
_OTHER_SENSES = {
    "following": "the a his her their its large huge is are was were be been by of and for",
    "is": "aim goal plan idea hope it this that purpose job task point which what key priority",
    "ahead": "is are was were finished points seconds shots went well just far goals",
    "numerous": "the too so are were",
}
_STRETCHES = frozenset("since years decades months far".split())
_PHRASES = _PLAIN_WORDS | _BEFORE_NUMBERS
_PHRASE_OPENERS = frozenset(phrase[0] for phrase in _PHRASES)
_CLAUSE_OPENERS = frozenset("he she it they there".split())
# After one of these a name may be only part of the subject: "officials in Oslo said".
_WIDER_SUBJECTS = frozenset("in at of from for with on near across".split())
_ONE_PERSON = TITLES | set(
    "mayor president minister senator governor judge coach chairman secretary chancellor".split()
)
_SUBORDINATORS = frozenset("as when after before while".split())
_LONGEST_OBJECT = 8


def possible_rewrites(sentence: Sentence, is_lead: bool = True) -> Iterator[Edit]:
    """Only the news itself takes the present tense: the rest may have happened long before."""
    for index in range(len(sentence)):
        if not sentence.is_quoted(index):
            tenses = _present_tenses(sentence, index)
            yield from (edit for edit in tenses if is_lead or edit.kind in ("speech", "past"))
            yield from _plain_words(sentence, index)
            if sentence.keys[index] == ";" and sentence.key(index + 1) in _CLAUSE_OPENERS:
                yield Edit("join", index, index + 1, (",", "and"))
    yield from _according_to(sentence)


def _present_tenses(sentence: Sentence, index: int) -> Iterator[Edit]:
    """ "Said" and "told reporters" become "says"; "has won" and "won on Monday" become "wins"."""
    key, before, stop = sentence.keys[index], sentence.key(index - 1), index + 1
    verb = REPORTING.get(key) or EVENTS.get(key)
    for listener in _LISTENERS if key == "told" else []:
        after = stop + len(listener)
        # The listener's name may go on, as in "told CNN affiliate KTVA".
        is_title = sentence.key(after).isalpha() and sentence.key(after) not in FUNCTION_WORDS
        is_longer = any(sentence.is_name[after : after + 1 + is_title])
        if sentence.keys[stop:after] == listener and not is_longer and sentence.key(after) != "'s":
            verb, stop = "say", after
    is_perfect = before in ("has", "have")
    if is_perfect and not _stands_alone(sentence, index):
        return
    if (
        is_perfect
        and key == "been"
        and _is_participle(sentence.key(stop))
        and not _is_dated(sentence, index)
    ):
        yield Edit("passive", index - 1, stop, ("is" if before == "has" else "are",))
    if (
        is_perfect
        and key.endswith("ed")
        and key not in REPORTING
        and not _is_dated(sentence, index)
    ):
        yield Edit("past", index - 1, stop, (key,))
    if not verb or sentence.is_name[index] or (before in _AUXILIARIES and not is_perfect):
        return
    if _is_dated(sentence, index) or _has_twin(sentence, index) or _is_background(sentence, index):
        return
    kind = "speech" if verb in REPORTING.values() else "event"
    day = _day_after(sentence, stop)
    if not (day or is_perfect or kind == "speech"):
        return
    # The day has to go, or "wins on Monday" would be a forecast.
    kept = sentence.keys[stop : day.start] if day else ()
    for form in _agreeing_forms(verb, sentence, index):
        yield Edit(kind, index - is_perfect, day.stop if day else stop, (form, *kept))


def _agreeing_forms(verb: str, sentence: Sentence, index: int) -> list[str]:
    """Those that may suit its subject. Only a parser could tell "Ed Balls" from "the Tories"."""
    before = index - 1
    if sentence.key(before) == "," and "," in sentence.keys[:before]:
        before = max(i for i in range(before) if sentence.keys[i] == ",") - 1  # past an aside
        if before >= 0 and not sentence.is_name[before]:
            return [third_person(verb), verb]
    subject = sentence.key(before)
    if subject in ("has", "he", "she", "it"):
        return [third_person(verb)]
    if subject in ("have", "they"):
        return [verb]
    if before >= 0 and sentence.is_name[before]:
        has_title = not _ONE_PERSON.isdisjoint(sentence.keys[max(0, before - 2) : before])
        if (subject.endswith("s") and not has_title) or "and" in sentence.keys[:before]:
            return []
        if subject != "police" and _WIDER_SUBJECTS.isdisjoint(sentence.keys[:before]):
            return [third_person(verb)]
    return [third_person(verb), verb]


def _stands_alone(sentence: Sentence, index: int) -> bool:
    """Whether a "have" serves only this verb: not so "would have won" or "has won and been"."""
    later = zip(sentence.keys[index:], sentence.keys[index + 1 :], strict=False)
    is_shared = any(a in ("and", "but", "or") and b in _ONLY_PARTICIPLES for a, b in later)
    is_infinitive = sentence.key(index - 1) == "have" and not _BEFORE_INFINITIVES.isdisjoint(
        sentence.keys[max(0, index - 4) : index - 1]
    )
    return not (is_shared or is_infinitive)


def _is_participle(key: str) -> bool:
    return key.endswith("ed") or key in EVENTS


def _is_dated(sentence: Sentence, index: int) -> bool:
    near = sentence.keys[max(0, index - 4) : index + 5]
    has_year = any(len(key) == 4 and key.isdecimal() for key in near)
    is_perfect = sentence.key(index - 1) in ("has", "have")
    is_stretch = is_perfect and not _STRETCHES.isdisjoint(sentence.keys[index:])
    return has_year or is_stretch or "last" in near or not _OTHER_TIMES.isdisjoint(near)


def _is_background(sentence: Sentence, index: int) -> bool:
    """In a clause such as "as Vole warned", or after words that set the sentence in the past."""
    clause = list(takewhile(lambda key: key != ",", reversed(sentence.keys[:index])))
    dating = sentence.keys if sentence.keys[index] == "told" else sentence.keys[:index]
    return not (_SUBORDINATORS.isdisjoint(clause) and {"last", "earlier"}.isdisjoint(dating))


def _has_twin(sentence: Sentence, index: int) -> bool:
    """A second verb, as in "resigned and apologized", would be left in the past."""
    later = zip(sentence.keys[index:], sentence.keys[index + 1 :], strict=False)
    is_event = sentence.keys[index] in EVENTS
    return is_event and any(a == "and" and _is_participle(b) for a, b in later)


def _day_after(sentence: Sentence, start: int) -> range | None:
    for index in range(start, min(start + _LONGEST_OBJECT, len(sentence))):
        if sentence.keys[index] in (",", "that", "will", "would", "was", "were", "had", "to"):
            break
        if (day := day_phrase(sentence, index)) and day.start >= start:
            return day
    return None


def _plain_words(sentence: Sentence, index: int) -> Iterator[Edit]:
    for phrase, plain in _PHRASES.items() if sentence.keys[index] in _PHRASE_OPENERS else []:
        stop = index + len(phrase)
        if sentence.keys[index:stop] != phrase:
            continue
        following = sentence.key(stop)[:1]
        is_amount = following.isdigit() or following in ("$", "£", "€")
        before = sentence.key(index - 1)
        if phrase in _BEFORE_NUMBERS:
            fits = is_amount and before not in ("no", "not", "little", "much", "far", "%")
        else:
            is_in_name = (
                stop < len(sentence) and sentence.is_name[stop - 1] and sentence.is_name[stop]
            )
            other_senses = _OTHER_SENSES.get(phrase[0], "").split()
            fits = (
                not is_in_name
                and before not in other_senses
                and not (plain == ("will",) and "if" in sentence.keys[:index])
                and sentence.key(stop) not in ("officer", "of")
            )
        if fits:
            yield Edit("plain", index, stop, plain)


def _according_to(sentence: Sentence) -> Iterator[Edit]:
    """ "According to police, ..." becomes "Police say ..."."""
    if sentence.keys[:2] == ("according", "to") and "," in sentence.keys[3:8]:
        comma = sentence.keys.index(",")
        for verb in ("says", "say"):
            yield Edit("attribution", 0, comma + 1, (*sentence.keys[2:comma], verb))
