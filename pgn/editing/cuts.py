"""What a sentence might lose. No cut breaks a quotation, or takes away who says so."""

from collections.abc import Iterator

from pgn.editing.sentence import MONTHS, WEEKDAYS, Edit, Sentence
from pgn.text.tokenizer import DASH

_CONNECTIVES = frozenset(
    """but and yet so however meanwhile nevertheless nonetheless still also instead indeed moreover
    furthermore additionally separately luckily now""".split()
)
_FILLERS = frozenset("also currently actually really respectively successfully".split())
_SETTING_OPENERS = frozenset(
    "despite although though while after amid unlike born set known built made written".split()
)
_SETTING_PHRASES = [
    tuple(phrase.split())
    for phrase in (
        "in addition ,; in fact ,; for example ,; for instance ,; of course ,; in a statement;"
        " in an interview; at the same; as well as; in addition to"
    ).split(";")
]
_NOT_AFTER_SETTING = frozenset("he she it they his her its their who which and but".split())
_ATTRIBUTIONS = frozenset(
    """said says say told tells according reported reports report added adds claimed claims claim
    warned warns heard believe believes alleged alleges suggests suggest shows show found finds
    revealed reveals confirmed announced wrote writes emerged understood""".split()
)
_ASIDE_OPENERS = frozenset(
    """who which whose where a an the one his her its their including from of aged known based
    pictured now then formerly also however meanwhile though head director chief president
    chairman professor""".split()
)
_TAIL_OPENERS = frozenset(
    """who which whose where a an including and with while after as despite amid following before
    just days hours only due up down compared known one part such so""".split()
)
_BARE_TAIL_OPENERS = frozenset(
    "after while despite amid following and including because such".split()
)
# What follows one of these may overturn what came before, so it stays.
_TURNS = frozenset("if unless but although though yet however".split())
# After these, a clause or a date is needed: "two days after", "since Monday".
_LEANS_ON_NEXT = frozenset(
    """minute minutes hour hours day days week weeks month months year years moments seconds decades
    shortly soon just only even long immediately right named look looks looked looking sought a the
    come comes came coming is was are were be been not nothing all anything to of for from by until
    till since before after through between and or last next this that every each on at than as
    said says between both up out off partly largely mainly released published issued filed posted
    aired""".split()
)
_AUXILIARIES = frozenset("is are was were has have had will would".split())
_CONDITIONS = frozenset("if unless until whether not n't no never only between both".split())
_DAY_WORDS = WEEKDAYS | {"today", "yesterday", "tonight"}
_TIMES_OF_DAY = frozenset("morning afternoon evening night".split())
_SHORTEST_HEAD = 8
_LONGEST_ITEM = 5  # of a list
_LONGEST_DATELINE = 16


def possible_cuts(sentence: Sentence) -> Iterator[Edit]:
    finders = (_openings, _settings, _brackets, _days, _fillers, _asides, _tails)
    for cut in (cut for find in finders for cut in find(sentence)):
        if not sentence.is_quoted(cut.start) and not sentence.is_quoted(cut.stop):
            yield cut


def body_start(sentence: Sentence) -> int:
    """Where the sentence proper begins, after a dateline or a connective."""
    return max((cut.stop for cut in _openings(sentence)), default=0)


def day_phrase(sentence: Sentence, index: int) -> range | None:
    """The words of a date such as "on Monday night", if its day stands at `index`."""
    if sentence.key(index) not in _DAY_WORDS:
        return None
    start = index - (sentence.key(index - 1) in ("early", "late", "earlier"))
    start -= sentence.key(start - 1) == "on"
    stop = index + 1 + (sentence.key(index + 1) in _TIMES_OF_DAY)
    before, after = sentence.key(start - 1), sentence.key(stop)
    is_needed = before in _LEANS_ON_NEXT - {"said", "says"} or before in ("-", "'s")
    is_part = after in ("'s", "-", "and", "or") or MONTHS & set(sentence.keys[stop : stop + 2])
    is_title = index + 1 == stop and sentence.key(stop) in ("times", "telegraph", "mirror")
    return None if is_needed or is_part or is_title else range(start, stop)


def attribution_start(sentence: Sentence) -> int | None:
    """The comma before a closing "police said" or "according to a report"."""
    commas = [i for i, key in enumerate(sentence.keys) if key == "," and not sentence.is_quoted(i)]
    for comma in commas:
        stop = next((other for other in commas if other > comma), len(sentence))
        clause = sentence.keys[comma + 1 : stop]
        opener = sentence.key(comma + 1)
        is_joined = opener in ("and", "but", "who", "which") or opener.endswith("ing")
        if opener == "according" or (not is_joined and _ATTRIBUTIONS.intersection(clause)):
            return comma
    return None


def _openings(sentence: Sentence) -> Iterator[Edit]:
    start = _dateline_end(sentence)
    if start:
        yield Edit("dateline", 0, start)
    if sentence.key(start) in _CONNECTIVES:
        has_comma, following = sentence.key(start + 1) == ",", sentence.key(start + 1)
        if has_comma or (sentence.key(start) in ("but", "and", "yet") and following != "for"):
            yield Edit("connective", start, start + 1 + has_comma)
        elif sentence.key(start) in ("however", "meanwhile") and following not in ("much", "many"):
            yield Edit("connective", start, start + 1)


