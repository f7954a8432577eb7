"""What every game must do, over seeded random matches under random options."""

import json
from dataclasses import replace
from functools import cache
from itertools import islice, product

import msgspec
import pytest

from game.records.verifier import Legal, verify_record
from game.rules import GAMES
from game.rules.boards import Grid
from game.rules.cards import DECK, RANKS, sort_cards
from game.rules.options import resolve_options
from game.rules.refusal import IllegalMove
from tests.support.matches import (
    MAX_MOVES_LISTED,
    SeededRandom,
    random_match,
    random_options,
)

SEEDS = range(40)
WORD_MOVES = ["pass", "bid 1", "bid 2", "bid 3", "call", "rob", "double", "redouble", "show"]
WORD_MOVES += ["take black", "take white", "place two"]
SMALL_BOARD = Grid(5).names(range(25))
BOARD_MOVES = [
    *Grid(15).names(range(225)),
    *(f"x{point}" for point in SMALL_BOARD),
    *map("-".join, product(SMALL_BOARD, repeat=2)),
]

pytestmark = pytest.mark.parametrize("game", GAMES)


@cache
def play_random_matches(game):
    found = []
    for rng in map(SeededRandom, SEEDS):
        options = random_options(game, rng)
        found.append((options, *random_match(game, rng, options)))
    return found


def sample_states(game, per_match):
    rng = SeededRandom(0)
    for _, _, states, _ in play_random_matches(game):
        yield from (*states[:1], *rng.sample(states, min(per_match, len(states))), states[-1])


def invent_moves(rules, state, rng):
    """Return moves, legal or not, that are made up without asking the rules."""
    if rules.is_board_game:
        return WORD_MOVES + BOARD_MOVES
    hand, found = rules.view(state, state.turn).hand, [*WORD_MOVES, *DECK]
    for _ in range(150 if hand else 0):
        low = rng.randrange(len(hand))
        near = hand[low : low + rng.randint(1, 9)]
        cards = rng.sample(near, rng.randint(1, len(near)))
        stand_in = f"{rng.choice(hand)}={rng.choice(near)[0] if near[-1][0] in RANKS else 3}"
        found += [" ".join(cards), " ".join([*cards, stand_in])]
    return found


def normalise_move(game, move):
    """Drop Dou Dizhu's suits, since it lists one move for all that differ only in suit."""
    if game != "doudizhu" or not hasattr(move, "cards"):
        return str(move)
    return tuple(sorted(word[0] + word[2:] for word in str(move).split()))


def test_the_seeds_cover_every_value_of_every_option(game):
    for option in GAMES[game].options:
        assert {options[option.name] for options, *_ in play_random_matches(game)} == set(
            option.choices
        )


def test_the_first_preset_is_the_defaults_and_every_preset_is_valid(game):
    rules = GAMES[game]
    default, *others = (resolve_options(rules.options, preset.options) for preset in rules.presets)
    assert default == resolve_options(rules.options, {})
    assert default not in others


def test_a_match_ends_with_scores_that_sum_to_zero(game):
    rules = GAMES[game]
    for options, _, (*during, end), _ in play_random_matches(game):
        assert all(rules.scores(state) is None for state in during)
        assert (len(rules.scores(end)), sum(rules.scores(end))) == (rules.seats(options), 0)
        assert list(rules.legal_moves(end)) == []


def test_a_move_is_accepted_exactly_if_it_is_listed(game):
    rules, rng = GAMES[game], SeededRandom(0)
    for state in sample_states(game, 2):
        listed = list(islice(rules.legal_moves(state), MAX_MOVES_LISTED))
        for move in listed:
            assert rules.read_move(str(move)) == move
            rules.play(state, move)
        known = {normalise_move(game, move) for move in listed}
        assert len(known) == len(listed)
        for text in invent_moves(rules, state, rng) if len(listed) < MAX_MOVES_LISTED else []:
            try:
                rules.play(state, move := rules.read_move(text))
            except IllegalMove:
                continue
            assert normalise_move(game, move) in known, text


def test_the_record_replays_to_the_same_state(game):
    rules = GAMES[game]
    for options, setup, states, moves in play_random_matches(game):
        record = {"game": game, "options": options, "setup": setup, "moves": list(map(str, moves))}
        record = json.loads(json.dumps(record))
        state = rules.start(record["options"], record["setup"])
        for text in record["moves"]:
            state = rules.play(state, rules.read_move(text))
        assert state == states[-1]
        assert verify_record(record) == Legal(rules.scores(state))


def with_hidden_cards_shuffled(state, seat, rng):
    piles = dict(enumerate(state.hands))
    piles.pop(seat, None)
    if getattr(state, "shown", False):
        piles.pop(state.landlord, None)
    changes, is_bidding = {}, getattr(state, "stage", "") == "bidding"
    if is_bidding:
        piles["kitty"] = state.kitty
    cards = iter(rng.shuffled([card for pile in piles.values() for card in pile]))
    piles = {name: sort_cards(islice(cards, len(pile))) for name, pile in piles.items()}
    if is_bidding:
        changes = {"kitty": piles["kitty"], "wild": state.wild and rng.randrange(13)}
    if getattr(state, "opening_card", None) and seat != state.turn:
        changes = {"opening_card": piles[state.turn][0]}
    hands = tuple(piles.get(owner, hand) for owner, hand in enumerate(state.hands))
    return replace(state, hands=hands, **changes)


def test_a_view_does_not_depend_on_what_is_hidden_from_it(game):
    rules, rng = GAMES[game], SeededRandom(0)
    for state in sample_states(game, 8):
        if rules.is_board_game:
            views = [msgspec.to_builtins(rules.view(state, seat)) for seat in (0, 1, None)]
            assert len({(view["black"], view["white"]) for view in views}) == 1
        elif rules.turn(state) is not None:
            for seat in (*range(len(state.hands)), None):
                other = with_hidden_cards_shuffled(state, seat, rng)
                views = [msgspec.json.encode(rules.view(s, seat)) for s in (state, other)]
                assert views[0] == views[1]
