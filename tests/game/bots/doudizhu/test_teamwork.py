"""Seat 0 is the landlord, and seat 1 plays after it."""

from dataclasses import replace

import pytest

from game.bots.move_request import LEVELS
from game.rules.cards import DECK, sort_cards
from game.rules.doudizhu.ranks import get_ranks
from tests.support.doudizhu import RULES, cards, make_setup, ranks, state_after
from tests.support.matches import ask_computer

pytestmark = pytest.mark.usefixtures("engines")


def collect_choices(level, hands, turn, *moves):
    """Return what is played, over several seeds, once these moves are made from these hands."""
    left, dealt = list(DECK), []
    for text in hands:
        dealt.append(sort_cards(cards(text, left).split()))
        left = [card for card in left if card not in dealt[-1]]
    start = state_after(make_setup(), "bid 3")
    state = replace(start, hands=tuple(dealt), played=tuple(left), kitty=tuple(left[:3]), turn=turn)
    # The landlord led a card that nobody beat, or that the seat on turn did.
    history = [(0, left[0]), (1, "pass"), (2, "pass")] if turn == 0 else [(0, left[0])]
    history += {0: [], 1: [(1, left[-1]), (2, "pass"), (0, "pass")]}.get(
        turn, [(1, "pass"), (2, left[-1]), (0, "pass"), (1, "pass")]
    )
    for move in moves:
        text = move if move == "pass" else cards(move, state.hands[state.turn])
        history.append((state.turn, text))
        state = RULES.play(state, RULES.read_move(text))
    found = {ask_computer("doudizhu", state, history, level, seed=seed)[0] for seed in range(8)}
    return {move if move == "pass" else get_ranks(move.split()) for move in found}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("hands", "turn", "moves", "best"),
    [
        (["4 6 8 T Q", "9 5", "7777 4 3 J"], 1, ["9"], "pass"),
        (["4 6 8 T Q", "77 K 3 J", "9 5"], 2, ["9", "pass"], "pass"),
        (["4 6 8 T Q", "22 5 6 9 J", "7777 3 5"], 1, ["22"], "pass"),
        (["5 6 8 T Q", "3 99 JJ K", "7"], 1, [], "3"),
        (["Q", "3 5 7 9", "4 6 K 8"], 1, ["3"], "K"),
        (["Q", "3 5 7 9", "4 66 K 8"], 2, [], "66 or K"),
        (["4 6 8 T Q", "9 5", "K"], 1, ["9"], "K"),
        (["K", "99 TT JJ 22", "4"], 1, [], "99TTJJ or 99 or TT or JJ or 22 or 2"),
        (["KK", "55 3 4 6 8 9", "B R 3"], 1, ["55"], "BR"),
        (["Q", "R 55", "K 3 4"], 2, ["K", "pass"], "R"),
        (["Q 5", "R 55", "K 3"], 2, ["K", "pass"], "pass"),
    ],
    ids=[
        "leaves a partner who is going out",
        "does so after the landlord too",
        "does not bomb a partner",
        "feeds a last card",
        "blocks the landlord's last card",
        "leads nothing that the landlord can go out on",
        "goes out",
        "runs out rather than feeds in hope",
        "bombs a partner for a sure win",
        "overtakes a partner for a sure win",
        "but not when the partner's win is sure",
    ],
)
def test_peasants_work_together(level, hands, turn, moves, best):
    allowed = {move if move == "pass" else ranks(move) for move in best.split(" or ")}
    assert collect_choices(level, hands, turn, *moves) <= allowed


@pytest.mark.parametrize(("level", "best"), [("easy", ["pass"]), ("normal", [ranks("7777")])])
def test_a_partner_is_bombed_when_the_win_is_as_sure_and_pays_double(level, best):
    assert collect_choices(level, ["4 6 8 T Q", "7777 3 J", "K 5"], 2, "K", "pass") == {*best}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("bidding", "call"), [("points", "bid 3"), ("rob", "call")])
def test_only_a_strong_hand_asks_to_be_landlord(level, bidding, call):
    strong = state_after(make_setup("3456789 AAA 2222 BR K"), bidding=bidding)
    weak = state_after(make_setup("33 44 6 77 88 9 JJ QQ K 3 6"), bidding=bidding)
    assert ask_computer("doudizhu", strong, level=level)[0] == call
    assert ask_computer("doudizhu", weak, level=level)[0] == "pass"
