"""The three things that a seat can do, and their notation."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from game.rules.cards import Card, read_cards, tidy
from game.rules.doudizhu import faults
from game.rules.doudizhu.plays import Play, recognise
from game.rules.doudizhu.ranks import RANK_NAMES, ranks_of
from game.rules.interface import Reading
from game.rules.refusal import IllegalMove, gettext_noop

HIGHEST_BID = 3


@dataclass(frozen=True, slots=True)
class Pass:
    def __str__(self) -> str:
        return "pass"


@dataclass(frozen=True, slots=True)
class Bid:
    points: int

    def __str__(self) -> str:
        return f"bid {self.points}"


@dataclass(frozen=True, slots=True)
class Cards:
    cards: tuple[Card, ...]

    def __str__(self) -> str:
        return " ".join(self.cards)

    def as_play(self) -> Play:
        ranks = ranks_of(self.cards)
        if play := recognise(ranks):
            return play
        raise faults.no_play(ranks)


Move: TypeAlias = Pass | Bid | Cards


def read_move(text: str) -> Move:
    words = tidy(text)
    if words == "pass":
        return Pass()
    if words.startswith("bid"):
        if bid := re.fullmatch("bid ?([123])", words):
            return Bid(int(bid[1]))
        raise IllegalMove("unreadable_move", gettext_noop("a bid is 1, 2 or 3"))
    cards = read_cards(words)
    if not cards:
        raise IllegalMove("unreadable_move", gettext_noop("the move is empty"))
    if len(set(cards)) < len(cards):
        raise IllegalMove("unreadable_move", gettext_noop("the same card is named twice"))
    return Cards(cards)


def describe(move: Move) -> Reading:
    match move:
        case Pass():
            return Reading("pass")
        case Bid():
            return Reading("bid")
        case Cards():
            play = move.as_play()
            return Reading(play.kind.value, RANK_NAMES[play.rank])
