import pytest
import torch

from pgn.decoding import ranking
from pgn.models.pointer_generator import mixture
from pgn.models.protocol import Step


@pytest.mark.parametrize("library", ["_in_numpy", "_in_torch"])
@pytest.mark.parametrize(("known", "size"), [(20, 26), (3000, 3040)])
def test_both_ways_rank_the_papers_mixture(monkeypatch, library, known, size):
    monkeypatch.setattr(ranking, "_in_numpy", getattr(ranking, library))
    torch.manual_seed(0)
    p_vocab, attention = ((3 * torch.randn(3, n)).softmax(-1) for n in (known, 30))
    step = Step(torch.tensor([0.1, 0.5, 1.0]), p_vocab, attention)
    ids = torch.randint(known - 10, size, (3, 30))  # some repeat, and some are unknown words
    final = mixture(step, ids, size)

    words, probs, found = ranking.rank(step, ids, size, 9, [[5], [known], [size - 1]])
    assert words[:, :9].tolist() == final.topk(9).indices.tolist()
    assert words[:, 9].tolist() == [5, known, size - 1]
    assert probs == pytest.approx(final.gather(1, torch.from_numpy(words)).numpy())
    assert found[:, 9].tolist() == [p_vocab[0, 5], 0, 0]
