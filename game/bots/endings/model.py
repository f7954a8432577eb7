"""A card game as numbers, in which some seats' cards may be hidden.

Hidden cards are never dealt. They lie in one pool, and a seat may play any of them that it could be
holding. So a line of play that wins here wins for every deal, without knowing which deal it is.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

from game.rules.cards import Card, sort_cards
from game.rules.interface import Seat

NO_LEAD = 0
NO_LIMIT = -1
LOST = 0
_NODES_PER_PLAY = 4
"""What it costs to have the rules generate one play, against visiting one position."""


class OutOfNodes(Exception):
    """The search has used up its budget."""


class Position(NamedTuple):
    """Sets of cards are packed: each is the sum of its cards' `Model.values`."""

    turn: Seat
    lead: int
    """An index into the model's list of leads."""
    leader: Seat
    counts: tuple[int, ...]
    hands: tuple[int, ...]
    """The cards that each seat is known to hold."""
    hidden: tuple[int, ...]
    """How many cards of the pool each seat holds."""
    pool: int
    limits: tuple[int, ...]
    """For each seat, a mask of the cards up to the highest one that it can be hiding."""
    plays: int
    """A bit for each seat that has played, and above those one for each that has played twice."""
    bombs: int = 0
    passed: int = 0
    """A bit for each seat that sits out the round."""
    required: int = 0
    """A card that the next play must contain."""


class Play(NamedTuple):
    size: int
    cards: int
    lead: int
    is_bomb: bool
    move: str


