"""The reasons that a mark can have. Each game's analyst gives one only where it can prove it."""

from typing import NamedTuple

from game.rules.refusal import gettext_noop
from review.analysis.marks import Mark


class Reason(NamedTuple):
    text: str
    least_mark: Mark | None = None
    """The mark that such a move gets even if it gave away little, because little was left."""


MISSED_FIVE = Reason(gettext_noop("missed five in a row"), "mistake")
LEFT_FOUR = Reason(gettext_noop("did not block the four"), "blunder")
MISSED_FOURS = Reason(gettext_noop("missed a win by fours"), "inaccuracy")
LEFT_THREE = Reason(gettext_noop("left an open three"), "mistake")
ALLOWED_FOURS = Reason(gettext_noop("allowed a win by fours"))
ALLOWED_DOUBLE_THREE = Reason(gettext_noop("allowed a double three"))
FORBIDDEN_POINT = Reason(gettext_noop("played a forbidden point"), "blunder")
WORSE_COLOUR = Reason(gettext_noop("took the weaker colour"))
UNEVEN_OPENING = Reason(gettext_noop("offered an uneven opening"))

MISSED_PATTERN = Reason(gettext_noop("missed a pattern and its capture"))
ALLOWED_PATTERN = Reason(gettext_noop("let the opponent complete a pattern"))

MISSED_GOING_OUT = Reason(gettext_noop("could have gone out"), "mistake")
MISSED_SURE_WIN = Reason(gettext_noop("gave up a sure win"), "inaccuracy")
LET_LAST_CARD_THROUGH = Reason(gettext_noop("let the last card through"))
OVERTOOK_PARTNER = Reason(gettext_noop("overtook your partner"))
STARVED_PARTNER = Reason(gettext_noop("did not lead low to your partner's last card"))
EARLY_BOMB = Reason(gettext_noop("spent a bomb too soon"))
LET_LEAD_GO = Reason(gettext_noop("passed on a play that you could beat"))
SPENT_HIGH_CARDS = Reason(gettext_noop("played higher than was needed"))
BROKE_ROCKET = Reason(gettext_noop("broke up the rocket"))
BROKE_BOMB = Reason(gettext_noop("broke up the bomb"))
BROKE_AIRPLANE = Reason(gettext_noop("broke up the airplane"))
BROKE_PAIR_CHAIN = Reason(gettext_noop("broke up the chain of pairs"))
BROKE_STRAIGHT = Reason(gettext_noop("broke up the straight"))
BROKE_FLUSH = Reason(gettext_noop("broke up the flush"))
BROKE_FULL_HOUSE = Reason(gettext_noop("broke up the full house"))
BROKE_FOUR = Reason(gettext_noop("broke up the four of a kind"))
BROKE_TRIPLE = Reason(gettext_noop("broke up the triple"))
BROKE_PAIR = Reason(gettext_noop("broke up the pair"))
OVERBID = Reason(gettext_noop("bid more than the hand was worth"))
UNDERBID = Reason(gettext_noop("bid less than the hand was worth"))
OVERDOUBLED = Reason(gettext_noop("raised the stake on a weak hand"))
UNDERDOUBLED = Reason(gettext_noop("did not raise the stake on a strong hand"))
