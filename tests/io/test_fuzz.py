import pytest

from benchmarks.fuzz import PARSERS, outcome


@pytest.mark.parametrize("parser", PARSERS)
def test_a_damaged_file_is_read_or_refused_in_one_line(parser, tmp_path):
    assert {outcome(parser, seed, tmp_path) for seed in range(150)} == {"read", "refused"}
