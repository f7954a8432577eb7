"""Judges Big Two's moves."""

from collections.abc import Sequence
from functools import partial

from game.rules.bigtwo.combinations import Kind, list_plays
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.bigtwo.view import View
from game.rules.cards import SUITED, Card
from review.analysis import reasons
from review.analysis.analyst import Turn
from review.analysis.card_choice import CardChoice, list_cards
from review.analysis.cards import CardAnalyst

_FIVES = {
    reasons.BROKE_FULL_HOUSE: (Kind.FULL_HOUSE,),
    reasons.BROKE_FLUSH: (Kind.FLUSH, Kind.STRAIGHT_FLUSH),
    reasons.BROKE_STRAIGHT: (Kind.STRAIGHT, Kind.STRAIGHT_FLUSH),
}


class BigTwoAnalyst(CardAnalyst):
    def _find_play_reason(self, turn: Turn, best: str) -> reasons.Reason | None:
        view: View = turn.position
        lead = view.lead.cards if view.lead else ()
        choice = CardChoice(view.hand, list_cards(turn.move), list_cards(best), lead, SUITED.index)
        others = [count for seat, count in enumerate(view.counts) if seat != turn.seat]
        unseen = set(SUITED).difference(view.hand, view.played)
        if 1 in others and choice.lets_single_through(unseen):
            return reasons.LET_LAST_CARD_THROUGH
        fives = {reason: partial(_holds, kinds, view.house) for reason, kinds in _FIVES.items()}
        return (
            choice.find_broken_set({reasons.BROKE_FOUR: 4})
            or choice.find_broken_combination(fives)
            or choice.find_broken_set({reasons.BROKE_TRIPLE: 3, reasons.BROKE_PAIR: 2})
            or choice.find_response_reason()
        )


def _holds(kinds: Sequence[Kind], house: HouseRules, cards: Sequence[Card]) -> bool:
    return any(play.kind in kinds for play in list_plays(cards, 5, house))
