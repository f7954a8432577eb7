"""The site's clock, which stops while no server runs, and the leases of the servers that do."""

from django.db import transaction
from django.db.models.functions import Now

from game.models import Pulse, Worker

OUTAGE_SECONDS = 3.0
"""A longer gap between beats is an outage."""
GRACE_SECONDS = 3.0
"""Given back on top of an outage, for the players to reconnect."""


@transaction.atomic
def heartbeat(worker: str | None = None, is_stalled: bool = False) -> float:
    """Return the time on the site's clock, and renew the worker's lease.

    A stalled worker can beat but cannot store moves, so no other may call time on its players.
    The same goes for one that has just woken from a freeze, and has their moves still to read.
    """
    # The database's time, so that machines whose clocks differ still agree.
    stored = Pulse.objects.select_for_update().annotate(now=Now())
    pulse = stored.first()
    if pulse is None:
        Pulse.objects.bulk_create([Pulse(pk=1, beat_at=0)], ignore_conflicts=True)
        pulse = stored.get()
    now: float = pulse.now.timestamp()
    gap = now - pulse.beat_at
    if abs(gap) > OUTAGE_SECONDS:
        if pulse.beat_at:
            pulse.outage_at = pulse.beat_at - pulse.lost
        pulse.lost += gap + GRACE_SECONDS
    site_time = now - pulse.lost
    was_away = worker is not None and _renew_lease(worker, site_time)
    if is_stalled or was_away:
        pulse.outage_at = site_time
    pulse.beat_at = now
    pulse.save()
    return site_time


def _renew_lease(worker: str, now: float) -> bool:
    """Tell whether the worker missed its beats while others kept the clock running."""
    lease = Worker.objects.filter(pk=worker)
    if lease.filter(seen_at__gte=now - OUTAGE_SECONDS).update(seen_at=now):
        return False
    if lease.update(seen_at=now):
        return True
    Worker.objects.create(pk=worker, seen_at=now)
    return False


def get_last_heartbeat_time() -> float:
    """Return the site's time at the last beat, without waiting for the clock's lock."""
    pulse = Pulse.objects.first()
    return pulse.beat_at - pulse.lost if pulse else 0
