"""A search's tree, from its words' ids to the nodes of a trace."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pgn.decoding.article import Article
from pgn.trace import Ending, SearchNode

Words = tuple[int, ...]


class Branch(NamedTuple):
    words: Words
    log_prob: float
    end: Ending | None


def search_nodes(
    article: Article, trees: Sequence[Sequence[Branch]], written: Sequence[Words]
) -> Iterator[SearchNode]:
    """Each section's tree as a trace has it, given the words that the summary took from each."""
    vocabulary = article.vocabulary.base
    # As for a candidate: the article's spelling, unless the vocabulary has one.
    spellings = {
        word: article.text[token.start : token.end]
        for word, token in zip(article.ids, article.tokens, strict=False)
        if word >= len(vocabulary)
    }
    first_node = first_step = 0
    for section, (tree, summary) in enumerate(zip(trees, written, strict=True)):
        indices = {branch.words: index for index, branch in enumerate(tree, first_node)}
        for words, log_prob, end in tree:
            word, length = words[-1], len(words)
            yield SearchNode(
                parent=indices.get(words[:-1]),
                section=section,
                id=word,
                text=spellings.get(word) or vocabulary.spellings[word],
                log_prob=round(log_prob, 4),
                step=first_step + length - 1 if words == summary[:length] else None,
                end=end,
            )
        first_node, first_step = first_node + len(tree), first_step + len(summary)
