"""How code outside `game` reads tables and matches. Nothing returned here holds a hidden card.

Plain queries on `game.models` are fine too. Whatever is refused raises `Denied`.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

import msgspec
from django.conf import settings
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from accounts import sql
from accounts.exceptions import Denied
from accounts.guests import require_guests_allowed
from accounts.models import User
from accounts.moderation.blocking import get_blocked_ids, get_blocked_or_blocking_ids
from accounts.templatetags.account_tags import display_name
from accounts.throttle import Throttle, get_client_address
from game import signals
from game.bots.move_request import Level
from game.models import Connection, Match, Table, Worker
from game.records.deal_proof import sha256
from game.rules import GAMES
from game.rules.boards import win_for
from game.rules.interface import AnyRules, Seat
from game.storage import event_store, leases, site_clock
from game.storage.limits import load_table_limits as load_table_limits
from game.storage.results.practice_ratings import export_practice_results as export_practice_results
from game.storage.results.practice_ratings import get_practice_result as get_practice_result
from game.storage.results.rating_status import get_rating_status as get_rating_status
from game.tables import events
from game.tables.frames import Player as Player
from game.tables.reducer import replay_events
from game.tables.series_state import FinishedMatch as FinishedMatch
from game.tables.series_state import SeriesState
from game.tables.state import Identity, SeatedPlayer, TableState
from game.tables.state import Terms as Terms

# The condition is written exactly as in the index on open tables, or SQLite would not use it.
_HAS_CODE = "code = %s AND NOT (phase = 'closed')"


def get_rules_or_404(game: str) -> AnyRules:
    if game not in GAMES:
        raise Http404
    return GAMES[game]


def find_table(request: HttpRequest, user: User | None, code: str) -> Table:
    """Return the open table with this code. Wrong codes are throttled, so nobody can try all."""
    is_code = re.fullmatch("[0-9]{6}", code)
    table = sql.fetch_object(Table, _HAS_CODE, code) if is_code else None
    if table and not is_in_club(user, table.terms.get("club")):
        throttle_code_guess(request, user, is_right=False)
        raise build_outsider_error()
    # A guesser on a shared address must not lock others out of public tables, or of their own.
    if table and (table.public or (user and _is_creator_or_player(user, table))):
        return table
    throttle_code_guess(request, user, is_right=table is not None)
    if table:
        return table
    raise Denied("no_such_table", _("No open table has that code."), 404)


def is_in_club(user: User | None, club: str | None) -> bool:
    """Tell whether the user belongs to the club with this code. With no club, anyone does."""
    if club is None or user is None:
        return club is None
    answers = signals.club_membership_asked.send(Table, user=user, club=club)
    return any(answer for _receiver, answer in answers)


def build_outsider_error() -> Denied:
    message = _("This is for the members of a club. Log in, or ask a member for the club's link.")
    return Denied("not_in_club", message, 403)


def throttle_code_guess(request: HttpRequest, user: User | None, is_right: bool) -> None:
    """Count a wrong code. Past the limit, raise Denied even for a right one."""
    limit = settings.TEAHOUSE_WRONG_CODES_PER_MINUTE
    keys = [get_client_address(request), *([f"user {user.pk}"] if user else [])]
    throttles = [Throttle(f"codes:{key}", limit, timedelta(minutes=1)) for key in keys]
    is_exhausted = any(throttle.is_exhausted() for throttle in throttles)
    if is_exhausted or not (is_right or all(throttle.try_consume() for throttle in throttles)):
        message = _("At most %(limit)d wrong table codes a minute are allowed. Wait a minute.")
        raise Denied("too_many_codes", message % {"limit": limit}, 429)


def require_can_join(user: User, table: Table) -> None:
    """Raise Denied if the user is blocked, or is an unwanted guest. A player may always return."""
    if table.creator_id == user.pk:
        return
    try:
        if _is_blocked_from(user, table):
            raise Denied("blocked", _("This table is not open to you."), 403)
        if user.is_guest:
            require_guests_allowed()
    except Denied:
        if not _is_creator_or_player(user, table):
            raise


def get_terms(table: Table) -> Terms:
    return msgspec.convert(table.terms, Terms)


def get_computer_levels(table: Table) -> dict[Seat, Level]:
    """Return the level of the computer in each seat that has one. This replays the table's log."""
    players = event_store.load_table(table.pk).seated_players.items()
    return {seat: player.level for seat, player in players if player.is_computer}


class WatcherView:
    """Follows a table's match as a watcher sees it, without a socket or a place at the table."""

    def __init__(self, table_id: int) -> None:
        self.table_id = table_id
        self._state = event_store.load_table(table_id)

    def read(self) -> tuple[Seat | None, object]:
        """Return the seat on turn and the game's view. This replays only the new events."""
        state = self._state = event_store.catch_up_table(self.table_id, self._state)
        return state.turn, state.match and state.rules.view(state.match.state, None)


