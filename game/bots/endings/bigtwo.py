"""Big Two's part of the model. Each card has a field of its own."""

from collections.abc import Iterator
from typing import Self

from game.bots.endings.model import NO_LIMIT, Model, Play, Position
from game.bots.move_request import History
from game.rules.bigtwo import combinations
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.bigtwo.state import State, get_multiplier
from game.rules.bigtwo.view import View
from game.rules.cards import SUITED, Card
from game.rules.interface import Seat, replace_at


class BigTwoModel(Model):
    bits = 2
    values = {card: 4**index for index, card in enumerate(SUITED)}

    def __init__(self, seat: Seat, house: HouseRules) -> None:
        super().__init__(seat, [seat])
        self._house, self.pass_locks = house, house.pass_locks

    @classmethod
    def for_state(cls, state: State, seat: Seat) -> Self:
        return cls(seat, state.house)

    @classmethod
    def for_view(cls, view: View) -> Self | None:
        return None if view.seat is None else cls(view.seat, view.house)

    def read_state(self, state: State) -> Position:
        counts = [len(hand) for hand in state.hands]
        plays_made = [2 * (seat in state.has_played) for seat in range(len(counts))]
        position = self.lay_out(state.turn, state.hands, counts, (), plays_made)._replace(
            passed=sum(self.pass_locks << seat for seat in state.passed),
            required=self.values.get(state.opening_card or "", 0),
        )
        if state.lead:
            return position._replace(lead=self._encode(state.lead[1]).lead, leader=state.lead[0])
        return position

    def read_view(self, view: View, history: History) -> Position:
        seats = range(len(view.counts))
        # With two players, any card under the opening card was not dealt.
        is_opened = history and not view.house.winner_leads
        lowest = SUITED.index(history[0][1][:2]) if is_opened and len(seats) == 2 else 0
        pool = [card for card in SUITED[lowest:] if card not in view.hand + view.played]
        hands = [view.hand if seat == self.seat else () for seat in seats]
        players = {seat for seat, move in history if move != "pass"}
        plays_made = [2 * (seat in players) for seat in seats]
        position = self.lay_out(self.seat, hands, view.counts, pool, plays_made)._replace(
            limits=self._infer_limits(view, history),
            required=self.values.get(view.opening_card or "", 0),
        )
        if view.lead is None:
            return position
        lead = self._encode(combinations.require_play(view.lead.cards, self._house)).lead
        passers = [s for s, shown in enumerate(view.latest) if shown and shown.kind == "pass"]
        passed = sum(self.pass_locks << seat for seat in passers)
        return position._replace(lead=lead, leader=view.lead.seat, passed=passed)

    def generate_plays(
        self, cards: tuple[Card, ...], lead: combinations.Play | None, most: int
    ) -> Iterator[Play]:
        for size in [len(lead.cards)] if lead else combinations.PLAY_SIZES:
            if size <= most:
                for play in combinations.generate_plays(cards, size, self._house):
                    self.spend(1)
                    if lead is None or play.beats(lead):
                        yield self._encode(play)

    def must_play_high(self, position: Position) -> bool:
        counts = position.counts
        return self._house.guard_last_card and counts[(position.turn + 1) % len(counts)] == 1

    def score_win(self, position: Position) -> int:
        return sum(
            count * get_multiplier(count, bool(position.plays >> seat & 1))
            for seat, count in enumerate(position.counts)
        )

    def get_max_score(self, position: Position) -> int:
        return self.score_win(position._replace(counts=replace_at(position.counts, self.seat, 0)))

    def _infer_limits(self, view: View, history: History) -> tuple[int, ...]:
        """A seat that guarded against a last card holds nothing above the single on the table."""
        counts, limits = list(view.counts), [NO_LIMIT] * len(view.counts)
        for seat, move in history:
            counts[seat] += len(move.split()) * (move != "pass")
        on_table: list[Card] = []
        for seat, move in history if self._house.guard_last_card else ():
            if move != "pass":
                on_table = move.split()
                counts[seat] -= len(on_table)
            if len(on_table) == counts[(seat + 1) % len(counts)] == 1 and seat != self.seat:
                limits[seat] &= self.get_limit(self.values[on_table[0]])
        return tuple(limits)

    def _encode(self, play: combinations.Play) -> Play:
        packed = self.pack(play.cards)
        lead = self.index_lead((play.kind, play.strength), play, packed)
        return Play(len(play.cards), packed, lead, False, " ".join(play.cards))
