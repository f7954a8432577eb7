"""A reason is a fact about the move and the better one, so these need no engine."""

from dataclasses import replace

import pytest

from game.rules import GAMES
from game.rules.bigtwo.combinations import require_play
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.bigtwo.state import State as BigTwoState
from game.rules.cards import DECK, SUITED, read_cards
from game.rules.options import resolve_options
from review.analysis import reasons
from review.analysis.analyst import Turn
from review.analysis.match import ANALYSTS
from tests.support import doudizhu
from tests.support.matches import play_moves

CORNERS = "a1 o1 a15"


def explain(game, state, move, best):
    rules = GAMES[game]
    analyst, seat = ANALYSTS[game](rules, seed=0, effort=1), rules.turn(state)
    for text in (move, best):
        if game != "gomoku":
            rules.play(state, rules.read_move(text))
    if rules.is_board_game:
        return analyst.find_reason(Turn(seat, state, (), move, False), best)
    return analyst._find_play_reason(Turn(seat, rules.view(state, seat), (), move, False), best)


@pytest.mark.parametrize(
    ("black", "white", "move", "best", "reason"),
    [
        ("h8 h9 h10 h11", "h7", "c3", "h12", reasons.MISSED_FIVE),
        ("h7", "h8 h9 h10 h11", "c3", "h12", reasons.LEFT_FOUR),
        (CORNERS, "h8 h9 h10 h11", "c3", "h12", None),  # An open four cannot be blocked.
        (CORNERS, "h8 h9 h10", "c3", "h11", reasons.LEFT_THREE),
        (CORNERS, "h8 h9 h11", "c3", "h10", reasons.LEFT_THREE),
        (CORNERS + " h7", "h8 h9 h10", "c3", "h11", None),
        # Black's four at h11 is blocked at h12, and leaves an open three that makes an open four.
        ("h8 h9 h10 i11 j11", "h7", "c3", "h11", reasons.MISSED_FOURS),
        # Here the block at h12 makes a four for White, which ends the run.
        ("h8 h9 h10 i11 j11 d12", "h7 e12 f12 g12", "c3", "h11", None),
        ("h7", "h8 h9 h10 i11 j11", "c3", "h11", reasons.ALLOWED_FOURS),
        (CORNERS, "h8 h9 i10 j10", "c3", "h10", reasons.ALLOWED_DOUBLE_THREE),
        ("h8", "h9", "a1", "i9", None),
    ],
)
def test_gomoku(black, white, move, best, reason):
    state = play_moves("gomoku", "", {"black": black, "white": white, "turn": "black"})
    assert explain("gomoku", state, move, best) == reason


def test_gomokus_threats_follow_the_rule():
    six = {"black": "h7", "white": "h8 h9 h10 h11 h13", "turn": "black"}
    assert explain("gomoku", play_moves("gomoku", "", six), "c3", "h12") == reasons.LEFT_FOUR
    assert explain("gomoku", play_moves("gomoku", "", six, rule="standard"), "c3", "h12") is None
    double_three = {"black": "h8 h9 i10 j10", "white": CORNERS, "turn": "white"}
    renju = play_moves("gomoku", "", double_three, rule="renju")
    assert explain("gomoku", renju, "c3", "h10") is None


@pytest.mark.parametrize(
    ("moves", "move", "best", "reason"),
    [
        ("a1,e5,a2,e3,b1,c5", "d2", "b2", reasons.MISSED_PATTERN),
        ("a1,e5,a2,e3,b1", "c5", "b2", reasons.ALLOWED_PATTERN),
        ("a1,e5", "e1", "c3", None),
    ],
)
def test_wuhu(moves, move, best, reason):
    assert explain("wuhu", play_moves("wuhu", moves), move, best) == reason


def doudizhu_state(hands, *moves):
    """Seat 0 is the landlord and leads. All other cards have been played."""
    left, dealt = list(DECK), []
    for ranks in hands.split():
        dealt.append(tuple(doudizhu.cards(ranks, left).split()))
        left = [card for card in left if card not in dealt[-1]]
    state = doudizhu.state_after(doudizhu.make_setup(), "bid 3")
    state = replace(state, hands=tuple(dealt), played=tuple(left))
    for move in moves:
        state = doudizhu.RULES.play(state, doudizhu.RULES.read_move(spell(state, move)))
    return state


