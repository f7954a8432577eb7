"""Short ways to write Dou Dizhu positions: ranks alone, with B and R for the jokers."""

from game.rules import GAMES
from game.rules.cards import DECK
from game.rules.doudizhu.combinations import recognise_play
from game.rules.doudizhu.ranks import pick_cards
from game.rules.options import resolve_options

RULES = GAMES["doudizhu"]
OPTIONS = resolve_options(RULES.options, {})
LETTERS = "3456789TJQKA2BR"


def ranks(text):
    return tuple(sorted(map(LETTERS.index, text.replace(" ", ""))))


def play(text):
    return recognise_play(ranks(text))


def cards(text, pile=DECK):
    return " ".join(pick_cards(pile, ranks(text)))


def make_setup(*hands, kitty="", first=0):
    """Deal the named ranks, and fill up the hands and the kitty with the lowest cards left."""
    left, piles = list(DECK), []
    for text in [*hands, *[""] * (3 - len(hands)), kitty]:
        piles.append(cards(text, left).split())
        left = [card for card in left if card not in piles[-1]]
    for pile, size in zip(piles, (17, 17, 17, 3), strict=True):
        while len(pile) < size:
            pile.append(left.pop(0))
    *dealt, rest = map(" ".join, piles)
    return {"hands": dealt, "kitty": rest, "first": first}


def state_after(setup, *moves, **options):
    """Return the state after these moves, where a play is written as ranks alone."""
    state = RULES.start({**OPTIONS, **options}, setup)
    for move in moves:
        is_cards = set(move) <= set(LETTERS)
        text = cards(move, state.hands[state.turn]) if is_cards else move
        state = RULES.play(state, RULES.read_move(text))
    return state
