"""Lines that say what they are: a caption by its credit, a byline by its "By", and so on."""

import re

from pgn.text.clutter.lines import Line

# Anything longer is a paragraph, whatever it begins or ends with.
_LONGEST = 80

_NAME = r"[A-Z][\w.'’-]*(?: (?:[A-Z][\w.'’-]*|de|van|von|al|and|&)){1,7}"
_PICTURE = r"(?i:photo(?:graph)?s?|pictures?|images?|illustrations?|graphic|video|credit)"
_AGENCY = r"(?:Getty|Reuters|REUTERS|AFP|AP|EPA|PA|Alamy|Shutterstock|iStock|Associated Press)\b"
_DATE_WORDS = frozenset(
    """
    january february march april may june july august september october november december jan feb
    mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday
    sunday mon tue wed thu fri sat sun am pm gmt bst utc et est edt pt pst pdt ago published
    updated posted read
    """.split()
)
_DATE_FILLERS = frozenset(
    """
    a p m h d at on of st nd rd th last first min mins minute minutes hr hrs hour hours day days
    week weeks month months year years
    """.split()
)

_PATTERNS = {
    "advert": r"""(?i)\W*(?:advert(?:isement)?s?|ad|sponsored(?: \w+)?|paid (?:content|post)
        |.{0,50}\b(?:story|article|content) continues (?:below|after)\b.{0,25}
        |(?:scroll to continue|continue reading)\b.{0,30})[\W\d]*$""",
    "related": r"""(?i)\W{0,3}(?:(?:read|see|watch)(?: (?:more|also|next|too))?|also(?: read| see)
        |related(?: \w+)?|recommended|must read|don['’]t miss|more(?: on this)?) ?[:|»](?!.{200})""",
    "caption": rf"""(?:{_PICTURE} (?i:caption|source|credit)|(?i:caption|pictured):
        |(?:Figure|Fig\.|Table) \d+[:.] )
        |(?:.*(?:[.(\[|] ?|\)\s?))?(?:File |AP )?(?={_PICTURE})[A-Z]\w+(?: [Cc]redits?)?
            (?::| by | [Cc]ourtesy\b) ?(?:[^.]|\.(?! \w+ [a-z])){{2,90}}$
        |.*\([^()]{{0,60}}(?:/ ?{_AGENCY}|{_AGENCY}(?: Photo| Images|/))[^()]{{0,60}}\)$
        |.*[.!?"”] *\([A-Z][^()/]{{2,40}}/ ?[A-Z][^()]{{1,40}}\)$
        |.*(?:/ ?{_AGENCY}|Getty)(?: Images)?$""",
    "byline": rf"""(?:(?:By|BY|by|Written by|Words by|Author):? {_NAME}(?: ?[,|·•–—(-].{{0,80}})?(?<![a-z]\.)$
        |\(?(?:Additional r|R)eporting by [A-Z]|.{{0,200}} contributed to this (?:report|story|article)\.$)""",
    "notice": r"""(?i)(?:©|copyright (?:©|\(c\)|\d{4})|.{0,150}\ball rights reserved\b(?![^"“]*["”])
        |(?:we|this (?:web)?site) uses? cookies|sign up (?:for|to|now|here)\b(?!.{150}))""",
}
_LABELS = {kind: re.compile(re.sub(r"\n +", "", pattern)) for kind, pattern in _PATTERNS.items()}
_INVITATIONS = frozenset("click subscribe newsletter newsletters inbox privacy".split())


def label_of(line: Line) -> str | None:
    if line.length > _LONGEST or len(line.text) > 10 * _LONGEST:
        return None
    for kind, pattern in _LABELS.items():
        if pattern.match(line.text):
            return kind
    if _is_date(line):
        return "date"
    is_invitation = line.is_call or line.text.startswith(("By signing", "By submitting"))
    if is_invitation and line.length <= 30 and not _INVITATIONS.isdisjoint(line.words):
        return "notice"
    return None


def _is_date(line: Line) -> bool:
    words = set(line.words)
    return (
        not words.isdisjoint(_DATE_WORDS)
        and words <= _DATE_WORDS | _DATE_FILLERS
        and any(map(str.isdigit, line.text))
        and not (line.stopped and not line.text.endswith(".m."))
    )
