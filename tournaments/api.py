"""`/api/tournaments`: organise one, enter or leave it, start a round, and read it."""

from typing import TypedDict

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.api.helpers import RequestBody, get_api_user, json_response, paginate, parse_body
from accounts.exceptions import Denied
from accounts.models import User
from game.rules.boards import win_for
from tournaments import selectors, services
from tournaments.history import PlayerId
from tournaments.models import Tournament
from tournaments.overview import Overview, TableRow
from tournaments.schemas import TournamentRequest


class EntryRequest(RequestBody):
    pass


class RoundRequest(RequestBody):
    round: int


class NewTournament(TypedDict):
    code: str


class TournamentSummary(TypedDict):
    code: str
    title: str
    game: str
    format: str
    phase: str
    round: int
    rounds: int


class TournamentsPage(TypedDict):
    tournaments: list[TournamentSummary]
    next: str | None


class TournamentTable(TypedDict):
    round: int
    number: int
    code: str | None
    players: list[str | None]
    matches: list[str]
    scores: list[int] | None
    absent: list[int]


class TournamentBye(TypedDict):
    round: int
    name: str


class TournamentStanding(TypedDict):
    place: int
    name: str
    points: float
    tiebreaks: list[float]
    status: str


class RoundCommitment(TypedDict):
    round: int
    commitment: str
    secret: str | None


class TournamentDetail(TournamentSummary):
    version: int
    organiser: str
    ending: str | None
    message: str | None
    tables: list[TournamentTable]
    byes: list[TournamentBye]
    standings: list[TournamentStanding]
    commitments: list[RoundCommitment]


def list_tournaments(request: HttpRequest) -> HttpResponse:
    found, next_url = paginate(request, selectors.list_public_tournaments())
    return json_response(TournamentsPage(tournaments=list(map(_summarize, found)), next=next_url))


def create_tournament(request: HttpRequest) -> HttpResponse:
    user = get_api_user(request)
    tournament = services.create_tournament(user, parse_body(request, TournamentRequest))
    return json_response(NewTournament(code=tournament.code), 201)


def get_tournament(request: HttpRequest, code: str) -> HttpResponse:
    # Like its page, a tournament can be read without logging in.
    has_login = "Authorization" in request.headers or request.user.is_authenticated
    user = get_api_user(request) if has_login else None
    overview = selectors.load_overview(selectors.find_tournament(request, user, code))
    return json_response(_describe(overview))


def enter(request: HttpRequest, code: str) -> HttpResponse:
    user, tournament = _find(request, code)
    parse_body(request, EntryRequest)
    services.enter(tournament, user)
    return _summarize_afresh(tournament)


def withdraw(request: HttpRequest, code: str, name: str) -> HttpResponse:
    user, tournament = _find(request, code)
    # PostgreSQL would refuse to look for a NUL.
    player = None if "\0" in name else User.objects.named(name).first()
    if player is None or not (player == user or selectors.takes_part(player, tournament)):
        raise Denied("no_such_player", _("That player is not in this tournament."), 404)
    services.withdraw(tournament, player, user)
    return _summarize_afresh(tournament)


def start_round(request: HttpRequest, code: str) -> HttpResponse:
    user, tournament = _find(request, code)
    services.start_round(tournament, user, parse_body(request, RoundRequest).round)
    return _summarize_afresh(tournament)


def _find(request: HttpRequest, code: str) -> tuple[User, Tournament]:
    user = get_api_user(request)
    return user, selectors.find_tournament(request, user, code)


def _summarize_afresh(tournament: Tournament) -> HttpResponse:
    tournament.refresh_from_db()
    return json_response(_summarize(tournament))


def _summarize(tournament: Tournament) -> TournamentSummary:
    return TournamentSummary(
        code=tournament.code,
        title=tournament.title,
        game=tournament.game,
        format=tournament.format,
        phase=tournament.phase,
        round=tournament.round,
        rounds=tournament.rounds,
    )


def _describe(overview: Overview) -> TournamentDetail:
    tournament, participants = overview.tournament, overview.participants
    names: dict[PlayerId | None, str] = {pk: p.user.username for pk, p in participants.items()}
    rows = [row for tables in overview.rounds for row in tables]
    return TournamentDetail(
        **_summarize(tournament),
        version=tournament.version,
        organiser=tournament.organiser.username,
        ending=tournament.ending or None,
        message=tournament.get_ending_display() or None,
        tables=[
            TournamentTable(
                round=row.result.round,
                number=row.result.number,
                code=row.code,
                players=[names.get(player) for player in row.result.players],
                matches=list(row.matches),
                scores=_get_scores(tournament, row),
                absent=sorted(row.result.absent),
            )
            for row in rows
            if not row.result.is_bye
        ],
        byes=[
            TournamentBye(round=row.result.round, name=names[row.result.players[0]])
            for row in rows
            if row.result.is_bye
        ],
        standings=[
            TournamentStanding(
                place=standing.place,
                name=names[standing.card.player],
                points=standing.card.points,
                tiebreaks=[tiebreak.value for tiebreak in standing.card.tiebreaks],
                status=participants[standing.card.player].status,
            )
            for standing in overview.standings
        ],
        commitments=[
            RoundCommitment(round=proof.round, commitment=proof.commitment, secret=proof.secret)
            for proof in selectors.list_round_proofs(tournament)
        ],
    )


def _get_scores(tournament: Tournament, row: TableRow) -> list[int] | None:
    """Return a table's totals once it is done. A forfeit scores as a loss does."""
    result = row.result
    if not result.done:
        return None
    if len(result.absent) == 1 and tournament.rules.is_board_game:
        return list(win_for(1 - min(result.absent)))
    return list(result.scores or [0] * len(result.players))
