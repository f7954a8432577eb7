"""Search for a quick match, and seat the group that is found."""

from contextlib import suppress
from dataclasses import dataclass, replace

from django.db import transaction

from accounts.exceptions import Denied
from accounts.models import User
from game import services
from game.bots.move_request import Level
from game.models import Table
from game.rules import GAMES
from game.schemas import TableRequest, build_terms
from game.selectors import Terms
from lobby.quick_match import grouping, queue


@dataclass(frozen=True, slots=True)
class Progress:
    table: Table | None
    """Where the user is seated, once a table can start."""
    found: int
    """How many could play together so far, the user included."""
    needed: int


def prepare_for_queue(user: User) -> Table | None:
    """Return the user's quick match if one is in play. Otherwise free their old quick seats."""
    for table in queue.get_quick_tables([user.pk])[user.pk]:
        if table.phase == "playing":
            return table
        with suppress(Denied):  # Its match has just started.
            services.change_table(table, services.unseat_users([user]))
    queue.require_can_queue(user)
    return None


def find_match(user: User, game: str, level: Level | None = None) -> Progress:
    """Keep the user in the queue, and fill a table if one can be. Raises Denied.

    With a level, computers take the seats that the queue cannot fill.
    """
    terms = replace(build_terms(TableRequest(game)), quick=True)
    needed = GAMES[game].seats(terms.options)
    if table := queue.get_full_table(user):
        return Progress(table, needed, needed)
    queue.join(user, game)
    candidates = queue.get_candidates(game)
    user_first = sorted(candidates, key=lambda candidate: candidate.user != user)
    group = grouping.select_compatible(user_first, needed)
    if level and group and group[0].user == user:
        plans = grouping.make_plans_with_computers(group, level)
    else:
        plans = grouping.make_plans(candidates, needed)
    for plan in plans:
        # A table refuses if it was just locked, or if its creator has removed one of the group.
        with suppress(Denied):
            _seat_group(plan, terms)
            break
    table = queue.get_full_table(user)
    return Progress(table, needed if table else max(1, len(group)), needed)


def _seat_group(plan: grouping.Plan, terms: Terms) -> None:
    """Seat the whole group, or nobody if another worker has taken one of them."""
    users, changes = [member.user for member in plan.group], services.TableChanges()
    for old in {table for member in plan.group for table in member.tables} - {plan.table}:
        changes.change(old, services.unseat_users(users))
    if plan.table:
        changes.change(plan.table, services.seat_users(users, plan.level))
    else:
        changes.open(users[0], terms, services.seat_users(users, plan.level))
    with transaction.atomic():
        if queue.claim_group(plan.group, terms.game):
            changes.save()
