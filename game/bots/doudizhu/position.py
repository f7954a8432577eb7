"""What a seat can work out from its view."""

from dataclasses import dataclass

from game.bots.doudizhu.hand_split import Split, find_best_split, remove_ranks
from game.rules.cards import DECK
from game.rules.doudizhu.combinations import Play, generate_plays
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
    def from_view(cls, view: View) -> "Position":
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
        """The other peasant. Meaningless for the landlord."""
        return sum(range(SEATS)) - self.seat - self.landlord

    def is_enemy(self, seat: Seat) -> bool:
        return (seat == self.landlord) != (self.seat == self.landlord)

    @property
    def enemy_counts(self) -> list[int]:
        return [count for seat, count in enumerate(self.counts) if self.is_enemy(seat)]

    def split_after(self, play: Play) -> Split:
        return find_best_split(remove_ranks(self.hand, play.ranks))

    def is_unbeatable(self, play: Play) -> bool:
        """Return whether no enemy can beat `play` without a bomb, which is too rare to plan for."""
        if play.shape.size > max(self.enemy_counts):
            return True
        response = next(generate_plays(self.unseen, play), None)
        return response is None or response.shape != play.shape

    def is_winning_run(self, play: Play) -> bool:
        """Return whether `play` empties the hand, or starts a run that nobody can break."""
        rest = self.split_after(play).plays
        beatable = (later for later in rest if not self.is_unbeatable(later))
        return not rest or (self.is_unbeatable(play) and len(list(beatable)) <= 1)

    def lets_enemy_out(self, play: Play) -> bool:
        size = play.shape.size
        return size <= 2 and size in self.enemy_counts and not self.is_unbeatable(play)
