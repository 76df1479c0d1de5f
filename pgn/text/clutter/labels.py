"""Lines that say what they are: a caption by its credit, a byline by its "By", and so on."""

import re

from pgn.text.clutter.lines import Line

# Anything longer is a paragraph, whatever it begins or ends with.
_LONGEST = 80

_NAME = r"[A-Z][\w.'’-]*(?: (?:[A-Z][\w.'’-]*|de|van|von|al|and|&)){1,7}"
_PICTURE = r"(?i:photo(?:graph)?s?|pictures?|images?|illustrations?|graphic|video|credit)"
_AGENCY = r"(?:Getty|Reuters|REUTERS|AFP|AP|EPA|PA|Alamy|Shutterstock|iStock|Associated Press)\b"
_POINTER = (
    r"(?:read|see|watch)(?: (?:more|also|next|too))?|also (?:read|see)|related(?: \w+)?"
    r"|recommended|must read|don['’]t miss|more(?: on this)?"
)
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

# Each is matched at the start of a line.
_PATTERNS = {
    "advert": [
        r"(?i:\W*(?:advert(?:isement)?s?|ad|sponsored(?: \w+)?|paid (?:content|post))[\W\d]*$)",
        r"(?i:.{0,60}\b(?:story|article|content) continues (?:below|after)\b.{0,25}$)",
        r"(?i:(?:scroll to continue|continue reading)\b.{0,30}$)",
    ],
    "related": [rf"(?i:\W{{0,3}}(?:{_POINTER}) ?[:|»].{{0,200}}$)"],
    "caption": [
        rf"{_PICTURE} (?i:caption|source|credit)s?(?:[,:]|$)",
        r"(?i:caption|pictured):|(?:Figure|Fig\.|Table) \d+[:.] ",
        # "Boats at the quay. Photo: Ann Moss"
        rf"(?:.*[.()\[|] ?)?(?:File |AP )?(?=[A-Z]){_PICTURE}(?: [Cc]redits?)?"
        r"(?::| by | [Cc]ourtesy\b)(?:[^.]|\.(?! \w+ [a-z])){2,90}$",
        # "(AP Photo/Ann Moss)", "(Ann Moss/The Post)", "Ann Moss/Getty Images"
        rf".*\([^()]{{0,60}}(?:/ ?{_AGENCY}|{_AGENCY}(?: Photo| Images|/))[^()]{{0,60}}\)$",
        r""".*[.!?"”] *\([A-Z][^()/]{2,40}/ ?[A-Z][^()]{1,40}\)$""",
        rf".*(?:/ ?{_AGENCY}(?: Images)?|Getty Images)$",
    ],
    "byline": [
        rf"(?i:by|written by|words by|author):? {_NAME}(?: ?[,|·•–—(-].{{0,80}})?(?<![a-z]\.)$",
        r"\(?(?:Additional r|R)eporting by [A-Z]",
        r".{0,200} contributed to this (?:report|story|article)\.$",
    ],
    "notice": [
        r"(?i:©|copyright (?:©|\(c\)|\d{4}))",
        r"""(?i:.{0,150}\ball rights reserved\b(?![^"“]*["”]))""",
        r"(?i:(?:we|this (?:web)?site) uses? cookies|sign up (?:for|to|now|here)\b.{0,150}$)",
    ],
}
_LABELS = {kind: re.compile("|".join(patterns)) for kind, patterns in _PATTERNS.items()}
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
