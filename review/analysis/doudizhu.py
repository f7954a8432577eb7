"""Judges Dou Dizhu's plays by the chance of winning, and its bids and doubles by the points."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from game.rules.cards import DECK, JOKERS, Card, Pass
from game.rules.doudizhu.combinations import MIN_CHAIN_LENGTH, Kind, Shape
from game.rules.doudizhu.moves import Bid, Call, Cards, read_move
from game.rules.doudizhu.ranks import RANK_OF, get_ranks
from game.rules.doudizhu.state import SEATS
from game.rules.doudizhu.view import View
from review.analysis import reasons
from review.analysis.analyst import GOOD_MOVE_LOSS, Comparison, Turn
from review.analysis.card_choice import CardChoice, list_cards
from review.analysis.cards import SECOND_LOOK_SECONDS, CardAnalyst

_FACTORS = {Call.DOUBLE: 2, Call.REDOUBLE: 4, Call.SHOW: 2}
_USUAL_BID = 1.5
"""What a seat that passes before anyone has bid can expect to play for."""
_CAUTION_WEIGHT = 0.5
"""A stake that is merely too low loses no hand, so it counts for less than one too high."""


class DouDizhuAnalyst(CardAnalyst):
    def compare(self, turn: Turn) -> Comparison:
        if turn.position.stage == "playing":
            return super().compare(turn)
        chances = self._estimate_chances(turn, turn.position.calls, SECOND_LOOK_SECONDS)
        best = self._choose_move(turn)
        loss = _compute_stake_loss(turn, chances, best, turn.move)
        best = best if loss > 0 else turn.move
        return Comparison(best, chances[best], chances[turn.move], loss)

    def find_reason(self, turn: Turn, best: str) -> reasons.Reason | None:
        if turn.position.stage == "playing":
            return super().find_reason(turn, best)
        is_bolder = turn.position.calls.index(turn.move) > turn.position.calls.index(best)
        if turn.position.stage == "bidding":
            return reasons.OVERBID if is_bolder else reasons.UNDERBID
        return reasons.OVERDOUBLED if is_bolder else reasons.UNDERDOUBLED

    def find_good_moves(self, turn: Turn, comparison: Comparison) -> list[str]:
        if turn.position.stage == "playing":
            return super().find_good_moves(turn, comparison)
        chances = self._estimate_chances(turn, turn.position.calls, SECOND_LOOK_SECONDS)
        get_loss = partial(_compute_stake_loss, turn, chances, comparison.best)
        return [call for call in chances if get_loss(call) <= GOOD_MOVE_LOSS]

    def get_phase(self, turn: Turn, move: str) -> str:
        role = "landlord" if _is_landlord_after(turn, move) else "peasant"
        return f"{role} {super().get_phase(turn, move)}"

    @staticmethod
    def get_move_key(move: str) -> object:
        """Suits never matter."""
        cards = read_move(move)
        return (get_ranks(cards.cards), cards.as_declared()) if isinstance(cards, Cards) else move

    def _find_play_reason(self, turn: Turn, best: str) -> reasons.Reason | None:
        view: View = turn.position
        lead = view.lead.cards if view.lead else ()
        played, better = list_cards(turn.move), list_cards(best)
        choice = CardChoice(view.hand, played, better, lead, RANK_OF.__getitem__)
        if reason := _find_team_reason(turn, choice):
            return reason
        if _is_bomb(turn.move) and not _is_bomb(best):
            return reasons.EARLY_BOMB
        # Wild cards could mend a chain, so that its loss would not be proved.
        has_wilds = any(card[0] == view.wild for card in view.hand)
        return (
            choice.find_broken_combination({reasons.BROKE_ROCKET: set(JOKERS).issubset})
            or choice.find_broken_set({reasons.BROKE_BOMB: 4})
            or choice.find_broken_combination({} if has_wilds else _CHAINS)
            or choice.find_broken_set({reasons.BROKE_TRIPLE: 3, reasons.BROKE_PAIR: 2})
            or choice.find_response_reason()
        )


def _is_landlord_after(turn: Turn, move: str) -> bool:
    view: View = turn.position
    return move != str(Pass()) if view.stage == "bidding" else view.landlord == turn.seat


def _get_stake(turn: Turn, call: str) -> float:
    """Return what the seat wins or loses if this call stands. A landlord plays against two."""
    view: View = turn.position
    move = read_move(call)
    if view.stage != "bidding":
        return _FACTORS[move] if isinstance(move, Call) else 1
    if isinstance(move, Pass):
        return view.bid or (0 if len(turn.history) == SEATS - 1 else _USUAL_BID)
    return 2 * (move.points if isinstance(move, Bid) else 2 * view.bid or 1)


def _compute_stake_loss(turn: Turn, chances: dict[str, float], best: str, call: str) -> float:
    """Return the fall in the chance of winning that, at the higher stake, would cost as much."""
    stakes = {each: _get_stake(turn, each) for each in (best, call)}
    points = {each: stake * (2 * chances[each] - 1) for each, stake in stakes.items()}
    is_same_side = _is_landlord_after(turn, best) == _is_landlord_after(turn, call)
    weight = _CAUTION_WEIGHT if is_same_side and stakes[call] < stakes[best] else 1
    return weight * (points[best] - points[call]) / (2 * max(*stakes.values(), 1))


def _find_team_reason(turn: Turn, choice: CardChoice) -> reasons.Reason | None:
    view: View = turn.position
    others = [seat for seat in range(SEATS) if seat != turn.seat]
    partner = next((s for s in others if view.landlord not in (s, turn.seat)), None)
    unseen = set(DECK).difference(view.hand, view.played)
    is_enemy_on_last = any(view.counts[seat] == 1 for seat in others if seat != partner)
    if is_enemy_on_last and choice.lets_single_through(unseen):
        return reasons.LET_LAST_CARD_THROUGH
    if partner is None:
        return None
    if view.lead:
        return reasons.OVERTOOK_PARTNER if view.lead.seat == partner and not choice.best else None
    if view.counts[partner] == 1 and len(choice.best) == 1:
        is_harder = len(choice.played) > 1 or RANK_OF[choice.played[0]] > RANK_OF[choice.best[0]]
        return reasons.STARVED_PARTNER if is_harder else None
    return None


def _is_bomb(move: str) -> bool:
    cards = read_move(move)
    return isinstance(cards, Cards) and cards.as_declared().power > 0


def _holds_chain(kind: Kind, width: int, cards: Sequence[Card]) -> bool:
    shortest = Shape(kind, width, MIN_CHAIN_LENGTH[width])
    return any(shortest.find_bodies(Counter(get_ranks(cards))))


_CHAINS = {
    reasons.BROKE_AIRPLANE: partial(_holds_chain, Kind.AIRPLANE, 3),
    reasons.BROKE_PAIR_CHAIN: partial(_holds_chain, Kind.PAIR_CHAIN, 2),
    reasons.BROKE_STRAIGHT: partial(_holds_chain, Kind.STRAIGHT, 1),
}
