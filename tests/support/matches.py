"""Seeded random matches of any game."""

from itertools import islice

from game import bots
from game.arena.openings import SeededRandom
from game.bots.request import MoveRequest, SearchBudget
from game.rules import GAMES
from game.rules.options import resolve_options

MAX_MOVES_LISTED = 3000
"""A big hand with wild cards has far more leads than a test can try."""


def random_options(game, dice):
    return {option.name: dice.choice(list(option.choices)) for option in GAMES[game].options}


def random_match(game, dice, options):
    """Return the set-up, every state, and the moves between them."""
    rules = GAMES[game]
    setup = rules.deal(options, dice, dice.choice([None, 0, 1]))
    states, moves = [rules.start(options, setup)], []
    while rules.turn(states[-1]) is not None:
        assert len(moves) < 2000, "the match does not end"
        moves.append(dice.choice(list(islice(rules.legal_moves(states[-1]), MAX_MOVES_LISTED))))
        states.append(rules.play(states[-1], moves[-1]))
    return setup, states, moves


def random_record(game, seed):
    """Return a finished match's record, and its scores."""
    setup, states, moves = random_match(
        game, SeededRandom(seed), resolve_options(GAMES[game].options, {})
    )
    record = {"format": 1, "game": game, "setup": setup, "moves": list(map(str, moves))}
    return record, list(GAMES[game].scores(states[-1]))


def play_moves(game, moves, setup=None, **options):
    """Return the state after these moves, which are separated by commas."""
    rules = GAMES[game]
    state = rules.start(resolve_options(rules.options, options), setup or {})
    for move in filter(None, moves.split(",")):
        state = rules.play(state, rules.read_move(move))
    return state


def ask_computer(game, state, history=(), level="hard", seconds=0.01, seed=0):
    view = GAMES[game].view(state, GAMES[game].turn(state))
    return bots.rank_moves(
        MoveRequest(game, view, tuple(history), level, SearchBudget(seconds, seed))
    )


def random_positions(game, seed, options=None):
    """Return each unfinished state of a random match, with its history."""
    dice = SeededRandom(seed)
    _, states, moves = random_match(game, dice, options or random_options(game, dice))
    history = [(GAMES[game].turn(s), str(move)) for s, move in zip(states, moves, strict=False)]
    return [(state, history[:ply]) for ply, state in enumerate(states[:-1])]
