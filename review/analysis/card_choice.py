"""Facts about two moves from one hand, from which both card games' reasons are proved."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from game.rules.cards import Card, Pass
from review.analysis import reasons
from review.analysis.reasons import Reason

Holds = Callable[[Sequence[Card]], bool]
"""Tells whether some cards include a kind of combination."""


def list_cards(move: str) -> list[Card]:
    """Return the cards of a play or a pass, without the ranks that wild cards stand for."""
    return [] if move == str(Pass()) else [word[:2] for word in move.split()]


@dataclass(frozen=True, slots=True)
class CardChoice:
    hand: Sequence[Card]
    played: Sequence[Card]
    best: Sequence[Card]
    lead: Sequence[Card]
    """The cards to beat, if any."""
    strength: Callable[[Card], int]
    """Orders single cards."""

    def lets_single_through(self, unseen: Iterable[Card]) -> bool:
        """Return whether the move leaves a single that more cards beat than beat the best move."""
        left, better = self.played or self.lead, self.best or self.lead
        if len(left) != 1:
            return False
        stoppable = (card for card in unseen if self.strength(card) > self.strength(left[0]))
        return any(
            len(better) > 1 or self.strength(card) <= self.strength(better[0]) for card in stoppable
        )

    def find_broken_combination(self, kinds: Mapping[Reason, Holds]) -> Reason | None:
        """Return the first kind that the move leaves no more of, while the best move keeps one."""
        for reason, holds in kinds.items():
            if self._keeps(self.best, holds) and not self._keeps(self.played, holds):
                return reason
        return None

    def find_broken_set(self, sizes: Mapping[Reason, int]) -> Reason | None:
        """Return the first size of a set of one rank that only the move, not the best, splits."""
        held, played, best = map(_count_ranks, (self.hand, self.played, self.best))
        split = {held[r] for r in played if played[r] < held[r] and best[r] in (0, held[r])}
        return next((reason for reason, size in sizes.items() if size in split), None)

    def find_response_reason(self) -> Reason | None:
        if not self.played:
            return reasons.LET_LEAD_GO
        if self.lead and len(self.played) == len(self.best) <= 2:
            is_higher = self.strength(self.played[-1]) > self.strength(self.best[-1])
            return reasons.SPENT_HIGH_CARDS if is_higher else None
        return None

    def _keeps(self, move: Sequence[Card], holds: Holds) -> bool:
        return holds(move) or holds([card for card in self.hand if card not in move])


def _count_ranks(cards: Iterable[Card]) -> Counter[str]:
    # The jokers' names begin with letters that no rank has.
    return Counter(card[0] for card in cards)
