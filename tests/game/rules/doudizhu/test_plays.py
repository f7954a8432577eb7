import random
from collections import Counter
from itertools import combinations_with_replacement
from types import SimpleNamespace

import pytest
from rlcard.games.doudizhu.utils import CARD_TYPE, get_gt_cards

from game.rules.cards import DECK
from game.rules.doudizhu.combinations import Kind, generate_plays, recognise_play
from game.rules.doudizhu.ranks import get_ranks
from game.rules.refusal import IllegalMove
from tests.support.doudizhu import LETTERS, RULES, cards, play, ranks

ORACLE = CARD_TYPE[0]
FULL_DECK = get_ranks(DECK)


def to_letters(rank_numbers):
    return "".join(LETTERS[rank] for rank in sorted(rank_numbers))


def is_dealable(rank_numbers):
    return not Counter(rank_numbers) - Counter(FULL_DECK)


def test_the_plays_are_exactly_rlcards():
    ours = [to_letters(option.ranks) for option in generate_plays(FULL_DECK)]
    assert len(ours) == 27_471
    assert set(ours) == set(ORACLE)


def test_each_play_is_recognised_as_it_was_generated():
    assert all(recognise_play(option.ranks) == option for option in generate_plays(FULL_DECK))


def test_no_other_set_of_up_to_seven_cards_is_a_play():
    for size in range(1, 8):
        for combination in combinations_with_replacement(range(15), size):
            if is_dealable(combination):
                assert (recognise_play(combination) is not None) == (
                    to_letters(combination) in ORACLE
                ), to_letters(combination)


def test_nothing_one_card_away_from_a_play_is_wrongly_accepted():
    rng, near = random.Random(1), set()
    for text in ORACLE:
        combination = list(ranks(text))
        near.add(tuple(sorted([*combination, rng.randrange(15)])))
        combination.pop(rng.randrange(len(combination)))
        near |= {tuple(combination), tuple(sorted([*combination, rng.randrange(15)]))}
    for combination in filter(is_dealable, near):
        assert (recognise_play(combination) is not None) == (to_letters(combination) in ORACLE), (
            to_letters(combination)
        )


def test_shapes_and_ranks_are_rlcards_types_and_weights():
    """With this, the next test's one play of each shape and rank stands for all of them."""
    pairs = {((play(t).shape, play(t).rank), tuple(ORACLE[t][0])) for t in ORACLE}
    assert all(len(readings) == 1 for readings in ORACLE.values())
    assert len(pairs) == len(dict(pairs)) == len({theirs for _, theirs in pairs})


def test_what_beats_what_agrees_with_rlcard():
    classes = {(play(text).shape, play(text).rank): text for text in ORACLE}
    holder = SimpleNamespace(
        current_hand=[
            SimpleNamespace(rank=c[0], suit="S")
            if c[1] != "J"
            else SimpleNamespace(rank="", suit=c)
            for c in DECK
        ]
    )
    samples = {text: play(text) for text in classes.values()}
    for text, lead in samples.items():
        theirs = set(get_gt_cards(holder, SimpleNamespace(played_cards=text))) - {"pass"}
        assert {to_letters(reply.ranks) for reply in generate_plays(FULL_DECK, lead)} == theirs, (
            text
        )
        assert {t for t, other in samples.items() if other.beats(lead)} == theirs & samples.keys()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("33334444", "kickers cannot be four of a rank"),
        ("34445555", "a kicker cannot share a rank with the triples"),
        ("666777BR", "the two jokers cannot both be kickers"),
        ("7777BR", "the two jokers cannot both be kickers"),
        ("99923", "a triple takes one single or one pair"),
        ("23456", "a straight cannot contain a 2"),
        ("JQKA2", "a straight cannot contain a 2"),
        ("AAA222", "an airplane cannot contain a 2"),
        ("3456", "a straight needs at least five cards"),
        ("3344", "a chain of pairs needs at least three pairs"),
    ],
)
def test_an_invalid_play_is_refused_with_its_reason(text, reason):
    with pytest.raises(IllegalMove, match=reason):
        RULES.describe({}, RULES.read_move(cards(text)))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("33344456", Kind.AIRPLANE_SINGLES),
        ("33344455", Kind.AIRPLANE_SINGLES),
        ("333444555666", Kind.AIRPLANE),
        ("333344", Kind.FOUR_SINGLES),
        ("QQQKKKAAA222", Kind.AIRPLANE_SINGLES),
    ],
)
def test_plays_that_are_often_misread(text, kind):
    assert play(text).kind is kind


def test_four_with_two_is_not_a_bomb():
    assert not play("KKKK34").beats(play("55"))
    assert play("3333").beats(play("KKKK34"))


def test_a_play_does_not_beat_an_equal_play_and_kickers_do_not_count():
    assert not play("99").beats(play("99"))
    assert not play("8882").beats(play("9993"))
