"""Dou Dizhu's moves and their notation."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeAlias

from game.rules.cards import RANKS, Card, Pass, read_play
from game.rules.doudizhu import errors
from game.rules.doudizhu.combinations import Play, recognise_play
from game.rules.doudizhu.ranks import RANK_NAMES, RANK_OF, Rank
from game.rules.interface import Reading
from game.rules.notation import tidy
from game.rules.refusal import IllegalMove, gettext_noop

MAX_BID = 3


@dataclass(frozen=True, slots=True)
class Bid:
    points: int

    def __str__(self) -> str:
        return f"bid {self.points}"


class Call(StrEnum):
    CALL = "call"
    ROB = "rob"
    DOUBLE = "double"
    REDOUBLE = "redouble"
    SHOW = "show"


@dataclass(frozen=True, slots=True)
class Cards:
    cards: tuple[Card, ...]
    stand_ins: frozenset[tuple[Card, Rank]] = frozenset()
    """Each wild card that stands for a rank other than its own, with that rank."""

    def __str__(self) -> str:
        declared = dict(self.stand_ins)
        ordered = sorted(self.cards, key=lambda c: (declared.get(c, RANK_OF[c]), c in declared))
        return " ".join(f"{c}={RANK_NAMES[declared[c]]}" if c in declared else c for c in ordered)

    def as_play(self, wild: Rank | None = None) -> Play:
        """Return the play, after checking that only cards of the `wild` rank stand for others."""
        if any(RANK_OF[card] != wild for card, _ in self.stand_ins):
            raise IllegalMove("not_wild", gettext_noop("only a wild card can stand for another"))
        wilds = sum(RANK_OF[card] == wild for card in self.cards)
        if self.stand_ins and wilds == len(self.cards):
            raise IllegalMove("not_wild", gettext_noop("wild cards on their own are themselves"))
        return replace(self.as_declared(), wilds=wilds)

    def as_declared(self) -> Play:
        """Return the play that the declared ranks make, without checking the wild cards."""
        declared = dict(self.stand_ins)
        ranks = tuple(sorted(declared.get(card, RANK_OF[card]) for card in self.cards))
        if play := recognise_play(ranks):
            return play
        raise errors.explain_invalid_play(ranks)


Move: TypeAlias = Pass | Bid | Call | Cards

_MOVES_BY_WORD: dict[str, Move] = {"pass": Pass(), **{word.value: word for word in Call}}


def read_move(text: str) -> Move:
    words = tidy(text)
    if words in _MOVES_BY_WORD:
        return _MOVES_BY_WORD[words]
    if words.startswith("bid"):
        if bid := re.fullmatch("bid ?([123])", words):
            return Bid(int(bid[1]))
        raise IllegalMove("unreadable_move", gettext_noop("a bid is 1, 2 or 3"))
    card_texts, stand_ins = [], set()
    for word in words.replace(" =", "=").replace("= ", "=").split():
        card_text, equals, rank_name = word.partition("=")
        card_texts.append(card_text)
        if equals:
            card, rank = _read_stand_in(card_text, rank_name)
            if rank != RANK_OF[card]:
                stand_ins.add((card, rank))
    return Cards(read_play(" ".join(card_texts)), frozenset(stand_ins))


def read_rank(text: str) -> Rank | None:
    """Parse a rank from 3 to 2. Return None for a joker or anything else."""
    name = tidy(text).upper().replace("10", "T")
    return RANKS.index(name) if len(name) == 1 and name in RANKS else None


def _read_stand_in(card_text: str, rank_name: str) -> tuple[Card, Rank]:
    card, *others = read_play(card_text)
    rank = read_rank(rank_name)
    if rank is None or others:
        message = gettext_noop("a wild card stands for one rank, and never a joker")
        raise IllegalMove("unreadable_move", message)
    return card, rank


def describe_move(move: Move) -> Reading:
    match move:
        case Bid():
            return Reading("bid")
        case Cards():
            play = move.as_declared()
            return Reading(play.kind.value, RANK_NAMES[play.rank])
        case _:
            return Reading(str(move))
