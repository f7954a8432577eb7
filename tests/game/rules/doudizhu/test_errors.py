import pytest

from game.rules.doudizhu.combinations import recognise_play
from game.rules.doudizhu.errors import explain_invalid_play
from game.rules.doudizhu.ranks import RANK_NAMES

FOUR_KICKERS = "kickers cannot be four of a rank"


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        ("6667779999", FOUR_KICKERS),
        ("6667778888", FOUR_KICKERS),
        ("KKKAAA2222", FOUR_KICKERS),
        ("3334445559999JJ", FOUR_KICKERS),
        ("3334445556669999", FOUR_KICKERS),
        ("33334444", FOUR_KICKERS),
        ("666888JJJJ", "the triples of an airplane must be consecutive"),
        ("66667778", "a kicker cannot share a rank with the triples"),
    ],
)
def test_four_kickers_of_a_rank_are_given_as_the_reason(cards, reason):
    ranks = tuple(sorted(map(RANK_NAMES.index, cards)))
    assert (recognise_play(ranks), str(explain_invalid_play(ranks))) == (None, reason)
