"""Finding a table by its code, without letting anyone try all the codes."""

import re
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts import sql
from accounts.exceptions import Denied
from accounts.guests import require_guests_allowed
from accounts.models import User
from accounts.moderation.blocking import get_blocked_ids, get_blocked_or_blocking_ids
from accounts.throttle import Throttle, get_client_address
from game import models

# Spelt as the index on open tables is, or SQLite would not use it.
_BY_CODE = "SELECT * FROM game_table WHERE code = %s AND NOT (phase = 'closed')"


def find_table(request: HttpRequest, user: User | None, code: str) -> models.Table:
    table = (
        sql.fetch_object(models.Table, _BY_CODE, code) if re.fullmatch("[0-9]{6}", code) else None
    )
    # One guesser in a hall must not lock the others out of tables that are no secret to them.
    if table and (table.public or (user and _belongs(user, table))):
        return table
    most = settings.TEAHOUSE_WRONG_CODES_PER_MINUTE
    guessers = [get_client_address(request), *([f"user {user.pk}"] if user else [])]
    throttles = [Throttle(f"codes:{who}", most, timedelta(minutes=1)) for who in guessers]
    is_exhausted = any(throttle.is_exhausted() for throttle in throttles)
    if is_exhausted or not (table or all(throttle.try_consume() for throttle in throttles)):
        message = _("At most %(limit)d wrong table codes a minute are allowed. Wait a minute.")
        raise Denied("too_many_codes", message % {"limit": most}, 429)
    if table:
        return table
    raise Denied("no_such_table", _("No open table has that code."), 404)


def require_can_join(user: User, table: models.Table) -> None:
    """Raises Denied. Whoever has a seat may always come back to it."""
    if table.creator_id == user.pk:
        return
    try:
        if user.pk in get_blocked_ids(table.creator_id) or _is_kept_from_quick_table(user, table):
            raise Denied("blocked", _("This table is not open to you."), 403)
        if user.is_guest:
            require_guests_allowed()
    except Denied:
        if not _belongs(user, table):
            raise


def _is_kept_from_quick_table(user: User, table: models.Table) -> bool:
    """Its players did not choose their company, so the blocks of all of them hold."""
    if not table.terms.get("quick"):
        return False
    return table.players.filter(pk__in=get_blocked_or_blocking_ids(user)).exists()


def _belongs(user: User, table: models.Table) -> bool:
    return table.creator_id == user.pk or table.players.filter(pk=user.pk).exists()