class Model:
    """The rules that the card games share. A subclass adds its game's plays and scoring."""

    values: ClassVar[dict[Card, int]]
    bits: ClassVar[int]
    """The width of a field in a packed set of cards. Its top bit is kept clear."""
    pass_locks = False

    def __init__(self, seat: Seat, side: Iterable[Seat]) -> None:
        self.seat, self.side = seat, frozenset(side)
        self.nodes = self.max_nodes = 0
        self._top_bits = sum(set(self.values.values())) << self.bits - 1
        self._leads: list[tuple[Any, int]] = [(None, 0)]
        self._lead_indexes: dict[Hashable, int] = {}
        self._sources: dict[Seat, tuple[Card, ...]] = {}
        self._generated: dict[tuple[tuple[Card, ...], int], list[Play]] = {}
        self._listed: dict[tuple[Seat, int, int], list[Play]] = {}

    def generate_plays(self, cards: tuple[Card, ...], lead: Any, most: int) -> Iterator[Play]:
        """Yield the plays of these cards that beat `lead`. Any over `most` cards may be skipped."""
        raise NotImplementedError

    def must_play_high(self, position: Position) -> bool:
        """Return whether the seat on turn must beat a single if it can, and with its highest."""
        raise NotImplementedError

    def score_win(self, position: Position) -> int:
        """Return a positive number that grows with what `side` is paid for this finished deal."""
        raise NotImplementedError

    def get_max_score(self, position: Position) -> int:
        """Return a score that `seat` cannot be sure to exceed from here."""
        raise NotImplementedError

    def pack(self, cards: Iterable[Card]) -> int:
        return sum(self.values[card] for card in cards)

    def unpack(self, cards: int) -> list[int]:
        """Return the value of each card in a packed set."""
        field, shifts = (1 << self.bits) - 1, range(0, cards.bit_length(), self.bits)
        return [1 << shift for shift in shifts for _ in range(cards >> shift & field)]

    def index_lead(self, key: Hashable, play: Any, cards: int) -> int:
        """Number a play of the rules. Plays that are equally hard to beat share a key."""
        if key not in self._lead_indexes:
            self._lead_indexes[key] = len(self._leads)
            self._leads.append((play, cards))
        return self._lead_indexes[key]

    def lay_out(
        self,
        turn: Seat,
        hands: Sequence[Sequence[Card]],
        counts: Sequence[int],
        pool: Sequence[Card],
        plays_made: Sequence[int],
    ) -> Position:
        """Return a position with no lead, and note the cards that each seat's plays come from."""
        seats = len(hands)
        hidden = tuple(count - len(hand) for count, hand in zip(counts, hands, strict=True))
        for seat, hand in enumerate(hands):
            cards = {*hand, *(pool if hidden[seat] else ())}
            if not cards.issubset(self._sources.setdefault(seat, ())):
                self._sources[seat] = sort_cards(cards)
        plays = sum((n > 0) << seat | (n > 1) << seats + seat for seat, n in enumerate(plays_made))
        packed, limits = tuple(map(self.pack, hands)), (NO_LIMIT,) * seats
        return Position(
            turn, NO_LEAD, 0, tuple(counts), packed, hidden, self.pack(pool), limits, plays
        )

    def get_limit(self, single: int) -> int:
        """Return a mask of the cards that do not beat this one."""
        return (single << self.bits) - 1

    def spend(self, nodes: int) -> None:
        self.nodes += nodes
        if self.nodes > self.max_nodes:
            raise OutOfNodes

    def forget(self) -> None:
        self._generated.clear()
        self._listed.clear()

    def list_moves(self, position: Position) -> Iterator[tuple[str, Position]]:
        """Yield each move that the seat on turn may be able to make, and the position after it."""
        is_high = self.must_play_high(position)
        for play in self._list_plays(position):
            if after := self._apply_play(position, play, is_high):
                yield play.move, after
        if after := self.apply_pass(position):
            yield "pass", after

    def can_play(self, position: Position) -> bool:
        """Return whether the seat on turn may be able to play cards, without listing them all."""
        seat, is_high = position.turn, self.must_play_high(position)
        available = self._get_available(position) | self._top_bits
        for play in self._generate(seat, position.lead, position.counts[seat]):
            is_held = (available - play.cards) & self._top_bits == self._top_bits
            if is_held and self._apply_play(position, play, is_high):
                return True
        return False

    def apply_pass(self, position: Position) -> Position | None:
        """Return the position after a pass, or None if the seat on turn cannot pass."""
        seat, lead, leader, counts, hands, hidden, pool, limits, plays, bombs, passed, _ = position
        if lead == NO_LEAD:
            return None
        led = self._leads[lead][1]
        if self.must_play_high(position) and led in self.values.values():
            narrowed = _narrow(seat, self.get_limit(led), hands, hidden, limits)
            if narrowed is None or not _can_be_dealt(pool, hidden, narrowed):
                return None
            limits = narrowed
        passed |= self.pass_locks << seat
        turn, lead, leader, passed = _advance_turn(seat, len(hands), lead, leader, passed)
        return Position(
            turn, lead, leader, counts, hands, hidden, pool, limits, plays, bombs, passed
        )

    def _apply_play(self, position: Position, play: Play, is_high: bool) -> Position | None:
        seat, _, _, counts, hands, hidden, pool, limits, plays, bombs, passed, required = position
        size, cards, seats = play.size, play.cards, len(hands)
        if size > counts[seat] or cards & required != required:
            return None
        if hidden[seat]:
            # Known cards go first, which leaves every doubt about the others open.
            known, drawn = self._find_common(hands[seat], cards, size)
            if drawn > hidden[seat]:
                return None
            hidden = (*hidden[:seat], hidden[seat] - drawn, *hidden[seat + 1 :])
            pool, cards = pool - cards + known, known
        hands = (*hands[:seat], hands[seat] - cards, *hands[seat + 1 :])
        if is_high and size == 1:
            narrowed = _narrow(seat, self.get_limit(play.cards), hands, hidden, limits)
            if narrowed is None:
                return None
            limits = narrowed
        if max(limits) != NO_LIMIT and not _can_be_dealt(pool, hidden, limits):
            return None
        counts = (*counts[:seat], counts[seat] - size, *counts[seat + 1 :])
        plays |= 1 << seat | (plays & 1 << seat) << seats
        turn, lead, leader, passed = _advance_turn(seat, seats, play.lead, seat, passed)
        bombs += play.is_bomb
        return Position(
            turn, lead, leader, counts, hands, hidden, pool, limits, plays, bombs, passed
        )

    def _find_common(self, hand: int, cards: int, size: int) -> tuple[int, int]:
        """Return those of `cards` that are in `hand`, and how many of them are not."""
        common, field = 0, (1 << self.bits) - 1
        while hand:
            shift = (hand.bit_length() - 1) // self.bits * self.bits
            count = min(hand >> shift, cards >> shift & field)
            common, size, hand = common + (count << shift), size - count, hand & (1 << shift) - 1
        return common, size

    def _get_available(self, position: Position) -> int:
        seat = position.turn
        hiding = position.pool & position.limits[seat] if position.hidden[seat] else 0
        return position.hands[seat] + hiding

    def _list_plays(self, position: Position) -> list[Play]:
        """List the plays, longest first. The rules run once for a seat's cards and a lead."""
        seat, lead, available = position.turn, position.lead, self._get_available(position)
        if (plays := self._listed.get((seat, available, lead))) is None:
            source, top = (self._sources[seat], lead), self._top_bits
            if source not in self._generated:
                found = self._generate(seat, lead, len(self._sources[seat]))
                unique = {(play.cards, play.lead): play for play in found}
                # High cards are the quickest way to refute a line, and low ones to find one.
                sign = -1 if position.hidden[seat] else 1
                ordered = sorted(unique.values(), key=lambda p: (-p.size, sign * p.cards))
                self._generated[source] = ordered
            self.spend(len(self._generated[source]) // 40)
            guarded = available | top
            plays = [p for p in self._generated[source] if (guarded - p.cards) & top == top]
            self._listed[seat, available, lead] = plays
        return plays

    def _generate(self, seat: Seat, lead: int, most: int) -> Iterator[Play]:
        self.spend(_NODES_PER_PLAY)
        for play in self.generate_plays(self._sources[seat], self._leads[lead][0], most):
            self.spend(_NODES_PER_PLAY)
            yield play


def _advance_turn(
    seat: Seat, seats: int, lead: int, leader: Seat, passed: int
) -> tuple[Seat, int, Seat, int]:
    turn = (seat + 1) % seats
    while passed >> turn & 1:
        turn = (turn + 1) % seats
    return (turn, NO_LEAD, 0, 0) if turn == leader else (turn, lead, leader, passed)


def _narrow(
    seat: Seat, limit: int, hands: tuple[int, ...], hidden: tuple[int, ...], limits: tuple[int, ...]
) -> tuple[int, ...] | None:
    """Note that a seat holds nothing above `limit`. Return None if it is known to."""
    if hands[seat] > limit:
        return None
    return (*limits[:seat], limits[seat] & limit, *limits[seat + 1 :]) if hidden[seat] else limits


def _can_be_dealt(pool: int, hidden: tuple[int, ...], limits: tuple[int, ...]) -> bool:
    """Return whether the pool has enough low cards for the seats that have a limit.

    Bits count cards in Big Two. In Dou Dizhu only a last card has a limit, so any bit will do.
    """
    needed = 0
    for limit, count in sorted(zip(limits, hidden, strict=True)):
        if limit != NO_LIMIT:
            needed += count
            if (pool & limit).bit_count() < needed:
                return False
    return True
