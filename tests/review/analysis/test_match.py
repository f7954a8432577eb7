from random import Random

import pytest

from game.arena.openings import SeededRandom
from game.records.verifier import Illegal, replay_record
from game.rules import GAMES
from game.rules.cards import sort_cards
from review.analysis import reasons
from review.analysis.match import MatchReviewer, summarise_seats
from scripts.training.level_matches import play_record
from tests.support import doudizhu
from tests.support.matches import random_match, random_options
from tests.support.reviews import LEFT_A_THREE

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("engines")]

STRONG, WEAK = "BR2222AAAKKKQQQJJ", "3344557789TTQQK69"
TOP_HEAVY = "222AAKKJJJ357899Q"


def review_last_move(record, effort=1):
    reviewer = MatchReviewer(replay_record(record), seed=1, effort=effort)
    return reviewer.review_move(len(record["moves"]) - 1, with_good_moves=True)


def review_all(record):
    match = replay_record(record)
    reviewer = MatchReviewer(match, seed=1, effort=0.03)
    return match, [reviewer.review_move(ply) for ply in range(len(match.history))]


def test_a_gomoku_blunder_has_its_reason_and_every_answer_that_holds():
    review = review_last_move({**LEFT_A_THREE, "moves": LEFT_A_THREE["moves"][:6]})
    assert (review.mark, review.reason) == ("blunder", reasons.LEFT_THREE.text)
    assert review.best in review.good_moves
    assert set(review.good_moves) <= {"h7", "h11"}


@pytest.mark.parametrize("seed", range(3))
def test_ignoring_a_four_and_missing_a_five_are_marked_however_the_match_stands(seed):
    record = play_record("gomoku", ["easy", "normal"], f"planted {seed}", 0.01)
    match = replay_record(record)
    free = next(name for name in ("a1", "o1", "a15", "o15") if name not in record["moves"])
    assert any(match.scores)
    missed = review_last_move({**record, "moves": [*record["moves"][:-1], free]})
    assert (missed.chance, missed.reason) == (1, reasons.MISSED_FIVE.text)
    setup = {"black": "h7 " + "b1 d1 f1"[: 3 * seed], "white": "h8 h9 h10 h11 j9 k10"}
    ignored = review_last_move({"game": "gomoku", "setup": setup, "moves": ["o15"]})
    assert (ignored.mark, ignored.best, ignored.chance_after) == ("blunder", "h12", 0)


def test_a_renju_foul_and_the_weaker_swap2_colour_are_blunders():
    foul = {"game": "gomoku", "options": {"rule": "renju"}, "ending": {"kind": "foul", "seat": 0}}
    foul["moves"] = ["f8", "a1", "g8", "a3", "h9", "a5", "h10", "a7", "h8"]
    review = review_last_move(foul)
    assert (review.mark, review.reason) == ("blunder", reasons.FORBIDDEN_POINT.text)
    swap = {"game": "gomoku", "options": {"opening": "swap2"}}
    review = review_last_move({**swap, "moves": ["h8", "a1", "h9", "take white"]})
    assert (review.mark, review.best) == ("blunder", "take black")
    offer = review_last_move({**swap, "moves": ["h8", "i9", "h9"]})
    assert offer.chance_after <= offer.chance <= 0.5


def test_letting_a_winning_capture_go_at_wuhu_is_a_blunder():
    setup = {"black": "a1 a2 b1 b3", "white": "e5 d5 e3", "turn": "black"}
    won = review_last_move({"game": "wuhu", "setup": setup, "moves": ["b3-b2"]})
    assert (won.mark, won.loss) == (None, 0)
    setup = {"black": "a1 a2 b1 b3", "white": "e5 d5 e4 d3", "turn": "black"}
    review = review_last_move({"game": "wuhu", "setup": setup, "moves": ["b3-a3"]})
    assert (review.mark, review.best) == ("blunder", "b3-b2")
    assert review.reason == reasons.MISSED_PATTERN.text


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo"])
def test_passing_instead_of_going_out_is_marked_unless_the_win_stays_sure(game):
    marks = []
    for seed in range(12):
        record = play_record(game, ["easy"], f"planted {seed}", 0.01)
        planted = {**record, "moves": [*record["moves"][:-1], "pass"]}
        if record["moves"][-1] != "pass" and not isinstance(replay_record(planted), Illegal):
            review = review_last_move(planted, effort=0.1)
            assert review.chance == 1
            assert review.reason == reasons.MISSED_GOING_OUT.text or review.chance_after == 1
            marks.append(review.mark)
    assert "blunder" in marks


