"""Loads a whole tournament, with its standings, in a fixed number of queries."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from django.db.models import F, Max, QuerySet

from accounts.models import User
from tournaments.history import History, Player, PlayerId, TableResult
from tournaments.models import Notice, Pairing, Participant, Tournament
from tournaments.scoring.standings import Standing, compute_standings

_loading = threading.Lock()
"""After a change, the readers of a full hall wait for one load, and do not each make their own."""


@dataclass(frozen=True, slots=True)
class TableRow:
    """A table or a bye, with only what anyone may see."""

    id: int
    """The pairing's."""
    result: TableResult
    """Its `deals` are empty while a duplicate round is in play."""
    code: str | None
    """Once the table has closed, another may have this code."""
    matches: tuple[str, ...]
    is_corrected: bool


@dataclass(frozen=True, slots=True)
class Overview:
    """Shared between readers, so never change anything in it."""

    tournament: Tournament
    participants: Mapping[PlayerId, Participant]
    """With their users, in the order of their pairing numbers."""
    rounds: Sequence[Sequence[TableRow]]
    standings: Sequence[Standing]
    notices: Sequence[Notice]

    def find_participant(self, user: User | None) -> Participant | None:
        return next((p for p in self.participants.values() if user and p.user_id == user.pk), None)


def load_overview(tournament: Tournament) -> Overview:
    """Return the tournament as it is at this version, or later."""
    # A rename does not raise the version, but stamps the user's row.
    users_changed_at = User.objects.aggregate(at=Max("access_changed_at"))["at"]
    with _loading:
        return _load_overview(tournament.code, tournament.version, users_changed_at)


def load_history(tournament: Tournament) -> History:
    pairings = list(_select_pairings(tournament))
    return _build_history(tournament, _select_participants(tournament), pairings)


@lru_cache(maxsize=16)
def _load_overview(code: str, *_versions: object) -> Overview:
    tournament = Tournament.objects.select_related("organiser", "next").get(code=code)
    # Pairings are read first, so that every player whom they name is found.
    pairings = list(_select_pairings(tournament).annotate(code=F("table__code")))
    participants = {each.pk: each for each in _select_participants(tournament)}
    history = _build_history(tournament, participants.values(), pairings)
    rounds: list[list[TableRow]] = [[] for _ in history.rounds]
    for pairing in pairings:
        result = history.rounds[pairing.round - 1][pairing.number - 1]
        row = TableRow(
            pairing.pk, result, pairing.code, tuple(pairing.matches), pairing.is_corrected
        )
        rounds[pairing.round - 1].append(row)
    notices = tournament.notices.select_related("author", "participant__user", "pairing")
    return Overview(tournament, participants, rounds, compute_standings(history), list(notices))


def _select_pairings(tournament: Tournament) -> QuerySet[Pairing]:
    return tournament.pairings.filter(round__lte=tournament.round).order_by("round", "number")


def _select_participants(tournament: Tournament) -> QuerySet[Participant]:
    participants = tournament.participants.exclude(status=Participant.Status.BARRED)
    return participants.select_related("user").order_by("-rating", "pk")


def _build_history(
    tournament: Tournament, participants: Iterable[Participant], pairings: Iterable[Pairing]
) -> History:
    players = tuple(
        Player(each.pk, active=each.is_active and each.user.is_active, removed=each.is_removed)
        for each in participants
    )
    rounds: list[list[TableResult]] = [[] for _ in range(tournament.round)]
    for pairing in pairings:
        result = pairing.to_result()
        if tournament.is_round_sealed(pairing.round):
            result = replace(result, deals=())
        rounds[pairing.round - 1].append(result)
    is_board_game, seats = tournament.rules.is_board_game, tournament.seats
    return History(tournament.format, is_board_game, seats, players, tuple(map(tuple, rounds)))