def spell(state, ranks):
    return ranks if ranks == "pass" else doudizhu.cards(ranks, state.hands[state.turn])


@pytest.mark.parametrize(
    ("hands", "earlier", "move", "best", "reason"),
    [
        ("34567K 89T JQA", "", "5", "K", reasons.BROKE_STRAIGHT),
        ("34567K 89T JQA", "", "5", "34567", reasons.BROKE_STRAIGHT),
        ("345678K 89T JQA", "", "3", "K", None),
        ("34567K 89T JQA", "", "5", "3", None),
        ("334455K 89T JQA", "", "44", "K", reasons.BROKE_PAIR_CHAIN),
        ("333444K 89T JQA", "", "444", "K", reasons.BROKE_AIRPLANE),
        ("5555K 89T JQA", "", "55", "K", reasons.BROKE_BOMB),
        ("5KBR 89T JQA", "", "B", "5", reasons.BROKE_ROCKET),
        ("555K 89T JQA", "", "55", "K", reasons.BROKE_TRIPLE),
        ("55K 89T JQA", "", "5", "K", reasons.BROKE_PAIR),
        ("3KA 55559 JQA", "3", "5555", "9", reasons.EARLY_BOMB),
        ("3KA 592 JQA", "3", "2", "5", reasons.SPENT_HIGH_CARDS),
        ("3KA 592 JQA", "3", "pass", "5", reasons.LET_LEAD_GO),
        ("345 6K9 7Q2", "3 K", "2", "pass", reasons.OVERTOOK_PARTNER),
        ("3K 456 7Q2", "3 4", "7", "2", reasons.LET_LAST_CARD_THROUGH),
        ("3K 456 7Q2", "3 4", "pass", "2", reasons.LET_LAST_CARD_THROUGH),
        ("3K 456 7A2", "3 4", "2", "A", reasons.SPENT_HIGH_CARDS),
        ("377 K JQA", "", "3", "77", reasons.LET_LAST_CARD_THROUGH),
        ("3KA 4772 Q", "3 2 pass pass", "77", "4", reasons.STARVED_PARTNER),
    ],
)
def test_doudizhu(hands, earlier, move, best, reason):
    state = doudizhu_state(hands, *earlier.split())
    assert explain("doudizhu", state, spell(state, move), spell(state, best)) == reason


@pytest.mark.parametrize(
    ("hand", "other", "move", "best", "reason"),
    [
        ("4d 5c 6h 7s 8d Ks", "9d 9c", "6h", "Ks", reasons.BROKE_STRAIGHT),
        ("4d 6d 7d Td Qd Ks", "9d 9c", "6d", "Ks", reasons.BROKE_FLUSH),
        ("4d 4c 4h 7s 7d Ks", "9d 9c", "7d", "Ks", reasons.BROKE_FULL_HOUSE),
        ("4d 4c 4h 4s Ks", "9d 9c", "4d", "Ks", reasons.BROKE_FOUR),
        ("4d 4c Ks", "9d 9c", "4d", "Ks", reasons.BROKE_PAIR),
        ("4d 5c Ks", "9d", "4d", "Ks", reasons.LET_LAST_CARD_THROUGH),
        ("4d 5c Ks", "9d 9c", "Ks", "4d", reasons.SPENT_HIGH_CARDS),
    ],
)
def test_bigtwo(hand, other, move, best, reason):
    options = resolve_options(GAMES["bigtwo"].options, {"players": 2, "guard_last_card": False})
    house = HouseRules.from_options(options)
    hands = (read_cards(hand), read_cards(other))
    played = tuple(card for card in SUITED if card not in hands[0] + hands[1])
    lead = (1, require_play(("3d",), house))
    state = BigTwoState(house, hands, 0, None, (None, None), lead, played=played)
    assert explain("bigtwo", state, move, best) == reason
