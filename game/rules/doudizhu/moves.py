"""What a seat can do, and its notation."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeAlias

from game.rules.cards import RANKS, Card, Pass, read_play
from game.rules.doudizhu import errors
from game.rules.doudizhu.plays import Play, recognise_play
from game.rules.doudizhu.ranks import RANK_NAMES, RANK_OF, Rank
from game.rules.interface import Reading
from game.rules.notation import tidy
from game.rules.refusal import IllegalMove, gettext_noop

HIGHEST_BID = 3


@dataclass(frozen=True, slots=True)
class Bid:
    points: int

    def __str__(self) -> str:
        return f"bid {self.points}"


class Word(StrEnum):
    CALL = "call"
    ROB = "rob"
    DOUBLE = "double"
    REDOUBLE = "redouble"
    SHOW = "show"


@dataclass(frozen=True, slots=True)
class Cards:
    cards: tuple[Card, ...]
    stand_ins: frozenset[tuple[Card, Rank]] = frozenset()
    """The wild cards that stand for a rank other than their own."""

    def __str__(self) -> str:
        read_as = dict(self.stand_ins)
        ordered = sorted(self.cards, key=lambda c: (read_as.get(c, RANK_OF[c]), c in read_as))
        return " ".join(f"{c}={RANK_NAMES[read_as[c]]}" if c in read_as else c for c in ordered)

    def as_play(self, wild: Rank | None = None) -> Play:
        if any(RANK_OF[card] != wild for card, _ in self.stand_ins):
            raise IllegalMove("not_wild", gettext_noop("only a wild card can stand for another"))
        wilds = sum(RANK_OF[card] == wild for card in self.cards)
        if self.stand_ins and wilds == len(self.cards):
            raise IllegalMove("not_wild", gettext_noop("wild cards on their own are themselves"))
        return replace(self.as_declared(), wilds=wilds)

    def as_declared(self) -> Play:
        read_as = dict(self.stand_ins)
        ranks = tuple(sorted(read_as.get(card, RANK_OF[card]) for card in self.cards))
        if play := recognise_play(ranks):
            return play
        raise errors.no_play(ranks)


Move: TypeAlias = Pass | Bid | Word | Cards

_WORDS: dict[str, Move] = {"pass": Pass(), **{word.value: word for word in Word}}


def read_move(text: str) -> Move:
    words = tidy(text)
    if words in _WORDS:
        return _WORDS[words]
    if words.startswith("bid"):
        if bid := re.fullmatch("bid ?([123])", words):
            return Bid(int(bid[1]))
        raise IllegalMove("unreadable_move", gettext_noop("a bid is 1, 2 or 3"))
    named, stand_ins = [], set()
    for word in words.replace(" =", "=").replace("= ", "=").split():
        written, equals, rank_name = word.partition("=")
        named.append(written)
        if equals:
            card, rank = _read_stand_in(written, rank_name)
            if rank != RANK_OF[card]:
                stand_ins.add((card, rank))
    return Cards(read_play(" ".join(named)), frozenset(stand_ins))


def read_rank(text: str) -> Rank | None:
    """Read any rank but a joker."""
    name = tidy(text).upper().replace("10", "T")
    return RANKS.index(name) if len(name) == 1 and name in RANKS else None


def _read_stand_in(written: str, rank_name: str) -> tuple[Card, Rank]:
    card, *others = read_play(written)
    rank = read_rank(rank_name)
    if rank is None or others:
        raise IllegalMove(
            "unreadable_move", gettext_noop("a wild card stands for one rank, and never a joker")
        )
    return card, rank


def describe(move: Move) -> Reading:
    match move:
        case Bid():
            return Reading("bid")
        case Cards():
            play = move.as_declared()
            return Reading(play.kind.value, RANK_NAMES[play.rank])
        case _:
            return Reading(str(move))
