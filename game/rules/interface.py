"""The interface that every game implements. Tables, records and the lobby use only this."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar

from game.rules.options import Option, Options, Preset
from game.rules.refusal import no_foul

Seat: TypeAlias = int
Setup: TypeAlias = Mapping[str, object]

T = TypeVar("T")
State = TypeVar("State")
Move = TypeVar("Move")
View_co = TypeVar("View_co", covariant=True)


@dataclass(frozen=True, slots=True)
class Reading:
    """A move's kind (such as "pair"), and the rank that it is compared by."""

    kind: str
    rank: str | None = None


class RandomSource(Protocol):
    """The randomness for a deal. The caller supplies it, so that the rules stay pure."""

    def shuffled(self, cards: Iterable[str]) -> list[str]: ...

    def number(self, label: str, below: int) -> int: ...


class Rules(Protocol[State, Move, View_co]):
    """One game's rules. States are immutable, and `str(move)` is the standard notation."""

    name: str
    title: str
    tagline: str
    options: Sequence[Option]
    presets: Sequence[Preset]
    is_board_game: bool
    """Two sides and nothing hidden. Players may resign, agree a draw, and lose on time."""
    has_teams: bool = False
    """The winners are rated as one team, and the losers as the other."""

    def seats(self, options: Options) -> int: ...

    def deal(self, options: Options, rng: RandomSource, last_winner: Seat | None = None) -> Setup:
        """Deal a match, and return the `setup` of its record."""
        return {}

    def start(self, options: Options, setup: Setup) -> State:
        """Return the first state, or raise BadSetup."""

    def turn(self, state: State) -> Seat | None:
        """Return the seat to move, or None once the match is over."""

    def read_move(self, text: str) -> Move:
        """Parse a move as people type it, or raise IllegalMove."""

    def describe(self, options: Options, move: Move) -> Reading:
        """Classify a move, or raise IllegalMove if it is illegal in every position."""

    def legal_moves(self, state: State) -> Iterator[Move]:
        """Yield each distinct legal move: a pass first if allowed, then from the lowest up."""

    def readings(self, state: State, move: Move) -> Sequence[Move]:
        """Return the legal ways to play `move` if its cards are ambiguous, as wild cards are."""
        return ()

    def timeout_move(self, state: State) -> Move:
        """Return the move to play for a seat whose time ran out."""
        return next(self.legal_moves(state))

    def play(self, state: State, move: Move) -> State:
        """Return the next state, or raise IllegalMove."""

    def play_foul(self, state: State, move: Move) -> State:
        """Play a forbidden move that ends an imported match, and return the final state.

        Other programs let such a move be played, and count it as a loss. The record's ending gives
        the scores. Raise IllegalMove if the move is not a foul.
        """
        raise no_foul()

    def view(self, state: State, seat: Seat | None) -> View_co:
        """Build what `seat` may see; None is a watcher."""

    def is_view_shared(self, state: State) -> bool:
        """Return whether every seat has the watchers' view, which is then built only once."""
        return False

    def scores(self, state: State) -> tuple[int, ...] | None:
        """Return scores that sum to zero, or None while unfinished."""

    def is_void(self, state: State) -> bool:
        """Return whether the match ended with no result, and must be dealt again."""
        return False


AnyRules: TypeAlias = Rules[Any, Any, Any]


def replace_at(values: tuple[T, ...], seat: Seat, value: T) -> tuple[T, ...]:
    """Return a copy of a per-seat tuple, with one seat's value replaced."""
    return (*values[:seat], value, *values[seat + 1 :])
