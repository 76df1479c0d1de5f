"""Holding what the diagram shows to a trace."""

import pytest

# What is printed, and each bar's height as a share of a bar of 1.
DIAGRAM = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const number = (node) => node && Number(node.textContent.replace("<0.001", "0"));
  const height = (node) => Number(node.style.getPropertyValue("--height"));
  const bars = (part) => all(`.part.${part} .slot:not([hidden])`).map((slot) => ({
    text: slot.querySelector(".label").title,
    value: number(slot.querySelector(".value")),
    parts: all(".copied-part, .generated-part", slot).map(height),
    isWritten: slot.matches(".written"),
  }));
  const row = (part, read) =>
    all(`.part.${part} [data-token]`).map((cell) => [Number(cell.dataset.token), read(cell)]);
  return {
    final: bars("final"),
    vocabulary: bars("vocabulary"),
    attention: row("attention", number),
    coverage: row("coverage", number),
    words: row("source", (cell) => cell.textContent),
    valves: all(".valve span b").map(number),
  };
}"""


def near(value):
    return pytest.approx(value, abs=0.0051)


def weight(token, source):
    return dict(enumerate(token.attention, token.attention_start)).get(source, 0)


def assert_diagram_shows(page, trace, index, gate=None):
    token, shown = trace.tokens[index], page.evaluate(DIAGRAM)
    held, gate = gate is not None, token.p_gen if gate is None else gate
    mixed = [(gate * w.p_vocab, (1 - gate) * w.p_copy) for w in token.contenders]
    likeliest = sorted(mixed, key=sum, reverse=True)
    for bar, parts in zip(shown["final"][:-1][:3], likeliest, strict=False):
        assert (bar["value"], bar["parts"]) == (near(sum(parts)), near(list(parts)))
    assert sum(sum(bar["parts"]) for bar in shown["final"]) == near(1)
    if not held:
        [written] = [bar for bar in shown["final"] if bar["isWritten"]]
        assert (written["text"], written["value"]) == (token.text, near(token.prob))
    if shown["vocabulary"]:
        assert shown["vocabulary"][0]["value"] == near(max(w.p_vocab for w in token.contenders))
    if shown["valves"]:
        assert shown["valves"] == near([1 - gate, gate])

    assert max(value for _, value in shown["attention"]) == near(max(token.attention))
    for source, value in shown["attention"]:
        assert value == near(weight(token, source))
    for source, value in shown["coverage"]:
        assert value == near(sum(weight(earlier, source) for earlier in trace.tokens[:index]))
    for source, word in shown["words"]:
        place = trace.source[source]
        assert word == (trace.text[place.start : place.end] or "(blank)")
