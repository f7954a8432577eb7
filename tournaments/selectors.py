"""How pages read tournaments. Whatever is refused raises `Denied`."""

import re
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import SiteRules, User
from game.selectors import build_outsider_error, get_commitment, is_in_club, throttle_code_guess
from tournaments.models import (
    CODE_DIGITS,
    IS_UNFINISHED,
    PODIUM_PLACES,
    Participant,
    Tournament,
)
from tournaments.overview import load_overview as load_overview
from tournaments.pairing.rounds import count_possible_rounds


@dataclass(frozen=True, slots=True)
class RoundProof:
    round: int
    commitment: str
    secret: str | None
    """None until the round is over."""


def is_tournament_code(code: str) -> bool:
    return bool(re.fullmatch(f"[0-9]{{{CODE_DIGITS}}}", code))


def find_tournament(request: HttpRequest, user: User | None, code: str) -> Tournament:
    """Return the tournament with this code. Wrong codes count towards the limit for tables'."""
    tournament = Tournament.objects.filter(code=code).first() if is_tournament_code(code) else None
    if tournament and not (is_in_club(user, tournament.club or None) or _is_admin(user)):
        throttle_code_guess(request, user, is_right=False)
        raise build_outsider_error()
    if tournament and (tournament.public or (user and takes_part(user, tournament))):
        return tournament
    throttle_code_guess(request, user, is_right=tournament is not None)
    if tournament:
        return tournament
    raise Denied("no_such_tournament", _("No tournament has that code."), 404)


def takes_part(user: User, tournament: Tournament) -> bool:
    """Tell whether the user organises the tournament, or has entered it and not been removed."""
    entries = tournament.participants.filter(user=user).exclude(status__in=Participant.REMOVALS)
    return tournament.organiser_id == user.pk or entries.exists()


def can_manage(user: User | None, tournament: Tournament) -> bool:
    """Tell whether the user is the organiser, or an admin of tournaments."""
    return user is not None and (user.pk == tournament.organiser_id or _is_admin(user))


def can_organise(user: User | None) -> bool:
    """Tell whether the site's rules let this user, or a new guest, organise a tournament."""
    if user and not user.is_guest:
        return True
    rules = SiteRules.current()
    return rules.guests_allowed and rules.guests_organise


def get_rounds_problem(tournament: Tournament, rounds: int, players: int) -> str | None:
    """Return why so many players cannot play so many rounds, or None if they can."""
    if not tournament.rules.is_board_game or rounds <= (most := count_possible_rounds(players)):
        return None
    message = _("No two players meet twice, so with %(players)d the most rounds is %(most)d.")
    return message % {"players": players, "most": most}


def list_public_tournaments() -> QuerySet[Tournament]:
    """Return the public ones that are open or running, newest first, each with `player_count`."""
    return _with_player_count(Tournament.objects.filter(IS_UNFINISHED, public=True))


def list_finished_tournaments() -> QuerySet[Tournament]:
    """Return the public ones that have a winner, newest first, each with `player_count`."""
    has_winner = Exists(Participant.objects.filter(tournament=OuterRef("pk"), place=1))
    return _with_player_count(Tournament.objects.filter(has_winner, public=True))


def list_user_tournaments(user: User) -> QuerySet[Tournament]:
    """Return those that the user organises or entered, newest first, each with `player_count`."""
    entered = user.participations.exclude(status=Participant.Status.BARRED).values("tournament")
    return _with_player_count(Tournament.objects.filter(Q(organiser=user) | Q(pk__in=entered)))


def list_places_won(user: User) -> QuerySet[Participant]:
    """Return the user's places on a podium, newest first. Link only to public tournaments."""
    places = user.participations.filter(place__lte=PODIUM_PLACES)
    return places.select_related("tournament").order_by("-tournament__finished_at")


def list_round_proofs(tournament: Tournament) -> list[RoundProof]:
    """Return the commitment of each duplicate round so far and of the next, with old secrets."""
    if not tournament.is_duplicate:
        return []
    last = tournament.round if tournament.is_finished else tournament.rounds_played + 1
    secrets = {number: tournament.derive_secret(number) for number in range(1, last + 1)}
    return [
        RoundProof(n, get_commitment(secret), None if tournament.is_round_sealed(n) else secret)
        for n, secret in secrets.items()
    ]


def list_club_tournaments(club: str) -> QuerySet[Tournament]:
    """Return those of the club with this code, newest first, each with `player_count`."""
    return _with_player_count(Tournament.objects.filter(club=club))


def _is_admin(user: User | None) -> bool:
    return user is not None and user.has_perm("tournaments.change_tournament")


def _with_player_count(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    count = Count("participants", filter=~Q(participants__status=Participant.Status.BARRED))
    return tournaments.annotate(player_count=count).select_related("organiser").order_by("-pk")
