"""The engine's network in PyTorch, so that it can be fitted."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from game.bots.engines.gomoku.patterns import VARIANTS
from game.bots.engines.gomoku.weights import (
    FEATURES,
    FLOAT_ROW,
    LINE_INPUTS,
    LINE_LAYERS,
    Array,
    Weights,
    describe_lines,
)
from scripts.training.gomoku import point_features
from scripts.training.gomoku.tree_search import POINTS

_LINE_WIDTH = 64
_LINE_INPUTS = torch.tensor(np.vstack([describe_lines(variant) for variant in VARIANTS]))
_VALUE_WEIGHT = 4
"""How much the value's error counts, next to the policy's."""


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        widths = [LINE_INPUTS, *[_LINE_WIDTH] * (LINE_LAYERS - 1), 2 * FEATURES]
        self.line_layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(widths))
        self.norm = nn.BatchNorm1d(2 * FEATURES, eps=0.1, affine=False)
        self.first = nn.Linear(2 * FEATURES + len(VARIANTS), FEATURES, bias=False)
        self.second = nn.Linear(FEATURES, FEATURES)
        self.value = nn.Linear(FEATURES, 1)
        self.policy = nn.Linear(FEATURES, 2 * FEATURES)
        for layer in [*self.line_layers, self.first, self.second]:
            nn.init.kaiming_normal_(layer.get_parameter("weight"), nonlinearity="linear")
        nn.init.zeros_(self.policy.weight)
        # The variants start out alike, or their differences would swamp the normalisation.
        nn.init.zeros_(self.line_layers[0].get_parameter("weight")[:, -len(VARIANTS) :])

    def find_gradients(self, samples: Array) -> tuple[float, float]:
        """Work out the gradients for a batch. Return the policy's error and the value's."""
        rows = np.empty((len(samples), POINTS, 2, 4), np.uint32)
        slots, used = np.full((2, len(_LINE_INPUTS)), -1, np.int32)
        lines = np.empty((POINTS + 1, 2, 4), np.uint16)
        table = _LINE_INPUTS[used[: point_features.find_rows(samples, rows, lines, slots, used)]]
        for index, layer in enumerate(self.line_layers):
            table = layer(table.relu_() if index else table)
        batch = (samples, rows, _as_rows(table).ravel())

        totals = torch.empty(len(samples), 2 * FEATURES, requires_grad=True)
        point_features.add_up(*batch, _as_rows(totals))
        variants = torch.eye(len(VARIANTS))[samples["variants"][:, 0].astype(int)]
        hidden = self.first(torch.cat([self.norm(totals), variants], 1)).relu()
        hidden = self.second(hidden).relu()
        log_odds, weights = self.value(hidden)[:, 0], self.policy(hidden)

        chances = torch.tensor(samples["chance"].copy())
        value_error = functional.binary_cross_entropy_with_logits(log_odds, chances)
        errors, by_weight = np.empty((len(samples), POINTS), np.float32), torch.empty_like(weights)
        scored = (*batch, _as_rows(weights), errors)
        features = np.empty((POINTS, 2), FLOAT_ROW)
        policy_error = point_features.compare_policy(*scored, _as_rows(by_weight), features)
        torch.autograd.backward(_VALUE_WEIGHT * value_error + (weights * by_weight).sum())

        assert totals.grad is not None
        by_line = torch.zeros_like(table)
        point_features.backpropagate(*scored, _as_rows(totals.grad), _as_rows(by_line).ravel())
        torch.autograd.backward(table, by_line)
        return policy_error, value_error.item()

    def export(self) -> Weights:
        """Return the engine's weights, with the normalisation folded into the first layer."""
        assert self.norm.running_var is not None
        first, by_variant = self.first.weight.T.split(2 * FEATURES)
        first = first / (self.norm.running_var + self.norm.eps).sqrt()[:, None]
        stored = {"first": first, "first_bias": by_variant - self.norm.running_mean @ first}
        layers = {f"line_{index}": layer for index, layer in enumerate(self.line_layers)}
        layers |= {"second": self.second, "value": self.value, "policy": self.policy}
        for name, layer in layers.items():
            stored |= {name: layer.weight.T, f"{name}_bias": layer.bias}
        return {name: each.detach().numpy().copy() for name, each in stored.items()}


def _as_rows(values: Tensor) -> Array:
    return np.asarray(values.detach().numpy()).view(FLOAT_ROW)
