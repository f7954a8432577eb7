"""Which workers are alive. `site_clock.heartbeat` renews a worker's lease, a `Worker` row."""

from django.db.models import QuerySet

from accounts import sql
from game.models import Connection, Worker

LEASE_SECONDS = 5.0


def get_live_workers(now: float) -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=now - LEASE_SECONDS)


def all_renewed_since(workers: set[str], site_time: float) -> bool:
    return Worker.objects.filter(pk__in=workers, seen_at__gte=site_time).count() == len(workers)


def count_connections_on_other_workers(user_id: int, worker: str, now: float) -> int:
    select = (
        "SELECT count(*) FROM game_connection JOIN game_worker ON worker = game_worker.id"
        " WHERE user_id = %s AND worker <> %s AND seen_at >= %s"
    )
    return int(sql.fetch_column(select, user_id, worker, now - LEASE_SECONDS)[0])


def has_connections(worker: str) -> bool:
    return Connection.objects.filter(worker=worker).exists()


def release_lease(worker: str) -> None:
    Worker.objects.filter(pk=worker).delete()


def delete_expired_leases(now: float) -> None:
    Worker.objects.exclude(pk__in=get_live_workers(now)).delete()
