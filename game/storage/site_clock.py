"""The site's clock: the database's time, less every period in which no worker was running."""

from django.db import transaction
from django.db.models.functions import Now

from game.models import Pulse, Worker

OUTAGE_SECONDS = 3.0
"""A longer gap between heartbeats is an outage."""
GRACE_SECONDS = 3.0
"""The clock is set back this much after an outage, to let players reconnect."""


@transaction.atomic
def heartbeat(worker: str | None = None, is_stalled: bool = False) -> float:
    """Return the time on the site's clock, and renew the worker's lease.

    An outage is recorded if the worker `is_stalled` (it cannot store moves), or has just woken from
    a freeze (it has moves still to read). That keeps other workers from timing out its players.
    """
    # The database's time, so that machines whose clocks differ still agree.
    rows = Pulse.objects.select_for_update().annotate(now=Now())
    pulse = rows.first()
    if pulse is None:
        Pulse.objects.bulk_create([Pulse(pk=1, beat_at=0)], ignore_conflicts=True)
        pulse = rows.get()
    now: float = pulse.now.timestamp()
    gap = now - pulse.beat_at
    if abs(gap) > OUTAGE_SECONDS:
        if pulse.beat_at:
            pulse.outage_at = pulse.beat_at - pulse.lost
        pulse.lost += gap + GRACE_SECONDS
    site_time = now - pulse.lost
    was_frozen = worker is not None and _renew_lease(worker, site_time)
    if is_stalled or was_frozen:
        pulse.outage_at = site_time
    pulse.beat_at = now
    pulse.save()
    return site_time


def _renew_lease(worker: str, now: float) -> bool:
    """Renew the lease, and tell whether the worker missed heartbeats while others kept running."""
    lease = Worker.objects.filter(pk=worker)
    if lease.filter(seen_at__gte=now - OUTAGE_SECONDS).update(seen_at=now):
        return False
    if lease.update(seen_at=now):
        return True
    Worker.objects.create(pk=worker, seen_at=now)
    return False


def get_last_heartbeat_time() -> float:
    """Return the site's time at the last heartbeat, without waiting for the clock's lock."""
    pulse = Pulse.objects.first()
    return pulse.beat_at - pulse.lost if pulse else 0