def _settings(sentence: Sentence) -> Iterator[Edit]:
    """An opening such as "Speaking in Paris," or "Despite the rain,"."""
    start = body_start(sentence)
    if start == len(sentence):
        return
    opener = sentence.key(start)
    is_setting = opener in _SETTING_OPENERS or opener.endswith(("ed", "ing"))
    if sentence.keys[start : start + 3] in _SETTING_PHRASES:
        is_setting = True
    if is_setting and opener != "according" and not sentence.is_name[start]:
        commas = [index for index in range(start, len(sentence)) if sentence.keys[index] == ","]
        # A pronoun after it would lose the name that it stands for.
        if commas and sentence.key(commas[0] + 1) not in _NOT_AFTER_SETTING:
            yield Edit("setting", start, commas[0] + 1)


def _dateline_end(sentence: Sentence) -> int:
    """As in "LONDON, May 3 (Reuters) -": only names and dates, up to a bracket or a dash."""
    for index, key in enumerate(sentence.keys[:_LONGEST_DATELINE]):
        if key == DASH:
            is_aside = DASH in sentence.keys[index + 1 :] and sentence.key(index - 1) not in ")/"
            return 0 if is_aside or sentence.count_words(index) < 5 else index + 1
        if key == ")" and sentence.key(index + 1) != DASH:
            return index + 1 if sentence.key(index - 1) == "cnn" or sentence.keys[0] == "(" else 0
        is_date = key in MONTHS or key.isdecimal()
        if not (sentence.is_name[index] or is_date or key in ",()/" or index == 0):
            break
    return 0


def _brackets(sentence: Sentence) -> Iterator[Edit]:
    for start, key in enumerate(sentence.keys):
        if key == "(" and start and ")" in sentence.keys[start:]:
            stop = sentence.keys.index(")", start) + 1
            # "(OBR)" introduces a short form that later sentences use.
            if not (stop - start == 3 and sentence.is_name[start + 1]):
                yield Edit("brackets", start, stop)


def _days(sentence: Sentence) -> Iterator[Edit]:
    for index in range(len(sentence)):
        if phrase := day_phrase(sentence, index):
            has_comma = phrase.start == 0 and sentence.key(phrase.stop) == ","
            if sentence.key(phrase.start - 1) != ",":
                yield Edit("day", phrase.start, phrase.stop + has_comma)


def _fillers(sentence: Sentence) -> Iterator[Edit]:
    for index, key in enumerate(sentence.keys):
        if key in _FILLERS and index and sentence.key(index - 1) not in ("but", ",", "and"):
            yield Edit("filler", index, index + 1)


def _asides(sentence: Sentence) -> Iterator[Edit]:
    """What stands between two commas or two dashes, with the marks."""
    for mark in (",", DASH):
        marks = [index for index, key in enumerate(sentence.keys) if key == mark]
        for number, start in enumerate(marks):
            opener = sentence.key(start + 1)
            describes = opener in _ASIDE_OPENERS or opener.endswith(("ed", "ing"))
            is_age = opener.isdecimal() and len(opener) < 3 and sentence.key(start + 2) == ","
            # "Vole, who has died, was ..." tells its news in the aside.
            if opener == "who" and sentence.key(start + 2) in ("has", "have"):
                continue
            if opener == "according" or not (mark == DASH or describes or is_age):
                continue
            for last in marks[number + 1 : number + 3]:
                is_clause = opener in ("who", "which", "whose")
                # A speaker keeps the role that says who they are.
                if (
                    is_clause
                    or is_age
                    or not _ATTRIBUTIONS.intersection(sentence.keys[start : last + 2])
                ):
                    yield Edit("aside", start, last + 1)


def _tails(sentence: Sentence) -> Iterator[Edit]:
    """The end of the sentence, or all of it that comes before a closing attribution."""
    attribution = attribution_start(sentence)
    stop, words = (len(sentence), (".",)) if attribution is None else (attribution, ())
    for start in range(_SHORTEST_HEAD, stop - 3):
        key, opener = sentence.keys[start], sentence.keys[start + 1]
        if key == ",":
            ends_list = opener == "and" and "," in sentence.keys[start - _LONGEST_ITEM : start]
            is_tail = (opener in _TAIL_OPENERS or opener.endswith("ing")) and not ends_list
            is_tail = is_tail and not _verb_follows_aside(sentence, start, stop)
        elif key in (DASH, ";"):
            is_tail = sentence.keys.count(key) == 1
        else:
            before = sentence.keys[start - 1]
            is_tail = key in _BARE_TAIL_OPENERS and before not in _LEANS_ON_NEXT | {",", DASH}
            is_tail = is_tail and (key != "such" or opener == "as")
            is_tail = is_tail and not _CONDITIONS.intersection(sentence.keys[:start])
        if (
            is_tail
            and _TURNS.isdisjoint(sentence.keys[start : start + 2])
            and not {"if", "unless"}.intersection(sentence.keys[start:stop])
        ):
            yield Edit("tail" if key in (",", DASH, ";") else "clause", start, stop, words)


def _verb_follows_aside(sentence: Sentence, comma: int, stop: int) -> bool:
    """In "what Ann Vole, a weaver, called a shame", the clause goes on after the aside."""
    closing = next((i for i in range(comma + 1, stop) if sentence.keys[i] == ","), None)
    word = "" if closing is None else sentence.key(closing + 1)
    return word in _AUXILIARIES or word.endswith("ed")
