"""Count offences, and the growing wait before quick match that they bring."""

import math
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import Balance, Incident, LedgerEntry, SiteRules, User
from accounts.points import ledger

MAX_WAIT_SECONDS = 3600
FORGIVEN_AFTER = timedelta(days=1)


def apply_incident(balance: Balance, incident: Incident) -> bool:
    """Count the incident on a locked balance, and return whether it repeats one within a day.

    The caller stores both.
    """
    is_offence = incident.kind == Incident.Kind.OFFENCE
    earlier = balance.offended_at if is_offence else balance.lost_on_time_at
    is_repeat = earlier is not None and incident.at - earlier < FORGIVEN_AFTER
    if is_offence:
        balance.offences = balance.offences + 1 if is_repeat else 1
        balance.offended_at = incident.at
    else:
        balance.lost_on_time_at = incident.at
    return is_repeat


def recount_incidents(balance: Balance) -> list[LedgerEntry]:
    """Recompute a locked balance's offences after a void, and return the refunds that are due.

    Once a loss on time is voided, the next may no longer be a repeat. The caller stores the balance
    and posts the refunds.
    """
    balance.offences, balance.offended_at, balance.lost_on_time_at = 0, None, None
    incidents = Incident.objects.filter(user=balance.pk).order_by("at", "pk")
    excused = [
        loss.match
        for loss in incidents.filter(kind=Incident.Kind.LOSS_ON_TIME)
        if not apply_incident(balance, loss) and loss.match
    ]
    offences = incidents.filter(kind=Incident.Kind.OFFENCE)
    offences.filter(match__in=excused).delete()
    for offence in offences:
        apply_incident(balance, offence)
    return ledger.build_corrections(balance.pk, excused, [ledger.Reason.TIMEOUTS], due=[])


def get_quick_match_wait(user: User) -> int:
    """Return the seconds until the user may use quick match again."""
    balance = Balance.objects.get(user=user)
    if balance.offended_at is None:
        return 0
    wait = SiteRules.current().first_wait_seconds << (balance.offences - 1)
    waited = (timezone.now() - balance.offended_at).total_seconds()
    return max(0, math.ceil(min(wait, MAX_WAIT_SECONDS) - waited))


def require_no_quick_match_wait(user: User) -> None:
    if seconds := get_quick_match_wait(user):
        message = _(
            "You left a match or ran out of time, so quick match opens for you in %(time)s. "
            "You can still play friends or the computer."
        )
        raise Denied("must_wait", message % {"time": f"{seconds // 60}:{seconds % 60:02}"}, 429)
