"""Which sentences are whole, and which edits leave them so, by their dependency parse."""

from pgn.editing.sentence import Edit, Sentence
from pgn.text.tokenizer import is_word
from pgn.training.targets.parsing import Parse

_SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_DROPPABLE = {
    "aside": {"appos", "relcl", "acl", "advcl", "prep", "advmod", "amod", "npadvmod", "nummod"},
    "tail": {"appos", "relcl", "acl", "advcl", "prep", "cc", "conj"},
    "clause": {"advcl", "prep", "cc", "conj"},
    "setting": {"advcl", "prep"},
    "day": {"npadvmod", "prep"},
}
_FURNITURE = frozenset("pictured scroll click photo ireport ireporter | @".split())
_PURPOSES = frozenset("aim goal plan idea hope purpose job task way step mission challenge".split())
_PLURAL_PRONOUNS = frozenset("they we both some many others".split())


def is_whole(sentence: Sentence, parse: Parse) -> bool:
    """A statement with a subject and a finite verb, and no sign of being a caption or a link."""
    root = parse.relations.index("ROOT")
    verbs = [root, *parse.children(root, "aux", "auxpass")]
    is_finite = any(parse.tags[verb] in _FINITE for verb in verbs)
    return (
        is_finite
        and bool(parse.children(root, *_SUBJECTS))
        and "?" not in sentence.keys[-2:]
        and ":" not in sentence.keys[:8]
        and sentence.keys[0] not in ("by", "published", "updated", "editor", "watch", "read")
    )


def is_furniture(words: list[str]) -> bool:
    return not _FURNITURE.isdisjoint(words)


def is_sound(edit: Edit, sentence: Sentence, parse: Parse) -> bool:
    if edit.kind in _DROPPABLE:
        return _is_droppable(edit, sentence, parse)
    if edit.kind in ("speech", "event"):
        return _is_main_verb(edit, sentence, parse)
    if edit.kind == "past":
        verb = edit.start + 1
        return parse.relations[verb] == "ROOT" and not parse.children(verb, "conj")
    if edit.kind == "passive":
        return parse.relations[edit.stop] == "ROOT"
    if edit.kind == "plain" and edit.words == ("will",):  # not "the aim is to win"
        return not any(sentence.keys[s] in _PURPOSES for s in parse.children(edit.start, "nsubj"))
    if edit.kind == "plain" and edit.words == ("after",):
        return parse.relations[edit.start] == "prep"
    if edit.kind == "attribution":
        source = next(iter(parse.children(1, "pobj")), None)
        return source == edit.stop - 2 and _agrees(edit.words[-1], source, sentence, parse)
    return True


def _is_droppable(edit: Edit, sentence: Sentence, parse: Parse) -> bool:
    """Whether the words are whole branches of the tree, of a kind that a sentence can spare."""
    span = range(edit.start, edit.stop)
    words = [index for index, key in enumerate(sentence.keys) if is_word(key)]
    if any(parse.heads[index] in span for index in words if index not in span):
        return False
    tops = [i for i in words if i in span and parse.heads[i] not in span]
    if not tops or any(parse.relations[top] not in _DROPPABLE[edit.kind] for top in tops):
        return False
    if edit.kind == "day":  # the date of what is still to come is news
        verb = parse.heads[tops[0]]
        is_planned = any(parse.tags[aux] in ("MD", "TO") for aux in parse.children(verb, "aux"))
        return parse.tags[verb] in ("VBD", "VBN") and not is_planned
    if edit.kind == "aside":
        # The closing comma may also end a longer phrase, or part the items of a list.
        after = next((index for index in words if index >= edit.stop), None)
        is_subject = any(
            parse.relations[head] in _SUBJECTS for head in _ancestors(tops[0], parse)[:3]
        )
        return after is not None and is_subject and parse.tags[after].startswith(("V", "MD", "RB"))
    # A joined clause can go; the last item of a list cannot, nor a part of a condition.
    joined = [top for top in tops if parse.relations[top] in ("cc", "conj")]
    if any(parse.tags[top] in ("VB", "NN", "NNS", "NNP") for top in joined):
        return False
    if any(parse.relations[parse.heads[top]] not in ("ROOT", "ccomp") for top in joined):
        return False
    marks = [m for head in _ancestors(tops[0], parse) for m in parse.children(head, "mark")]
    return all(sentence.keys[mark] not in ("if", "unless", "until", "whether") for mark in marks)


def _is_main_verb(edit: Edit, sentence: Sentence, parse: Parse) -> bool:
    is_perfect = sentence.keys[edit.start] in ("has", "have")
    verb = edit.start + is_perfect
    subjects = parse.children(verb, "nsubj")
    if parse.relations[verb] != "ROOT" or not subjects or parse.children(verb, "conj"):
        return False
    if len(parse.children(verb, "aux", "auxpass", "neg")) != is_perfect:
        return False
    if edit.kind == "event":
        clauses = parse.children(verb, "advcl")
        if not is_perfect and any(parse.tags[clause] == "VBD" for clause in clauses):
            return False
    elif not parse.children(verb, "ccomp") and edit.words[0] in ("say", "says"):
        return False  # "added a goal" is not speech
    return is_perfect or _agrees(edit.words[0], subjects[-1], sentence, parse)


def _agrees(verb: str, subject: int, sentence: Sentence, parse: Parse) -> bool:
    key = sentence.keys[subject]
    is_plural = (
        (parse.tags[subject] in ("NNS", "NNPS") and not sentence.is_name[subject])
        or key in _PLURAL_PRONOUNS | {"police"}
        or bool(parse.children(subject, "conj"))
    )
    is_third_person = verb.endswith("s") and not verb.endswith("ss")
    return is_plural != is_third_person and key not in ("i", "you")


def _ancestors(index: int, parse: Parse) -> list[int]:
    chain = []
    while parse.heads[index] != index:
        index = parse.heads[index]
        chain.append(index)
    return chain
