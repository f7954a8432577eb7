"""What every game provides. Tables, records and the lobby know games only through this."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar

from game.rules.options import Option, Options, Preset
from game.rules.refusal import no_foul

Seat: TypeAlias = int
Setup: TypeAlias = Mapping[str, object]

State = TypeVar("State")
Move = TypeVar("Move")
View_co = TypeVar("View_co", covariant=True)


@dataclass(frozen=True, slots=True)
class Reading:
    """What a move is, whatever the position: its kind, and the rank that it is compared by."""

    kind: str
    rank: str | None = None


class RandomSource(Protocol):
    """Randomness, drawn outside the rules."""

    def shuffled(self, cards: Iterable[str]) -> list[str]: ...

    def number(self, label: str, below: int) -> int: ...


class Rules(Protocol[State, Move, View_co]):
    """States are immutable, and `str(move)` is the move in standard notation."""

    name: str
    title: str
    tagline: str
    options: Sequence[Option]
    presets: Sequence[Preset]
    is_board_game: bool
    """Two sides and nothing hidden, so there is resigning, agreeing, and losing on time."""
    has_teams: bool = False
    """Those who win are rated as one side, and those who lose as the other."""

    def seats(self, options: Options) -> int: ...

    def deal(
        self, options: Options, chance: RandomSource, last_winner: Seat | None = None
    ) -> Setup:
        """Return a set-up in the form that records hold."""
        return {}

    def start(self, options: Options, setup: Setup) -> State:
        """Return the first state, or raise BadSetup."""

    def turn(self, state: State) -> Seat | None:
        """Return the seat to move, or None once the match is over."""

    def read_move(self, text: str) -> Move:
        """Parse a move as people type it, or raise IllegalMove."""

    def describe(self, options: Options, move: Move) -> Reading:
        """Name a move, or raise IllegalMove if no position allows it."""

    def legal_moves(self, state: State) -> Iterator[Move]:
        """Yield one move for each choice that the rules tell apart: any pass, then the lowest."""

    def readings(self, state: State, move: Move) -> Sequence[Move]:
        """Return the legal ways to play `move`, if it leaves the player a choice to make."""
        return ()

    def timeout_move(self, state: State) -> Move:
        """Return the move that is made for a seat that makes none."""
        return next(self.legal_moves(state))

    def play(self, state: State, move: Move) -> State:
        """Return the next state, or raise IllegalMove."""

    def play_foul(self, state: State, move: Move) -> State:
        """Return the last state after a move that `play` refuses, but that elsewhere just loses.

        Only records use it, and their ending gives the scores. Raise IllegalMove for any other.
        """
        raise no_foul()

    def view(self, state: State, seat: Seat | None) -> View_co:
        """Build what `seat` may see; None is a watcher."""

    def scores(self, state: State) -> tuple[int, ...] | None:
        """Return scores that sum to zero, or None while unfinished."""

    def is_void(self, state: State) -> bool:
        """Tell whether the match ended in a way that calls for a new deal."""
        return False


AnyRules: TypeAlias = Rules[Any, Any, Any]


T = TypeVar("T")


def replace_at(values: tuple[T, ...], seat: Seat, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])
