import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgn import InputError
from pgn.points.lines import parse_line, read_lines
from pgn.text.limits import MAX_FILE_BYTES

TWO_LINES = "0 0 1 0 .5 +1e0\r\n\r\n\t0 0  2 0 2 2 0 2 output 1 2 3 4 1 \r\n"


def read(content, task="hull"):
    return read_lines(io.BytesIO(content), "sets.txt", task)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_files_as_people_save_them(encoding):
    first, second = read(TWO_LINES.encode(encoding))
    assert (first.number, first.problem.given.tolist()) == (1, [[0, 0], [1, 0], [0.5, 1]])
    assert (first.output, second.number, second.output) == (None, 3, [0, 1, 2, 3])


@pytest.mark.parametrize(
    ("task", "line", "cause"),
    [
        ("hull", "0 0 1 1", "from 3 to 1,000 points, not 2"),
        ("hull", "output 1 2 3 1", "not 0"),
        ("hull", "0.5 0.5", "go on one line"),
        ("hull", "0 1 " * 1_001, "from 3 to 1,000 points, not 1,001"),
        ("tsp", "0 1 " * 201, "from 3 to 200 points, not 201"),
        ("tsp", "0 0 1 0 1", "5 numbers"),
        ("tsp", "0 0 1 0 x 1", '"x" is not a number'),
        ("tsp", "0 0 1 0 nan 1", '"nan" is not a number'),
        ("tsp", "0 0 1 0 0,5 1", '"0,5" is not a number'),
        ("tsp", "0 0 1 0 1e999 1", "finite"),
        ("tsp", "1 1 1 1 2 2", "there are 2"),
        ("hull", "1 1 1 1 1 1", "there is 1"),
        ("hull", "0 0 0.1 0.3 0.2 0.6 0.7 2.1", "one line"),
        ("hull", "5 1 5 2 5 3", "one line"),
        ("hull", "0 0 1 0 0 1 output 0 1 2 0", "indices from 1 to 3"),
        ("tsp", "0 0 1 0 0 1 1 1 output 1 2 3 1", "too few points for a tour"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_line_is_named_with_its_cause(task, line, cause):
    with pytest.raises(InputError, match=f"^sets.txt, line 2: .*{cause}"):
        read(f"0 0 1 0 0 1\n{line}\n".encode(), task)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n\n", "no points"),
        (bytes(range(32)) * 9, "binary"),
        (b"1" * (MAX_FILE_BYTES + 1), "MB"),
    ],
    ids=["blank", "binary", "huge"],
)
def test_a_bad_file_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@given(st.lists(st.floats(), min_size=6, max_size=12), st.sampled_from(["hull", "tsp"]))
def test_any_numbers_are_normalised_or_refused(numbers, task):
    try:
        problem, _ = parse_line(" ".join(map(repr, numbers)), task)
    except InputError:
        return
    assert abs(problem.points).max() <= 2
