"""What a seat can work out from its view."""

from dataclasses import dataclass

from game.bots.doudizhu.splitting import Split, best_split, without
from game.rules.cards import DECK
from game.rules.doudizhu.plays import Play, generate_plays
from game.rules.doudizhu.ranks import Rank, RankCounts, count_by_rank, get_ranks
from game.rules.doudizhu.state import SEATS
from game.rules.doudizhu.view import View
from game.rules.interface import Seat


@dataclass(frozen=True, slots=True)
class Position:
    seat: Seat
    landlord: Seat
    counts: tuple[int, ...]
    hand: RankCounts
    unseen: tuple[Rank, ...]

    @classmethod
    def of(cls, view: View) -> "Position":
        assert view.seat is not None
        assert view.landlord is not None
        unseen = get_ranks(set(DECK).difference(view.hand, view.played))
        return cls(
            view.seat, view.landlord, view.counts, count_by_rank(get_ranks(view.hand)), unseen
        )

    @property
    def next_seat(self) -> Seat:
        return (self.seat + 1) % SEATS

    @property
    def partner(self) -> Seat:
        """Only a peasant has one."""
        return sum(range(SEATS)) - self.seat - self.landlord

    def is_enemy(self, seat: Seat) -> bool:
        return (seat == self.landlord) != (self.seat == self.landlord)

    @property
    def enemy_counts(self) -> list[int]:
        return [count for seat, count in enumerate(self.counts) if self.is_enemy(seat)]

    def after(self, play: Play) -> Split:
        return best_split(without(self.hand, play.ranks))

    def holds(self, play: Play) -> bool:
        """Tell whether no enemy can answer in kind. Bombs are too rare to plan around."""
        if play.shape.size > max(self.enemy_counts):
            return True
        answer = next(generate_plays(self.unseen, play), None)
        return answer is None or answer.shape != play.shape

    def runs_out(self, play: Play) -> bool:
        """Tell whether `play` empties the hand, or starts a run that nobody can break."""
        rest = self.after(play).plays
        return not rest or (self.holds(play) and sum(not self.holds(p) for p in rest) <= 1)

    def lets_enemy_out(self, play: Play) -> bool:
        return (
            play.shape.size <= 2 and play.shape.size in self.enemy_counts and not self.holds(play)
        )
