"""Looking for a quick match, and seating those who are found."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from django.db import transaction

from accounts.models import User
from game.models import Table
from game.rules import GAMES
from game.rules.refusal import Refusal
from game.schemas import TableRequest, build_terms
from game.storage import event_store, site_clock
from game.storage.limits import load_table_limits
from game.storage.opening import build_identity, prepare_table, store_table
from game.tables import creator_actions, guards, seating
from game.tables.change import Action, PendingChange
from game.tables.state import Level, Terms
from lobby.quick_match import grouping, queue


@dataclass(frozen=True, slots=True)
class Progress:
    table: Table | None
    """Where the user is seated, once a table can start."""
    found: int
    """How many could play together so far, the user included."""
    needed: int


def start(user: User) -> Table | None:
    """Return the user's quick match if it is in play, else give up old seats. Raises Denied."""
    for row in queue.quick_tables([user.pk])[user.pk]:
        if row.phase == "playing":
            return row
        with suppress(Refusal):
            event_store.apply_action(
                row.pk, partial(_release, users={user.pk}), site_clock.heartbeat()
            )
    queue.require_may_join(user)
    return None


def look(user: User, game: str, level: Level | None = None) -> Progress:
    """Keep the user in the queue, and fill a table if one can be. Raises Denied.

    With a level, computer players take the seats for which nobody is looking.
    """
    terms = replace(build_terms(TableRequest(game)), quick=True)
    needed = GAMES[game].seats(terms.options)
    if table := queue.full_table(user):
        return Progress(table, needed, needed)
    queue.join(user, game)
    candidates = queue.candidates(game)
    group = grouping.compatible(sorted(candidates, key=lambda each: each.user != user), needed)
    if level and group and group[0].user == user:
        plans = grouping.plans_with_computers(group, level)
    else:
        plans = grouping.plans(candidates, needed)
    for plan in plans:
        # A table refuses if it was just locked, or if its creator has removed one of the group.
        with suppress(Refusal):
            _seat(plan, terms)
            break
    table = queue.full_table(user)
    return Progress(table, needed if table else max(1, len(group)), needed)


def _seat(plan: grouping.Plan, terms: Terms) -> None:
    """Seat all of the group, or none if another process came first. Raises Refusal."""
    now, users = site_clock.heartbeat(), {member.user.pk for member in plan.group}
    arrange = partial(_arrange, plan=plan)
    left = {table for member in plan.group for table in member.tables} - {plan.table}
    changes = [_change(table, partial(_release, users=users), now) for table in left]
    opening = None
    if plan.table:
        changes.append(_change(plan.table, arrange, now))
    else:
        opening = prepare_table(plan.group[0].user, terms, arrange, now)
    with transaction.atomic():
        if not queue.claim(plan.group, terms.game) or (
            changes and not all(event_store.commit_changes(changes))
        ):
            transaction.set_rollback(True)
        elif opening:
            store_table(opening)


def _change(row: Table, action: Action, now: float) -> event_store.TableChange:
    change = PendingChange(before := event_store.load_table(row.pk), now, load_table_limits())
    action(change)
    return event_store.TableChange(row.pk, before, change)


def _arrange(change: PendingChange, plan: grouping.Plan) -> None:
    for member in plan.group:
        seating.reserve_seat(change, build_identity(member.user))
    if plan.level:
        creator_actions.fill_with_computers(change, plan.level)


def _release(change: PendingChange, users: set[int]) -> None:
    guards.require_between_matches(change.table)
    for user in users:
        seating.give_up_seat(change, user)
