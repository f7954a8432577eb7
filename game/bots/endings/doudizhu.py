"""Dou Dizhu's part of the model. Suits do not matter, so a field counts the cards of a rank."""

from collections.abc import Iterator, Sequence
from typing import Self

from game.bots.endings.model import Model, Play, Position
from game.bots.move_request import History
from game.rules.cards import DECK, Card
from game.rules.doudizhu import combinations
from game.rules.doudizhu.moves import Cards, read_move, read_rank
from game.rules.doudizhu.ranks import RANK_OF, Rank, get_ranks, pick_cards
from game.rules.doudizhu.state import SEATS, State
from game.rules.doudizhu.view import View
from game.rules.doudizhu.wilds import WildHand
from game.rules.interface import Seat

_FOURS = 0x4444444444444
_JOKERS = 0x110000000000000


class DouDizhuModel(Model):
    bits = 4
    values = {card: 16**rank for card, rank in RANK_OF.items()}

    def __init__(self, seat: Seat, landlord: Seat | None, wild: Rank | None) -> None:
        if landlord is None:
            raise ValueError("the bidding is not over")
        side = [other for other in range(SEATS) if (other == landlord) == (seat == landlord)]
        super().__init__(seat, side)
        self._landlord, self._wild = landlord, wild

    @classmethod
    def for_state(cls, state: State, seat: Seat) -> Self:
        return cls(seat, state.landlord, state.wild)

    @classmethod
    def for_view(cls, view: View) -> Self | None:
        if view.stage != "playing" or view.seat is None:
            return None
        return cls(view.seat, view.landlord, read_rank(view.wild or ""))

    def read_state(self, state: State) -> Position:
        counts = [len(hand) for hand in state.hands]
        position = self.lay_out(state.turn, state.hands, counts, (), state.plays_made)
        lead = state.lead
        return self._add_lead(position, lead.seat, lead.move) if lead else position

    def read_view(self, view: View, history: History) -> Position:
        hands: list[Sequence[Card]] = [()] * SEATS
        shown = view.open_hand or view.kitty or ()
        hands[self._landlord] = [card for card in shown if card not in view.played]
        hands[self.seat] = view.hand
        seen = set(view.played).union(*hands)
        pool = [card for card in DECK if card not in seen]
        players = [seat for seat, move in history if move[:2] in RANK_OF]
        plays_made = [players.count(seat) for seat in range(SEATS)]
        position = self.lay_out(self.seat, hands, view.counts, pool, plays_made)
        if view.lead and isinstance(led := read_move(view.lead.move), Cards):
            return self._add_lead(position, view.lead.seat, led)
        return position

    def generate_plays(
        self, cards: tuple[Card, ...], lead: combinations.Play | None, most: int
    ) -> Iterator[Play]:
        if self._wild is None:
            for play in combinations.generate_plays(get_ranks(cards), lead):
                yield self._encode(pick_cards(cards, play.ranks), play, None)
        else:
            for move in WildHand(cards, self._wild).moves(lead):
                self.spend(12)  # Wild cards make the rules several times slower.
                yield self._encode(move.cards, move.as_play(self._wild), move)

    def must_play_high(self, position: Position) -> bool:
        """No rule demands it, but even a careless partner goes out on its last card."""
        seat = position.turn
        return position.counts[seat] == 1 and seat in self.side and seat != self.seat

    def score_win(self, position: Position) -> int:
        """Return 1, and 1 more for each time that the stake has been doubled."""
        landlord = 1 << self._landlord
        if self._landlord in self.side:
            is_spring = position.plays & (1 << SEATS) - 1 == landlord
        else:
            is_spring = not position.plays & landlord << SEATS
        return 1 + position.bombs + is_spring

    def get_max_score(self, position: Position) -> int:
        hand = position.hands[self.seat]
        bombs = (hand & _FOURS).bit_count() + (hand & _JOKERS == _JOKERS)
        wilds = 0 if self._wild is None else hand >> 4 * self._wild & 15
        # A landlord who is yet to play does not count against its own spring.
        plays = position.plays | 1 << self._landlord
        return self.score_win(position._replace(plays=plays)) + bombs + wilds

    def _add_lead(self, position: Position, leader: Seat, move: Cards) -> Position:
        lead = self._encode(move.cards, move.as_play(self._wild), move).lead
        return position._replace(lead=lead, leader=leader)

    def _encode(self, cards: tuple[Card, ...], play: combinations.Play, move: Cards | None) -> Play:
        packed, power = self.pack(cards), play.power
        lead = self.index_lead((play.shape, play.rank, power), play, packed)
        return Play(len(cards), packed, lead, power > 0, str(move or " ".join(cards)))
