"""Keeps tournaments going. Every worker runs this, and it is safe for workers to race.

A table's signal brings its result in at once. The sweeps find what a crash has dropped.
"""

import logging
from collections import deque
from collections.abc import Callable, Collection
from datetime import timedelta
from functools import partial, wraps
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.db.models import Q
from django.utils import timezone

from game import services
from game.models import Match
from tournaments.models import Pairing, Tournament
from tournaments.overview import load_history
from tournaments.services.guards import lock_tournament, save_change
from tournaments.services.results import collect_results, finish
from tournaments.services.rounds import try_next_round

SIGNAL_SECONDS = 0.2
SWEEP_SECONDS = 1
CLEAN_UP_SECONDS = 300
LATEST_START = timedelta(hours=2)
"""How long after its start time a tournament waits for a second player."""

logger = logging.getLogger(__name__)

Phase = Tournament.Phase

_signalled_tables: deque[int] = deque(maxlen=1000)


def start(**_signal: Any) -> None:
    """Receives `worker_started`."""
    services.repeat_in_background(_collect_signalled_results, SIGNAL_SECONDS)
    for job, seconds in (sweep, SWEEP_SECONDS), (clean_up, CLEAN_UP_SECONDS):
        services.repeat_in_background(wraps(job)(partial(services.run_query, job)), seconds)


def note_finished_table(table_id: int, **_signal: Any) -> None:
    """Receives `table_finished`, on the thread that stores every move."""
    _signalled_tables.append(table_id)


def collect_voided_results(table_ids: Collection[int], **_signal: Any) -> None:
    """Receives `matches_voided`, in the admin's request."""
    collect_results(Pairing.objects.filter(table__in=table_ids))


def sweep() -> None:
    """Collect the results of the rounds in play, and start the rounds that are due."""
    now = timezone.now()
    is_due = Q(phase=Phase.BREAK, next_round_at__lte=now) | Q(phase=Phase.OPEN, starts_at__lte=now)
    for tournament in Tournament.objects.filter(Q(phase=Phase.PLAYING) | is_due):
        _run_alone(_advance, tournament)


def clean_up() -> None:
    """Apply voids whose signal was lost, and close the tournaments that nobody will go on with."""
    voided = Match.objects.filter(unranked=Match.Unranked.VOIDED, table__creator=None)
    collect_results(Pairing.objects.filter(table__in=voided.values("table")))
    cutoff = timezone.now() - timedelta(days=settings.TEAHOUSE_TOURNAMENT_IDLE_DAYS)
    is_left = Q(changed_at__lt=cutoff) | Q(organiser__is_deleted=True)
    waiting = Tournament.objects.filter(phase__in=[Phase.OPEN, Phase.BREAK], next_round_at=None)
    for tournament in waiting.filter(is_left).exclude(phase=Phase.OPEN, starts_at__isnull=False):
        _run_alone(_close, tournament)


async def _collect_signalled_results() -> None:
    if tables := [_signalled_tables.popleft() for _ in range(len(_signalled_tables))]:
        await services.run_query(partial(collect_results, Pairing.objects.filter(table__in=tables)))


def _run_alone(step: Callable[[Tournament], None], tournament: Tournament) -> None:
    try:
        step(tournament)
    except DatabaseError:
        raise
    except Exception:
        # One broken tournament must not stop the others.
        logger.exception("Tournament %d cannot be swept", tournament.pk)


def _advance(tournament: Tournament) -> None:
    if tournament.phase == Phase.PLAYING:
        collect_results(tournament.pairings.filter(done=False))
    elif tournament.phase == Phase.BREAK or len(load_history(tournament).active_ids) >= 2:
        try_next_round(tournament)
    elif tournament.starts_at and tournament.starts_at + LATEST_START < timezone.now():
        _close(tournament, Tournament.Ending.TOO_FEW)


def _close(tournament: Tournament, ending: str = Tournament.Ending.IDLE) -> None:
    with lock_tournament(tournament.pk) as locked:
        if locked.version == tournament.version:
            locked.ending = ending
            finish(locked)
            save_change(locked)