@pytest.mark.parametrize(
    ("hand", "moves", "options", "reason"),
    [
        (WEAK, ["bid 3"], {}, reasons.OVERBID),
        (STRONG, ["pass"], {}, reasons.UNDERBID),
        (STRONG, ["pass"], {"bidding": "rob"}, reasons.UNDERBID),
        (WEAK, ["bid 3", "redouble"], {"doubling": True}, reasons.OVERDOUBLED),
        (STRONG, ["bid 3", "pass"], {"doubling": True}, reasons.UNDERDOUBLED),
        (STRONG, ["bid 3"], {}, None),
        (WEAK, ["pass"], {}, None),
    ],
)
def test_bids_and_doubles_are_judged(hand, moves, options, reason):
    setup = doudizhu.make_setup(hand, kitty="346")
    record = {"game": "doudizhu", "options": options, "setup": setup}
    review = review_last_move({**record, "moves": moves}, effort=0.3)
    assert review.reason == (reason and reason.text)
    assert bool(review.mark) == bool(reason)


@pytest.mark.parametrize(("hand", "is_bad"), [(WEAK, True), (STRONG, False), (TOP_HEAVY, False)])
def test_bad_cards_are_told_apart(hand, is_bad):
    setup = doudizhu.make_setup(hand, kitty="346")
    lead = doudizhu.cards(hand[-1], setup["hands"][0].split())
    match, moves = review_all({"game": "doudizhu", "setup": setup, "moves": ["bid 3", lead]})
    landlord, *peasants = summarise_seats(match, moves)
    assert landlord.bad_cards == is_bad
    assert [peasant.cards_chance for peasant in peasants] == [None, None]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", GAMES)
def test_any_match_under_any_rules_is_reviewed_and_no_forced_move_is_marked(game, seed):
    rng, rules = SeededRandom(f"{game} {seed}"), GAMES[game]
    options = random_options(game, rng)
    setup, states, played = random_match(game, rng, options)
    played = [str(move) for move in played[: 12 if game == "gomoku" else 45]]
    match, moves = review_all({"game": game, "options": options, "setup": setup, "moves": played})
    assert [(move.seat, move.move) for move in moves] == list(match.history)
    for state, move in zip(states, moves, strict=False):
        rules.play(state, rules.read_move(move.best))
        assert 0 <= move.loss <= move.chance <= 1
        choices = rules.legal_moves(state)
        if next(choices) and next(choices, None) is None:
            assert (move.mark, move.loss, move.best) == (None, 0, move.move)
        assert not (move.best == move.move and move.loss)
    assert all(0 <= seat.accuracy <= 100 for seat in summarise_seats(match, moves))


def swap_unseen_cards(record, match, seat, rng):
    """Shuffle the cards that the other seats still hold among them. Keep what the seat has seen."""
    hands = [hand.split() for hand in record["setup"]["hands"]]
    held = {card for other, hand in enumerate(match.state.hands) if other != seat for card in hand}
    unseen = [card for hand in hands for card in hand if card in held]
    swap = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))
    dealt = [" ".join(sort_cards(swap.get(card, card) for card in hand)) for hand in hands]
    return {**record, "setup": {**record["setup"], "hands": dealt}}


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo"])
def test_a_seats_review_does_not_change_when_the_hidden_cards_do(game):
    record, compared = play_record(game, ["easy"], "hidden", 0.01), 0
    for count in range(5, len(record["moves"]), 5):
        start = {**record, "moves": record["moves"][:count]}
        match = replay_record(start)
        other = swap_unseen_cards(start, match, match.history[-1][0], Random(count))
        if other != start:
            assert review_last_move(other, 0.1) == review_last_move(start, 0.1)
            compared += 1
    assert compared >= 4


@pytest.mark.parametrize("game", GAMES)
def test_a_review_that_resumes_elsewhere_comes_out_the_same(game):
    record = play_record(game, ["easy"], "resumed", 0.01)
    match, moves = review_all({**record, "moves": record["moves"][:10]})
    assert [MatchReviewer(match, 1, 0.03).review_move(ply) for ply in (9, 4)] == [
        moves[9],
        moves[4],
    ]
