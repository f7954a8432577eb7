"""One deal of a finished duplicate round: its hands, and what each table made of them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any
from uuid import UUID

from django.http import Http404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from game.models import Match
from game.records.verifier import Illegal, replay_record
from game.rules.cards import sort_cards
from game.rules.doudizhu.state import State as BiddingState
from tournaments.history import Scores
from tournaments.overview import TableRow
from tournaments.scoring.card_games import compute_match_points
from tournaments.web.display import TournamentDisplay


@dataclass(frozen=True, slots=True)
class Hand:
    letter: str
    cards: str
    is_first: bool
    is_own: bool


@dataclass(frozen=True, slots=True)
class SeatResult:
    letter: str
    user: User | None
    is_absent: bool
    is_landlord: bool
    calls: list[str]
    score: int | None
    match_points: int | None


@dataclass(frozen=True, slots=True)
class DealResult:
    number: int
    """The table's."""
    match_id: str
    seats: list[SeatResult]
    notes: list[str]
    is_own: bool


@dataclass(frozen=True, slots=True)
class Deal:
    number: int
    hands: list[Hand]
    piles: list[tuple[str, str]]
    """The label and the cards of what was dealt to nobody."""
    wild: str | None
    results: list[DealResult]
    maximum: int


@dataclass(frozen=True, slots=True)
class _Play:
    """How one table played the deal."""

    first: int | None
    landlord: int | None
    calls: Mapping[int, list[str]]
    notes: list[str]


def build_deal(
    display: TournamentDisplay, round_number: int, number: int, reader: User | None
) -> Deal:
    """Return a deal, from 1, with the reader's own table first. Sealed records are left out."""
    tables, index = display.overview.rounds[round_number - 1], number - 1
    ids = {row.matches[index]: row for row in tables if index < len(row.matches)}
    matches = Match.objects.filter(sealed=False, record__isnull=False).in_bulk(map(UUID, ids))
    records = {str(key): match.record or {} for key, match in matches.items()}
    plays = {key: _read_play(records[key]) for key in ids if key in records}
    if not plays:
        raise Http404
    points = compute_match_points([row.result for row in tables], index)
    results = [
        _build_result(display, ids[key], index, play, points.get(ids[key].result.number), reader)
        for key, play in plays.items()
    ]
    results.sort(key=lambda result: not result.is_own)
    setup, first = records[results[0].match_id]["setup"], plays[results[0].match_id].first
    hands = [
        Hand(seat.letter, _sort(cards), at == first, reader is not None and seat.user == reader)
        for at, (seat, cards) in enumerate(zip(results[0].seats, setup["hands"], strict=True))
    ]
    labels = {"kitty": _("The landlord's three cards"), "spare": _("Not dealt")}
    piles = [(label, _sort(setup[name])) for name, label in labels.items() if setup.get(name)]
    return Deal(number, hands, piles, setup.get("wild"), results, 2 * (len(points) - 1))


def _build_result(
    display: TournamentDisplay,
    row: TableRow,
    index: int,
    play: _Play,
    points: Scores | None,
    reader: User | None,
) -> DealResult:
    scores = row.result.deals[index]
    seats = [
        SeatResult(
            ascii_uppercase[seat],
            display.get_user(player),
            seat in row.result.absent,
            seat == play.landlord,
            play.calls.get(seat, []),
            scores[seat] if scores else None,
            points[seat] if points else None,
        )
        for seat, player in enumerate(row.result.players)
    ]
    notes = list(play.notes) if scores else [_("Not counted")]
    if row.is_corrected:
        notes.append(_("The organiser has corrected a result at this table."))
    is_own = reader is not None and any(seat.user == reader for seat in seats)
    return DealResult(row.result.number, row.matches[index], seats, notes, is_own)


def _read_play(record: Mapping[str, Any]) -> _Play:
    match = replay_record(record)
    if isinstance(match, Illegal):
        return _Play(None, None, {}, [])
    first, last = match.rules.turn(match.states[0]), match.states[-1]
    if not isinstance(last, BiddingState):
        return _Play(first, None, {}, [])
    calls = defaultdict(list)
    for state, (seat, move) in zip(match.states, match.history, strict=False):
        if state.stage != "playing" and (name := _name_call(move, state)):
            calls[seat].append(name)
    notes = []
    if bombs := last.bombs + last.rockets:
        notes.append(ngettext("%(count)d bomb", "%(count)d bombs", bombs) % {"count": bombs})
    if last.is_spring:
        notes.append(_("Spring"))
    return _Play(first, last.landlord, dict(calls), notes)


def _name_call(move: str, state: BiddingState) -> str | None:
    if move.startswith("bid"):
        return _("Bid %(points)s") % {"points": move[-1]}
    if move == "pass" and state.stage == "bidding":
        return _("No rob") if state.house.bidding == "rob" and state.bid else _("No bid")
    names = {
        "call": _("Call"),
        "rob": _("Rob"),
        "double": _("Double"),
        "redouble": _("Redouble"),
        "show": _("Show the hand"),
    }
    return names.get(move)


def _sort(cards: str) -> str:
    """Order cards as a hand is held, with the highest on the left."""
    return " ".join(reversed(sort_cards(cards.split())))
