"""Play seeded random matches of any game, and ask the computer for moves."""

from itertools import islice

from game import bots
from game.arena.openings import SeededRandom
from game.bots.move_request import MoveRequest, SearchBudget
from game.rules import GAMES
from game.rules.options import resolve_options

MAX_MOVES_LISTED = 3000
"""A big hand with wild cards has far more leads than a test can try."""


def random_options(game, rng):
    return {option.name: rng.choice(list(option.choices)) for option in GAMES[game].options}


def random_match(game, rng, options):
    """Return the set-up, every state, and the moves between them."""
    rules = GAMES[game]
    setup = rules.deal(options, rng, rng.choice([None, 0, 1]))
    states, moves = [rules.start(options, setup)], []
    while rules.turn(states[-1]) is not None:
        assert len(moves) < 2000, "the match does not end"
        moves.append(rng.choice(list(islice(rules.legal_moves(states[-1]), MAX_MOVES_LISTED))))
        states.append(rules.play(states[-1], moves[-1]))
    return setup, states, moves


def random_record(game, seed):
    """Return a finished match's record, and its scores."""
    options = resolve_options(GAMES[game].options, {})
    setup, states, moves = random_match(game, SeededRandom(seed), options)
    record = {"format": 1, "game": game, "setup": setup, "moves": list(map(str, moves))}
    return record, list(GAMES[game].scores(states[-1]))


def play_moves(game, moves, setup=None, **options):
    """Return the state after these moves, which are separated by commas."""
    rules = GAMES[game]
    state = rules.start(resolve_options(rules.options, options), setup or {})
    for move in filter(None, moves.split(",")):
        state = rules.play(state, rules.read_move(move))
    return state


def ask_computer(game, state, history=(), level="hard", seconds=0.01, seed=0, is_advice=False):
    """Return the computer's moves for the seat on turn, best first."""
    view = GAMES[game].view(state, GAMES[game].turn(state))
    budget = SearchBudget(seconds, seed)
    return bots.rank_moves(MoveRequest(game, view, tuple(history), level, budget, is_advice))


def random_positions(game, seed, options=None):
    """Return each unfinished state of a random match, with its history."""
    rng = SeededRandom(seed)
    _, states, moves = random_match(game, rng, options or random_options(game, rng))
    history = [(GAMES[game].turn(s), str(move)) for s, move in zip(states, moves, strict=False)]
    return [(state, history[:ply]) for ply, state in enumerate(states[:-1])]
