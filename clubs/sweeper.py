"""Keeps clubs going. Every worker runs this, and it is safe for workers to race."""

from functools import partial, wraps
from typing import Any

from accounts import sql
from clubs.models import Club
from clubs.services import events, nights
from game import services

COUNT_SECONDS = 1
SWEEP_SECONDS = 20
_SELECT_ANY_ACTIVITY = (
    "SELECT 1 FROM clubs_clubtable UNION ALL"
    " SELECT 1 FROM clubs_night WHERE ended_at IS NULL LIMIT 1"
)


def start(**_signal: Any) -> None:
    """Receives `worker_started`."""
    rare = nights.forget_closed_tables, events.send_reminders, events.open_next_weeks
    for job, seconds in [(count_matches, COUNT_SECONDS), *((each, SWEEP_SECONDS) for each in rare)]:
        services.repeat_in_background(wraps(job)(partial(services.run_query, job)), seconds)


def count_matches() -> None:
    # Most sites have no club at play, and the full check takes long to build.
    if sql.fetch_rows(_SELECT_ANY_ACTIVITY):
        nights.catch_up(Club.objects.all())
