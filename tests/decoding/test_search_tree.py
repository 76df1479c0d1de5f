"""The option keep_search: the tree and the contenders are those of the search that ran."""

import json
import math
from collections import Counter

import pytest

import pgn
from tests.support import example, prose

TEXT = "The big cat sat on the mat. Zorvik ran to the park and met the dog. The dog sat on the cat."
KEPT = {None, "chosen", "finished", "outscored", "unfinished"}
CASES = [
    {},
    {"beam_size": 1},
    {"beam_size": 8, "min_length": 0, "block_repeats": False},
    {"force_p_gen": 1},
    {"prefix": "Zorvik sat"},
    {"sentences": 1},
    {"retell": True, "max_length": 40},
]


def words_of(trace, index):
    node = trace.search[index]
    return [*([] if node.parent is None else words_of(trace, node.parent)), node.id]


@pytest.mark.parametrize("options", CASES, ids=str)
def test_it_adds_the_tree_and_changes_nothing_else(tiny, options):
    plain = tiny.summarize(TEXT, **options)
    trace = tiny.summarize(TEXT, keep_search=True, **options)
    added = {"options": True, "search": True, "tokens": {"__all__": {"contenders"}}}
    assert trace.model_dump(exclude=added) == plain.model_dump(exclude=added)
    assert not plain.search
    assert not any(token.contenders for token in plain.tokens)
    assert pgn.Trace.from_json(trace.to_json()) == trace

    written = [node for node in trace.search if node.step is not None]
    assert [(node.step, node.id) for node in written] == list(enumerate(t.id for t in trace.tokens))
    assert [node.end for node in trace.search].count("chosen") == 1
    parents = {node.parent for node in trace.search}
    assert all(node.end or index in parents for index, node in enumerate(trace.search))
    going_on = (i for i, node in enumerate(trace.search) if node.end in (None, "outscored"))
    widest = max(Counter(len(words_of(trace, index)) for index in going_on).values())
    assert widest <= trace.options["beam_size"]


def test_a_nodes_score_is_that_of_its_words_replayed(tiny):
    trace = tiny.summarize(TEXT, keep_search=True)
    rivals = [i for i, node in enumerate(trace.search) if node.end in ("outscored", "repeat")]
    assert len(rivals) > 5
    for index in rivals:
        replayed = tiny.explain(TEXT, words_of(trace, index)).tokens
        expected = sum(math.log(token.prob) for token in replayed)
        assert trace.search[index].log_prob == pytest.approx(expected, abs=2e-3)


def test_a_refusal_names_the_rule_that_was_broken(tiny, bundled):
    traces = [tiny.summarize(TEXT, keep_search=True, **options) for options in CASES]
    traces.append(bundled.summarize(example("sport"), keep_search=True, min_length=150))
    seen = set()
    for trace in traces:
        for index, node in enumerate(trace.search):
            words, options = words_of(trace, index), trace.options
            trigrams = list(zip(words, words[1:], words[2:], strict=False))
            is_so = {
                "repeat": options["block_repeats"] and trigrams.count(tuple(words[-3:])) > 1,
                "too_short": node.text == "[STOP]"
                and (options["sentences"] or len(words) <= options["min_length"]),
                "mid_sentence": node.text == "[STOP]",
                "unknown": node.text == "[UNK]",
                "not_retold": options["retell"],
                "prefix": len(words) <= 2 and options["prefix"],
                "too_long": options["sentences"] or len(words) >= options["max_length"],
            }
            assert node.end in KEPT or is_so[node.end]
            seen.add(node.end)
    assert seen >= {"repeat", "too_short", "not_retold", "prefix", "too_long", "outscored"}


def test_each_section_of_a_long_article_has_its_own_tree(tiny):
    trace = tiny.summarize(prose(150), keep_search=True, read="whole")
    assert len(trace.sections) > 1
    written = [node for node in trace.search if node.step is not None]
    assert [node.id for node in written] == [token.id for token in trace.tokens]
    for node in written:
        assert node.step in range(*trace.sections[node.section].tokens)
        assert node.parent is None or trace.search[node.parent].section == node.section


@pytest.mark.parametrize("gate", [0, 0.3, 1])
def test_the_contenders_foretell_the_likeliest_word_under_another_gate(tiny, gate):
    trace = tiny.summarize(TEXT, keep_search=True)
    forced = tiny.explain(TEXT, [token.id for token in trace.tokens], force_p_gen=gate)
    for token, other in zip(trace.tokens, forced.tokens, strict=True):
        remixed = {w.id: gate * w.p_vocab + (1 - gate) * w.p_copy for w in token.contenders}
        likeliest = other.candidates[0]
        assert max(remixed, key=remixed.get) == likeliest.id
        assert remixed[likeliest.id] == pytest.approx(likeliest.prob, abs=1e-4)


@pytest.mark.parametrize("change", [{"parent": 0}, {"step": 99}])
def test_a_saved_tree_must_hold_together(tiny, change):
    stored = json.loads(tiny.summarize(TEXT, keep_search=True).to_json())
    stored["search"][0] |= change
    with pytest.raises(pgn.InputError, match="search"):
        pgn.Trace.from_json(json.dumps(stored))
