"""The card network and its training spell out their vectors, so numpy checks their arithmetic."""

import pytest

pytest.importorskip("numba")

import numpy as np

from game.bots.engines.cards import network as net
from game.bots.engines.cards.move_list import FEATURES
from game.bots.engines.jit import new_struct
from scripts.training.cards import backpropagation
from scripts.training.cards.learner import Learner

pytestmark = pytest.mark.slow
SITUATION, MOVE, INPUTS = [0, 5, 5, 17], [3, 17, 199], 200


def make_features(numbers):
    features = new_struct(FEATURES)
    features.count, features.numbers[: len(numbers)] = len(numbers), numbers
    return features


def score(network):
    net.load_situation(network, make_features(SITUATION))
    net.load_move(network, make_features(MOVE))
    return net.get_output(network, 0)


def ask_for_a_higher_score(learner):
    score(learner.network)
    backpropagation.backpropagate_output(learner.network, learner.gradient, 0, 1.0)
    backpropagation.backpropagate_move(learner.network, learner.gradient, make_features(MOVE))
    backpropagation.backpropagate_situation(learner.gradient, make_features(SITUATION))


def test_the_score_and_its_gradient_agree_with_numpy():
    learner = Learner(np.random.default_rng(0), INPUTS)
    first, second, bias, last = (learner.network[name]["items"] for name in net.LAYERS)
    counts = np.bincount(SITUATION + MOVE, minlength=net.INPUTS)
    wide = np.maximum(counts @ first * net.WEIGHT_STEP, 0)
    narrow = np.maximum(wide @ second + bias, 0)
    by_narrow = last[0] * (narrow > 0)
    by_wide = second @ by_narrow * (wide > 0)

    ask_for_a_higher_score(learner)

    assert score(learner.network) == pytest.approx(narrow @ last[0], rel=1e-4)
    found = [learner.gradient[name]["items"] for name in net.LAYERS]
    expected = [np.outer(counts, by_wide), np.outer(wide, by_narrow), by_narrow, narrow]
    for ours, theirs in zip([*found[:3], found[3][0]], expected, strict=True):
        assert theirs.any()
        np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_a_step_follows_the_gradient_and_the_saved_weights_score_the_same(tmp_path):
    learner, loaded = Learner(np.random.default_rng(0), INPUTS), new_struct(net.NETWORK)
    before = score(learner.network)
    ask_for_a_higher_score(learner)

    learner.step(0.01)
    learner.save(tmp_path / "weights.npz")
    net.load_weights(loaded, tmp_path / "weights.npz")

    assert score(loaded) == score(learner.network) > before
