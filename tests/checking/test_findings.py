import pytest

from pgn.checking.findings import find_problems, mark_words
from pgn.text.vocabulary import UNK
from tests.support import example

ARTICLE = example("invented-names")


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("The crossing cost $212 million and took 5 years to build.", []),
        ("Officials say about 6000 people came.", []),
        ("The crossing cost a lot, and took five years to build.", []),
        ("The crossing cost $260 million.", [("number", "260")]),
        ("It took seven years.", [("number", "seven")]),
        ("Marlo Fenwhistle designed it, said Zrenthos.", [("name", "Marlo Fenwhistle")]),
        ("The project ran two years late.\nStorms cut Drumlithy off.", []),
        (
            "The project ran two years late after storms cut Drumlithy off.",
            [("splice", "The project ran two years late after storms cut Drumlithy off")],
        ),
    ],
)
def test_findings(tiny, summary, expected):
    # The tiny model reads 40 tokens, so this also shows that unread text counts as support.
    trace = tiny.explain(ARTICLE, summary)
    found = [
        (kind, trace.summary[trace.tokens[steps[0]].start : trace.tokens[steps[-1]].end])
        for kind, steps, _ in find_problems(trace)
    ]
    assert found == expected


def test_marks(tiny):
    trace = tiny.explain(ARTICLE, "the bridge opened, the bridge opened late yesterday")
    assert mark_words(trace) == [None] * 4 + ["repeat"] * 3 + [None, "absent"]
    assert mark_words(tiny.explain(ARTICLE, [UNK])) == ["unknown"]
