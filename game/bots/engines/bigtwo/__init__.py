"""Big Two by play-outs. Importing this registers the game with the shared card engine."""

from pathlib import Path

from game.bots.engines.bigtwo.deal import DEAL, get_payoff, make_move
from game.bots.engines.bigtwo.features import extract_features
from game.bots.engines.bigtwo.moves import list_moves
from game.bots.engines.cards import interface

WEIGHTS_PATH = Path(__file__).with_name("weights.npz")

interface.register_game(DEAL, list_moves, extract_features, make_move, get_payoff)
