"""What scoring yields for one player: each round's points, and what each tie-break is made of."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from tournaments.history import PlayerId, TableResult

Outcome: TypeAlias = Literal[
    "win", "draw", "loss", "bye", "forfeit_win", "played", "absent", "missed", "void", "pending"
]
"""`played` is a round of cards. `absent` was paired and did not come; `missed` was not paired."""
TieBreakKind: TypeAlias = Literal["buchholz", "sonneborn_berger", "direct", "total_score"]


@dataclass(frozen=True, slots=True)
class RoundScore:
    round: int
    outcome: Outcome
    table: TableResult | None = None
    seat: int = 0
    points: float = 0
    """In duplicate, match points."""
    maximum: int = 0
    """In duplicate, the most match points that could be earned."""
    score: int = 0
    """At cards, the total of the round's deals."""

    @property
    def opponent(self) -> PlayerId | None:
        """The other player of a board game, even if it was not played."""
        if self.table is None or len(self.table.players) != 2:
            return None
        return self.table.players[1 - self.seat]


@dataclass(frozen=True, slots=True)
class Term:
    """What one round adds to a tie-break."""

    round: int
    value: float
    opponent: PlayerId | None = None
    """None at cards, and for an unplayed round, which counts with the player's own points."""


@dataclass(frozen=True, slots=True)
class TieBreak:
    kind: TieBreakKind
    terms: tuple[Term, ...]

    @property
    def value(self) -> float:
        return sum(term.value for term in self.terms)


@dataclass(frozen=True, slots=True)
class ScoreCard:
    player: PlayerId
    points: float
    """In duplicate, a percentage."""
    rounds: tuple[RoundScore, ...]
    tiebreaks: tuple[TieBreak, ...]

    @property
    def has_taken_part(self) -> bool:
        return any(score.outcome not in ("absent", "missed") for score in self.rounds)
