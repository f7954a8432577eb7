"""The lessons play through by the real rules, and what they claim is proved."""

from collections import Counter

import pytest

from game.bots.endings import Solver
from game.lessons import LEARNER, play_lesson
from game.rules import GAMES
from review.analysis.gomoku_threats import has_open_three, list_fives

CARD_GAMES = ["doudizhu", "bigtwo"]


def play(game, state, move):
    return GAMES[game].play(state, GAMES[game].read_move(move))


def find_step(game, words):
    (played,) = [played for played in play_lesson(game) if words in played.step.text]
    return played


def has_gomoku_win(state):
    """Tell whether the side on turn can make five, or an open four that comes first."""
    return state.stage != "over" and bool(list_fives(state) or has_open_three(state))


def is_won(game, state):
    """Prove that the learner, who has just moved, wins against every defence."""
    rules = GAMES[game]
    if scores := rules.scores(state):
        return scores[LEARNER] > 0
    if game == "gomoku":
        return all(has_gomoku_win(rules.play(state, reply)) for reply in rules.legal_moves(state))
    return Solver(game, state, LEARNER).wins(state)


@pytest.mark.parametrize("game", GAMES)
def test_a_lesson_asks_only_for_the_learners_moves_and_ends_in_a_win(game):
    *steps, last = play_lesson(game)
    assert {GAMES[game].turn(p.states[0]) for p in steps if p.step.moves} == {LEARNER}
    assert not last.step.moves
    assert GAMES[game].scores(last.states[0])[LEARNER] > 0


@pytest.mark.parametrize("game", CARD_GAMES)
def test_every_step_at_cards_has_a_move_as_that_page_has_no_button_to_go_on(game):
    assert all(played.step.moves for played in play_lesson(game)[:-1])


@pytest.mark.parametrize(
    "game", [*CARD_GAMES, "wuhu", pytest.param("gomoku", marks=pytest.mark.slow)]
)
def test_the_moves_that_are_said_to_win_do(game):
    claims = [played for played in play_lesson(game) if played.step.wins]
    assert claims
    assert [p.step.text for p in claims if not is_won(game, p.states[1])] == []


@pytest.mark.parametrize("game", [*CARD_GAMES, "gomoku"])
def test_the_moves_that_are_said_to_lose_do(game):
    states = [play(game, p.states[0], move) for p in play_lesson(game) for move in p.step.losing]
    assert states
    for state in states:
        if game == "gomoku":
            assert has_gomoku_win(state)
        else:
            rivals = [seat for seat in range(len(state.hands)) if seat != LEARNER]
            assert not is_won(game, state)
            assert any(Solver(game, state, seat).wins(state) for seat in rivals)


@pytest.mark.parametrize("words", ["White has an open three", "a four with one free end"])
def test_the_blocks_in_gomoku_stop_the_threat(words):
    assert not has_gomoku_win(find_step("gomoku", words).states[1])


@pytest.mark.parametrize(
    ("game", "expected"),
    [("doudizhu", {"K": 4, "A": 0, "2": 0, "B": 0, "R": 0}), ("bigtwo", {"A": 1, "2": 0})],
)
def test_the_unseen_cards_are_as_the_text_counts_them(game, expected):
    hands = find_step(game, "The counter shows").states[0].hands
    unseen = Counter(str(card)[0] for hand in hands[1:] for card in hand)
    assert {rank: unseen[rank] for rank in expected} == expected


def test_the_lesson_in_wuhu_qi_passes_through_every_stage():
    stages = {played.states[0].stage for played in play_lesson("wuhu")}
    assert stages == {"placing", "removing", "moving", "over"}


@pytest.mark.django_db
@pytest.mark.parametrize("game", GAMES)
def test_a_lesson_is_linked_and_leads_on(client, game):
    for path in ("/", f"/rules/{game}/"):
        assert f'href="/learn/{game}/"' in client.get(path).text
    page = client.get(f"/learn/{game}/").text
    for link in (f'href="/rules/{game}/"', f'href="/puzzles/{game}/"', 'action="/play"'):
        assert link in page


@pytest.mark.django_db
def test_selected_cards_are_named_or_refused_by_the_rules(client):
    def check(move, step=1):
        return client.get(f"/learn/doudizhu/{step}/check", {"move": move})

    straight = check("3d 4c 5h 6s 7d").json()
    assert (straight["legal"], straight["kind"]) == (True, "straight")
    for move in ("3d 4c", "RJ", "", "\0 junk" * 500):
        assert check(move).json()["legal"] is False
        assert check(move).json()["reason"]
    assert check("3d", step=99).status_code == 404
    assert client.get("/learn/chess/").status_code == 404