@dataclass(frozen=True, slots=True)
class TableProgress:
    """How far a tournament's table has come."""

    is_over: bool
    is_stopped: bool
    """Whether it was ended before its last match had a result."""
    absent: tuple[Seat, ...]
    """The seats whose players missed the start. In a board game, no match is then played."""
    matches: tuple[FinishedMatch, ...]
    """The finished matches in order, without the deals that were dealt again."""
    totals: tuple[int, ...]
    """Each seat's score over the matches that are not void. A forfeit scores as a loss does."""


def get_table_progress(table_ids: Collection[int]) -> dict[int, TableProgress]:
    """Return the progress of tournament tables by their ids, in two queries."""
    tables = Table.objects.filter(pk__in=table_ids).values_list("pk", "game", "seats", "series")
    matches = Match.objects.filter(table__in=table_ids, unranked=Match.Unranked.VOIDED)
    voided = set(map(str, matches.values_list("pk", flat=True)))
    return {
        pk: _build_progress(GAMES[game], len(seats), series, voided)
        for pk, game, seats, series in tables
    }


def get_commitment(secret: str) -> str:
    """Return what may be published of a secret before its deals are played."""
    return sha256(secret)


def get_expected_users(table: Table) -> set[int]:
    """Return who has a seat, or has one held for them. This replays the table's log."""
    state = event_store.load_table(table.pk)
    seated = {player.user for player in state.seats if player and player.user}
    return seated | {hold.user for hold in state.holds.values()}


def get_live_workers() -> QuerySet[Worker]:
    return leases.get_live_workers(site_clock.get_last_heartbeat_time())


def count_users_at_tables() -> int:
    """Count the users who have a socket open at a table."""
    workers = get_live_workers().values("pk")
    return Connection.objects.filter(worker__in=workers).values("user").distinct().count()


def get_finished_match(match_id: str) -> Match:
    """Return a match whose record anyone may see."""
    try:
        match = Match.objects.get(pk=UUID(match_id))
    except (ValueError, Match.DoesNotExist):
        raise Denied("no_such_match", _("There is no such match."), 404) from None
    if match.sealed and match.record and get_terms(match.table).is_duplicate:
        message = _("The record opens when every table has finished this round.")
        raise Denied("round_running", message, 403)
    if match.sealed or match.record is None:
        raise Denied("match_running", _("The record opens when the match is over."), 403)
    return match


def get_match_players(match: Match, reader: User | None = None) -> tuple[list[Player], int]:
    """Return a match's players under their current names, and the reader's seat, or else 0."""
    seated = [SeatedPlayer(row.name, row.user_id) for row in match.results.order_by("seat")]
    # A match that was void, practice or at one screen has no results.
    nicknames = [""] * len(seated)
    if not seated:
        table = _replay_to_start(match)
        seated = list(table.seated_players.values())
        nicknames = [table.terms.get_nickname(player) for player in seated]
    user_ids = [player.user for player in seated]
    users = User.objects.in_bulk([user_id for user_id in user_ids if user_id])
    players = [
        _describe_player(player, users.get(player.user), nickname)
        for player, nickname in zip(seated, nicknames, strict=True)
    ]
    # Both seats at one screen have the same user.
    own = [None if player.companion else player.user for player in seated]
    return players, own.index(reader.pk) if reader and reader.pk in own else 0


def build_identity(user: User) -> Identity:
    """Return what a table stores about a user."""
    return Identity(user.pk, user.username, user.avatar, not user.is_guest, user.owner_id)


def _build_progress(rules: AnyRules, seats: int, stored: object, voided: set[str]) -> TableProgress:
    series = msgspec.convert(stored, SeriesState) if stored else SeriesState(since=0)
    matches = tuple(
        FinishedMatch(match.id, match.scores, match.is_void or match.id in voided)
        for match in series.matches
    )
    totals = tuple(sum(m.scores[seat] for m in matches if not m.is_void) for seat in range(seats))
    if rules.is_board_game and len(series.absent) == 1:
        totals = win_for(1 - series.absent[0])
    return TableProgress(series.is_over, series.is_stopped, series.absent, matches, totals)


def _is_blocked_from(user: User, table: Table) -> bool:
    if table.creator_id and user.pk in get_blocked_ids(table.creator_id):
        return True
    if not table.policy.applies_all_blocks:
        return False
    return table.players.filter(pk__in=get_blocked_or_blocking_ids(user)).exists()


def _is_creator_or_player(user: User, table: Table) -> bool:
    return table.creator_id == user.pk or table.players.filter(pk=user.pk).exists()


def _describe_player(player: SeatedPlayer, user: User | None, nickname: str) -> Player:
    if user is None:
        return Player(player.name, None, bot=True, companion=False, program=False)
    # The display name already has a bot account's label, which `program` would repeat.
    return Player(display_name(user), user.avatar, False, player.companion, False, nickname)


def _replay_to_start(match: Match) -> TableState:
    log = event_store.read_events(match.table_id)
    starts = {e.event.match: e.seq for e in log if isinstance(e.event, events.MatchStarted)}
    return replay_events(log[: starts[str(match.pk)]])
