"""One worker's metrics. The live layer only counts; all else is done here, when they are read."""

import asyncio
import time
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Histogram, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.exposition import generate_latest
from prometheus_client.registry import Collector

from config.ops.health import redis_is_up
from game.live import metrics
from game.live.runtime import Runtime
from game.sockets.consumer import OPEN_SOCKETS

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
_LAG_PROBE_SECONDS = 0.1


class Readings(Collector):
    def __init__(self, runtime: Runtime) -> None:
        self._hub = runtime
        self._redis_is_up: bool | None = None
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        self._commits = self._histogram("commit_seconds", "One transaction of the commit queue.")
        self._lag = self._histogram("loop_lag_seconds", "How late the event loop ran a timer.")
        runtime.services.tasks.start(self._watch_the_loop())

    async def take(self) -> bytes:
        self._redis_is_up = await redis_is_up()
        while metrics.commits.durations:
            self._commits.observe(metrics.commits.durations.popleft())
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        commits = metrics.commits
        yield _gauge("sockets", "Open sockets, of tables and the lobby.", len(OPEN_SOCKETS))
        yield _gauge("tables", "Tables in memory.", self._hub.replica_count)
        yield _gauge("report_timestamp_seconds", "When the worker last reported.", time.time())
        if self._redis_is_up is not None:
            yield _gauge("redis_up", "Whether Redis answers.", self._redis_is_up)
        yield _counter("moves", "Moves stored, the computer's included.", commits.moves)
        yield _counter("commit_changes", "Changes that commits carried.", commits.changes)
        yield _counter("commit_conflicts", "Changes that lost a race.", commits.conflicts)
        yield _counter("commit_failures", "Transactions that failed.", commits.failures)
        commands = CounterMetricFamily("teahouse_commands", "Commands received.", labels=["type"])
        for kind, count in metrics.commands.items():
            commands.add_metric([str(kind.__struct_config__.tag)], count)
        yield commands
        refusals = CounterMetricFamily("teahouse_refusals", "Errors sent.", labels=["error"])
        for code, count in metrics.refusals.items():
            refusals.add_metric([code], count)
        yield refusals

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(f"teahouse_{name}", meaning, buckets=_BUCKETS, registry=self._registry)

    async def _watch_the_loop(self) -> None:
        while True:
            due_at = time.monotonic() + _LAG_PROBE_SECONDS
            await asyncio.sleep(_LAG_PROBE_SECONDS)
            self._lag.observe(max(0, time.monotonic() - due_at))


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"teahouse_{name}", meaning, value)


def _counter(name: str, meaning: str, value: float) -> Metric:
    return CounterMetricFamily(f"teahouse_{name}", meaning, value)
