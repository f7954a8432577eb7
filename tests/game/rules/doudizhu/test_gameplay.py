import pytest

from game.rules.refusal import BadSetup, IllegalMove
from tests.support.doudizhu import OPTIONS, RULES, make_setup, state_after

SWEEP = make_setup("3456789TJQKA 2222 B", kitty="RAA")


def test_the_highest_bidder_takes_the_kitty_and_leads():
    state = state_after(make_setup(first=1), "bid 1", "bid 2", "pass")
    assert RULES.turn(state) == state.landlord == 2
    assert RULES.view(state, None).counts == (17, 17, 20)


def test_a_bid_of_three_ends_the_bidding_at_once():
    assert state_after(make_setup(), "bid 3").stage == "playing"


def test_the_kitty_is_hidden_during_the_bidding_and_after_a_void_deal():
    assert RULES.view(state_after(make_setup(), "bid 1"), 0).kitty is None
    void = state_after(make_setup(), "pass", "pass", "pass")
    assert (RULES.is_void(void), RULES.scores(void)) == (True, (0, 0, 0))
    assert RULES.view(void, 0).kitty is None


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        (["bid 2", "bid 2"], "bid_too_low"),
        (["bid 4"], "unreadable_move"),
        (["3"], "still_bidding"),
        (["bid 3", "bid 3"], "bidding_over"),
        (["bid 3", "pass"], "must_lead"),
        (["bid 3", "3", "pass", "pass", "pass"], "must_lead"),
        (["bid 3", "B", "3"], "does_not_beat"),
        (["bid 3", "ks"], "not_in_hand"),
        (["pass", "pass", "pass", "pass"], "match_over"),
    ],
)
def test_illegal_moves(moves, code):
    with pytest.raises(IllegalMove) as refusal:
        state_after(SWEEP, *moves)
    assert refusal.value.code == code


def test_bomb_rocket_and_spring_each_double_the_bid():
    rounds = [[lead, "pass", "pass"] for lead in ("3456789TJQKA", "2222", "BR")]
    state = state_after(SWEEP, "bid 2", "pass", "pass", *(m for r in rounds for m in r), "AA")
    assert RULES.scores(state) == (32, -16, -16)


def test_the_peasants_have_a_spring_when_the_landlord_played_once():
    start = make_setup("3", "3456789TJQKA 222 AA", kitty="2BR")
    moves = ["bid 1", "pass", "pass", "3", "2", "pass", "pass"]
    for lead in ("22", "AA"):
        moves += [lead, "pass", "pass"]
    assert RULES.scores(state_after(start, *moves, "3456789TJQKA")) == (-4, 2, 2)


def test_a_timeout_passes_or_else_leads_the_lowest_card():
    assert str(RULES.timeout_move(state_after(SWEEP))) == "pass"
    assert str(RULES.timeout_move(state_after(SWEEP, "bid 3"))) == "3d"
    assert str(RULES.timeout_move(state_after(SWEEP, "bid 3", "3"))) == "pass"


@pytest.mark.parametrize("typed", ["Th Ts", "10H,10S", "♠10 ♥10", "ｔｈ　ｔｓ", " 10♥️、10♠️ "])
def test_cards_are_read_as_people_type_them(typed):
    assert str(RULES.read_move(typed)) == "Th Ts"


@pytest.mark.parametrize("typed", ["", "1h", "3x", "3d 3d", "bid", "\ud800"])
def test_unreadable_moves(typed):
    with pytest.raises(IllegalMove) as refusal:
        RULES.read_move(typed)
    assert refusal.value.code == "unreadable_move"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"kitty": "3d BJ RJ"}, "3d is dealt twice"),
        ({"kitty": "BJ"}, "has 1 cards and needs 3"),
        ({"first": True}, "a seat from 0 to 2"),
        ({"hands": "3d"}, "a list of 3 hands"),
    ],
)
def test_an_impossible_deal_is_refused_with_its_reason(change, reason):
    with pytest.raises(BadSetup, match=reason):
        RULES.start(OPTIONS, {**make_setup(), **change})
