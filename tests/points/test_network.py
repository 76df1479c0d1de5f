"""The model and its search, untrained, so that no good habit can hide a fault."""

import itertools

import numpy as np
import pytest
import torch

from pgn.points.config import Decoding, ModelConfig
from pgn.points.geometry import length
from pgn.points.model import PointsModel
from pgn.points.search import search

SIZES = {"embedding_size": 6, "encoder_size": 5, "decoder_size": 7, "attention_size": 4}


def untrained(task):
    torch.manual_seed(0)
    model = PointsModel(ModelConfig(task=task, bonus=True, context=True, bonus_size=8, **SIZES))
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    return model


def scattered(sets, count):
    return torch.rand(sets, count, 2, generator=torch.Generator().manual_seed(count)) * 2 - 1


def log_probability(model, points, paths):
    paths = torch.tensor(paths)
    steps = model(points.expand(len(paths), -1, -1), paths)
    return steps.gather(2, paths[..., None]).sum((1, 2))


def chosen(path):
    return [choice for choice in path if choice]


@pytest.mark.parametrize("count", [3, 4, 17])
@pytest.mark.parametrize("decoding", [Decoding(), Decoding(beam_size=16, shortest=True)])
def test_every_tour_is_valid(count, decoding):
    for path in search(untrained("tsp"), scattered(8, count), decoding).tolist():
        assert (sorted(path[:-1]), path[-1]) == (list(range(1, count + 1)), 0)


def test_a_hull_has_three_points_or_more_and_none_twice():
    paths = search(untrained("hull"), scattered(40, 9), Decoding(beam_size=3)).tolist()
    for path in map(chosen, paths):
        assert len(set(path)) == len(path) >= 3
    assert all(path[-1] == 0 for path in paths)


def test_the_probabilities_of_all_hulls_sum_to_one():
    hulls = [
        [*path, *[0] * (5 - size)]
        for size in (3, 4)
        for path in itertools.permutations(range(1, 5), size)
    ]
    total = log_probability(untrained("hull"), scattered(1, 4), hulls).exp().sum()
    assert total.item() == pytest.approx(1, abs=1e-5)


def test_a_beam_with_room_for_every_tour_finds_the_likeliest_and_the_shortest():
    model, sets = untrained("tsp"), scattered(12, 4)
    tours = [[*tour, 0] for tour in itertools.permutations(range(1, 5))]
    likeliest = search(model, sets, Decoding(beam_size=30)).tolist()
    shortest = search(model, sets, Decoding(beam_size=30, shortest=True)).tolist()
    for points, likely, short in zip(sets, likeliest, shortest, strict=True):
        assert likely == tours[log_probability(model, points[None], tours).argmax()]
        lengths = [length(points.numpy(), list(np.array(tour[:-1]) - 1)) for tour in tours]
        # The shortest tour is among them eight times: from each start, and either way round.
        ties = [t for t, size in zip(tours, lengths, strict=True) if size < min(lengths) + 1e-5]
        assert short == ties[log_probability(model, points[None], ties).argmax()]


@pytest.mark.parametrize("task", ["hull", "tsp"])
def test_a_beam_of_one_takes_the_likeliest_choice_of_a_replay(task):
    model, sets = untrained(task), scattered(10, 8)
    paths = search(model, sets, Decoding()).clone()
    assert torch.equal(model(sets, paths).argmax(-1), paths)


@pytest.mark.parametrize("task", ["hull", "tsp"])
def test_a_set_gets_the_same_answer_alone_and_in_a_batch(task):
    model, sets, decoding = untrained(task), scattered(6, 9), Decoding(beam_size=4)
    alone = [chosen(search(model, points[None], decoding)[0].tolist()) for points in sets]
    assert alone == list(map(chosen, search(model, sets, decoding).tolist()))


def test_no_tensor_is_made_on_the_default_device():
    model, sets = untrained("tsp"), scattered(2, 6)
    decoding = Decoding(beam_size=4, shortest=True)
    expected = search(model, sets, decoding)
    with torch.device("meta"):
        assert torch.equal(search(model, sets, decoding), expected)
